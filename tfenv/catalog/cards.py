"""Looks up a GPU by its name, as nvidia-smi prints it or as people type it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from tfenv.catalog import recipes

Words = tuple[str, ...]
_SERIES = ("rtx", "gtx", "gt")
# A10-4Q, A100DX-7-80C, RTX Pro 6000 Blackwell DC-1-24Q: the MIG slices, the memory and the series.
_VGPU_PROFILE = re.compile(r"(?:\sDC)?(?:-\d)?-\d{1,3}(?:[ABCQ]|CME|B4)\b", re.I)
_VGPU_BOARD = re.compile(r"(?<=\d)(?:DX?|S?X|X[MLS]|[LP])\s*$", re.I)
_MIG_INSTANCE = re.compile(r"\sMIG\b.*", re.I)
_MEMORY = re.compile(r"(?<![a-z0-9])\d{1,3} ?G(?:i?B)?\b", re.I)


@dataclass(frozen=True)
class Card:
    name: str
    capability: str
    forms: tuple[Words, ...]  # the whole name, then without each optional word at its start


@cache
def known() -> tuple[Card, ...]:
    table = recipes.table("gpus")["cards"]
    return tuple(Card(name, capability, _forms(_words(name))) for capability, names in table.items() for name in names)


def matching(name: str) -> list[Card]:
    """The cards that the name could mean, in any case and spacing. It may be cut short."""
    cut = name.rstrip().endswith(("...", "…"))
    card = re.sub(r"^ *\d{1,2} ?[xX] ", "", name[:100])  # 4x A100
    for detail in (_MIG_INSTANCE, _VGPU_PROFILE, _MEMORY):
        card = detail.sub(" ", card)
    found = _matching(_words(card), cut)
    if not found and is_vgpu_profile(name):
        return _matching(_words(_VGPU_BOARD.sub("", card)), cut)
    return found


def _matching(whole: Words, cut: bool) -> list[Card]:
    if sum(word in _SERIES for word in whole) > 1:
        return []  # two cards, with no comma between them
    # A brand may be there that the table's name lacks: Tesla A100, GRID V100.
    for words in _forms(whole):
        if found := _cut_short(words) if cut else _whole(words):
            return found
        if words and words[0] in _SERIES:
            break  # The series matters: there is no RTX 1080.
        if words[:1] == ("quadro",) and "".join(words[1:2]).isdigit():
            break  # The Quadro 6000 is no Quadro RTX 6000.
    return []


def is_vgpu_profile(name: str) -> bool:
    return bool(_VGPU_PROFILE.search(name[:100]))


def other_kind(name: str) -> str | None:
    """The kind of GPU, if the name is of one that TensorFlow's CUDA wheels do not serve."""
    words = _words(name)
    for kind, row in recipes.table("gpus")["others"].items():
        if any(_starts(words, _words(start)) for start in row["names"]):
            return str(kind)
    return None


def other_kinds_of(vendors: Collection[str]) -> tuple[str, ...]:
    return tuple(kind for kind, row in recipes.table("gpus")["others"].items() if row.get("vendor") in vendors)


def what_exists(kind: str) -> str:
    return str(recipes.table("gpus")["others"][kind]["what_exists"])


def _whole(words: Words) -> list[Card]:
    found = _named_by(words)
    if not found:  # Its end may have been left out: RTX PRO 6000.
        longer = [card for card in known() if any(_starts(form, words) for form in card.forms)]
        return longer if any(map(str.isalpha, words)) else []
    if any(_starts(words, card.forms[0]) for card in found):
        return found
    # A word was left out, which may have been the one that tells two cards apart: RTX 6000.
    return found + [card for card in known() if card not in found and _starts(card.forms[0], words)]


def _cut_short(words: Words) -> list[Card]:
    found = _continuing(words, shortened=False) or _continuing(words, shortened=True)
    if found or not words:
        return found
    is_part_of_harmless = any(word.startswith(words[-1]) for word in _harmless())
    return _named_by(words) or (_named_by(words[:-1]) if is_part_of_harmless or words[-1].isdigit() else [])


def _named_by(words: Words) -> list[Card]:
    """The cards with the longest name that these words start with, if the rest cannot make it another chip."""
    fits = [(len(form), card) for card in known() for form in card.forms if _starts(words, form)]
    longest = max((length for length, _ in fits), default=0)
    for position in range(longest, len(words)):
        is_revision = words[position].isdigit() and words[position - 1] in recipes.table("gpus")["numbered_words"]
        if words[position] not in _harmless() and not is_revision:
            return []
    return [card for length, card in fits if length == longest]


def _harmless() -> list[str]:
    return [*recipes.table("gpus")["harmless_words"], *recipes.table("gpus")["numbered_words"]]


def _continuing(words: Words, *, shortened: bool) -> list[Card]:
    """The cards whose name starts with these letters."""
    start = "".join(words)
    forms = slice(None) if shortened else slice(1)
    return [card for card in known() if any("".join(form).startswith(start) for form in card.forms[forms])]


def _starts(words: Words, start: Words) -> bool:
    return words[: len(start)] == start


def _words(name: str) -> Words:
    # The optional words are split off even where nothing parts them from the next: RTXA6000.
    optional = "|".join(["nvidia", *recipes.table("gpus")["optional_words"]])
    return tuple(word for word in re.findall(rf"{optional}|[a-z]+|[0-9]+", name.lower()) if word != "nvidia")


def _forms(words: Words) -> tuple[Words, ...]:
    forms = [words]
    while len(forms[-1]) > 1 and forms[-1][0] in recipes.table("gpus")["optional_words"]:
        forms.append(forms[-1][1:])
    return tuple(forms)
