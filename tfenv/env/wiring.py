"""Wires an environment, so that its plain `python` finds its own NVIDIA libraries and keeps its pins."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.catalog import recipes, runtimes
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import numbers
from tfenv.env import constraints
from tfenv.env.ownfiles import Contents, Link
from tfenv.errors import check_format
from tfenv.install.layout import WINDOWS, Layout
from tfenv.resolve.plan import Choice
from tfenv.target import probe

_PTH = "_tfenv.pth"
_CONFIG = "_tfenv_wiring.json"
_MODULES = ("_tfenv_hook.py", "_tfenv_wiring.py")
_FAULT = "_tfenv_fault.py"
_RUNTIME = "_tfenv_runtime"
_KERAS_2 = "_tfenv_keras2"
PTXAS = "bin/ptxas.exe" if WINDOWS else "bin/ptxas"
LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"


def contents(
    layout: Layout, recipe: Recipe, *, gpu: bool, legacy_keras: bool = False, ptxas: str | None = None
) -> Contents:
    """Every file of the wiring as it should be."""
    libraries = find_libraries(layout) if gpu else {}
    links = dict(_links(layout, recipe, libraries)) if gpu else {}
    links |= _for_the_linker(layout)
    variables = {"TF_USE_LEGACY_KERAS": "1"} if legacy_keras else {}
    if gpu:
        # With the default cache size, a GPU that runs from PTX would compile the kernels again at each start.
        variables |= {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "CUDA_CACHE_MAXSIZE": str(2**31)}
    xla = layout.meta / "cuda"
    config: dict[str, Any] = {
        "format": 1,
        "libraries": [_relative(path, layout) for path in libraries.values()],
        "variables": variables,
        "xla": _relative(xla, layout) if any(xla in link.parents for link in links) else None,
        "serial_link_below": _as_the_driver_counts(ptxas) if ptxas and recipe.serial_link else None,
        "links": [_relative(link, layout) for link in links],
    }
    site = layout.site_packages
    if recipe.runtime:
        config["runtime"] = {"folder": _relative(site / runtimes.FOLDER, layout), "version": recipe.runtime, "gpu": gpu}
    files: dict[Path, bytes | Link | None] = {layout.prefix / path: None for path in owned(layout)}
    files[site / _CONFIG] = json.dumps(config, indent=1).encode() + b"\n"
    files[site / _PTH] = b"import _tfenv_hook\n"
    if recipe.runtime:
        files |= {site / _RUNTIME / file.name: file.read_bytes() for file in (paths.PAYLOAD / _RUNTIME).glob("*.py")}
    if legacy_keras:
        files[site / _PTH] = f"import _tfenv_hook, {_KERAS_2}\n".encode()
        files[site / f"{_KERAS_2}.py"] = (paths.PAYLOAD / f"{_KERAS_2}.py").read_bytes()
    files |= {site / name: (paths.PAYLOAD / name).read_bytes() for name in (*_MODULES, _FAULT)}
    files |= {link: Link(source) for link, source in links.items()}
    return {
        **files,
        **constraints.contents(layout, recipe, gpu=gpu),
        **constraints.pip_settings(layout.prefix, wired=True),
    }


def for_choice(layout: Layout, choice: Choice) -> Contents:
    return contents(layout, choice.recipe, gpu=bool(choice.cuda), legacy_keras=choice.legacy_keras, ptxas=choice.ptxas)


def undoing(layout: Layout) -> Contents:
    """What takes the wiring out again."""
    gone = {layout.prefix / path: None for path in owned(layout)}
    return {**gone, **constraints.pip_settings(layout.prefix, wired=False)}


def owned(layout: Layout) -> set[str]:
    """The wiring's files, from the prefix."""
    files = [layout.site_packages / name for name in (_PTH, _CONFIG, *_MODULES, _FAULT, f"{_KERAS_2}.py")]
    files += [*_own_links(layout), constraints.path_of(layout.prefix)]
    files += (layout.site_packages / _RUNTIME).glob("*.py")
    files += constraints.aliases_folder(layout).glob("*-py3-none-any.whl")
    return {os.path.relpath(file, layout.prefix) for file in files}


def is_wired(layout: Layout) -> bool:
    return all((layout.site_packages / name).is_file() for name in (_PTH, _CONFIG, *_MODULES))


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


def _links(layout: Layout, recipe: Recipe, libraries: dict[str, Path]) -> Iterator[tuple[Path, Path]]:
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
    cupti = first(f"libcupti.so.{numbers(recipe.cuda)[0]}")
    if cupti and recipe.cupti_name not in libraries:
        # The profiler asks for the minor version that it was built with, and failing that takes the system's of any.
        for framework in layout.site_packages.glob("tensorflow*/libtensorflow_framework.so*"):
            aliases[framework.with_name(recipe.cupti_name)] = cupti
    own = _own_links(layout)
    yield from (
        (link, source) for link, source in aliases.items() if source and (link in own or not os.path.lexists(link))
    )


def _for_the_linker(layout: Layout) -> dict[Path, Path]:
    """From 1.14 the library's name ends in a number, so `-ltensorflow_framework` does not find it."""
    name = "libtensorflow_framework.so"
    found = [file for top in ("tensorflow", "tensorflow_core") for file in layout.site_packages.glob(f"{top}/{name}.?")]
    return {layout.link_libraries / name: found[0]} if found else {}


def uses_legacy_keras(layout: Layout) -> bool:
    return "TF_USE_LEGACY_KERAS" in _config(layout).get("variables", {})


def _own_links(layout: Layout) -> list[Path]:
    links = _config(layout).get("links", [])
    return [layout.prefix / link for link in links if ".." not in link and not Path(link).is_absolute()]


def _config(layout: Layout) -> dict[str, Any]:
    path = layout.site_packages / _CONFIG
    try:
        config: dict[str, Any] = json.loads(path.read_bytes())
        check_format(config["format"], path)
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    return config


def _as_the_driver_counts(cuda: str) -> int:
    """11080 for 11.8."""
    major, minor = numbers(cuda)[:2]
    return major * 1000 + minor * 10


def _relative(path: Path, layout: Layout) -> str:
    return Path(os.path.relpath(path, layout.prefix)).as_posix()
