"""Reads what uv says of a solve."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfenv.catalog import distributions
from tfenv.catalog.platforms import PYTHONS
from tfenv.failure import Failure, Kind
from tfenv.variables import conceal

LOGGING = {"RUST_LOG": "uv_resolver=warn"}
_LIMIT = r"(?:[<>=!]=|[<>])\d+(?:\.(?:\d+|\*|dev\d+))*(?:rc\d+)?"
_LIMITS = rf"{_LIMIT}(?:,{_LIMIT})*(?![\w.*]*[\w*])"
_WANTS_TENSORFLOW = re.compile(rf"(?:all versions of )?(?<!\S)(\S+) depends? on tensorflow({_LIMITS})")
_WANTS_NVIDIA = re.compile(r"(?<!\S)([\w.-]+)\S* depends? on (?:one of: )?nvidia-[a-z-]+-cu\d+")
_UNAVAILABLE = re.compile(
    r"(?<!\S)([\w.-]+)\S* (?:was not found|(?:has|have) no (?:usable )?wheels)|(?:no versions of |build `)([\w.-]*\w)"
)


@dataclass(frozen=True)
class UvReport:
    stderr: str

    @property
    def is_offline(self) -> bool:
        return "because the network was disabled" in self.stderr

    @property
    def is_conflict(self) -> bool:
        return "No solution" in self.stderr

    @property
    def was_refused(self) -> bool:
        """uv goes on as if that index lacked the package."""
        return bool(re.search(r"\b40[13] (Unauthorized|Forbidden)", self.stderr))

    @property
    def is_build_failure(self) -> bool:
        return bool(re.search(r"Failed to (download and )?build", self.stderr))

    @property
    def wants_sources(self) -> bool:
        signs = r"no usable wheels|(has|have) no wheels(?! with)|Wheels are required|source distributions .* disabled"
        return bool(re.search(signs, self.stderr))

    @property
    def unbuildable(self) -> set[str]:
        return {name for name, _ in self.unbuilt}

    @property
    def unbuilt(self) -> list[tuple[str, str]]:
        """The name and version of the package from an index that it could not build."""
        return re.findall(r"Failed to (?:download and )?build `([\w.-]+)==([\w.!+]+)`", self.stderr)

    @property
    def unbuilt_places(self) -> list[str]:
        return re.findall(r"Failed to (?:download and )?build `([\w.-]+ @ (?:git\+)?https?://[^`]+)`", self.stderr)

    @property
    def needed_by(self) -> frozenset[str]:
        """That package and those that brought it in, each with the extra that leads on, if one does."""
        chain = "".join(re.findall(r"hint: `.* was included because .*", self.stderr))
        links = re.findall(r"`([\w.-]+)(?:\[([\w.-]+)\])?", chain)
        extras = {canonicalize_name(name): f"[{canonicalize_name(extra)}]" for name, extra in links if extra}
        names = {canonicalize_name(name) for name, _ in links}
        return frozenset(self.unbuildable | {name + extras.get(name, "") for name in names})

    @property
    def rejected(self) -> list[tuple[str, str]]:
        """Each name and version that was passed over for its metadata. uv says so only under `LOGGING`."""
        return re.findall(r"WARN `([\w.-]+)==([\w.!+]+)` has invalid metadata", self.stderr)

    @property
    def undated(self) -> set[str]:
        return self._names(r"([\w.]+?)-\d\S* is missing an upload date")

    @property
    def unlisted(self) -> set[str]:
        """The packages whose page had no file, or none of the version that was asked for."""
        return self._names(r"no versions? of ([\w.-]*\w)")

    @property
    def yanked(self) -> list[str]:
        found = re.findall(r"warning: `(\S+)` is yanked(?: \(reason: \"(.*)\"\))?", self.stderr)
        return [f"{pin} was yanked from its index" + (f": {why}" if why else "") for pin, why in found]

    @property
    def summary(self) -> str:
        """The start and the end of the account, to show the user."""
        lines = self._account.splitlines()
        return "\n".join(lines[:4] + lines[4:][-14:])

    def failure(self, tensorflow: str) -> Failure:
        """`tensorflow` is the requirement that pins it."""
        text = re.sub(r"(?<=\w)\{[^{}]*\}", "", " ".join(self._account.split()))  # A marker can follow a name.
        proof = text.partition(" hint: ")[0]
        words = re.findall(r"[a-z0-9][\w-]*(?:\.[a-z][\w-]*)*", text.lower())
        wishes = _WANTS_TENSORFLOW.findall(proof)
        newest = _newest(wishes)
        reason = " and ".join(f"{who} depends on tensorflow{limit}" for who, limit in newest)
        return Failure(
            kind=Kind.NO_PATCH if f"there is no version of {tensorflow} " in text else Kind.CONFLICT,
            reason=reason or _first_sentence(text),
            packages=frozenset(map(canonicalize_name, words)),
            about_python=bool(re.search(r"Python|wheels|build", text)),
            about_date="exclude-newer" in self.stderr,
            about_tensorflow=_is_about_tensorflow(proof),
            tensorflow_limits=tuple(SpecifierSet(limit) for _, limit in wishes),
            unavailable=frozenset(canonicalize_name(one or other) for one, other in _UNAVAILABLE.findall(text)),
            nvidia_user=_nvidia_user(proof),
            tensorflow_wanted=SpecifierSet(",".join(limit for _, limit in newest)),
            pythons_wanted=_pythons_wanted(text),
        )

    @cached_property
    def _account(self) -> str:
        text = re.split(r"(?m)^(?=\s*(?:\u00d7|error:))", conceal(self.stderr), maxsplit=1)[-1]
        text = re.sub(r"[\u00d7\u2570\u251c\u2502\u2500\u25b6]+ ?", "", text)
        # The user knows nothing of the wheels that stand for TensorFlow's other names, and gave no option on binaries.
        text = re.sub(r" @ file:\S+/aliases/\S+?-(\d[\w.]*)-py3-none-any\.whl", r"==\1", text)
        lines = [line.strip() for line in text.splitlines()]
        return "\n".join(line for line in lines if line and not re.search(r"--(no|only)-binary|--no-build", line))

    def _names(self, pattern: str) -> set[str]:
        return {canonicalize_name(name) for name in re.findall(pattern, self.stderr)}


def _first_sentence(text: str) -> str:
    text = text.rpartition("resolving dependencies")[2].lstrip(": ")
    text = text.removeprefix("error: ").removeprefix("cause: ").removeprefix("Because ")
    return re.split(r", we can conclude|\. [A-Z]| hint:", text)[0][:300]


def _newest(wishes: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Of what several versions of a package ask of TensorFlow, the newest one's wish."""

    def age(wish: tuple[str, str]) -> Version:
        versions = re.findall(r"[<>=]=?(\d+(?:\.\d+)*)", wish[0])
        is_open_ended = "<" not in wish[0] and "==" not in wish[0]
        return Version("9999" if is_open_ended or not versions else versions[-1])

    by_package = {re.split(r"[<>=!]", wish[0])[0]: wish for wish in sorted(wishes, key=age)}
    return list(by_package.values())


