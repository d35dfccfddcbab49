"""Where a project says that its packages are to be looked for."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from tfenv.catalog import channels
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.spec import requirement
from tfenv.spec.request import Finder, Request
from tfenv.wording import some

MOST_INDEXES = 100


@dataclass(frozen=True, kw_only=True)
class Lookup:
    finder: Finder = field(default_factory=Finder)
    indexes: tuple[str, ...] = ()  # searched before the main one
    declared_in: Mapping[str, str] = field(default_factory=dict, compare=False)  # the file that names each index

    def __post_init__(self) -> None:
        if len(self.indexes) + len(self.finder.find_links) > MOST_INDEXES:
            raise InputError("input-too-large", f"there are more than {MOST_INDEXES} indexes and --find-links pages")

    @classmethod
    def of(cls, request: Request) -> Lookup:
        return cls(finder=request.finder, indexes=request.indexes, declared_in=request.declared_in)

    def applied_to(self, request: Request) -> Request:
        """The request with this after its own."""
        return Lookup.of(request).then(self).in_place_of(request)

    def in_place_of(self, request: Request) -> Request:
        """The request with this instead of its own."""
        return replace(request, finder=self.finder, indexes=self.indexes, declared_in=self.declared_in)

    def then(self, other: Lookup) -> Lookup:
        """Both together. Of two main indexes the second becomes an extra one, so that its names still come from it."""
        ours = self.finder
        theirs = other.finder
        indexes = [*self.indexes, *other.indexes]
        if ours.index and theirs.index and theirs.index != ours.index:
            indexes.append(theirs.index)
        finder = Finder(
            index=ours.index or theirs.index,
            no_index=ours.no_index or theirs.no_index,
            find_links=_united(ours.find_links, theirs.find_links),
            only_binary=_united(ours.only_binary, theirs.only_binary),
            no_binary=_united(ours.no_binary, theirs.no_binary),
            pre=ours.pre or theirs.pre,
            by_name=tuple((dict(theirs.by_name) | dict(ours.by_name)).items()),
        )
        declared_in = {**other.declared_in, **self.declared_in}
        return Lookup(finder=finder, indexes=tuple(dict.fromkeys(indexes)), declared_in=declared_in)

    def only_for(self, names: Collection[str]) -> Lookup:
        """What one `pip install` of these names means for a whole environment.

        Its index serves those names, and their own dependencies, but it need not have anything else.
        """
        finder = self.finder
        source = finder.find_links[0] if finder.no_index and finder.find_links else finder.index
        by_name = dict.fromkeys(sorted(names), source) if source else {}
        narrowed = Finder(find_links=finder.find_links, by_name=tuple((by_name | dict(finder.by_name)).items()))
        return replace(self, finder=narrowed, indexes=_united(self.indexes, (finder.index,) if finder.index else ()))

    def without(self, unwanted: Collection[str]) -> Lookup:
        spellings = set(map(spelling, unwanted))
        finder = replace(
            self.finder,
            index=None if spelling(self.finder.index or "") in spellings else self.finder.index,
            find_links=tuple(page for page in self.finder.find_links if spelling(page) not in spellings),
            by_name=tuple(pair for pair in self.finder.by_name if spelling(pair[1]) not in spellings),
        )
        indexes = tuple(index for index in self.indexes if spelling(index) not in spellings)
        return replace(self, finder=finder, indexes=indexes)

    def skipping(self, unwanted: Collection[str]) -> Lookup:
        """As `without`, for addresses that the user typed."""
        known = list(map(spelling, self.addresses()))
        for address in unwanted:
            if spelling(address) not in known:
                hints = [f"it names {some(known)}"] if known else []
                raise InputError("bad-usage", f"the project does not name the index {address}", hints=hints)
        return self.without(unwanted)

    def rebased(self, root: Path, new_root: Path) -> Lookup:
        moved = {address: requirement.rebased(address, root, new_root) for address in self.addresses()}
        finder = replace(
            self.finder,
            index=moved.get(self.finder.index or ""),
            find_links=tuple(moved[page] for page in self.finder.find_links),
            by_name=tuple((name, moved[index]) for name, index in self.finder.by_name),
        )
        return replace(self, finder=finder, indexes=tuple(moved[index] for index in self.indexes))

    def addresses(self) -> list[str]:
        finder = self.finder
        given = [*self.indexes, finder.index, *finder.find_links, *(index for _, index in finder.by_name)]
        return [address for address in dict.fromkeys(given) if address]


def spelling(address: str) -> str:
    """What two spellings of one index have in common."""
    return redact(address).rstrip("/")


def is_public(index: str) -> bool:
    """Whether it is the public index, at its present address or its former one. This machine's mirror stands for it."""
    address = spelling(index)
    if address.partition("://")[2] == spelling(channels.public_index()).partition("://")[2]:
        return True
    parts = urlsplit(address)
    return parts.netloc.startswith("pypi.") and parts.netloc.endswith(".python.org")


def _united(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    known = set(first)
    return (*first, *(item for item in second if item not in known))
