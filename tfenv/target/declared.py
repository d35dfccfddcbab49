"""Builds targets from options and from files: saved `tfenv detect --json`, or pasted nvidia-smi output."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfenv.errors import InputError, check_format
from tfenv.target import probe, smi
from tfenv.target.model import (
    Gpu,
    Target,
    described_gpu,
    host_platform,
    naming_hints,
    parse_driver,
    parse_gpu,
    parse_platform,
)
from tfenv.textfile import read_text
from tfenv.wording import some


def declare(
    *,
    driver: str | None = None,
    gpus: Sequence[str] = (),
    platform: str | None = None,
    files: Sequence[str | os.PathLike[str]] = (),
) -> tuple[Target, ...]:
    """The targets that these options describe; this machine if they describe none.

    Beside files, the other options fill in what a file does not show.
    """
    driver = parse_driver(driver) if driver is not None else None
    platform = parse_platform(platform) if platform is not None else None
    cards = parse_gpus([gpus] if isinstance(gpus, str) else gpus)
    files = [files] if isinstance(files, str | os.PathLike) else files
    flags = [part for file in files for part in ("--target", os.fspath(file))]
    if platform:
        flags += ["--platform", platform]
    if driver:
        flags += ["--driver", driver]
    for card in cards:
        flags += ["--gpu", card.kind]
    if files:
        targets = [
            read_target(Path(file), driver=driver, gpus=cards, platform=platform, otherwise=host_platform())
            for file in files
        ]
    elif platform not in (None, host_platform()):
        targets = [Target(platform=platform or "", driver=driver, gpus=cards)]
    elif driver or cards:
        here = probe.host() if driver else probe.detect()  # GPUs alone are taken to be behind this machine's driver.
        targets = [
            replace(here, driver=driver or here.driver, gpus=cards, hidden_gpus=(), unusable_gpus=(), fault=None)
        ]
    else:
        targets = [probe.detect()]
    return tuple(replace(target, flags=tuple(flags)) for target in targets)


def parse_gpus(values: Iterable[str]) -> tuple[Gpu, ...]:
    return tuple(parse_gpu(part) for value in values for part in value.split(","))


def read_target(
    path: Path, *, driver: str | None, gpus: tuple[Gpu, ...], platform: str | None, otherwise: str
) -> Target:
    """`otherwise` is the platform when neither the file nor `platform` gives one."""
    text = read_text(path, "target file")
    if text.lstrip().startswith(("{", "[")) and not re.match(r"\s*\[\w+@", text):  # not a shell prompt
        target = _from_json(text, path, platform or otherwise)
    else:
        target = _from_smi(text, path, gpus, platform, otherwise)
    return replace(target, name=path.stem, driver=target.driver or driver, gpus=target.gpus or gpus)


def _from_smi(text: str, path: Path, given: tuple[Gpu, ...], platform: str | None, otherwise: str) -> Target:
    reading = smi.parse(text)
    if reading.fault:
        raise InputError("bad-target", f"{path} shows a driver that does not work", found=reading.fault.message)
    if not (reading.driver or reading.gpus or reading.unrated):
        raise InputError("bad-target", f"{path} is neither the output of `tfenv detect --json` nor that of nvidia-smi")
    if not given and (reading.unrated or not reading.gpus):
        names = list(dict.fromkeys(reading.unrated))
        advice = 'add its name or capability with --gpu (in a team file: gpus = ["NAME"])'
        message = f"{path} does not show the compute capability of {some(names) or 'its GPU'}"
        raise InputError("gpu-capability-unknown", message, hints=[advice, *naming_hints(names[0] if names else "")])
    gpus = reading.gpus
    if reading.unrated or not reading.shows_capabilities:
        shown = {gpu.kind for gpu in gpus}
        gpus += tuple(gpu for gpu in given if gpu.kind not in shown)
    return Target(
        platform=platform or reading.platform or otherwise,
        driver=reading.driver and parse_driver(reading.driver),
        gpus=gpus,
        wsl=reading.wsl,
    )


def _from_json(text: str, path: Path, platform: str) -> Target:
    def lowered(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key.strip().lower(): value for key, value in pairs}

    def bad(found: str) -> InputError:
        return InputError("bad-target", f"{path} is not the output of `tfenv detect --json`", found=found)

    try:
        data = json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=lowered)
    except (ValueError, RecursionError) as error:
        raise bad(str(error)) from None
    if not isinstance(data, dict) or not {"driver", "gpus"} <= data.keys():
        raise bad('it has no "driver" and "gpus"')
    version = str(data.get("format", "1")).removesuffix(".0")
    if not re.fullmatch(r"[0-9]{1,6}", version):
        raise bad(f'"format" is {version[:20]}')
    check_format(int(version), path)
    if data.get("driver_fault"):
        raise InputError("bad-target", f"{path} shows a driver that does not work")
    if not isinstance(data["gpus"], list):
        raise bad('"gpus" is not a list')
    glibc = data.get("glibc")
    if glibc is not None and not re.fullmatch(r"\d{1,3}(\.\d{1,4})*", str(glibc)):
        raise bad(f'"glibc" is {glibc!r}')
    return Target(
        platform=parse_platform(str(data.get("platform") or platform)),
        driver=parse_driver(str(data["driver"])) if data["driver"] else None,
        gpus=tuple(map(_gpu_from_json, data["gpus"])),
        glibc=glibc,
        avx=data["avx"] if isinstance(data.get("avx"), bool) else None,
        wsl=data.get("wsl") is True,
    )


def _gpu_from_json(value: object) -> Gpu:
    if not isinstance(value, dict):
        return parse_gpu(str(value))
    name = str(value.get("name") or "") or None
    gpu = described_gpu(parse_gpu(str(value.get("capability") or name)).capability, name)
    if isinstance(value.get("virtual_memory"), bool):
        return replace(gpu, virtual_memory=value["virtual_memory"])
    return gpu
