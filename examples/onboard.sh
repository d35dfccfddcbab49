#!/usr/bin/env bash
# Sets up a new Linux or WSL2 workstation. Keep it beside tfenv.toml.
#
#   ./onboard.sh SOURCE [OPTION...]     SOURCE: tfenv's folder, wheel or git+ URL. Options go to `tfenv create`.
set -euo pipefail
source=${1:?give the folder, wheel or git+ URL to install tfenv from}
shift
tool=${XDG_DATA_HOME:-$HOME/.local/share}/tfenv-tool
[[ -x $tool/bin/pip ]] || python3 -m venv "$tool"
"$tool/bin/pip" install --quiet --upgrade -- "$source"
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"
"$tool/bin/tfenv" create "$@"
echo "tfenv itself is $tool/bin/tfenv"
