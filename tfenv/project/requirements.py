"""Reads pip's requirements files: requirements, options, nested files, constraints and variables."""

from __future__ import annotations

import os
import re
import shlex
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.project.lookup import Lookup
from tfenv.spec import local, requirement
from tfenv.spec.request import Finder, Request, check_count
from tfenv.spec.requirement import Requirement
from tfenv.textfile import read_text
from tfenv.variables import expand
from tfenv.wording import suggestion

MOST_FILES = 200
LONGEST_OPTIONS = 100_000  # characters on one line; a package can have several hundred hashes
SHORT = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
    "-C": "--config-settings",
}
NESTING = ("--requirement", "--constraint")
_FOR_BUILDS = ("--config-settings", "--global-option", "--install-option")
_UNUSED = {
    "--trusted-host": "a project cannot turn checks off; set SSL_CERT_FILE, or else PIP_TRUSTED_HOST",
    "--use-feature": "it is pip's own",
    "--all-releases": "use --pre, or name a pre-release's version",
    "--only-final": "a pre-release is taken only with --pre, or where nothing else will do",
    "--hash": "it is on a line with no requirement",
}
WITH_VALUE = {*SHORT.values(), *_FOR_BUILDS, *_UNUSED, "--extra-index-url", "--only-binary", "--no-binary"}
SWITCHES = {"--no-index", "--pre", "--prefer-binary", "--require-hashes", "--no-require-hashes"}


@dataclass(frozen=True)
class Line:
    text: str
    file: Path
    number: int = 0
    is_constraint: bool = False


@dataclass
class Contents:
    """What some files ask for. As for pip, a package's path starts at `root`, and a nested file's at its own file.

    Any bad line is an error. The reader of other people's files overrides `refuse` and the three methods after it.
    """

    root: Path
    packages: list[Requirement] = field(default_factory=list)
    constraints: list[Requirement] = field(default_factory=list)
    lookup: Lookup = field(default_factory=Lookup)
    needs_hashes: bool = False
    files: set[tuple[Path, bool]] = field(default_factory=set)  # each with whether it holds constraints

    def read(self, path: Path, *, as_constraints: bool = False) -> None:
        self.read_lines(self._lines_of(path, as_constraints))

    def read_lines(self, lines: Iterable[Line]) -> None:
        """A nested file's lines take the place of the line that names it."""
        pending = deque(lines)
        while pending:
            line = pending.popleft()
            try:
                pending.extendleft(reversed(self._read_line(line)))
            except InputError as error:
                self.refuse(line, error)

    def refuse(self, line: Line, error: InputError) -> None:
        raise error.at(f"{line.file}, line {line.number}" if line.number else line.file) from None

    def pass_over(self, option: str, why: str, line: Line) -> None:
        progress.warn(f"{line.file}: {option} is not applied: {why}")

    def text_of(self, path: Path) -> str:
        return read_text(path, "requirements file")

    def take(self, wanted: Requirement, line: Line) -> None:
        local.check(wanted, self.root)
        listed = self.constraints if line.is_constraint else self.packages
        listed.append(wanted)
        check_count(listed)

    def _lines_of(self, path: Path, as_constraints: bool) -> list[Line]:
        """Each file is read once, so files may include one another."""
        if (path, as_constraints) in self.files:
            return []
        self.files.add((path, as_constraints))
        if len(self.files) > MOST_FILES:
            raise InputError("input-too-large", f"there are more than {MOST_FILES} requirements files")
        return [Line(text, path, number, as_constraints) for number, text in logical_lines(self.text_of(path))]

    def _read_line(self, line: Line) -> list[Line]:
        """Returns the lines of the files that it names."""
        whole = expand(line.text)
        start = re.search(r"^-|\s--?[A-Za-z]", whole)
        text = whole[: start.start()].strip() if start else whole
        options = list(_options(whole[start.start() :])) if start else []
        for option, value in options:
            if option in _FOR_BUILDS:
                raise InputError("bad-requirement", f"the option {option} is not supported, since no lock can hold it")
            if option == "--editable":
                if text:
                    raise InputError("bad-requirement", "a line holds only one requirement")
                text = f"-e {value}"
        wanted = None
        if text:
            hashes = [f"--hash={value}" for option, value in options if option == "--hash"]
            wanted = requirement.parse(" ".join([text, *hashes]))
            self.take(wanted, line)
        nested = []
        for option, value in options:
            if option in NESTING:
                nested += self._lines_of(_nested_path(value, line.file), option == "--constraint")
            elif option == "--index-url" and wanted and wanted.name:
                # pip ignores it there, and would take a private package's name from the public index.
                own = Lookup(finder=Finder(index=requirement.location(value)))
                self.lookup = self.lookup.then(own.only_for([wanted.name]))
            elif not (wanted and option in ("--hash", "--editable")):
                self._option(option, value, line)
        return nested

    def _option(self, option: str, value: str, line: Line) -> None:
        if option == "--index-url":
            self._set(index=requirement.location(value))
        elif option == "--extra-index-url":
            index = requirement.location(value)
            self.lookup = self.lookup.then(Lookup(indexes=(index,), declared_in={index: str(line.file)}))
        elif option == "--find-links":
            page = requirement.location(value)
            if page.startswith(".") and os.path.exists(line.file.parent / page):  # noqa: PTH110 (it may be too long)
                page = requirement.rebased(page, line.file.parent, self.root)
            self._set(find_links=(*self.lookup.finder.find_links, page))
        elif option == "--only-binary":
            self._set_formats("only_binary", "no_binary", value)
        elif option == "--no-binary":
            self._set_formats("no_binary", "only_binary", value)
        elif option == "--no-index":
            self._set(no_index=True)
        elif option == "--pre" or (option, value) == ("--all-releases", ":all:"):
            self._set(pre=True)
        elif option == "--require-hashes":
            self.needs_hashes = True
        elif option in _UNUSED:
            self.pass_over(option, _UNUSED[option], line)
        # --prefer-binary and --no-require-hashes are what tfenv always does.

    def _set(self, **fields: Any) -> None:
        self.lookup = replace(self.lookup, finder=replace(self.lookup.finder, **fields))

    def _set_formats(self, key: str, opposite: str, value: str) -> None:
        """As for pip, a later option takes a name from the opposite one."""
        own = list(getattr(self.lookup.finder, key))
        other = list(getattr(self.lookup.finder, opposite))
        for word in filter(None, value.split(",")):
            if word == ":none:":
                own = []
            elif word == ":all:":
                own = [word]
                other = []
            else:
                name = requirement.parse(word).name or word
                own.append(name)
                other = [item for item in other if item != name]
                check_count(own)
        self._set(**{key: tuple(own), opposite: tuple(other)})


