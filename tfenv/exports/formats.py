"""Writes a lock in other tools' formats."""

from __future__ import annotations

import yaml

from tfenv import progress, variables
from tfenv.errors import InputError
from tfenv.exports import containers
from tfenv.locks import condalock
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, CONDA_FORGE, PIP, Package, is_relative
from tfenv.spec.requirement import Requirement
from tfenv.wording import suggestion

BILL = "cyclonedx"
_WIRE = "# Written by tfenv. After installing it, run `tfenv wire PREFIX`, or TensorFlow may not find CUDA.\n"


def render(lock: Lock, form: str) -> str:
    writers = {"requirements": _requirements, "environment": _environment, "explicit": _explicit}
    if form not in writers:
        known = [*writers, *containers.FORMATS, BILL]
        hints = [*suggestion(form, known), f"the formats are {', '.join(known)}"]
        raise InputError("bad-usage", f"{form!r} is not an export format", hints=hints)
    if lock.runtime:
        message = (
            f"the format {form} cannot carry the runtime, without which TensorFlow {lock.choice.release} has no GPU"
        )
        raise InputError("bad-usage", message, hints=["use `tfenv bundle`, or the format dockerfile or apptainer"])
    return f"# {lock.choice}, for {lock.choice.platform}\n{_WIRE}{variables.for_other_tools(writers[form](lock))}"


def _requirements(lock: Lock) -> str:
    if lock.managed_by(CONDA):
        progress.warn("this holds only the lock's wheels: Python, CUDA and cuDNN are in `--format explicit`")
    packages = lock.managed_by(PIP)
    unhashed = [package.name for package in packages if not package.is_file]
    if unhashed:
        progress.warn(
            f"hashes are left out: pip wants one for every package, and {', '.join(unhashed)} cannot have one"
        )
    lines = [_line(item) if unhashed else f"{_line(item)} --hash=sha256:{item.sha256}" for item in packages]
    return "".join(f"{line}\n" for line in [*_pages(packages), *lines])


def _pages(packages: list[Package]) -> list[str]:
    """Where pip finds the files that the lock has no address for. Each place is an index, or else a page of links."""
    places = sorted({package.index for package in packages if package.index and not package.url})
    return [f"{option} {place}" for place in places for option in ("--extra-index-url", "--find-links")]


def _line(package: Package) -> str:
    source = package.source
    if source is None and not (package.url and (package.index or is_relative(package.url))):
        return f"{package.name}=={package.version}"
    place = f"git+{package.url}@{source.commit}" if source and source.commit else package.url
    name = None if package.is_folder or is_relative(place) else package.name  # pip takes a path only with no name.
    return str(
        Requirement(
            name=name,
            place=place,
            subdirectory=source.subdirectory if source else None,
            editable=package.is_editable,
        )
    )


def _environment(lock: Lock) -> str:
    conda = lock.managed_by(CONDA)
    wheels = lock.managed_by(PIP)
    specs = ["=".join(item.stem.rsplit("-", 2)) for item in conda] or [f"python={lock.choice.python}", "pip"]
    channels = sorted({item.channel for item in conda if item.channel} - {CONDA_FORGE})
    content = {
        "name": lock.choice.default_name,
        "channels": [*channels, CONDA_FORGE, "nodefaults"],
        "dependencies": [*specs, {"pip": [*_pages(wheels), *map(_line, wheels)]}],
    }
    return yaml.safe_dump(content, sort_keys=False)


def _explicit(lock: Lock) -> str:
    if not lock.managed_by(CONDA):
        hint = "use --format requirements or environment, or lock with the conda backend"
        raise InputError("bad-usage", "the explicit format lists conda packages, and this lock has none", hints=[hint])
    progress.warn("this holds only the lock's conda packages: TensorFlow itself is in `--format requirements`")
    addresses = (f"{condalock.address(item, absolute=True)}#{item.md5}\n" for item in lock.located().managed_by(CONDA))
    return f"# platform: {lock.choice.platform}\n@EXPLICIT\n{''.join(addresses)}"
