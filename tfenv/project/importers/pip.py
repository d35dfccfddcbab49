"""Reads other people's requirements files, and `pip install` commands wherever they are written."""

from __future__ import annotations

import os
import re
import shlex
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from tfenv.catalog import import_names
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.project import requirements
from tfenv.project.importers import conda
from tfenv.project.importers.declaration import LINE_LIMIT, Command, Declaration, braced
from tfenv.project.lookup import Lookup, is_public
from tfenv.project.requirements import Contents, Line
from tfenv.spec.requirement import Requirement

COMMAND_LIMIT = 20 * LINE_LIMIT
_INSTALL = re.compile(r"\bpip[\d.]{0,5} +(?:-\S{1,20} +){0,3}install +")
_ARGUMENTS = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|(?<=\S)#|[^&;|`#\n])*""")
_WHOLE_QUOTES = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^"'\\])*""")
_SETTING = re.compile(
    r"(?:\b(?:PIP_|UV_)(?P<variable>EXTRA_INDEX_URL|INDEX_URL|DEFAULT_INDEX|INDEX)[= ]"
    r"|\bconfig (?:--\w{1,10} )?set (?:global|install)\.(?P<key>extra-index-url|index-url) )"
    r"""(?P<value>"[^"\n]{1,1000}"|'[^'\n]{1,1000}'|[^\s;&`'"]{1,1000})"""
)
_PIP_LIST_ROW = re.compile(r"([\w.-]+)\s+(\d[\w.+]*)")
_PIP_LIST_HEADING = re.compile(r"Package\s+Version|[- ]+")
_CONDA_ROW = re.compile(r"[\w.-]+=\d[^=\s]*(=\S+)?")
_MAY_NAME_AN_INDEX = re.compile(r"(?:^|\s)(?:-i|--index|--extra-index)")
_QUIET_FLAGS = re.compile(r"^-[qUvI]+(?=[rceif])")  # as in -qr FILE
# Options of the command alone, whose values are no packages.
_OTHERS_WITH_VALUE = {
    *("-t", "--target", "--prefix", "--root", "--src", "--cache-dir", "--log", "--report", "--python", "--platform"),
    *("--timeout", "--default-timeout", "--retries", "--proxy", "--cert", "--client-cert", "--progress-bar"),
    *("--upgrade-strategy", "--exists-action", "--use-deprecated", "--root-user-action", "--python-version"),
    *("--implementation", "--abi", "--index-strategy", "--group", "--config-settings", "-C", "--global-option"),
    "--install-option",
}


class _NoSuchFileError(InputError):
    """Unlike a file that is not read, it can hide nothing."""


class _LenientContents(Contents):
    """pip's format, where a bad line is named and costs only itself, and no file outside the project is opened."""

    def __init__(self, found: Declaration, *, optional: bool) -> None:
        super().__init__(found.root, files=found.included)
        self.found = found
        self.optional = optional

    def refuse(self, line: Line, error: InputError) -> None:
        if error.cause == "input-too-large":
            raise error
        text = line.text
        names_unread_file = text.startswith(("-r", "--req")) and not isinstance(error, _NoSuchFileError)
        if names_unread_file or _MAY_NAME_AN_INDEX.search(text):
            self.found.hides_index = f"{redact(text[:LINE_LIMIT])[:120]!r} cannot be used: {error.message}"
        is_short = len(text) <= LINE_LIMIT
        if is_short and _CONDA_ROW.fullmatch(text):
            conda.read_spec(text, self.found)
        elif is_short and (row := _PIP_LIST_ROW.fullmatch(text)):
            self.found.add(f"{row[1]}=={row[2]}", optional=self.optional)
        else:
            self.found.refuse(text, error, optional=self.optional)

    def pass_over(self, option: str, why: str, line: Line) -> None:
        self.found.leave(option, why, optional=True)

    def text_of(self, path: Path) -> str:
        root = self.found.root
        project = root.parent if root.name.lower() == "requirements" else root
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a long name)
            raise _NoSuchFileError("unreadable-file", "it is not a file inside the project")
        if not path.is_relative_to(project):
            raise InputError("unreadable-file", "it is not a file inside the project")
        return super().text_of(path)

    def take(self, wanted: Requirement, line: Line) -> None:
        # A path starts wherever pip is run: in the project's folder, or else in that of the file.
        beside = wanted.rebased(line.file.parent, self.root)
        is_from_root = wanted.place != "." and os.path.exists(wanted.path(self.root) or "")  # noqa: PTH110
        if not is_from_root and (wanted.place != "." or line.file.with_name("setup.py").exists()):
            wanted = beside
        self.packages.append(wanted)
        self.found.take(wanted, optional=self.optional, is_constraint=line.is_constraint)

    def own_lookup(self) -> Lookup:
        """Without the public index, for which this machine's mirror stands, and the pages that pip would pass over."""
        finder = self.lookup.finder
        unwanted = [index for index in (finder.index, *self.lookup.indexes) if index and is_public(index)]
        for index in self.lookup.addresses():
            if index.startswith("./${"):
                self.found.hides_index = f"the variable in {index[2:]} is not set"
                unwanted.append(index)
        for page in () if finder.no_index else finder.find_links:
            if page.startswith(".") and not os.path.exists(self.root / page):  # noqa: PTH110
                self.found.leave(f"--find-links {page}", "there is no such folder", optional=True)
                unwanted.append(page)
        return self.lookup.without(unwanted)


