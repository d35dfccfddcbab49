"""Makes a venv and installs wheels from the cache, with uv. Builds a wheel where a package has none."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from packaging.utils import parse_wheel_filename

from tfenv import paths, progress
from tfenv.catalog.platforms import uv_platform, wheel_tags
from tfenv.errors import FetchError
from tfenv.locks.model import Package
from tfenv.resolve.plan import Choice
from tfenv.store import engines
from tfenv.store.download import sha256_of
from tfenv.store.failure import engine_error
from tfenv.store.fetch import Store

_INSTALL = ("pip", "install", "--no-deps", "--no-index", "--link-mode", "hardlink")


def make_venv(store: Store, base_python: Path, prefix: Path, label: str) -> None:
    options = ("--no-project", "--allow-existing", "--prompt", label)
    result = engines.uv(store.cache, "venv", *options, "--python", base_python, prefix)
    if result.code:
        raise engine_error("a virtual environment", result)


def install(store: Store, files: Sequence[Path], *destination: str | Path) -> None:
    """`destination` is uv's options that say where. Files are named in a list, since Windows limits a command line."""
    listing = store.cache.scratch / f"wheels-{os.urandom(4).hex()}.txt"
    paths.write(listing, "\n".join(file.as_uri() for file in files))
    result = engines.uv(store.cache, *_INSTALL, *destination, "-r", listing.name)
    if result.code:
        raise engine_error("the Python packages", result)


def unpack(store: Store, packages: Sequence[Package], choice: Choice) -> None:
    """Get wheels into uv's cache early, by linking them into a folder that is thrown away."""
    folder = store.cache.scratch / packages[0].sha256[:8]
    where = ("--python-version", choice.python, "--python-platform", uv_platform(choice.platform, "2.28"))
    install(store, list(map(store.path, packages)), "--python", sys.executable, *where, "--target", folder.name)
    paths.delete(folder)


def forget(file: Path) -> None:
    """uv knows a local wheel by its path and time, so a new time makes it unpack the wheel again."""
    file.touch()


def built_folder(store: Store, source: Package) -> Path:
    """Holds a folder for each wheel built from this source, named for the wheel's hash."""
    return store.path(source).with_name("built")


def wheel_for(store: Store, package: Package, choice: Choice, builder: Path) -> Path:
    """The wheel to install: the locked file, or one built from it by the Python `builder`."""
    if not package.is_source:
        return store.path(package)
    if store.beside:
        for wheel in (store.beside / "built" / package.sha256[:16]).glob("*/*.whl"):
            if not sha256_of(wheel).startswith(wheel.parent.name):
                raise FetchError("hash-mismatch", f"{wheel} is damaged", hints=["copy the bundle again"])
            paths.write(built_folder(store, package) / wheel.parent.name / wheel.name, wheel.read_bytes())
    return _already_built(store, package, choice) or _build(store, package, builder)


def _already_built(store: Store, package: Package, choice: Choice) -> Path | None:
    accepted = set(wheel_tags(choice.platform, choice.python, "2.17"))
    wheels = sorted(built_folder(store, package).glob("*/*.whl"))
    usable = (wheel for wheel in wheels if accepted & parse_wheel_filename(wheel.name)[3])
    return next((wheel for wheel in usable if sha256_of(wheel).startswith(wheel.parent.name)), None)


def _build(store: Store, package: Package, builder: Path) -> Path:
    progress.say(f"Building {package.name} {package.version}, which has no wheel")
    output = store.cache.scratch / f"built-{package.sha256[:8]}"
    # wrapt, which TensorFlow 2.4 to 2.6 pin, would otherwise want a compiler for a speed-up that it can do without.
    pure = {"WRAPT_INSTALL_EXTENSIONS": "false"}
    command = ("build", "--wheel", "--python", builder, "--out-dir", output, store.path(package))
    result = engines.uv(store.cache, *command, client=store.client, env=pure)
    if result.code:
        raise engine_error(f"{package.name} from source", result)
    wheel = next(output.glob("*.whl"))
    kept = built_folder(store, package) / sha256_of(wheel)[:16] / wheel.name
    paths.write(kept, wheel.read_bytes())
    return kept
