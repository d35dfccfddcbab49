"""Chooses the release of TensorFlow, and those to fall back on, from declarations, names and the date."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from tfenv.catalog import api_names
from tfenv.dotted import minor, numbers
from tfenv.project.importers.declaration import Rank
from tfenv.project.inference import statements
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.history import History
from tfenv.project.inference.names import Names, Use
from tfenv.project.inference.statements import Statement

_NAMES_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Ranking:
    releases: tuple[str, ...]
    why: str
    why_keras_2: str | None  # None for code that takes whichever Keras its release has
    unplaced: list[str]


def choose(declared: Declared, names: Names, history: History | None, platform: str, tf_keras: str | None) -> Ranking:
    """`tf_keras` says where the project asks for that package, if it does."""
    return _Chooser(declared, names, history, platform).choose(tf_keras)


def _major(release: str) -> int:
    return numbers(release)[0]


def _loads_models_of(release: str, writer: str) -> bool:
    if api_names.has_keras_3(writer):
        return api_names.has_keras_3(release)
    return numbers(release) >= numbers(writer) and not api_names.has_keras_3(release)


class _Chooser:
    def __init__(self, declared: Declared, names: Names, history: History | None, platform: str) -> None:
        self.declared, self.names, self.history, self.platform = declared, names, history, platform
        self.patches = statements.patches(platform)
        self.every = list(dict.fromkeys(map(minor, self.patches)))
        self.weak = [found for found in statements.of(declared.weak, platform) if not found.need.optional]
        self.unplaced: list[str] = []
        self.missing: dict[str, list[Use]] = {}
        self.broken: dict[str, int] = {}
        self.outranked: set[str] = set()  # the releases that a losing declaration asked for

    def choose(self, tf_keras: str | None) -> Ranking:
        allowed, deciding = self._firm()
        why_keras_2 = self._why_keras_2({minor(patch) for patch in allowed}, tf_keras)
        for release in self.every:
            self.missing[release] = self.names.missing(release, keras_2=bool(why_keras_2))
            self.broken[release] = len({use.path for use in self.missing[release]})

        candidates = self._fittest([release for release in self.every if release in map(minor, allowed)])
        if deciding and self._is_overruled(candidates[-1]):
            stated = candidates[-1]
            first = self._nearest(self._fittest(self.every), stated)[0]
            why = f"{self.missing[stated][0]}, which {stated} lacks"
            self.unplaced.append(f"{deciding}, but {why}")
            exact = first
        else:
            first, why = self._pick(candidates, deciding, prefers_keras_2=bool(why_keras_2))
            own = [patch for patch in allowed if minor(patch) == first]
            exact = own[0] if deciding and deciding.need.is_exact and len(allowed) == 1 else first
        self._report_losses(first)

        others = [release for release in self.every if self.broken[release] <= self.broken[first]]
        others = [release for release in self._nearest(others, first) if _major(release) == _major(first)]
        if any(found.is_from_model for found in statements.of(self.declared.files, self.platform)):
            others = [release for release in others if _loads_models_of(release, first)]
        releases = tuple(dict.fromkeys([exact, *others]))
        return Ranking(releases=releases, why=f"{exact}: {why}", why_keras_2=why_keras_2, unplaced=self.unplaced)

    def _firm(self) -> tuple[list[str], Statement | None]:
        """The patches that the firm declarations allow together, and the one that narrowed them last."""
        allowed, deciding = list(self.patches), None
        for statement in self._without_stale_locks(statements.of(self.declared.firm, self.platform)):
            narrowed = [patch for patch in allowed if patch in statement.patches]
            if not statement.patches:
                self.unplaced.append(f"{statement}, which has no wheel for {self.platform} and Python 3.6 or later")
            elif not narrowed:
                self.unplaced.append(f"{statement}, but {deciding}, which ranks higher")
                self.outranked |= statement.releases
            elif len(narrowed) < len(allowed):
                allowed, deciding = narrowed, statement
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

    def _why_keras_2(self, allowed: set[str], tf_keras: str | None) -> str | None:
        if self.names.only_in_keras(3):
            return None
        if use := self.names.only_in_keras(2):
            return f"{use}, which Keras 3 lacks"
        if tf_keras:
            return tf_keras
        stated = [allowed, *(statement.releases for statement in self.weak if statement.patches)]
        if not self.names.uses_keras or any(all(map(api_names.has_keras_3, releases)) for releases in stated):
            return None
        # Much that Keras 3 dropped is arguments and behaviour, which no list of names shows.
        if self.history is None:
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
        if any(_major(other) == _major(release) or other in self.outranked for other in sound):
            return excess * 10 > self.names.file_count
        return excess * 3 > self.names.file_count

    def _pick(self, candidates: list[str], deciding: Statement | None, *, prefers_keras_2: bool) -> tuple[str, str]:
        if deciding and len(deciding.releases) == 1:
            return candidates[0], str(deciding)
        reasons = [str(deciding)] if deciding else []
        candidates, stated = self._narrow_by_weak(candidates, deciding)
        if stated and len(stated.releases) == 1 and candidates[0] in stated.releases:
            return candidates[0], str(stated)
        if stated:
            reasons.append(str(stated))
        if self.history:
            earlier = [release for release in candidates if api_names.released(release) <= self.history.changed]
            if earlier and earlier != candidates:
                reasons.append(f"the code last changed on {self.history.changed}")
            candidates = earlier or candidates[:1]
        older = [release for release in candidates if not api_names.has_keras_3(release)]
        if prefers_keras_2 and older and older != candidates:
            return older[-1], "it is the last release with Keras 2"
        first = candidates[-1]
        if limit := self._limiting_use(first):
            reasons.insert(0, str(limit))
        return first, "; ".join(reasons) or "it is the newest release, and nothing in the project rules it out"

    def _narrow_by_weak(self, candidates: list[str], deciding: Statement | None) -> tuple[list[str], Statement | None]:
        """Weak statements choose a release only where they agree. Otherwise they give just the series."""
        usable = [statement for statement in self.weak if 0 < len(statement.patches) < len(self.patches)]
        agreed = [release for release in candidates if all(release in found.releases for found in usable)]
        usable.sort(key=lambda statement: len(statement.releases))
        if usable and agreed:
            candidates = agreed
        # With no date, a floor is the only sign of the code's age.
        hints = [found for found in [*usable, deciding] if found and (self.history is None or found.need.is_exact)]
        series = {_major(min(found.releases, key=numbers)) for found in hints}
        if len(series) == 1:
            candidates = [release for release in candidates if _major(release) in series] or candidates
        return candidates, usable[0] if usable and agreed else None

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
            return _major(release) != _major(to), abs(steps), -steps

        return sorted(releases, key=distance)

    def _report_losses(self, first: str) -> None:
        losers = {found.need.source: found for found in self.weak if first not in found.releases}
        self.unplaced += [f"{found}, but {first} fits better" for found in losers.values()]
        first_uses: dict[str, Use] = {}
        for use in self.missing[first]:
            first_uses.setdefault(use.name, use)
        self.unplaced += [f"{use}, which {first} lacks" for use in islice(first_uses.values(), _NAMES_SHOWN)]
        if len(first_uses) > _NAMES_SHOWN:
            self.unplaced.append(f"the code uses {len(first_uses) - _NAMES_SHOWN} more names which {first} lacks")