def read_requirements(path: StrPath) -> tuple[str, ...]:
    """The requirements in a file and in those that it includes. `with_requirements` also applies its options."""
    contents = Contents(paths.absolute("."))
    contents.read(paths.absolute(path))
    if contents.constraints or contents.lookup != Lookup():
        progress.warn(f"read_requirements leaves out the options in {Path(path)}; with_requirements applies them")
    return tuple(wanted.line for wanted in contents.packages)


def with_requirements(request: Request, files: Iterable[StrPath] | StrPath) -> Request:
    """The request with all that these requirements files ask for: packages, constraints, indexes and other options."""
    listed = [paths.absolute(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not listed:
        return request
    contents = Contents(request.root, lookup=Lookup.of(request))
    for file in listed:
        contents.read(file)
    if contents.needs_hashes:
        for wanted in contents.packages:
            if not wanted.hashes:
                raise InputError("bad-requirement", f"{listed[0]} has --require-hashes, but no --hash for {wanted}")
    return replace(
        contents.lookup.in_place_of(request),
        packages=(*request.packages, *(wanted.line for wanted in contents.packages)),
        constraints=(*request.constraints, *(wanted.line for wanted in contents.constraints)),
        files=(*request.files, *listed),
        listed=request.listed.union(map(str, contents.packages), set(contents.lookup.indexes) - set(request.indexes)),
    )


def option_lines(finder: Finder) -> list[str]:
    """The lines that read back as this finder, apart from the names that it ties to an index."""
    pairs = [("--index-url", finder.index), *(("--find-links", page) for page in finder.find_links)]
    formats = [("--only-binary", ",".join(finder.only_binary)), ("--no-binary", ",".join(finder.no_binary))]
    pairs += sorted(formats, key=lambda pair: ":all:" not in pair[1])  # It would undo the other, if it came second.
    lines = [f'{option} "{value}"' if " " in value else f"{option} {value}" for option, value in pairs if value]
    if finder.no_index:
        lines.append("--no-index")
    if finder.pre:
        lines.append("--pre")
    return lines


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, joined and without its comment. No comment continues, whatever it ends in."""
    parts: list[str] = []
    for number, raw in enumerate([*text.splitlines(), ""], start=1):
        line = re.split(r"(?:^|\s)#", raw, maxsplit=1)[0].rstrip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if joined := re.sub(r"(?<=\S)--hash", " --hash", "".join(parts)).strip():
                yield number - len(parts) + 1, joined
            parts = []


def split_option(word: str) -> tuple[str, str]:
    """An option, and the value that is written in the same word."""
    if not word.startswith("--"):
        return word[:2], word[2:]
    option, _, value = word.partition("=")
    return option, value


def full_name(option: str) -> str | None:
    """As for pip, the start of an option's name will do if no other starts so."""
    known = WITH_VALUE | SWITCHES
    if option in known or option in SHORT:
        return SHORT.get(option, option)
    matches = [name for name in known if name.startswith(option)]
    return matches[0] if len(matches) == 1 else None


def _options(text: str) -> Iterator[tuple[str, str]]:
    if len(text) > LONGEST_OPTIONS:
        raise InputError("input-too-large", f"a line's options are over {LONGEST_OPTIONS:,} characters long")
    if re.match(r"-e|--editable[\s=]", text) and not re.search(r"\s--?[A-Za-z]", text):
        # Its marker has quotes that must stay.
        yield "--editable", re.sub(r"^(-e|--editable=?)", "", text).strip()
        return
    try:
        words = deque(shlex.split(text.replace("\\", "\\\\")))  # A backslash is part of a Windows path here.
    except ValueError as error:
        raise InputError("bad-requirement", "its options cannot be read", found=str(error)) from None
    while words:
        given, value = split_option(re.sub(r"^(-\w)=", r"\1", words.popleft()))
        option = full_name(given)
        if option is None:
            hints = suggestion(given[:40], WITH_VALUE | SWITCHES)
            raise InputError("bad-requirement", f"{given[:40]} is not an option of a requirements file", hints=hints)
        if option in WITH_VALUE and not value:
            value = words.popleft() if words else ""
            if not value.strip():
                raise InputError("bad-requirement", f"{option} needs a value")
        parts = [value]
        while option in NESTING and words and not words[0].startswith("-"):
            parts.append(words.popleft())  # a name with spaces and no quotes
        yield option, " ".join(parts)


def _nested_path(name: str, file: Path) -> Path:
    if re.match(r"https?://", name, re.IGNORECASE):
        raise InputError("bad-requirement", "a nested file must be on this machine, so that it can be checked offline")
    try:
        return paths.absolute(paths.from_url(name) or file.parent / name.replace("\\", "/"))
    except ValueError:
        raise InputError("bad-requirement", f"{name[:200]!r} is not a file's name") from None
