"""Which package provides an import, and what else is known of packages by their names."""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import cache

from tfenv.catalog import recipes
from tfenv.paths import shipped


def providers(module: str) -> tuple[str, ...]:
    """The packages that provide a dotted module, the usual one first. Empty where neither table knows it."""
    parts = module.split(".")[:3]
    while parts:
        if found := _providers().get(".".join(parts)):
            return found
        parts.pop()
    package = _lesser_known().get(module.partition(".")[0])
    return (package,) if package else ()


def is_well_known(module: str) -> bool:
    """Whether it is so widely used that a folder of the project with that name is unlikely to be meant."""
    return any(".".join(module.split(".")[:depth]) in _providers() for depth in (1, 2, 3))


def implies_tensorflow(name: str) -> bool:
    return name.replace("_", "-").partition("-")[0] in ("tensorflow", "keras", "tf", "tflearn")


def implied(name: str) -> list[str]:
    """The packages that a dotted name needs when it is used."""
    return _under("implied", name)


def withdrawn(name: str) -> list[str]:
    """Limits that keep a dotted name in existence."""
    return _under("withdrawn", name)


def _under(key: str, name: str) -> list[str]:
    table: dict[str, str] = recipes.table("imports")[key]
    return [word for module, words in table.items() if f"{name}.".startswith(f"{module}.") for word in words.split()]


@cache
def known_packages() -> frozenset[str]:
    return frozenset(name for names in _providers().values() for name in names)


def from_conda(name: str) -> str:
    return str(recipes.table("imports")["conda"]["renamed"].get(name, name))


def is_conda_only(name: str) -> bool:
    """Whether this is part of what conda itself lays under Python packages, or of what tfenv chooses."""
    return from_conda(name) not in known_packages() and _matches(name, recipes.table("imports")["conda"]["only"])


def programs() -> dict[str, list[str]]:
    """Programs that conda provides, each with the Python packages that are of no use without it."""
    return dict(recipes.table("imports")["conda"]["programs"])


def started_programs() -> dict[str, dict[str, str]]:
    """Programs that code starts, each with the `modules` that start it, its `debian` package and any `conda` one."""
    return dict(recipes.table("imports")["started-programs"])


def native_libraries() -> dict[str, dict[str, str]]:
    """By the pattern of the error that its absence gives: its `name`, its `debian` package and any `conda` one."""
    return dict(recipes.table("imports")["native-libraries"])


def replacement(name: str) -> str | None:
    """What to install in place of a nightly build or a withdrawn name."""
    found: str | None = recipes.table("imports")["replaced"].get(name)
    return found


def why_left_out(name: str, platform: str) -> str | None:
    """Why a declared package is not installed on this platform, if it is not."""
    for group in recipes.table("imports")["left-out"]:
        if platform not in group.get("except-on", ()) and _matches(name, group["names"]):
            return str(group["why"])
    return None


@cache
def of_kind(kind: str) -> tuple[str, ...]:
    """The names in one list of the table's `[kinds]`, which says what each list means."""
    return tuple(recipes.table("imports")["kinds"][kind].split())


def indirect() -> set[str]:
    """Packages that people hardly ever ask for by name."""
    return set(of_kind("indirect"))


def is_loaded_by_tensorflow(name: str) -> bool:
    return name in of_kind("loaded-by-tensorflow")


def imported_whole() -> list[str]:
    return list(of_kind("imported-whole"))


def is_other_framework(name: str) -> bool:
    return name in of_kind("other-frameworks")


def is_of_other_framework(module: str) -> bool:
    return any(map(is_other_framework, providers(module)))


def _matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


@cache
def _providers() -> dict[str, tuple[str, ...]]:
    table = recipes.table("imports")["imports"]
    same = {module: (module.lower().replace("_", "-"),) for module in table["same"].split()}
    return same | {module: tuple(names.split()) for module, names in table["other"].items()}


@cache
def _lesser_known() -> dict[str, str]:
    lines = (shipped("recipes") / "providers.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {row[0]: row[-1].lower().replace("_", "-") for row in rows}
