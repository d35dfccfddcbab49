"""Keeps the record of which shipped locks have passed which checks, and writes docs/support.md from it."""

from __future__ import annotations

import json
from pathlib import Path

import shipped

from tfenv import paths
from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe, Stack
from tfenv.catalog.shipped import lock_key, shipped_locks

RECORD = Path(__file__).with_name("checked.json")
PAGE = Path(__file__).parent.parent / "docs" / "support.md"
CHECKED, BUILT, WINE = "built and checked", "built, cannot be checked", "built and checked under Wine"

HEAD = f"""\
# Supported releases

<!-- Written by scripts/check_releases.py. -->

**Nothing here has run on a real GPU, or on real Windows.** `tfenv create` proves each environment on yours.

| in the table | what was done with that lock, as it is now |
|---|---|
| {CHECKED} | Built on Linux with no GPU. It passed verification. Under `env -i` it listed the GPU of a [stand-in driver](development.md#tests), which TensorFlow does only after opening every CUDA library. A Keras model with a Conv2D and an LSTM trained, saved and loaded, and TensorBoard served its log. |
| {WINE} | Built by tfenv for Windows under Wine. It passed verification and listed the stand-in GPU. |
| {BUILT} | Built, but 1.13 cannot be imported without a real driver. |
| only locked | Solved and shipped, never built. |
| solved on your machine | No lock is shipped. The conda backend for Windows was tested under Wine on a local channel, with packages assembled from NVIDIA's DLLs, never with conda-forge's own `cudatoolkit` and `cudnn`. |
| needs `--channel` | conda-forge has no CUDA 8.0 or 9.0. Bring a conda channel that has them. |

Each cell gives CUDA / cuDNN. Where there are several, the driver and GPUs decide: see [how tfenv chooses](choices.md).
`--cpu` environments, which are also what macOS and Linux aarch64 get, are solved on your machine.

| TensorFlow | Python | Linux, pip | Linux, conda | Windows, pip | Windows, conda |
|---|---|---|---|---|---|
"""  # noqa: E501


def _content(key: str) -> str:
    return shipped.lock(key).content


def _load() -> dict[str, list[str]]:
    record: dict[str, list[str]] = json.loads(RECORD.read_text(encoding="utf-8"))
    return record


def passed(key: str) -> str | None:
    """What the lock has passed. A result counts only for the very files that it was got with."""
    outcome, content = _load().get(key, (None, None))
    return outcome if outcome and content == _content(key) else None


def record(key: str, outcome: str | None) -> None:
    results = {name: value for name, value in _load().items() if name != key}
    results |= {key: [outcome, _content(key)]} if outcome else {}
    rows = [f" {json.dumps(name)}: {json.dumps(results[name])}" for name in shipped_locks() if name in results]
    paths.write(RECORD, "{\n" + ",\n".join(rows) + "\n}\n")


def _state(recipe: Recipe, platform: str, stack: Stack) -> str:
    key = lock_key(recipe.release, platform, stack.name)
    if key in shipped_locks():
        return passed(key) or "only locked"
    return "needs `--channel`" if stack.needs_channel else "solved on your machine"


def _cell(recipe: Recipe, platform: str, backend: str) -> str:
    if platform not in recipe.gpu:
        return "unavailable: no GPU build; use WSL2"
    if all(pythons[-1] == "3.5" for pythons in recipe.gpu[platform].patches.values()):
        return "unavailable: Python 3.5 only"
    stacks = [
        stack for stack in map(recipes.stack, recipe.stacks) if stack.backend == backend and platform in stack.platforms
    ]
    cells = [f"{stack.cuda} / {stack.cudnn}: {_state(recipe, platform, stack)}" for stack in stacks]
    return "<br>".join(cells) or f"unavailable: no CUDA {recipe.cuda} wheels"


def render() -> str:
    rows = []
    for recipe in map(recipes.recipe, reversed(recipes.releases())):
        cells = [
            _cell(recipe, platform, backend) for platform in ("linux-64", "win-64") for backend in ("pip", "conda")
        ]
        rows.append(f"| {list(recipe.gpu['linux-64'].patches)[-1]} | {recipe.python} | {' | '.join(cells)} |\n")
    return HEAD + "".join(rows)


def write() -> None:
    paths.write(PAGE, render())
