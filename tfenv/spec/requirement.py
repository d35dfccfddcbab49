"""One requirement as pip writes it: a name with limits, or a path, a repository or an archive's address."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from packaging.markers import InvalidMarker, Marker, UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Pep508
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.catalog import platforms
from tfenv.credentials import escape_login, redact, split_login
from tfenv.errors import InputError

LONGEST = 1000  # characters, hashes aside
_ARCHIVE = re.compile(r"\.(whl|zip|tgz|tar\.(gz|bz2|xz))$", re.I)
_NAMED_PLACE = re.compile(r"([A-Za-z0-9][\w.-]*(?:\s*\[[^]]*\])?)\s*@\s*(?=[.~/\\]|[A-Za-z][\w+]*:|[\w.-]+[/\\])(.+)")
_USUAL_SCHEMES = ("http", "https", "file", "git+http", "git+https", "git+ssh")
_SCHEMES = (*_USUAL_SCHEMES, "git+file", "git+git")
_HINT = "give a package such as pandas or 'pandas>=1.4', a path such as ./lib or '-e .', or a git+ or wheel address"


@dataclass(frozen=True, kw_only=True)
class Requirement:
    name: str | None = None  # A place need not say what it holds.
    extras: tuple[str, ...] = ()
    specifier: SpecifierSet = SpecifierSet()  # noqa: RUF009 (it is never changed)
    marker: str | None = None
    place: str | None = None  # an address, or a path that starts with a dot
    subdirectory: str | None = None
    editable: bool = False
    hashes: tuple[str, ...] = ()  # SHA-256; the file must have one of them

    def __str__(self) -> str:
        """One spelling for each meaning. Hashes are left out."""
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        if self.place is None:
            text = f"{self.name}{extras}{self.specifier}"
            return f"{text}; {self.marker}" if self.marker else text
        place = f"{self.place}#subdirectory={self.subdirectory}" if self.subdirectory else self.place
        text = f"{self.name}{extras} @ {place}" if self.name else place + extras
        if self.editable:
            text = f"-e {text}"
        return f"{text} ; {self.marker}" if self.marker else text

    @property
    def line(self) -> str:
        return " ".join([str(self), *(f"--hash=sha256:{value}" for value in self.hashes)])

    @property
    def is_git(self) -> bool:
        return self.place is not None and self.place.startswith("git+")

    @property
    def is_pinned(self) -> bool:
        return any(part.operator in ("==", "===") and "*" not in part.version for part in self.specifier)

    def repository(self) -> tuple[str, str | None]:
        """A git requirement's address, without its login, and its branch, tag or commit."""
        scheme, _, rest = redact(self.place or "").removeprefix("git+").partition("://")
        host, slash, path = rest.partition("/")
        path, at, revision = path.rpartition("@") if "@" in path else (path, "", "")
        return f"{scheme}://{host}{slash}{path}", revision if at else None

    def path(self, root: Path) -> Path | None:
        """The file or folder on this machine, if that is what it names."""
        return local_path(self.place, root) if self.place else None

    def applies(self, platform: str, python: str) -> bool:
        try:
            return self.marker is None or Marker(self.marker).evaluate(platforms.markers(platform, python))
        except (UndefinedComparison, UndefinedEnvironmentName):
            return False

    def rebased(self, root: Path, new_root: Path) -> Requirement:
        return replace(self, place=rebased(self.place, root, new_root)) if self.place else self


@lru_cache(maxsize=8192)
def parse(text: str) -> Requirement:
    """Nothing that this accepts can act as an option, apart from -e and --hash."""
    try:
        rest, *hashes = re.split(r"\s--hash[=\s]", text.strip())
        rest = rest.rstrip()
        if len(rest) > LONGEST or not rest.replace("\t", " ").isprintable():
            raise ValueError(f"it is over {LONGEST} characters long, or holds a control character")
        wanted = _parse(rest)
        return replace(wanted, hashes=(*wanted.hashes, *_sha256s(hashes)))
    except (InvalidRequirement, InvalidMarker, ValueError, RecursionError) as error:
        message = f"{redact(text[:20_000])[:200]!r} is not a requirement"
        raise InputError("bad-requirement", message, found=str(error).splitlines()[0], hints=[_HINT]) from None


