"""Builds a wheel from a source archive, a commit or a folder, and keeps it in the cache if its source cannot change."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from packaging.utils import parse_wheel_filename

from tfenv import paths, process, progress
from tfenv.catalog import import_names, platforms
from tfenv.dotted import minor
from tfenv.engines import git, own_indexes, uv
from tfenv.engines.build_report import BuildReport
from tfenv.engines.failure import engine_error
from tfenv.errors import FetchError, InputError
from tfenv.failure import Failure, Kind
from tfenv.install.build_tools import Builder
from tfenv.locks.package import GIT, Package
from tfenv.net.fetch import Store
from tfenv.paths import sha256_of
from tfenv.target.model import host_platform


def failure(package: Package, account: str) -> Failure:
    needed_by = frozenset([package.name, package.url or ""] if package.is_folder else [package.name])
    names = frozenset([package.name])
    return Failure(kind=Kind.BUILD, reason=account, packages=names, unbuildable=account, needed_by=needed_by)


def wheel_for(
    store: Store,
    package: Package,
    python: str,
    interpreter: Callable[[], Path],
    locked: Sequence[Package] = (),
    search_path: Sequence[Path] = (),
) -> Path:
    """The wheel of a source package: a kept one, or else one that the interpreter makes."""
    _take_from_bundle(store, package)
    accepted = set(platforms.wheel_tags(host_platform(), python, platforms.OLDEST_GLIBC))
    for folder in () if package.is_folder else (_built_folder(store, package), _built_folder(store, package, locked)):
        for wheel in sorted(folder.glob("*/*.whl")):
            if accepted & parse_wheel_filename(wheel.name)[3] and sha256_of(wheel).startswith(wheel.parent.name):
                return wheel
    return _build(Builder(store=store, python=interpreter(), locked=lambda: locked, search_path=search_path), package)


def bundle_name(package: Package, wheel: Path) -> str:
    """Where a bundle keeps the wheel that was built from a source archive."""
    return f"built/{package.sha256[:16]}/{wheel.parent.name}/{wheel.name}"


def source_folder(store: Store, package: Package) -> Path:
    """The folder to build a package in, checked out or unpacked first if need be."""
    source = package.source
    url = package.url or ""
    work = store.cache.draft("source")
    if package.is_folder:
        top = paths.from_url(url) or Path(url)
        if not top.is_dir():
            raise InputError("bad-requirement", f"the lock takes {package.name} from {top}, which is not a folder")
    elif source and source.kind == GIT:
        top = git.check_out(store.client, store.cache, url, source.commit or "", work)
    else:
        shutil.unpack_archive(store.path(package), work)
        inside = list(work.iterdir())
        top = inside[0] if len(inside) == 1 else work
    return top / ((source and source.subdirectory) or "")


def run_builder(builder: Builder, package: Package, source: Path, *arguments: str | Path) -> None:
    """Run uv with these arguments and then the source."""
    store = builder.store
    wait = ", and takes minutes" if package.name in import_names.of_kind("slow-to-build") else ""
    progress.say_once(f"Building {package.name} from source, which runs its code{wait}")
    own_indexes.tie(store, host_platform())

    def build(variables: Mapping[str, str]) -> process.Result:
        # setuptools packs all that an earlier build left in the folder's build/, also files that were deleted since.
        fresh = str(store.cache.draft("build")).replace("%", "%%")
        setup_cfg = f"[build]\nbuild_base = {fresh}\n" if package.is_folder else ""
        return uv.run_building(store.cache, *arguments, source, client=store.client, env=variables, setup_cfg=setup_cfg)

    # What is compiled against a newer NumPy builds well, and then cannot be imported.
    limits = [f"numpy<={item.version}" for item in _numpy(builder.locked())]
    result = builder.run(package.name, build, folder=source, limits=limits)
    if result.code:
        error = engine_error(f"{package.name} from source", result)
        report = BuildReport(result.stderr)
        if error.cause == "install-failed" and report.is_failure:
            error.failure = failure(package, report.account(package.name))
            error.hints += tuple(report.hints)
        raise error


def _numpy(locked: Sequence[Package]) -> list[Package]:
    return [item for item in locked if item.name == "numpy" and not item.source]


def _built_folder(store: Store, package: Package, locked: Sequence[Package] = ()) -> Path:
    """Holds a folder for each wheel built from this source, named for its hash. Compiled ones are kept by NumPy."""
    numpy = "".join(f"-numpy-{minor(item.version)}" for item in _numpy(locked))
    return store.cache.file(package.identity, f"built{numpy}")


def _take_from_bundle(store: Store, package: Package) -> None:
    if not (store.beside and package.sha256):
        return
    for wheel in (store.beside / "built" / package.sha256[:16]).glob("*/*.whl"):
        if not sha256_of(wheel).startswith(wheel.parent.name):
            raise FetchError("hash-mismatch", f"{wheel} is damaged", hints=["copy the bundle again"])
        paths.write(_built_folder(store, package) / wheel.parent.name / wheel.name, wheel.read_bytes())


def _build(builder: Builder, package: Package) -> Path:
    store = builder.store
    output = store.cache.draft("built")
    with progress.step(f"Building {package.name} from source", said=False):
        source = source_folder(store, package) if package.source else store.path(package)
        run_builder(builder, package, source, "build", "--wheel", "--python", builder.python, "--out-dir", output)
    wheel = next(output.glob("*.whl"))
    if package.is_folder:
        return wheel
    beside = () if wheel.name.endswith("-any.whl") else builder.locked()
    kept = _built_folder(store, package, beside) / sha256_of(wheel)[:16] / wheel.name
    paths.write(kept, wheel.read_bytes())
    return kept
