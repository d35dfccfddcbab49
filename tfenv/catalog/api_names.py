"""Which releases have which `tf.` and `keras.` names, when each came out, and which Keras goes with it."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from functools import cache

from tfenv.catalog import import_names, recipes
from tfenv.dotted import minor, numbers


@dataclass(frozen=True, kw_only=True)
class StandaloneKeras:
    """A series from the time when Keras was a library of its own."""

    version: str  # the one whose names were listed
    versions: tuple[str, ...]
    since: datetime.date
    limit: str
    releases: tuple[str, ...]
    breaks_older_code: bool


@cache
def releases_with(name: str) -> tuple[str, ...]:
    """The releases, oldest first, that have a dotted name such as `tf.contrib.slim` or `keras.engine.topology`.

    A `keras.` name counts for each release that can run a Keras which has it. Past the part of a name that the table
    knows, the rest is taken to exist. The result is empty where no release has even the first two parts.
    """
    if name.startswith("tensorflow."):
        name = "tf." + name.removeprefix("tensorflow.")
    if name.startswith("keras."):
        having = set(keras_versions_with(name))
        releases = tuple(release for release in recipes.releases() if having & set(keras_versions_for(release)))
    else:
        releases = _versions_with(name, recipes.releases())
    if name.startswith(import_names.of_kind("stubs-in-keras-3")):
        return tuple(release for release in releases if not has_keras_3(release))
    return releases


def is_listed(name: str) -> bool:
    """If not, either no release has the name, or each one does that has its module."""
    module, _, member = name.rpartition(".")
    return member in _members(module) or bool(_members(name))


def keras_versions_with(name: str) -> tuple[str, ...]:
    return _versions_with(name, tuple(recipes.table("api-names")["keras"]))


@cache
def keras_versions_for(release: str) -> tuple[str, ...]:
    """The versions of the `keras` package that a release can run, as the table labels them."""
    if has_keras_3(release):
        return ("3",)
    return tuple(keras.version for keras in standalone_keras_for(release)) or (release,)


def has_keras_3(release: str) -> bool:
    return numbers(release) > numbers(last_with_keras_2())


@cache
def last_with_keras_2() -> str:
    return [release for release in recipes.releases() if not recipes.recipe(release).keras2][-1]


def keras_3_since() -> datetime.date:
    """The day from which TensorFlow came with Keras 3."""
    return released(next(filter(has_keras_3, recipes.releases())))


def served_by_keras() -> tuple[str, ...]:
    """Modules outside `tf.keras` that Keras 2 implements."""
    return import_names.of_kind("served-by-keras")


@cache
def standalone_keras() -> tuple[StandaloneKeras, ...]:
    """Oldest first."""
    return tuple(
        StandaloneKeras(
            version=version,
            versions=tuple(row["versions"].split()),
            since=row["since"],
            limit=row["limit"],
            releases=_expand(row["releases"], recipes.releases()),
            breaks_older_code=row.get("breaks-older-code", False),
        )
        for version, row in recipes.table("imports")["standalone-keras"].items()
    )


def standalone_keras_for(release: str) -> list[StandaloneKeras]:
    return [keras for keras in standalone_keras() if release in keras.releases]


def released(version: str) -> datetime.date:
    """The day on which a patch came out, or a release's first patch."""
    days: dict[str, datetime.date] = recipes.table("api-names")["released"]
    return days.get(version) or min(day for patch, day in days.items() if minor(patch) == minor(version))


def eager_names() -> tuple[frozenset[str], frozenset[str]]:
    """The names that mark code written for eager execution, and those with which 1.x code turns it on."""
    table = recipes.table("imports")["eager"]
    return frozenset(table["marks"]), frozenset(table["switches"])


def loaders_of(keras_version: str) -> list[str]:
    """The requirements of an environment that loads a model which records this version of Keras."""
    if release := recipes.table("imports")["bundled-keras"].get(keras_version):
        return [f"tensorflow=={release}.*"]
    series = minor(keras_version)
    if numbers(series) >= (3,):
        return [f"keras>={series}"]
    if numbers(series) <= numbers(minor(standalone_keras()[-1].version)):
        return [f"keras=={keras_version.removesuffix('-tf')}"]
    return [f"tensorflow=={series}.*", "tf-keras"] if has_keras_3(series) else [f"tensorflow=={series}.*"]


def _versions_with(name: str, every: tuple[str, ...]) -> tuple[str, ...]:
    parts = name.split(".")[:8]
    for length in range(len(parts) - 1, 0, -1):
        if spans := _members(".".join(parts[:length])).get(parts[length]):
            return _expand(spans, every)
    return ()


@cache
def _members(module: str) -> dict[str, str]:
    groups: dict[str, str] = recipes.table("api-names")["names"].get(module, {})
    return {name: spans for spans, names in groups.items() for name in names.split()}


@cache
def _expand(spans: str, every: tuple[str, ...]) -> tuple[str, ...]:
    versions: list[str] = []
    for span in spans.split():
        first, _, last = span.partition("-")
        versions += every[every.index(first) : every.index(last or first) + 1]
    return tuple(versions)