def location(text: str) -> str:
    """A path or an address in one spelling: relative paths start with a dot, and whole ones become addresses."""
    text = text.strip().strip("\"'")
    if text.lower().startswith("file:") and not text.lower().startswith("file:/"):
        text = text[5:]
    if "://" in text:
        try:
            urlsplit(escape_login(text))
        except ValueError:
            raise InputError("bad-requirement", f"{redact(text[:20_000])[:200]} is not a valid address") from None
        return text
    path = str(paths.expanded(text))
    if Path(path).is_absolute():
        return paths.normal(Path(path)).as_uri()
    way = posixpath.normpath(path.replace("\\", "/"))
    return way if way.split("/")[0] in (".", "..") else f"./{way}"


def local_path(place: str, root: Path) -> Path | None:
    return paths.normal(root / place) if place.startswith(".") else paths.from_url(place)


def rebased(place: str, root: Path, new_root: Path) -> str:
    return paths.dotted_address(root / place, new_root) if place.startswith(".") else place


def _parse(text: str) -> Requirement:
    if editable := re.fullmatch(r"(?:-e\s*|--editable[\s=]+)(.+)", text):
        wanted = _parse_place(editable[1])
        if _ARCHIVE.search(wanted.place or "") or not re.match(r"\.|file:|git\+", wanted.place or ""):
            raise ValueError("only a folder can be editable")
        return replace(wanted, editable=True)
    if text.startswith("-"):
        raise ValueError("it is an option; give options in a requirements file or the team file")
    start = re.split(r"[;\[]", text, maxsplit=1)[0].strip()
    if _NAMED_PLACE.match(text) or re.search(r"^[.~]|[/\\]", start) or _ARCHIVE.search(start):
        return _parse_place(text)
    requirement = Pep508(text)
    if requirement.url:
        return _parse_place(f"{text.partition('@')[0]} @ {location(requirement.url)}")
    return Requirement(
        name=canonicalize_name(requirement.name),
        extras=tuple(sorted(requirement.extras)),
        specifier=requirement.specifier,
        marker=str(requirement.marker) if requirement.marker else None,
    )


def _parse_place(text: str) -> Requirement:
    text, *marker = re.split(r"(?<=\s);|;(?=\s|[a-z_]+\s*[=<>!~])", text, maxsplit=1)
    named = _NAMED_PLACE.fullmatch(text.strip())
    head, text = named.groups() if named else ("", text.strip())
    extras = ""
    if trailing := re.search(r"\[[\w\s,.-]*\]$", text):
        text = text[: trailing.start()].rstrip()
        extras = trailing[0]
    text = re.sub(r"^git\+(?!\w+://)([\w.-]+@[\w.-]+):", r"git+ssh://\1/", text)  # git's own short form
    text = re.sub(r"^git://", "git+git://", text)

    fragment: dict[str, str] = {}
    if "://" in text:
        scheme, _, rest = text.partition("://")
        if scheme.lower() not in _SCHEMES:
            raise ValueError(f"tfenv takes {', '.join(_USUAL_SCHEMES)} addresses, not {scheme[:20]}")
        login, rest = ("", rest) if rest.startswith("/") else split_login(rest)
        rest, _, after = rest.partition("#")
        fragment = dict(parse_qsl(after))
        text = f"{scheme.lower()}://{f'{login}@' if login else ''}{rest.replace(' ', '%20')}"
        if scheme.lower().startswith("http") and not _ARCHIVE.search(rest.partition("?")[0]):
            raise ValueError("the address is not that of a wheel or an archive; a repository's starts with git+")
    elif "@" in text.partition("/")[0]:
        raise ValueError("an address needs its scheme, such as https://")
    if re.search(r"^[/\\]|:|(^|[/\\])\.\.([/\\]|$)", fragment.get("subdirectory", "")):
        raise ValueError("its subdirectory is not inside it")
    label = Pep508((head or fragment.get("egg") or "unnamed") + extras)
    return Requirement(
        name=canonicalize_name(label.name) if head or "egg" in fragment else None,
        extras=tuple(sorted(label.extras)),
        marker=str(Marker(marker[0].strip())) if marker else None,
        place=location(text),
        subdirectory=fragment.get("subdirectory"),
        hashes=_sha256s([f"sha256:{fragment['sha256']}"] if "sha256" in fragment else []),
    )


def _sha256s(options: list[str]) -> tuple[str, ...]:
    values = [option.strip().lower() for option in options]
    usable = [value.removeprefix("sha256:") for value in values if value.startswith("sha256:")]
    if not all(re.fullmatch(r"[0-9a-f]{64}", value) for value in usable):
        raise ValueError("a --hash must be sha256: and 64 hexadecimal digits")
    if values and not usable:
        raise ValueError("tfenv checks only sha256 hashes, and it has none")
    return tuple(usable)
