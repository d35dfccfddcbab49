"""Pure parsers for what nvidia-smi prints: its table, its `-q` report and its CSV."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass

from tfenv.target.model import Fault, Gpu

MISMATCH = Fault(cause="driver-library-mismatch", message="NVIDIA's kernel module and its libraries differ in version")
NOT_LOADED = Fault(cause="driver-not-loaded", message="NVIDIA's driver is installed but is not running")

QUERY = ("name", "driver_version", "memory.total", "memory.free", "uuid", "compute_cap")
LONGEST_LINE = 1000


@dataclass(frozen=True, kw_only=True)
class Reading:
    driver: str | None = None
    gpus: tuple[Gpu, ...] = ()
    unrated: tuple[str, ...] = ()  # names of GPUs whose capability is not shown
    platform: str | None = None
    wsl: bool = False
    fault: Fault | None = None


def tidy_lines(text: str) -> list[str]:
    """The lines that hold something, singly spaced and cut short, so that no pattern can take long over one."""
    lines = (" ".join(line.split())[:LONGEST_LINE].rstrip() for line in text.splitlines())
    return [line for line in lines if line]


def parse(text: str) -> Reading:
    lowered = " ".join(text.lower().split())
    if "driver/library version mismatch" in lowered:
        return Reading(fault=MISMATCH)
    if "nvidia-smi has failed" in lowered or "failed to initialize nvml" in lowered:
        return Reading(fault=NOT_LOADED)
    lines = tidy_lines(text)
    for index, line in enumerate(lines):
        if re.search(r"(^|, *)(driver_version|compute_cap) *(,|$)", line, re.I) and "--query" not in line:
            return _parse_csv(lines[index:])
    return _parse_report("\n".join(lines))


def _parse_csv(lines: list[str]) -> Reading:
    header, *rows = csv.reader(lines, skipinitialspace=True)
    keys = [key.split(" [")[0].strip().lower() for key in header]
    driver, gpus, unrated = None, [], []
    for row in rows:
        values = dict(zip(keys, (value.strip() for value in row), strict=False))
        version = re.fullmatch(r"\d+(\.\d+)+", values.get("driver_version", ""))
        capability = re.fullmatch(r"\d+\.\d", values.get("compute_cap", ""))
        if not (version or capability):
            continue
        driver = version[0] if version else driver
        name = values.get("name") or values.get("gpu_name")
        if capability and len(row) == len(keys):
            total, free = (_mib(values.get(f"memory.{kind}", "")) for kind in ("total", "free"))
            gpus.append(
                Gpu(capability=capability[0], name=name, memory_mib=total, free_mib=free, uuid=values.get("uuid"))
            )
        else:
            unrated.append(name or "a GPU")
    return Reading(driver=driver, gpus=tuple(gpus), unrated=tuple(unrated))


def _mib(value: str) -> int | None:
    match = re.match(r"\d{1,9}", value)
    return int(match[0]) if match else None


def _parse_report(text: str) -> Reading:
    driver = re.search(r"(?:Driver|KMD)\s+Version\s*:\s*(\d+(?:\.\d+)+)", text, re.I)
    tool = re.search(r"NVIDIA-SMI\s+(\d+(?:\.\d+)+)", text, re.I)
    rows = re.findall(r"^[ \t]*\|[ \t]+\d+[ \t]+([^|\n]{1,80}?)[ \t]+(?:On|Off|WDDM|TCC)[ \t]*\|", text, re.M | re.I)
    names = rows or re.findall(r"Product Name\s*:\s*(.+)", text, re.I)
    windows = re.search(r"TCC/WDDM|\b(WDDM|TCC)\s*\||Current\s*:\s*(WDDM|TCC)", text, re.I)
    linux = re.search(r"Persistence-M|Persistence Mode\s*:\s*(En|Dis)abled", text, re.I)
    return Reading(
        driver=driver[1] if driver else None,
        unrated=tuple(name.strip() for name in names),
        platform="linux-64" if linux else "win-64" if windows else None,
        # Under WSL2 the tool has a Linux number and the driver a Windows one.
        wsl=bool(linux and tool and driver and tool[1] != driver[1]),
    )
