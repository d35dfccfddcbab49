"""Chooses the release of TensorFlow, and those to fall back on, from declarations, names and the date."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from tfenv.catalog import api_names
from tfenv.dotted import major, minor, numbers
from tfenv.project.importers.declaration import Rank
from tfenv.project.inference.declared import Statement, patches
from tfenv.project.inference.names import Names, Use
from tfenv.project.inference.sources import Sources

_NAMES_SHOWN = 10
_LONG_SUPERSEDED = datetime.timedelta(days=3 * 365)


@dataclass(frozen=True, kw_only=True)
class Ranking:
    releases: tuple[str, ...]
    why: str
    why_keras_2: str | None  # None for code that takes whichever Keras its release has
    lacking: dict[str, str]
    unplaced: list[str]


def rank(sources: Sources, names: Names) -> Ranking:
    return _Ranker(sources, names).rank()


def _asks_for_tf_keras(sources: Sources) -> str | None:
    for file in sources.declared.leading:
        if any(need.name == "tf-keras" and not need.optional for need in file.needs):
            return f"{file.source} asks for tf-keras"
    for path, found in sources.code.imports:
        if found.top == "tf_keras":
            return f"{path}:{found.line} imports tf_keras"
    for usage in sources.code.main:
        if usage.variables.get("TF_USE_LEGACY_KERAS", "").lower() in ("1", "true"):
            return f"{usage.path} sets TF_USE_LEGACY_KERAS"
    return None


def _loads_models_of(release: str, writer: str) -> bool:
    if api_names.has_keras_3(writer):
        return api_names.has_keras_3(release)
    return numbers(release) >= numbers(writer) and not api_names.has_keras_3(release)


def ignores_lr(release: str) -> bool:
    """Its optimizers train at their default rate when they are given `lr`. With tf-keras, tfenv's hook mends that."""
    return numbers(release) >= (2, 11) and not api_names.has_keras_3(release)


