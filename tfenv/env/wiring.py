"""Wires an environment, so that its plain `python` finds its own NVIDIA libraries and keeps its pins."""

from __future__ import annotations

import configparser
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

from tfenv import paths
from tfenv.backends.layout import WINDOWS, Installed, Layout, distributions
from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe
from tfenv.errors import check_format
from tfenv.resolve import rules
from tfenv.spec.request import DISTRIBUTIONS
from tfenv.target import probe
from tfenv.target.model import Target
from tfenv.textfile import read_text

_MODULES = ("_tfenv_hook.py", "_tfenv_wiring.py")
_SERIAL_LINK = {"--xla_gpu_force_compilation_parallelism": "1"}
PTXAS, LIBDEVICE = "bin/ptxas" + ".exe" * WINDOWS, "nvvm/libdevice/libdevice.10.bc"


def needs_serial_link(recipe: Recipe, ptxas: str | None, targets: Iterable[Target]) -> bool:
    """Whether XLA must avoid its link step, which fails when ptxas is newer than the driver."""
    if not (recipe.serial_link and ptxas in recipes.table("drivers")["toolkit"]):
        return False
    return any(rules.driver_below(item, recipes.toolkit_driver(ptxas or "", item.windows_driver)) for item in targets)


def wire(layout: Layout, recipe: Recipe, *, gpu: bool, legacy_keras: bool = False, serial_link: bool = False) -> bool:
    """Write the wiring, and return whether anything changed. `unwire` takes it all out again."""
    libraries = find_libraries(layout) if gpu else {}
    links = dict(_links(layout, libraries)) if gpu else {}
    variables = {"TF_USE_LEGACY_KERAS": "1"} if legacy_keras else {}
    if gpu:
        # With the default cache size, a GPU that runs from PTX would compile the kernels again at each start.
        variables |= {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "CUDA_CACHE_MAXSIZE": str(2**31)}
    xla = layout.meta / "cuda"
    config = {
        "format": 1,
        "libraries": [_relative(path, layout) for path in libraries.values()],
        "variables": variables,
        "xla": _relative(xla, layout) if any(xla in link.parents for link in links) else None,
        "xla_flags": dict.fromkeys(recipe.xla_switches, "true") | (_SERIAL_LINK if serial_link else {}),
        "links": [_relative(link, layout) for link in links],
    }
    for stale in set(_own_links(layout)) - set(links):
        stale.unlink(missing_ok=True)
    site = layout.site_packages
    changes = [paths.write_json(site / "_tfenv_wiring.json", config)]
    changes += [_link(link, source) for link, source in links.items()]
    changes += [paths.write(site / name, (paths.PAYLOAD / name).read_bytes()) for name in _MODULES]
    changes.append(paths.write(site / "_tfenv.pth", "import _tfenv_hook\n"))
    changes.append(
        paths.write(layout.meta / "constraints.txt", "".join(f"{line}\n" for line in _constraints(layout, recipe)))
    )
    changes.append(_configure_pip(layout, add=True))
    return any(changes)


def unwire(layout: Layout) -> bool:
    was_wired = is_wired(layout)
    for link in _own_links(layout):
        link.unlink(missing_ok=True)
    _configure_pip(layout, add=False)
    for pattern in ("_tfenv.pth", "_tfenv_wiring.json", *_MODULES, "__pycache__/_tfenv_*.pyc"):
        for file in layout.site_packages.glob(pattern):
            file.unlink()
    for name in ("cuda", "constraints.txt"):
        paths.delete(layout.meta / name)
    for folder in (layout.meta, layout.site_packages / "__pycache__"):
        with suppress(OSError):
            folder.rmdir()
    return was_wired


def is_wired(layout: Layout) -> bool:
    return all((layout.site_packages / name).is_file() for name in ("_tfenv.pth", "_tfenv_wiring.json", *_MODULES))


def library_folders(layout: Layout) -> list[Path]:
    """Wheels first: where pip has put a library into a conda environment, it was to replace conda's."""
    wheels = sorted(layout.site_packages.glob("nvidia/*/bin" if WINDOWS else "nvidia/*/lib"))
    return [*wheels, layout.prefix / ("Library/bin" if WINDOWS else "lib")]


def find_libraries(layout: Layout) -> dict[str, Path]:
    """The environment's NVIDIA libraries by file name, in the order to load them."""
    # conda has each library under several names. The shortest is the one that others ask for.
    aliases = set(_own_links(layout))
    folders = [folder for folder in library_folders(layout) if folder.is_dir()]
    files = [file for folder in folders for file in sorted(folder.iterdir(), key=lambda file: (len(file.name), file))]
    found: dict[str, Path] = {}
    files = [file for file in files if file not in aliases]
    seen: set[Path] = set()
    for library in recipes.table("libraries")["load_order"]:
        pattern = re.compile(rf"{library}((64)?_[\d_.]+)?\.dll" if WINDOWS else rf"lib{library}\.so(\.\d+)+", re.I)
        for file in (file for file in files if pattern.fullmatch(file.name)):
            if file.resolve() not in seen:
                found.setdefault(file.name, file)
            seen.add(file.resolve())
    return found