def read(text: str, found: Declaration, *, optional: bool = False) -> None:
    found.included.add((found.path, False))
    lines = []
    for _, line in requirements.logical_lines(text):
        if _INSTALL.search(line):
            read_commands(line, found)
        elif not _PIP_LIST_HEADING.fullmatch(line):
            lines.append(line)
    found.look_in(_read_lines(lines, found, optional=optional).own_lookup())
    if not optional and _is_freeze(found):
        found.is_snapshot = True


def read_files(names: Iterable[object], found: Declaration, *, optional: bool = False) -> None:
    """Read the requirements files that a package's metadata names."""
    found.look_in(_read_lines((f"-r {name}" for name in names), found, optional=optional).own_lookup())


def read_section(text: str, found: Declaration) -> None:
    """Read lines that pip is given apart from the rest of the file, so that their index need not have the rest."""
    _add_command(_read_lines((line for _, line in requirements.logical_lines(text)), found))


def read_commands(script: str, found: Declaration, *, follows_files: bool = True) -> None:
    """Take the packages and the indexes of each `pip install` in a shell script."""
    script = script.replace("\\\n", " ")
    read_settings(script, found)
    position = 0
    while start := _INSTALL.search(script, position):
        arguments = _ARGUMENTS.match(script, start.end(), start.end() + COMMAND_LIMIT + 1)
        assert arguments is not None
        position = arguments.end()
        if len(arguments[0]) > COMMAND_LIMIT:
            raise InputError("input-too-large", f"a pip command is over {COMMAND_LIMIT:,} characters long")
        lines = _as_lines(_words(arguments[0]))
        files = {line for line in lines if line.startswith(requirements.NESTING)}
        reader = _read_lines((line for line in lines if follows_files or line not in files), found)
        installs_project = bool(files) or any(wanted.place == "." for wanted in reader.packages)
        _add_command(reader, for_project=installs_project)


def read_settings(script: str, found: Declaration) -> None:
    """Take the indexes that a script sets for every later command."""
    for setting in _SETTING.finditer(script):
        name = (setting["variable"] or setting["key"]).lower().replace("_", "-")
        option = "--index-url" if name in ("index-url", "default-index") else "--extra-index-url"
        addresses = [word for word in setting["value"].strip("\"'").split() if "://" in word or word.startswith("$")]
        reader = _read_lines((f"{option} {braced(address)}" for address in addresses), found)
        _add_command(reader, for_project=True)


def _read_lines(lines: Iterable[str], found: Declaration, *, optional: bool = False) -> _LenientContents:
    reader = _LenientContents(found, optional=optional)
    reader.read_lines(Line(line, found.path) for line in lines)
    return reader


def _add_command(reader: _LenientContents, *, for_project: bool = False) -> None:
    lookup = reader.own_lookup()
    if lookup.finder.pre or lookup.finder.only_binary or lookup.finder.no_binary:
        reader.found.leave("--pre, --only-binary or --no-binary", "it is meant for only some packages", optional=True)
    if lookup.addresses():
        names = frozenset(item.name for item in reader.packages if item.name)
        reader.found.add_command(Command(lookup=lookup, names=None if for_project else names))


def _words(arguments: str) -> list[str]:
    """A quote with no match ends them, as that of `sh -c "pip install a"` does."""
    whole = _WHOLE_QUOTES.match(arguments)
    assert whole is not None
    return shlex.split(whole[0])


def _as_lines(words: list[str]) -> list[str]:
    """A command's arguments as the lines of a requirements file."""
    lines = []
    pending = deque(words)
    while pending:
        word = _QUIET_FLAGS.sub("-", pending.popleft())
        if word.startswith((">", "2>", "1>")):
            break
        if not word.startswith("-"):
            lines.append(word)
            continue
        given, value = requirements.split_option(word)
        option = requirements.full_name(given.replace("--default-index", "--index-url"))
        if not value and (option in requirements.WITH_VALUE or given in _OTHERS_WITH_VALUE):
            value = pending.popleft() if pending else ""
        if option and given not in _OTHERS_WITH_VALUE:
            lines.append(f'{option} "{braced(value)}"' if " " in value else f"{option} {braced(value)}".strip())
    return lines


def _is_freeze(found: Declaration) -> bool:
    needs = [need for need in found.needs if not need.optional]
    pinned = {need.name for need in needs if need.is_exact}
    return len(pinned) >= 0.8 * len(needs) and are_a_programs_pins(pinned)


def are_a_programs_pins(pinned: set[str]) -> bool:
    """People list what their code uses. Only a program lists, and pins, what those packages use in turn."""
    return len(pinned & import_names.indirect()) >= 4