class _Ranker:
    def __init__(self, sources: Sources, names: Names) -> None:
        self.declared = sources.declared
        self.history = sources.history
        self.names = names
        self.old_rate = next((f"{file.path}:{file.lr_line}" for file in sources.code.main if file.lr_line), None)
        self.patches = patches(self.declared.platform)
        self.every = list(dict.fromkeys(map(minor, self.patches)))
        self.weak = [found for found in self.declared.statements(self.declared.weak) if not found.need.optional]
        self.unplaced: list[str] = []
        self.outranked: set[str] = set()  # the releases that a losing declaration asked for
        self.allowed, self.deciding = self._firm()
        self.why_keras_2 = self._why_keras_2(sources)
        self.missing = {release: names.missing(release, keras_2=bool(self.why_keras_2)) for release in self.every}
        self.broken = {release: len({use.path for use in uses}) for release, uses in self.missing.items()}

    def rank(self) -> Ranking:
        best, why = self._best()
        first = minor(best)
        self._report_losses(first)
        others = [release for release in self.every if self.broken[release] <= self.broken[first]]
        others = [release for release in self._nearest(others, first) if major(release) == major(first)]
        if self.old_rate and not ignores_lr(first):
            others = [release for release in others if not ignores_lr(release)]
        if any(found.is_from_model for found in self.declared.statements(self.declared.files)):
            others = [release for release in others if _loads_models_of(release, first)]
        releases = tuple(dict.fromkeys([best, *others]))
        return Ranking(
            releases=releases,
            why=f"{best}: {why}",
            why_keras_2=self.why_keras_2,
            lacking=dict(self._lacking(first)),
            unplaced=self.unplaced,
        )

    def _lacking(self, first: str) -> Iterator[tuple[str, str]]:
        known = set(self.missing[first])
        for release, uses in self.missing.items():
            if use := next((use for use in uses if use not in known), None):
                yield release, use.against(release)
            elif self.old_rate and ignores_lr(release) and not ignores_lr(first):
                yield release, f"{self.old_rate} gives an optimizer lr=, which is ignored"

    def _best(self) -> tuple[str, str]:
        """A release, or the one patch that is pinned, and why."""
        deciding = self.deciding
        candidates = self._fittest(list(dict.fromkeys(map(minor, self.allowed))))
        stated = candidates[-1]
        if deciding and self._is_overruled(stated):
            why = self.missing[stated][0].against(stated)
            self.unplaced.append(f"{deciding}, but {why}")
            return self._nearest(self._fittest(self.every), stated)[0], why
        first, why = self._pick(candidates)
        is_pinned = deciding and deciding.need.is_exact and len(self.allowed) == 1
        return self.allowed[0] if is_pinned else first, why

    def _firm(self) -> tuple[list[str], Statement | None]:
        """The patches that the firm declarations allow together, and the one that narrowed them last."""
        allowed = list(self.patches)
        deciding = None
        for statement in self._without_stale_locks(self.declared.statements(self.declared.firm)):
            narrowed = [patch for patch in allowed if patch in statement.patches]
            if not statement.patches:
                platform = self.declared.platform
                self.unplaced.append(f"{statement}, which has no wheel for {platform} and Python 3.6 or later")
            elif not narrowed:
                self.unplaced.append(f"{statement}, but {deciding}, which wins")
                self.outranked |= statement.releases
            elif len(narrowed) < len(allowed):
                allowed = narrowed
                deciding = statement
        return allowed, deciding

    def _without_stale_locks(self, found: list[Statement]) -> list[Statement]:
        ranks = {file.source: file.rank for file in self.declared.files}
        manifests = [one for one in found if one.need.source.lower().endswith(("pyproject.toml", "pipfile"))]
        kept = []
        for statement in found:
            against = [one for one in manifests if not one.need.optional and not one.patches & statement.patches]
            if ranks[statement.need.source] == Rank.LOCK and against:
                self.unplaced.append(f"{statement}, but it is out of date: {against[0]}")
            else:
                kept.append(statement)
        return kept

    def _why_keras_2(self, sources: Sources) -> str | None:
        if self.names.only_in_keras_3:
            return None
        if use := self.names.only_in_keras_2:
            return f"{use}, which Keras 3 lacks"
        if tf_keras := _asks_for_tf_keras(sources):
            return tf_keras
        stated = [set(map(minor, self.allowed)), *(statement.releases for statement in self.weak if statement.patches)]
        if not self.names.uses_keras or any(all(map(api_names.has_keras_3, releases)) for releases in stated):
            return None
        if not any(map(api_names.has_keras_3, stated[0])):
            return f"{self.deciding}, which has Keras 2"
        # Much that Keras 3 dropped is arguments and behaviour, which no list of names shows.
        if self.history and self.history.changed < api_names.keras_3_since():
            return f"the code last changed on {self.history.changed}, before Keras 3"
        if self.history is None or self.history.begun is None:
            return "nothing shows that the code was written for Keras 3"
        if self.history.begun < api_names.keras_3_since():
            return f"the code was begun on {self.history.begun}, before Keras 3, and uses nothing new from it"
        return None

    def _fittest(self, releases: list[str]) -> list[str]:
        fewest = min(self.broken[release] for release in releases)
        return [release for release in releases if self.broken[release] == fewest]

    def _is_overruled(self, release: str) -> bool:
        """Bots raise pins without running the code. But one stray file in a mixed project outvotes no pin."""
        fewest = min(self.broken.values())
        excess = self.broken[release] - fewest
        sound = [other for other in self.every if self.broken[other] == 0]
        # A move across 1.x and 2.x changes more than names, so a few files justify it only if a declaration agrees.
        if any(major(other) == major(release) or other in self.outranked for other in sound):
            return excess * 10 > self.names.file_count
        return excess * 3 > self.names.file_count

    def _pick(self, candidates: list[str]) -> tuple[str, str]:
        if self.deciding and len(self.deciding.releases) == 1:
            return candidates[0], str(self.deciding)
        candidates, stated = self._narrow_by_weak(candidates)
        if stated and len(stated.releases) == 1 and candidates[0] in stated.releases:
            return candidates[0], str(stated)
        candidates, dated = self._narrow_by_date(candidates)
        older = [release for release in candidates if not api_names.has_keras_3(release)]
        if self.why_keras_2 and older and older != candidates:
            return older[-1], "it is the last release with Keras 2"
        first = candidates[-1]
        reasons = filter(None, [self._limiting_use(first), self.deciding, stated, dated])
        return first, "; ".join(
            map(str, reasons)
        ) or "it is the newest release, and nothing in the project rules it out"

    def _narrow_by_date(self, candidates: list[str]) -> tuple[list[str], str | None]:
        if self.history is None:
            return candidates, None
        earlier = [release for release in candidates if api_names.released(release) <= self.history.changed]
        if earlier and earlier != candidates:
            return earlier, f"the code last changed on {self.history.changed}"
        return earlier or candidates[:1], None

    def _narrow_by_weak(self, candidates: list[str]) -> tuple[list[str], Statement | None]:
        """Weak statements choose a release only where they agree. Otherwise they give just the series."""
        usable = [statement for statement in self.weak if 0 < len(statement.patches) < len(self.patches)]
        usable = [statement for statement in usable if not self._is_inherited(statement)]
        agreed = [release for release in candidates if all(release in found.releases for found in usable)]
        usable.sort(key=lambda statement: len(statement.releases))
        if usable and agreed:
            candidates = agreed
        # With no date, a floor is the only sign of the code's age.
        stated = filter(None, [*usable, self.deciding])
        hints = [found for found in stated if self.history is None or found.need.is_exact]
        series = {major(min(found.releases, key=numbers)) for found in hints}
        if len(series) == 1:
            candidates = [release for release in candidates if major(release) in series] or candidates
        return candidates, usable[0] if usable and agreed else None

    def _is_inherited(self, statement: Statement) -> bool:
        """A copy of an older project keeps its README, whatever it is then run on."""
        begun = self.history.begun if self.history else None
        return begun is not None and begun - max(map(api_names.released, statement.releases)) > _LONG_SUPERSEDED

    def _limiting_use(self, first: str) -> Use | None:
        """A name that rules out the next release, or else the one before."""
        place = self.every.index(first)
        own = set(self.missing[first])
        neighbours = [self.every[index] for index in (place + 1, place - 1) if 0 <= index < len(self.every)]
        for neighbour in neighbours:
            uses = [use for use in self.missing[neighbour] if use not in own]
            if uses:
                return min(uses, key=lambda use: (use.name.count("."), len(use.releases)))
        return None

    def _nearest(self, releases: list[str], to: str) -> list[str]:
        def distance(release: str) -> tuple[bool, int, int]:
            steps = self.every.index(release) - self.every.index(to)
            return major(release) != major(to), abs(steps), -steps

        return sorted(releases, key=distance)

    def _report_losses(self, first: str) -> None:
        losers = {found.need.source: found for found in self.weak if first not in found.releases}
        self.unplaced += [f"{found}, but {first} fits better" for found in losers.values()]
        first_uses: dict[str, Use] = {}
        for use in self.missing[first]:
            first_uses.setdefault(use.name, use)
        self.unplaced += [use.against(first) for use in islice(first_uses.values(), _NAMES_SHOWN)]
        if len(first_uses) > _NAMES_SHOWN:
            self.unplaced.append(f"the code uses {len(first_uses) - _NAMES_SHOWN} more names which {first} lacks")
