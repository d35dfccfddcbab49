"""Reads the settings of conda and mamba, and says where they put a named channel."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import yaml

from tfenv import progress, variables
from tfenv.catalog import channels
from tfenv.locks.package import CONDA_FORGE
from tfenv.net import configfiles
from tfenv.net.configfiles import Values, mapping, sequence

_AS_VARIABLES = ("channel_alias", "ssl_verify", "client_ssl_cert", "client_ssl_cert_key")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")


@dataclass(frozen=True)
class Condarc:
    values: Values = field(default_factory=dict, repr=False)

    def text(self, key: str) -> str:
        return _expanded(self.values.get(key))

    def table(self, key: str) -> dict[str, str]:
        return {str(name): _expanded(value) for name, value in mapping(self.values.get(key)).items()}

    @property
    def checks_certificates(self) -> bool:
        value = self.values.get("ssl_verify")
        return str(value).strip().lower() not in ("false", "<false>", "no", "off", "0")

    @cached_property
    def listed_addresses(self) -> list[str]:
        """The addresses in its lists of channels. They may hold the login for a channel that a lock names."""
        return [channel.rstrip("/") for channel in map(_expanded, self._listed()) if "://" in channel]

    def _listed(self) -> list[object]:
        lists = [self.values.get("channels"), self.values.get("default_channels")]
        lists += mapping(self.values.get("custom_multichannels")).values()
        return [channel for entries in lists for channel in sequence(entries)]

    @property
    def addresses(self) -> list[str]:
        """Those of its mirrors too."""
        mirrors = [
            mirror for listed in mapping(self.values.get("mirrored_channels")).values() for mirror in sequence(listed)
        ]
        places = [self.values.get("channel_alias"), *mapping(self.values.get("custom_channels")).values(), *mirrors]
        return [_expanded(place, warn=False) for place in (*self._listed(), *places)]

    @property
    def renames_channels(self) -> bool:
        return any(self.values.get(key) for key in ("channel_alias", "custom_channels", "mirrored_channels"))

    def place(self, name: str) -> str | None:
        """The address or folder of a named channel, or None if it is left at its public address."""
        mirrors = [_expanded(mirror) for mirror in sequence(mapping(self.values.get("mirrored_channels")).get(name))]
        # Miniforge lists the public address first, in its own file. That must not hide the user's mirror.
        if mirrors and mirrors[0].rstrip("/") != channels.public_url(name):
            return mirrors[0]
        custom = mapping(self.values.get("custom_channels"))
        for known in (name, name.partition("/")[0]):
            if base := _expanded(custom.get(known)):
                return below(base, name)
        if name == CONDA_FORGE:
            for channel in map(_expanded, sequence(self.values.get("channels"))):
                if channel.rstrip("/").endswith(f"/{CONDA_FORGE}"):
                    return channel
        alias = self.text("channel_alias")
        return below(alias, name) if alias else None

    def members(self, name: str) -> list[str]:
        """The channels that a name stands for: several if it is a multichannel, else itself."""
        several = mapping(self.values.get("custom_multichannels")).get(name)
        if name == "defaults" and not several:
            several = self.values.get("default_channels")
        return [_for_a_lock(channel) for channel in sequence(several)] or [name]


def load() -> Condarc:
    layers = list(configfiles.read_each(_files(), lambda text: mapping(yaml.safe_load(text))))
    for tool in ("CONDA", "MAMBA"):
        layers.append({key: os.environ.get(f"{tool}_{key.upper()}") or None for key in _AS_VARIABLES})
    if listed := os.environ.get("CONDA_CHANNELS"):
        layers.append({"channels": [channel.strip() for channel in listed.split(",")]})
    return Condarc(configfiles.merged(layers))


def below(base: str, name: str) -> str:
    """A channel's place on a mirror. People also give conda-forge's own address as the mirror's."""
    base = base.strip().strip("\"'").rstrip("/")
    return base if name == CONDA_FORGE and base.endswith(f"/{name}") else f"{base}/{name}"


def _for_a_lock(channel: object) -> str:
    written = variables.expand(re.sub(r"\$([A-Z0-9_]+)\b", _in_braces, str(channel).strip()))
    return written if variables.occur_in(written) else _expanded(channel)


def _in_braces(found: re.Match[str]) -> str:
    return f"${{{found[1]}}}" if found[1] in os.environ else found[0]


def _expanded(value: object, *, warn: bool = True) -> str:
    """A value as text, with the environment's variables put in."""

    def put_in(found: re.Match[str]) -> str:
        braced, bare = found.groups()
        if warn and braced and braced not in os.environ:  # A bare $ may just be part of a password.
            progress.warn(f"conda's settings use the variable {braced}, which is not set")
        return os.environ.get(braced or bare, found[0])

    if not isinstance(value, str):
        return ""
    text = _VARIABLE.sub(put_in, value).strip()
    if text.startswith("http"):
        for name in {braced or bare for braced, bare in _VARIABLE.findall(value)} & os.environ.keys():
            variables.note(name, os.environ[name], text)
    return text


def _files() -> Iterator[Path]:
    """The weakest first."""
    env = os.environ.get
    home = Path.home()
    *system, user = configfiles.config_folders() or [home]
    folders = [folder / "conda" for folder in system]
    if sys.platform != "win32":
        folders.append(Path("/var/lib/conda"))
    folders += [*_installations(), user / "conda", home / ".config" / "conda", home / ".conda"]
    for folder in folders:
        yield from _files_in(folder)
    yield home / ".condarc"
    for folder in (user / "mamba", home / ".mamba"):
        yield from _files_in(folder)
    yield home / ".mambarc"
    if activated := env("CONDA_PREFIX"):
        yield from _files_in(Path(activated))
    for chosen in filter(None, (env("CONDARC"), env("MAMBARC"))):
        yield from (Path(chosen), *_yaml_files(Path(chosen)))


def _installations() -> Iterator[Path]:
    env = os.environ.get
    if conda := env("CONDA_EXE") or shutil.which("conda") or shutil.which("mamba"):
        yield Path(os.path.realpath(conda)).parent.parent
    if root := env("CONDA_ROOT"):
        yield Path(root)
    if root := env("MAMBA_ROOT_PREFIX"):
        yield Path(root)
    else:
        yield from (Path(env("XDG_DATA_HOME") or Path.home() / ".local/share", "mamba"), Path.home() / "micromamba")


def _files_in(folder: Path) -> Iterator[Path]:
    for name in ("condarc", "mambarc"):
        yield from (folder / f".{name}", folder / name, *_yaml_files(folder / f"{name}.d"))


def _yaml_files(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if file.suffix in (".yml", ".yaml"))
    except OSError:
        return []
