"""Pure parsers for what nvidia-smi prints: its table, its `-q` report, its `-L` list and its CSV."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, replace

from tfenv.catalog import cards, recipes
from tfenv.dotted import major
from tfenv.target.model import Fault, Gpu, described_gpu, named_gpu

MISMATCH = Fault(cause="driver-library-mismatch", message="NVIDIA's kernel module and its libraries differ in version")
NOT_LOADED = Fault(cause="driver-not-loaded", message="NVIDIA's driver is installed but is not running")

QUERY = ("name", "driver_version", "memory.total", "memory.free", "uuid", "compute_cap")
LONGEST_LINE = 20_000  # A chat or a ticket may have joined a whole table into one line.

_NAMED = (
    r"\| ?\d{1,3} ([^|\n]{1,80}?) ?(?:\b|(?<=\.))(?:On|Off|WDDM|TCC|MCDM)\*? ?(?=\|)",  # the table
    r"Product Name ?: ?(.{1,100}?)(?= Product Brand|\n|$)",  # -q
    r"\bGPU \d{1,3}: ([^\n(]{1,100}(?:\(Pascal\))?) ?\(UUID",  # -L
)
_WINDOWS_MODEL = r"\b(WDDM|TCC|MCDM)\*? ?\||Current ?: ?(WDDM|TCC|MCDM)"


@dataclass(frozen=True, kw_only=True)
class Reading:
    driver: str | None = None
    gpus: tuple[Gpu, ...] = ()
    unrated: tuple[str, ...] = ()  # names that leave the capability open
    shows_capabilities: bool = False  # they were printed, not looked up by name
    lost: tuple[int, ...] = ()  # the numbers of GPUs that do not answer, and are not in `gpus`
    forbidden: tuple[int, ...] = ()  # likewise, of those that this user may not open
    platform: str | None = None
    wsl: bool = False
    fault: Fault | None = None


def tidy_lines(text: str) -> list[str]:
    """The lines that hold something, singly spaced and cut short, so that no pattern can take long over one."""
    lines = (" ".join(line.split())[:LONGEST_LINE].rstrip() for line in text.splitlines())
    return [line for line in lines if line]


def parse(text: str) -> Reading:
    lines = tidy_lines(text)
    lowered = " ".join(lines).lower()
    if "driver/library version mismatch" in lowered:
        return Reading(fault=MISMATCH)
    if "nvidia-smi has failed" in lowered or "failed to initialize nvml" in lowered:
        return Reading(fault=NOT_LOADED)
    rows = [_cells(line) for line in text.splitlines() if "--query" not in line]
    for index, row in enumerate(rows):
        keys = [re.sub(r"[ -]", "_", cell.split(" [")[0].lower()) for cell in row]
        if {"driver_version", "compute_cap", "name", "gpu_name"} & set(keys):
            return _parse_csv(keys, rows[index + 1 :])
    report = _parse_report("\n".join(lines))
    return report if report.driver or report.gpus or report.unrated else _parse_bare_csv(rows)


def _cells(line: str) -> list[str]:
    """nvidia-smi writes commas and never quotes, but a spreadsheet may have saved the file again."""
    delimiter = max(",;\t", key=line.count)
    (cells,) = csv.reader([line[:LONGEST_LINE].replace("\0", "")], delimiter=delimiter, skipinitialspace=True)
    return [" ".join(cell.split()) for cell in cells]


def _parse_csv(keys: list[str], rows: list[list[str]]) -> Reading:
    driver = None
    gpus = []
    unrated = []
    for row in rows:
        values = dict(zip(keys, row, strict=False))
        version = re.fullmatch(r"\d+(\.\d+)+", values.get("driver_version", ""))
        capability = re.fullmatch(r"\d+\.\d", values.get("compute_cap", ""))
        name = values.get("name") or values.get("gpu_name")
        gpu = described_gpu(capability[0], name) if capability else named_gpu(name or "")
        if version:
            driver = version[0]
        if gpu and len(row) == len(keys):
            total = _mib(values.get("memory.total", ""))
            free = _mib(values.get("memory.free", ""))
            gpus.append(replace(gpu, memory_mib=total, free_mib=free, uuid=values.get("uuid")))
        elif version or gpu:
            unrated.append(name or "a GPU")
    return Reading(driver=driver, gpus=tuple(gpus), unrated=tuple(unrated), shows_capabilities="compute_cap" in keys)


def _parse_bare_csv(rows: list[list[str]]) -> Reading:
    """What `--format=csv,noheader` prints. A card's name and a driver's number are known by their form."""
    driver = None
    names = []
    for row in rows:
        for cell in row:
            if re.fullmatch(r"\d{3}(\.\d{2,3}){1,2}", cell):
                driver = cell
            elif re.match(r"(NVIDIA|GeForce|Tesla|Quadro) ", cell) and cards.matching(cell):
                names.append(cell)
    return replace(_rated(names), driver=driver) if names else Reading()


def _mib(value: str) -> int | None:
    match = re.match(r"\d{1,9}", value)
    return int(match[0]) if match else None


def _rated(names: list[str]) -> Reading:
    gpus = {name: named_gpu(name) for name in set(names)}
    return Reading(
        gpus=tuple(gpu for name in names if (gpu := gpus[name])),
        unrated=tuple(name for name in names if not gpus[name]),
    )


def _parse_report(text: str) -> Reading:
    driver = re.search(r"(?:Driver|KMD)\sVersion\s?:\s?(\d{1,4}(?:\.\d{1,4})+)", text, re.I)
    listings = (re.findall(pattern, text, re.I) for pattern in _NAMED)
    names = [name.strip() for name in next(filter(None, listings), [])]
    platform = None
    if re.search(r"Persistence-M|Persistence Mode ?: ?(En|Dis)abled", text, re.I):
        platform = "linux-64"
    elif re.search(rf"TCC/WDDM|Driver-Model|{_WINDOWS_MODEL}", text, re.I):
        platform = "win-64"
    version = driver[1] if driver else None
    wsl = platform == "linux-64" and _shows_windows_driver(text, version)
    return replace(_rated(names), driver=version, platform=platform, wsl=wsl)


def _shows_windows_driver(text: str, driver: str | None) -> bool:
    """Whether Linux's tool is reporting on Windows' driver.

    That their versions differ is not enough: in a container, as on Colab, the tool is often of another branch.
    """
    if re.search(_WINDOWS_MODEL, text, re.I):
        return True
    if not (driver and re.fullmatch(r"\d{3}\.\d\d", driver)):
        return False
    branch = major(driver)
    numbering = recipes.table("drivers")["numbering"]
    if branch < numbering["first_for_wsl"]:
        return False
    if branch % numbering["linux_step"]:
        return True
    tool = re.search(r"NVIDIA-SMI (\d{3})((?:\.\d+)+)", text, re.I)
    return bool(tool and int(tool[1]) == branch and tool[1] + tool[2] != driver)
