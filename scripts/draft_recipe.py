"""Draft a release's recipe from its published wheels, and show how it differs from the one in recipes/.

    python scripts/draft_recipe.py 2.23 [--write]

Versions, Pythons and platforms come from the index. CUDA, cuDNN and kernels come from headers inside the newest wheel,
read with range requests. All else is carried over from the existing recipe, or the previous release's: review it.
"""

from __future__ import annotations

import argparse
import difflib
import io
import json
import re
import sys
import zipfile
from typing import Any

from packaging.version import InvalidVersion, Version

from tfenv import paths
from tfenv.catalog import recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import TfenvError
from tfenv.net.client import Client
from tfenv.net.indexes import File, project_files
from tfenv.net.ranges import RemoteFile

PLATFORM_TAGS = {
    "linux-64": r"manylinux.*x86_64",
    "win-64": r"win_amd64",
    "linux-aarch64": r"manylinux.*aarch64",
    "osx-64": r"macosx.*x86_64",
    "osx-arm64": r"macosx.*arm64",
}


def wheels_of(files: list[File], release: str, platform: str) -> dict[str, dict[str, File]]:
    """Patch -> Python -> wheel, both oldest first."""
    found: dict[str, dict[str, File]] = {}
    for file in files:
        match = re.fullmatch(
            rf"[^-]+-([^-]+)-(?:\d[^-]*-)?cp3(\d+)-[^-]*[^t]-{PLATFORM_TAGS[platform]}\.whl", file.filename
        )
        try:
            if match and not file.is_yanked and minor(match[1]) == release and not Version(match[1]).is_prerelease:
                found.setdefault(match[1], {})[f"3.{match[2]}"] = file
        except InvalidVersion:
            continue
    return {
        patch: dict(sorted(found[patch].items(), key=lambda item: numbers(item[0])))
        for patch in sorted(found, key=Version)
    }


def describe(wheels: dict[str, dict[str, File]]) -> dict[str, Any]:
    """What the file names say."""
    facts: dict[str, Any] = {}
    newest = list(list(wheels.values())[-1].values())[-1]
    if modern := re.search(r"manylinux_2_(\d+)", newest.filename):
        # Wheels of TensorFlow's dependencies come for glibc 2.17 and 2.28, and hardly any between.
        facts["glibc"] = "2.17" if int(modern[1]) <= 17 else f"2.{max(int(modern[1]), 28)}"
    elif "manylinux" in newest.filename:
        facts["glibc"] = "2.17"
    return facts | {"patches": {patch: " ".join(pythons) for patch, pythons in wheels.items()}}


def inspect(client: Client, wheel: File) -> dict[str, Any]:
    """What the wheel's own headers say. A fact that they do not give is left out."""
    remote = RemoteFile(client, wheel.url)
    with zipfile.ZipFile(io.BufferedReader(remote, 1 << 16)) as archive:
        wanted = ("/cuda_config.h", "/cudnn_version.h", "/platform/build_info.py", ".dist-info/METADATA")
        text = "\n".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(wanted))
    print(f"read {remote.fetched >> 10} of {remote.size >> 10} KiB of {wheel.filename}", file=sys.stderr)
    for requirement in re.findall(r"Requires-Dist: (nvidia-[^;]+);", text):
        print(f"  its and-cuda extra asks for {requirement}", file=sys.stderr)
    facts: dict[str, Any] = {}
    if cuda := re.search(r'TF_CUDA_VERSION "(\d+\.\d+)', text):
        facts["cuda"] = cuda[1]
    if cudnn := re.search(r"#define CUDNN_MAJOR (\d+)\s+#define CUDNN_MINOR (\d+)", text):
        facts["cudnn"] = f"{cudnn[1]}.{cudnn[2]}"
    if kernels := re.search(r"TF_CUDA_COMPUTE_CAPABILITIES ([\d, ]+)\n", text):
        facts["kernels"] = [f"{int(number) // 10}.{int(number) % 10}" for number in kernels[1].split(",")]
        facts["ptx"] = facts["kernels"][-1]
    versions = {name.lower(): version for name, version in re.findall(r'TF_(CU[A-Z]+)_VERSION "([\d.]+)"', text)}
    for name, names in recipes.table("libraries")["sets"].items():
        if all(versions.get(library) == pair[0] for library, pair in names.items()):
            facts["libraries"] = name
    return facts


def draft(client: Client, release: str, base: dict[str, Any]) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(json.dumps(base))
    pages: dict[str, list[File]] = {}
    for kind in ("gpu", "cpu"):
        for platform, build in list(data[kind].items()):
            name = build["distribution"]
            if name not in pages:
                pages[name] = project_files(client, name)
            wheels = wheels_of(pages[name], release, platform)
            if not wheels:
                del data[kind][platform]
                continue
            build |= describe(wheels)
            if (kind, platform) == ("gpu", "linux-64"):
                facts = inspect(client, list(list(wheels.values())[-1].values())[-1])
                data |= {key: facts.pop(key) for key in ("cuda", "libraries") if key in facts}
                build |= facts
    return data


def render(release: str, data: dict[str, Any]) -> str:
    def pairs(values: dict[str, Any]) -> list[str]:
        return [f"{key} = {json.dumps(value)}" for key, value in values.items() if not isinstance(value, dict)]

    plain = {key: value for key, value in data.items() if key != "trials"}
    lines = [f"# TensorFlow {release}. docs/development.md describes the keys.", *pairs(plain)]
    lines += [f'cudnn_doubts."{version}" = {json.dumps(why)}' for version, why in data.get("cudnn_doubts", {}).items()]
    if "metal" in data:
        lines.append(f"metal = {{ {', '.join(pairs(data['metal']))} }}")
    for trial in data.get("trials", ()):
        lines += ["", "[[trials]]", *pairs(trial)]
    lines += ["", "[pins]", *(f"{name} = {{ {', '.join(pairs(pin))} }}" for name, pin in data["pins"].items())]
    for kind in ("gpu", "cpu"):
        for platform, build in data[kind].items():
            lines += ["", f"[{kind}.{platform}]", *pairs(build)]
            lines += [f'published_as."{patch}" = "{name}"' for patch, name in build.get("published_as", {}).items()]
            lines += [f'patches."{patch}" = "{pythons}"' for patch, pythons in build["patches"].items()]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", help="a minor release, such as 2.23")
    parser.add_argument("--write", action="store_true", help="save the draft in recipes/tensorflow")
    options = parser.parse_args()
    earlier = [release for release in recipes.releases() if numbers(release) <= numbers(options.release)]
    if not earlier or not re.fullmatch(r"\d+\.\d+", options.release):
        parser.error("give a minor release, such as 2.23")
    folder = paths.shipped("recipes") / "tensorflow"
    data = draft(Client(), options.release, recipes.table(f"tensorflow/{earlier[-1]}"))
    if options.release != earlier[-1]:  # What was tried with one release says nothing about the next.
        data = {key: value for key, value in data.items() if key not in ("trials", "metal")}
    if not data["gpu"]:
        sys.exit(f"the index has no wheels of TensorFlow {options.release}")
    old, new = (folder / f"{earlier[-1]}.toml").read_text(encoding="utf-8"), render(options.release, data)
    diff = difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"{earlier[-1]}.toml", "draft")
    print("".join(diff) or "no change")
    if options.write:
        paths.write(folder / f"{options.release}.toml", new)


if __name__ == "__main__":
    try:
        main()
    except TfenvError as error:
        sys.exit(f"{error.message}: {error.found}")
