#!/usr/bin/env bash
# Makes a Wine prefix with Windows Python, this checkout's tfenv built as a wheel, and the test tools. Safe to repeat.
#
#   scripts/setup_wine.sh DIR      then: DIR/run python -m tfenv ...    DIR/run PROGRAM.exe ...    DIR/run --stop
#
# Run it with the development environment active. On Debian 12 it needs:
#   apt-get install --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
mkdir -p "${1:?usage: setup_wine.sh DIR}"
dir=$(realpath "$1")
certificates=$(realpath -e "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}")
python=$dir/prefix/drive_c/python

{
    echo '#!/usr/bin/env bash'
    printf 'export WINEPREFIX=%q SSL_CERT_FILE=%q\n' "$dir/prefix" "Z:${certificates//\//\\}"
    cat <<'RUN'
export WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8
# Microsoft's C runtime, which conda puts beside python.exe, comes first: Wine 8.0's lacks a call that TensorFlow makes.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;ucrtbase,msvcp140,vcruntime140,vcruntime140_1,concrt140,vcomp140=n,b'
# Wine passes the Linux variables on, and these name Linux folders.
unset SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT PIP_FIND_LINKS VIRTUAL_ENV PYTHONPATH TFENV_CACHE_DIR TFENV_DATA_DIR
program=$1
shift
[[ $program == --stop ]] && { wineserver -k; exec wineserver -w; }
[[ $program == --start ]] && { wineserver -p600; exec wine wineboot; } </dev/null >/dev/null 2>&1
[[ $program == python ]] && program='C:\python\python.exe'
# Windows Python dies if its input or output is a Linux file, so all three are pipes.
set -o pipefail
: | { wine "$program" "$@" 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat
RUN
} >"$dir/run"
chmod +x "$dir/run"

if [[ ! -e $python/python.exe ]]; then
    "$dir/run" wineboot --init >/dev/null 2>&1
    "$dir/run" reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null
    "$dir/run" reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null

    # uv and py-rattler get random numbers from a DLL that Wine 8.0 does not have.
    random=$dir/prefix/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $random ]] || x86_64-w64-mingw32-gcc -shared -O2 -o "$random" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG); /* RtlGenRandom */
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, (ULONG)size); }
C

    # conda-forge's Windows Python, from tfenv's own lock. Without conda-meta it counts as the machine's own Python.
    python - "$python" <<'PY'
import pathlib, shutil, sys
from tfenv.install import conda_packages
from tfenv.net import fetch
from tfenv.locks import files
packages = files.read_interpreter(files.interpreter_lock("win-64", "3.11"))
with fetch.opened() as store:
    fetch.fetch(store, packages)
    conda_packages.install(store, packages, pathlib.Path(sys.argv[1]))
shutil.rmtree(pathlib.Path(sys.argv[1], "conda-meta"))
PY
fi

rm -rf "$dir/dist"
uv build --quiet --system-certs --wheel --out-dir "$dir/dist" "$checkout"
uv pip install --quiet --system-certs --python-platform x86_64-pc-windows-msvc --python-version 3.11 --link-mode copy --compile-bytecode \
    --target "$python/Lib/site-packages" --reinstall-package tfenv "$(echo "$dir"/dist/*.whl)[test]"
mkdir -p "$python/Scripts"
cp "$python/Lib/site-packages/bin/uv.exe" "$python/Scripts/"
"$dir/run" --stop
"$dir/run" --start    # Otherwise each command starts Wine's services, and then waits for them to end.
"$dir/run" python -m tfenv --version
