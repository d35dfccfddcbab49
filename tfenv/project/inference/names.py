"""Judges releases by the `tf.` and `keras.` names that the code uses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tfenv.catalog import api_names, recipes
from tfenv.dotted import numbers
from tfenv.project.inference.usage import Usage


@dataclass(frozen=True, kw_only=True)
class Use:
    name: str
    path: str
    line: int
    releases: frozenset[str]  # those that have the name
    remark: str = ""
    trouble: str = "lacks"  # what the other releases do

    def __str__(self) -> str:
        return f"{self.path}:{self.line} uses {self.name}{self.remark}"

    def against(self, release: str) -> str:
        return f"{self}, which {release} {self.trouble}"


class Names:
    def __init__(self, files: list[Usage]) -> None:
        assigned = {name for file in files for name in file.assigned_names}
        every = {name for file in files for name in (*file.names, *file.guarded_names)}
        marks, switches = api_names.eager_names()
        later = frozenset(release for release in recipes.releases() if not release.startswith("1."))
        self.file_count = sum(1 for file in files if file.names)
        self.uses_keras = any("keras" in name.split(".") for name in every)
        self.uses: list[Use] = []
        for file in files:
            self.uses += _flags(file)
            for name, line in file.names.items():
                releases = frozenset(api_names.releases_with(name))
                if not releases or not assigned.isdisjoint(_prefixes(name)):
                    continue
                if name in marks and not every & switches:
                    remark = " with eager execution by default"
                    self.uses.append(Use(name=name, path=file.path, line=line, releases=later, remark=remark))
                else:
                    shortest = next(part for part in _prefixes(name) if _has_same_releases(part, name))
                    self.uses.append(Use(name=shortest, path=file.path, line=line, releases=releases))

    def missing(self, release: str, *, keras_2: bool) -> list[Use]:
        """The uses that fail on a release. With `keras_2`, tf-keras stands in for Keras 3."""
        if not (keras_2 and api_names.has_keras_3(release)):
            return [use for use in self.uses if release not in use.releases]
        last = api_names.last_with_keras_2()
        return [use for use in self.uses if (last if _is_keras(use) else release) not in use.releases]

    @property
    def only_in_keras_2(self) -> Use | None:
        return self._keras_use(api_names.last_with_keras_2(), but_not=recipes.releases()[-1])

    @property
    def only_in_keras_3(self) -> Use | None:
        return self._keras_use(recipes.releases()[-1], but_not=api_names.last_with_keras_2())

    def _keras_use(self, release: str, *, but_not: str) -> Use | None:
        uses = filter(_is_keras, self.uses)
        return next((use for use in uses if release in use.releases and but_not not in use.releases), None)


def _flags(file: Usage) -> Iterator[Use]:
    """From 1.14 on, TensorFlow loads absl's logging, and a second flag of the same name is an error."""
    releases = frozenset(release for release in recipes.releases() if numbers(release) < (1, 14))
    for name, line, _ in file.logging_flags:
        yield Use(name=f"the flag {name}", path=file.path, line=line, releases=releases, trouble="takes for itself")


def _is_keras(use: Use) -> bool:
    return "keras" in use.name.split(".") or use.name.startswith(api_names.served_by_keras())


def _has_same_releases(part: str, name: str) -> bool:
    if name.startswith("keras."):
        return api_names.keras_versions_with(part) == api_names.keras_versions_with(name)
    return api_names.releases_with(part) == api_names.releases_with(name)


def _prefixes(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(2, len(parts) + 1)]