def _is_about_tensorflow(proof: str) -> bool:
    """Whether TensorFlow has any part in the proof but to be the wrong version for other packages."""
    if re.search(r"(one|all) of:", proof):
        return "tensorflow" in proof
    others = re.sub(r"(you require|only the following versions of|there is no version of) .*?(, we|\. |$)", "", proof)
    actors = re.findall(r"(?<!\S)([\w-]+)\S* (?:depends? on|has|have|requires)", others)
    unread = re.search(rf"depends? on tensorflow(?![\w-]|{_LIMITS})", proof)
    has_limits = _WANTS_TENSORFLOW.search(proof)
    is_named = any(map(distributions.is_tensorflow, re.findall(r"[\w-]+", proof)))
    return is_named and bool(unread or not has_limits or any(map(distributions.is_tensorflow, actors)))


def _nvidia_user(proof: str) -> str | None:
    if re.search(r"\btorch\b", proof) and re.search(r"nvidia-[a-z-]+-cu\d+", proof):
        return "torch"
    match = _WANTS_NVIDIA.search(proof)
    return match[1] if match else None


def _pythons_wanted(text: str) -> frozenset[str] | None:
    if tags := re.search(r"with the following Python (?:ABI|implementation) tags?: ((?:`\w+`(?:, )?)+)", text):
        return frozenset(f"3.{minor}" for minor in re.findall(r"`cp3(\d+)", tags[1])) or None
    if limit := re.search(rf"depends? on Python({_LIMITS})", text):
        return frozenset(python for python in PYTHONS if SpecifierSet(limit[1]).contains(f"{python}.99"))
    return None
