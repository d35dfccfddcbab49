"""Runs py-rattler for tfenv: a JSON job on standard input, a JSON answer on standard output.

It is a separate process because py-rattler can crash the interpreter at exit. It reads only local files.
"""

import asyncio
import json
import os
import sys
from typing import Any

import rattler
from rattler import package_streaming
from rattler.package_cache import PackageCache, PackageCacheLayer


async def solve(job: dict[str, Any]) -> list[dict[str, Any]]:
    sources = [
        rattler.SparseRepoData(rattler.Channel(source["channel"]), source["subdir"], source["path"])
        for source in job["sources"]
    ]
    preferred = {}
    for name, filename in job["prefer"].items():
        for source in sources:
            for record in source.load_records(rattler.PackageName(name)):
                if record.file_name == filename:
                    preferred[name] = record
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in job["virtual"].items()
    ]
    records = await rattler.solve_with_sparse_repodata(
        job["specs"],
        sources,
        locked_packages=list(preferred.values()),
        virtual_packages=virtual,
        constraints=job["constraints"],
        channel_priority=rattler.ChannelPriority.Flexible,
    )
    return [
        {
            "name": record.name.normalized,
            "version": str(record.version),
            "filename": record.file_name,
            "url": record.url,
            "sha256": record.sha256 and record.sha256.hex(),
            "md5": record.md5 and record.md5.hex(),
            "size": record.size,
            "depends": record.depends,
        }
        for record in records
    ]


async def install(job: dict[str, Any]) -> list[dict[str, Any]]:
    """tfenv has checked each sha256. Given one, py-rattler would take only a folder that it had unpacked itself."""
    records = [
        rattler.RepoDataRecord(
            rattler.PackageRecord(
                item["name"],
                item["version"],
                rattler.BuildString(item["build"]),
                item["build_number"],
                item["subdir"],
                depends=item["depends"],
                md5=bytes.fromhex(item["md5"]),
                size=item["size"],
            ),
            item["filename"],
            item["url"],
            rattler.Channel(item["channel"]).base_url,
        )
        for item in job["packages"]
    ]
    layers = [PackageCacheLayer(path).with_filter(rattler.MatchSpec(name)) for name, path in job["layers"].items()]
    await rattler.install(
        records,
        job["folder"],
        alternative_target_prefix=job["prefix"],
        package_cache=PackageCache.from_layers([PackageCacheLayer(job["cache"]), *layers]),
        platform=rattler.Subdir(job["platform"]),
        execute_link_scripts=False,
        show_progress=False,
    )
    return []


async def unpack(job: dict[str, Any]) -> list[dict[str, Any]]:
    await asyncio.gather(*(asyncio.to_thread(package_streaming.extract, *pair) for pair in job["pairs"]))
    return []


def main() -> None:
    job = json.load(sys.stdin)
    code = 0
    try:
        action = {"solve": solve, "install": install, "unpack": unpack}[job["action"]]
        json.dump(asyncio.run(action(job)), sys.stdout)
    except BaseException as error:  # A Rust panic is no Exception.
        sys.stderr.buffer.write(str(error).encode("utf-8", "replace"))
        code = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
