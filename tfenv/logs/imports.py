"""Clues from what a package lacks: itself, a name, a library or a program.

These read the tables that `remedies/import_rules.py` reads, so the advice is the change that `create` would make.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tfenv.catalog import distributions, import_names, recipes
from tfenv.dotted import numbers
from tfenv.logs.causes import LIKELY, SURE, Clue, Cure, clue
from tfenv.logs.logscan import Found, Search
from tfenv.logs.setting import Setting, package_of
from tfenv.spec import requirement

_DOTTED = r"(\w{1,60}(?:\.\w{1,60}){0,8})"
SEARCHES = {
    "absent-module": Search("nomodulenamed", rf"nomodulenamed'{_DOTTED}'", keep_case=True),
    "absent-module-2.7": Search("nomodulenamed", rf"no module named {_DOTTED}", spaced=True, keep_case=True),
    "absent-attribute": Search("hasnoattribute", rf"module'{_DOTTED}'hasnoattribute'(\w{{1,80}})'", keep_case=True),
    "absent-import": Search("cannotimportname", rf"cannotimportname'(\w{{1,80}})'from'{_DOTTED}'", keep_case=True),
    # Python 3.6 and older name no module, but a line above does.
    "absent-import-3.6": Search(
        "cannotimportname",
        rf"from {_DOTTED} import (?:(?!file ').){{1,200}}?importerror: cannot import name '?(\w+)\b'?(?!'| from)",
        spaced=True,
        keep_case=True,
    ),
    "absent-program": Search("nosuchfileordirectory", r"nosuchfileordirectory:'(\w{1,30})'"),
    "suggestion": Search.for_text("Did you mean"),
}
for _pattern in import_names.native_libraries():
    _squashed = _pattern.lower().replace(" ", "").replace('"', "'")
    SEARCHES[_pattern] = Search(
        "cannotopen|notfound|tofind|notinstalled", rf"(?:{_squashed})(?:(?<!\.so)|[\d.]*'?:cannotopen)"
    )
_TENSORFLOWS = ("tensorflow", "tensorflow_core", "tensorboard")
_DRIFT = "python-dependency-drift"


def clues(found: Found, setting: Setting) -> Iterator[Clue]:
    yield from _native(found)
    askers = found.words("asker")
    for name, line, is_import in _absent(found):
        top = name.partition(".")[0]
        limits = import_names.withdrawn(name)
        if limits and not set(askers) & set(_TENSORFLOWS):  # For TensorFlow's own needs, its recipe has the pins.
            yield _withdrawn(name, limits, line, setting)
        elif top in import_names.of_kind("python-2-modules"):
            fix = f"{top} is Python 2's, which tfenv does not build. Convert the code, as with Python 3.12's `2to3 -w`."
            yield clue("python-unsupported", LIKELY, line, fix=fix, cure=None)
        elif not limits and _is_a_whole_package(name):
            yield from _missing(name, line)
        elif not top.startswith(("tensor", "keras", "tf_")) and top not in recipes.table("causes")["modules"]:
            yield from _drifted(name, line, askers, is_import and "suggestion" not in found, setting)


def _absent(found: Found) -> Iterator[tuple[str, str, bool]]:
    """Each dotted name, with its line, and whether an import asked for it."""
    for (module,), line in found.each("absent-module", "absent-module-2.7"):
        yield module, line, True
    for (name, module), line in found.each("absent-import"):
        yield f"{module}.{name}", line, True
    for (module, name), line in found.each("absent-import-3.6"):
        yield f"{module}.{name}", line, True
    for (module, name), line in found.each("absent-attribute"):
        yield f"{module}.{name}", line, False


def _is_a_whole_package(name: str) -> bool:
    """A top-level module is, and so is one just under a namespace such as `google.cloud`."""
    parent = name.rpartition(".")[0]
    return not parent or (package_of(name) not in (None, "protobuf") and package_of(parent) is None)


def _missing(module: str, line: str) -> Iterator[Clue]:
    name = package_of(module)
    if name and not distributions.is_tensorflow(name):
        cure = Cure(packages=(name,))
        yield clue("package-missing", LIKELY, line, note=f"{module} is in {name}.", cure=cure, mendable=True)
    elif name is None and module.startswith(("tensorflow_", "keras_")) and module != "tensorflow_core":
        fix = f"tfenv knows no package for {module}: the program's instructions may name a repository."
        yield clue("package-missing", LIKELY, line, fix=fix, cure=None)


def _withdrawn(name: str, limits: list[str], line: str, setting: Setting) -> Clue:
    table = recipes.table("causes")
    cure = Cure(packages=tuple(limits), **table["limits"].get(limits[0], {}))
    is_of_tensorflow_1 = cure.python is not None and numbers(cure.python) <= (3, 7)
    if is_of_tensorflow_1 and setting.releases[0].startswith("1."):
        cure = replace(cure, tf="<2")
    cause = table["packages"].get(requirement.parse(limits[0]).name, _DRIFT)
    fix = f"The code needs {name}, which is in {limits[0]}. Install that, or change the code."
    return clue(cause, SURE + 1, line, fix=fix, cure=cure, mendable=True)


def _drifted(name: str, line: str, askers: list[str], is_import: bool, setting: Setting) -> Iterator[Clue]:
    """An installed package makes no typos. In the program's own code, only an import is taken to be right."""
    package = package_of(name)
    users = [user for user in map(package_of, askers) if user and user != package]
    if package is None or any(map(distributions.is_tensorflow, users)) or "keras" in users:
        return
    if users:
        fix = (
            f"{users[-1]} was made for another version of {package}. Use the {package} of its day, or a newer "
            f"{users[-1]}. tfenv imports what it installs, and names the limit if one is needed."
        )
        cure = Cure(packages=(users[-1],), tf=setting.release, solver_chooses=True)
        yield clue(_DRIFT, LIKELY + 2, line, fix=fix, cure=cure, mendable=True)
    elif is_import and not askers and import_names.is_well_known(name):
        fix = (
            f"This {package} has no {name}. If that is spelt right, use the {package} of the code's day: "
            "`tfenv create .` in the code's folder looks for it."
        )
        yield clue(_DRIFT, LIKELY - 1, line, fix=fix, cure=None, mendable=True)


def _native(found: Found) -> Iterator[Clue]:
    for pattern, row in import_names.native_libraries().items():
        if pattern not in found:
            continue
        fix = f"A package needs {row['name']}, which on Debian and Ubuntu is {row['debian']}."
        cure = Cure(conda=(row["conda"],)) if "conda" in row else None
        if cure and found.words("asker")[-1:] == ["cv2"]:
            fix += " opencv-python-headless, in place of opencv-python, does without it."
            cure = Cure(packages=("opencv-python-headless",), without=("opencv-python",))
        yield clue("system-libs-incompatible", LIKELY + 2, found.line(pattern), fix=fix, cure=cure, mendable=bool(cure))
    for (program,), line in found.each("absent-program"):
        if "conda" in import_names.started_programs().get(program, ()):
            fix = f"Install the program {program}. A Python package of that name is not it."
            yield clue("package-missing", LIKELY, line, fix=fix, cure=Cure(conda=(program,)), mendable=True)
