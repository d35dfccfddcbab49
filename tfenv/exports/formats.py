"""Writes a lock in other tools' formats."""

from __future__ import annotations

import yaml

from tfenv import progress
from tfenv.errors import InputError
from tfenv.locks import condalock
from tfenv.locks.model import Lock
from tfenv.store.settings import CONDA_FORGE
from tfenv.wording import suggestion

_WIRE = "# Written by tfenv. After installing it, run `tfenv wire PREFIX`, or TensorFlow may not find CUDA.\n"


def render(lock: Lock, form: str) -> str:
    writers = {"requirements": _requirements, "environment": _environment, "explicit": _explicit}
    if form not in writers:
        hints = [*suggestion(form, writers), f"the formats are {', '.join(writers)}"]
        raise InputError("bad-usage", f"{form!r} is not an export format", hints=hints)
    return f"# {lock.choice}, for {lock.choice.platform}\n{_WIRE}{writers[form](lock)}"


def _requirements(lock: Lock) -> str:
    if lock.choice.backend == "conda":
        progress.warn("this holds only the lock's wheels: Python, CUDA and cuDNN are in `--format explicit`")
    return "".join(f"{item.name}=={item.version} --hash=sha256:{item.sha256}\n" for item in lock.managed_by("pip"))


def _environment(lock: Lock) -> str:
    conda = lock.managed_by("conda")
    specs = ["=".join(item.stem.rsplit("-", 2)) for item in conda] or [f"python={lock.choice.python}", "pip"]
    channels = sorted({item.channel for item in conda if item.channel} - {CONDA_FORGE})
    content = {
        "name": lock.choice.default_name,
        "channels": [*channels, CONDA_FORGE, "nodefaults"],
        "dependencies": [*specs, {"pip": [f"{item.name}=={item.version}" for item in lock.managed_by("pip")]}],
    }
    return yaml.safe_dump(content, sort_keys=False)


def _explicit(lock: Lock) -> str:
    if lock.choice.backend != "conda":
        hint = "use --format requirements or environment, or lock with the conda backend"
        raise InputError("bad-usage", "the explicit format lists conda packages, and this lock has none", hints=[hint])
    progress.warn("this holds only the lock's conda packages: TensorFlow itself is in `--format requirements`")
    addresses = (f"{condalock.address(item, absolute=True)}#{item.md5}\n" for item in lock.managed_by("conda"))
    return f"# platform: {lock.choice.platform}\n@EXPLICIT\n{''.join(addresses)}"
