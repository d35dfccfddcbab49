"""Writes container recipes that install a lock. A folder beside the recipe holds the lock, and tfenv itself."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.env.sync import LICENCE_NOTICE
from tfenv.errors import IncompatibleError, InputError
from tfenv.exports import bundle, tool_wheel
from tfenv.exports import output as outputs
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.spec.request import Sources
from tfenv.variables import names_in

FORMATS = ("dockerfile", "apptainer")
DEFAULT_BASE = "debian:bookworm-slim"
ARCHITECTURES = {"linux-64": "amd64", "linux-aarch64": "arm64"}
PREFIX = "/opt/tf"
_OWN = "/opt/tfenv"  # tfenv's own venv, the lock, and the Python under a pip-backend environment
_GKE = "/usr/local/nvidia"
_GKE_LIBRARIES = "${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}" + f"{_GKE}/lib64"  # An empty entry means the current folder.
_MIRRORS = ("PIP_INDEX_URL", "TFENV_INDEX_URL", "TFENV_CONDA_MIRROR")
_PLAIN = r"[A-Za-z0-9_./][A-Za-z0-9_./:@+-]{0,300}"

_PYTHON_STEP = """\
if ! python3 -c 'import ensurepip, ssl, sys; assert sys.version_info >= (3, 10)' 2>/dev/null; then
  if command -v apt-get >/dev/null; then
    apt-get update;
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates python3-venv;
    apt-get clean; rm -rf /var/lib/apt/lists/*;
  elif command -v dnf >/dev/null; then
    dnf install -y python3.12; dnf clean all;
  fi;
fi"""
_TOOL_STEP = f"""\
for python in python3 python3.12 ''; do
  [ -n "$python" ] || {{ echo 'tfenv needs Python 3.10 or later: export with another --base' >&2; exit 1; }};
  if $python -c 'import sys; assert sys.version_info >= (3, 10)' 2>/dev/null; then break; fi;
done;
umask 022;
$python -m venv {_OWN}/tool;
{_OWN}/tool/bin/pip install --quiet --no-cache-dir --prefer-binary {_OWN}/lock/tool/tfenv-*.whl;
mkdir -p /usr/local/bin; ln -sf {_OWN}/tool/bin/tfenv /usr/local/bin/tfenv"""


@dataclass(frozen=True, kw_only=True)
class Container:
    form: str
    lock: Lock  # with only the groups that are to be installed
    base: str
    folder: str  # the name of the folder beside the recipe

    def __post_init__(self) -> None:
        platform = self.lock.choice.platform
        if platform not in ARCHITECTURES:
            hint = "export a lock for linux-64; a team file gets one from a target with that platform"
            message = f"a container runs Linux, and the lock is for {platform}"
            raise IncompatibleError("platform-unsupported", message, hints=[hint])
        if not re.fullmatch(_PLAIN, self.base):
            hint = (
                f"name an image, such as {DEFAULT_BASE}; for Apptainer, a .sif file's path with no spaces also serves"
            )
            raise InputError("bad-usage", f"{self.base[:80]!r} cannot be a base image", hints=[hint])

    @property
    def _variables(self) -> list[str]:
        """Those in the addresses that the build downloads from."""
        remote = [package for package in self.lock.packages if not (package.is_source or package.is_local)]
        addresses = [address for item in remote for address in (item.url, item.index, item.channel) if address]
        return sorted({name for address in addresses for name in names_in(address)})

    def render(self) -> str:
        return self._dockerfile() if self.form == "dockerfile" else self._definition()

    def _dockerfile(self) -> str:
        def run(script: str, *, logins: bool = False, secrets: Sequence[str] = ()) -> str:
            mounts = "--mount=type=secret,id=netrc,target=/root/.netrc " if logins else ""
            for name in secrets:  # An image keeps the value of an ARG or an ENV.
                mounts += f"--mount=type=secret,id={name},required=true "
                script = f'export {name}="$(cat /run/secrets/{name})";\n{script}'
            return f"RUN {mounts}set -e; \\\n" + textwrap.indent(script, "    ").replace("\n", " \\\n")

        variables = {"PATH": f"{PREFIX}/bin:$PATH"}
        if self.lock.choice.cuda:
            # NVIDIA's container toolkit then adds the host's driver, which is all that is needed.
            variables |= {"NVIDIA_VISIBLE_DEVICES": "all", "NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
            # GKE has no such toolkit, and only mounts the driver there.
            variables |= {"PATH": f"{PREFIX}/bin:$PATH:{_GKE}/bin", "LD_LIBRARY_PATH": _GKE_LIBRARIES}
        lines = [
            *self._heading(
                "docker build -t IMAGE -f THIS-FILE .", "docker run --rm --gpus all IMAGE", "docker run --rm IMAGE"
            ),
            "# It needs BuildKit (Docker 23 or later, or DOCKER_BUILDKIT=1), Podman or Buildah.",
            f"FROM --platform=linux/{ARCHITECTURES[self.lock.choice.platform]} {self.base}",
            "USER root",
            "# Mirrors: --build-arg NAME=URL. Logins: --secret id=netrc,src=FILE, which the image does not keep.",
            *(f"# The lock needs ${name}: --secret id={name},env={name}" for name in self._variables),
            *(f"ARG {name}" for name in _MIRRORS),
            run(_PYTHON_STEP),
            f"COPY {self.folder}/tool {_OWN}/lock/tool",
            run(_TOOL_STEP, logins=True),
            f"COPY {self.folder} {_OWN}/lock",
            run(self._install_step(), logins=True, secrets=self._variables),
            "ENV " + " ".join(f'{name}="{value}"' for name, value in variables.items()),
            'CMD ["python"]',
        ]
        return "\n".join(lines) + "\n"

    def _definition(self) -> str:
        is_local = self.base.endswith(".sif") or self.base.startswith((".", "/"))
        steps = "\n".join(["set -e", _PYTHON_STEP, _TOOL_STEP, self._install_step()])
        sections = {
            "files": f"{self.folder} {_OWN}/lock",
            "post": re.sub(r";$", "", steps, flags=re.M),
            # Apptainer mounts the user's home, whose own packages would shadow the image's.
            "environment": f'export PATH="{PREFIX}/bin:$PATH"\nexport PYTHONNOUSERSITE=1',
            "runscript": 'exec python "$@"',
        }
        lines = [
            *self._heading(
                "apptainer build IMAGE.sif THIS-FILE", "apptainer exec --nv IMAGE.sif", "apptainer exec IMAGE.sif"
            ),
            *(f"# The lock needs ${name}: set APPTAINERENV_{name} for the build." for name in self._variables),
            f"Bootstrap: {'localimage' if is_local else 'docker'}",
            f"From: {self.base.removeprefix('docker://')}",
            *(f"\n%{name}\n{textwrap.indent(text, '    ')}" for name, text in sections.items()),
        ]
        return "\n".join(lines) + "\n"

    def _heading(self, build: str, with_gpus: str, without: str) -> list[str]:
        choice = self.lock.choice
        check = (
            f"{with_gpus} tfenv verify {PREFIX} --require-gpu" if choice.cuda else f"{without} tfenv verify {PREFIX}"
        )
        return [
            f"# {choice}, for {choice.platform}",
            f"# Written by tfenv, with the folder {self.folder}. Export again when the lock changes.",
            f"# Build it from the folder that has both: {build}",
            f"# Prove it where it runs: {check}",
        ]

    def _install_step(self) -> str:
        groups = "".join(f" --group {name}" for name in self.lock.groups)
        return (
            f"umask 022; chmod -R a+rX {_OWN}/lock;\n"
            f"TFENV_DATA_DIR={_OWN}/data TFENV_CACHE_DIR={_OWN}/cache "
            f"tfenv create --lock {_OWN}/lock --prefix {PREFIX}{groups};\n"
            f"rm -rf {_OWN}/cache; mkdir -p {_OWN}/data;\n"
            f"chmod -R a+rX {PREFIX} {_OWN}/data"
        )


def folder_for(recipe_file: Path | None) -> str:
    """The name of the folder that goes with a recipe. It is written into the recipe, so it is kept plain."""
    name = re.sub(r"[^A-Za-z0-9_.]+", "-", recipe_file.name).strip("-.") if recipe_file else ""
    return f"{name or 'container'}.tfenv"


def write_folder(store: Store, lock: Lock, folder: Path, *, force: bool = False) -> None:
    """The lock, tfenv, and whatever the build could not download for itself: folders, commits and source packages."""
    if lock.imports:
        progress.say(f"The image has no copy of the project, so its verification leaves out {', '.join(lock.imports)}")
    wheel = tool_wheel.write(store.cache.scratch / "tool")
    bundle.write_partly(store, replace(lock, imports=()), folder, {f"tool/{wheel.name}": wheel}, force=force)


def export(form: str, lock: Lock, sources: Sources | None, base: str | None, file: Path | None, force: bool) -> str:
    """The recipe's text, for saving as `file`. The folder that it needs is written here."""
    if file and outputs.is_stream(file):
        file = None
    name = folder_for(file)
    image = DEFAULT_BASE if base is None else base.strip()
    text = outputs.stamped(Container(form=form, lock=lock, base=image, folder=name).render())
    if file:
        outputs.check(file, text, force=force)
    if lock.choice.cuda:
        progress.say(LICENCE_NOTICE)
    with fetch.opened(beside=lock.root, sources=sources) as store:
        write_folder(store, lock, paths.absolute(file.parent if file else ".") / name, force=force)
    return text