def xla_tools(layout: Layout) -> dict[str, Path]:
    """The environment's ptxas, nvlink and libdevice, by their place in a CUDA folder."""
    roots = [layout.site_packages / "nvidia" / "cuda_nvcc", layout.prefix, layout.prefix / "Library"]
    places = {tool: [tool] for tool in (PTXAS, PTXAS.replace("ptxas", "nvlink"))}
    places[LIBDEVICE] = [LIBDEVICE, "lib/libdevice.10.bc", "bin/libdevice.10.bc"]
    candidates = {name: [root / place for root in roots for place in options] for name, options in places.items()}
    return {
        name: found[0] for name, files in candidates.items() if (found := [file for file in files if file.is_file()])
    }


def _links(layout: Layout, libraries: dict[str, Path]) -> Iterator[tuple[Path, Path]]:
    """Each link to make, and what it stands for."""
    for name, file in xla_tools(layout).items():
        yield layout.meta / "cuda" / name, file

    def first(start: str) -> Path | None:
        return next((path for name, path in libraries.items() if name.startswith(start)), None)

    aliases: dict[Path, Path | None] = {}
    if cudnn := first("libcudnn.so"):
        # Some cuDNN builds ask for these by unversioned names, which only a file on their search path satisfies.
        driver = probe.WSL_LIBRARIES / "libcuda.so.1"
        aliases[cudnn.with_name("libnvrtc.so")] = first("libnvrtc.so")
        aliases[cudnn.with_name("libcuda.so")] = driver if driver.exists() else None
    if cupti := first("cupti64_"):  # NVIDIA dates the file's name; TensorFlow falls back to this one.
        aliases[cupti.with_name("cupti.dll")] = cupti
    own = _own_links(layout)
    yield from (
        (link, source) for link, source in aliases.items() if source and (link in own or not os.path.lexists(link))
    )


def uses_legacy_keras(layout: Layout) -> bool:
    return "TF_USE_LEGACY_KERAS" in _config(layout).get("variables", {})


def _own_links(layout: Layout) -> list[Path]:
    links = _config(layout).get("links", [])
    return [layout.prefix / link for link in links if ".." not in link and not Path(link).is_absolute()]


def _config(layout: Layout) -> dict[str, Any]:
    path = layout.site_packages / "_tfenv_wiring.json"
    try:
        config: dict[str, Any] = json.loads(path.read_bytes())
        check_format(config["format"], path)
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    return config


def _link(link: Path, source: Path) -> bool:
    if link.exists() and link.samefile(source):
        return False
    link.unlink(missing_ok=True)
    link.parent.mkdir(parents=True, exist_ok=True)
    if WINDOWS:  # A symbolic link needs a privilege there.
        paths.link_or_copy(source, link)
    else:
        link.symlink_to(source if probe.WSL_LIBRARIES in source.parents else os.path.relpath(source, link.parent))
    return True


def _relative(path: Path, layout: Layout) -> str:
    return Path(os.path.relpath(path, layout.prefix)).as_posix()


def limits_of(tensorflow: Installed) -> list[Requirement]:
    """The version limits that the installed TensorFlow declares. pip warns when it breaks one, but goes ahead."""
    found = []
    for line in tensorflow.requires:
        with suppress(InvalidRequirement):
            requirement = Requirement(line)
            if requirement.specifier and "extra" not in str(requirement.marker):
                requirement.extras = set()
                found.append(requirement)
    return found


def _constraints(layout: Layout, recipe: Recipe) -> Iterator[str]:
    yield "# Written by tfenv: what a later `pip install` must keep for TensorFlow to work."
    yield from (f"{name}{pin.limit}  # {pin.why}" for name, pin in recipe.pins.items() if pin.limit)
    for name, installed in distributions([layout.site_packages]).items():
        if name in DISTRIBUTIONS or re.fullmatch(r"nvidia-.*-cu\d+", name):
            yield f"{name}=={installed.version}"
        if name in DISTRIBUTIONS:
            yield from map(str, limits_of(installed))


def _configure_pip(layout: Layout, *, add: bool) -> bool:
    """Add the constraints to the environment's own pip settings, or take them out. Other settings stay."""
    path = layout.prefix / ("pip.ini" if WINDOWS else "pip.conf")
    address = (layout.meta / "constraints.txt").as_uri()  # pip splits a plain path at spaces.
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(read_text(path, "pip settings file") if path.exists() else "")
    except configparser.Error:
        return False  # pip cannot read it either, and says so.
    listed = parser.get("install", "constraint", fallback="").split()
    if add == (address in listed):
        return False
    listed = [*listed, address] if add else [item for item in listed if item != address]
    parser.read_dict({"install": {"constraint": " ".join(listed)}})
    if not listed:
        parser.remove_option("install", "constraint")
    if not any(parser.options(section) for section in parser.sections()):
        path.unlink()
        return True
    parser.write(text := io.StringIO())
    return paths.write(path, text.getvalue())
