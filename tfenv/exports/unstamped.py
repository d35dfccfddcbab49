"""Recognises the exports that tfenv wrote before they had a checksum, by the exact form that it gave them.

One pin that was changed in place looks just like the export of an earlier lock, so the caller keeps a copy.
"""

from __future__ import annotations

import hashlib
import re

import yaml

_TITLE = r"# TensorFlow [^\n]+, for [\w-]+\n"
_LIST_HEADING = re.compile(
    _TITLE + r"# Written by tfenv\. After installing it, run `tfenv wire PREFIX`, or TensorFlow may not find CUDA\.\n"
)
_RECIPE_HEADING = re.compile(_TITLE + r"# Written by tfenv, with the folder (\S+\.tfenv)\. ")
_BASE = re.compile(r"^(?:FROM --platform=linux/\w+|Bootstrap: \w+\nFrom:) (\S+)$", re.M)
_DEFAULT_BASE = "debian:bookworm-slim"
# Of each recipe with its title, folder, base and groups taken out: Docker and Apptainer, with CUDA and without.
_RECIPES = ("48f117db6bac9577", "76f3ac757674447d", "8d24acef123db454", "4fb8cf0a2c2490f8")

_PIN = re.compile(r"([\w.-]+)==[\w.+!-]+")
_PLACE = re.compile(r"(-e )?([\w.-]+ @ )?(\.|[\w+]+://)((?! #| --).)*")
_HASH = re.compile(r" --hash=sha256:[0-9a-f]{64}$")
_EXPLICIT = re.compile(r"# platform: [\w-]+\n@EXPLICIT\n(\S+#[0-9a-f]{32}\n)+")
_CONDA_PIN = re.compile(r"[\w.+-]+=[^=\s]+=[^=\s]+|python=[\d.]+|pip")


def looks_unedited(old: str, new: str) -> bool:
    """`new` is the export that is to take its place."""
    old = old.rstrip() + "\n"
    if heading := _RECIPE_HEADING.match(old):
        bases = {_DEFAULT_BASE, *_BASE.findall(new)}
        return set(_BASE.findall(old)) <= bases and _digest_of_recipe(old, heading[1]) in _RECIPES
    heading = _LIST_HEADING.match(old)
    if heading is None:
        return False
    body = old[heading.end() :]
    return bool(_EXPLICIT.fullmatch(body)) or _is_requirements(body.splitlines()) or _is_environment(body)


def _digest_of_recipe(text: str, folder: str) -> str:
    text = text.partition("\n")[2].replace(f" {folder}", " FOLDER")
    text = re.sub(r" --group [\w.-]+", "", _BASE.sub("BASE", text))
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def _is_requirements(lines: list[str]) -> bool:
    """Every line has a hash, or none has because one is a folder or a commit."""
    bare = [_HASH.sub("", line) for line in lines]
    if bare == lines:
        return any(map(_PLACE.fullmatch, lines)) and _are_packages(lines)
    return all(map(_HASH.search, lines)) and _are_packages(bare)


def _are_packages(lines: list[str]) -> bool:
    names = [pin[1] for pin in map(_PIN.fullmatch, lines) if pin]
    return names == sorted(names) and all(_PIN.fullmatch(line) or _PLACE.fullmatch(line) for line in lines)


def _is_environment(body: str) -> bool:
    try:
        data = yaml.safe_load(body)
        *conda, wheels = data["dependencies"]
        return (
            list(data) == ["name", "channels", "dependencies"]
            and data["name"].startswith("tf-")
            and data["channels"][-2:] == ["conda-forge", "nodefaults"]
            and all(map(_CONDA_PIN.fullmatch, conda))
            and _are_packages(wheels["pip"])
            and yaml.safe_dump(data, sort_keys=False) == body
        )
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
