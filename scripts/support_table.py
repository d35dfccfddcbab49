"""Keeps the record of which shipped locks have passed which checks, and writes docs/support.md from it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import kernels
import shipped

from tfenv import paths
from tfenv.catalog import recipes
from tfenv.catalog.shipped import shipped_locks
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose
from tfenv.resolve.rules import Severity
from tfenv.spec.request import Request
from tfenv.target.model import Gpu, Target

RECORD = Path(__file__).with_name("checked.json")
PAGE = Path(__file__).parent.parent / "docs" / "support.md"
CHECKED, BUILT, WINE = "built and checked", "built, cannot be checked", "built and checked under Wine"
UNBUILT = "only locked"
WORDS = {kernels.BUILT_IN: "code", kernels.ASSEMBLED: "PTX", kernels.UNTRIED: "PTX*"}

HEAD = """\
# Supported releases

<!-- Written by scripts/check_releases.py. -->

**Nothing here has run on a real GPU, on real Windows or on a Mac.** `tfenv create` proves each environment on yours.

## Releases and GPU generations

Each cell is for the lock that Linux gets with that GPU and its newest driver. It says what was found by reading the
built environment's TensorFlow. Its cuDNN and cuBLAS were read too, and hold code for the same GPUs.

| in the table | meaning |
|---|---|
| code | Every kernel is there as machine code. |
| PTX | Some or all kernels are there only as PTX, which the driver compiles at the first run. A sample of it assembled with the environment's ptxas. |
| PTX* | The same, but CUDA 10 has no ptxas to try it with. |
| ? | `plan` warns that it may well fail: see [how tfenv chooses](reference/machines.md#rules). |
| as 2.21 | It runs on that release's kernels, through the [runtime](reference/tensorflow-1.md). |
| unread | tfenv allows it, but that lock's kernels have not been read. |
| empty | tfenv refuses it. |

Where a generation's GPUs differ, the cell gives their compute capabilities. The NCCL inside 2.15 and older has no PTX,
so on Hopper it cannot sum across GPUs; [verification](reference/verification.md#shared-machines-and-several-gpus) says what to do.

"""  # noqa: E501

LOCKS = f"""
## Locks

| in the table | what was done with that lock, as it is now |
|---|---|
| {CHECKED} | Built on Linux with no GPU. It passed [verification](reference/verification.md). Under `env -i` it listed the GPU of a [stand-in driver](development.md#tests), which TensorFlow does only after opening every CUDA library. A Keras model with a Conv2D and an LSTM trained, saved and loaded, and TensorBoard served its log. |
| {WINE} | Built by tfenv for Windows under Wine. It passed verification and listed the stand-in GPU. |
| {BUILT} | Built, but 1.13 cannot be imported without a real driver. |
| {UNBUILT} | Solved and shipped, never built. |

**Rehearsed** gives the compute capabilities on which `tfenv verify` went through its GPU stages on the
[no-op GPU](development.md#the-no-op-gpu): one GPU of the first, then two of the second. There TensorFlow's placement,
kernel registry, optimisers, Keras, XLA and ptxas are real, so it shows that each stage can be placed, compiled and
launched. **No kernel runs**, so it shows nothing about numbers, cuDNN, cuBLAS, NCCL, memory use or speed, and such a
run is never `gpu-verified`. On 1.x the `fit` stage cannot be judged, since its shapes come from kernels.

A stack is named by its backend, CUDA and cuDNN. Where there are several, the driver and GPUs decide.

| TensorFlow | Python | system | stacks | checked | rehearsed |
|---|---|---|---|---|---|
"""  # noqa: E501

FOOT = """
No lock is shipped for the following, which are solved on your machine:

- `--cpu` environments, which are also what macOS and Linux aarch64 get.
- The conda backend on Windows, for 1.13 to 2.10. It was tested under Wine on a local channel, with packages assembled
  from NVIDIA's DLLs, never with conda-forge's own `cudatoolkit` and `cudnn`.
- 2.3 on a driver older than 450, which cannot load what ptxas makes. There XLA does not work.
- 1.4 to 1.14 on a [runtime](reference/tensorflow-1.md).
- Google's own GPU builds of 1.12 and older. They need a `--channel` that has CUDA 8.0 or 9.0, and have not been built.
"""


@dataclass(frozen=True, kw_only=True)
class Result:
    outcome: str
    served: Mapping[str, str]  # for each capability, the kind of code that was found for it
    rehearsed: Sequence[str] = ()  # the capability of the one no-op GPU, and of the two


@cache
def _content(key: str) -> str:
    return shipped.lock(key).content


def _load() -> dict[str, dict[str, Any]]:
    record: dict[str, dict[str, Any]] = json.loads(RECORD.read_text(encoding="utf-8"))
    return record


def _current(key: str) -> dict[str, Any]:
    """A result counts only for the very files that it was got with."""
    result = _load().get(key, {})
    return result if result and result["content"] == _content(key) else {}


def passed(key: str) -> str | None:
    return _current(key).get("outcome")


def record(key: str, result: Result | None) -> None:
    results = _load()
    results.pop(key, None)
    if result:
        served = result.served
        kinds = {kind: " ".join(gpu for gpu in served if served[gpu] == kind) for kind in served.values()}
        results[key] = {"outcome": result.outcome, "content": _content(key), "kernels": kinds}
        results[key]["rehearsed"] = list(result.rehearsed)
    rows = [f" {json.dumps(name)}: {json.dumps(results[name])}" for name in shipped_locks() if name in results]
    paths.write(RECORD, "{\n" + ",\n".join(rows) + "\n}\n")


def _evidence(release: str, capability: str) -> str:
    target = Target(platform="linux-64", gpus=(Gpu(capability=capability),))
    plan = choose(Request(tf=release), [target])
    if not isinstance(plan, Plan):
        return ""
    if plan.choice.runtime:
        return f"as {plan.choice.recipe.engine}"
    found = _current(plan.choice.lock_key).get("kernels", {})
    word = next((WORDS[kind] for kind, gpus in found.items() if capability in gpus.split()), "unread")
    doubted = any(warning.severity >= Severity.DOUBT for warning in plan.warnings)
    return f"{word} ?" if doubted else word


def _cell(release: str, capabilities: Sequence[str]) -> str:
    grouped: dict[str, list[str]] = {}
    for capability in capabilities:
        grouped.setdefault(_evidence(release, capability), []).append(capability)
    if len(grouped) == 1:
        return next(iter(grouped))
    return "<br>".join(f"{', '.join(gpus)}: {word}" for word, gpus in grouped.items() if word)


def _generations(releases: Sequence[str]) -> Iterator[list[str]]:
    generations: dict[str, list[str]] = {}
    for capability in kernels.capabilities():
        generations.setdefault(recipes.architecture(capability).name, []).append(capability)
    yield ["TensorFlow", *generations]
    yield ["---"] * (len(generations) + 1)
    for release in releases:
        yield [release, *(_cell(release, capabilities) for capabilities in generations.values())]


def _rehearsed(capabilities: Sequence[str] | None) -> str:
    if not capabilities:
        return "no"
    one, two = capabilities
    return f"{one}, 2 \N{MULTIPLICATION SIGN} {two}"


def _locks(releases: Sequence[str]) -> Iterator[list[str]]:
    for release in releases:
        grouped: dict[tuple[str, ...], list[str]] = {}
        for choice in (plan.choice for plan in shipped.plans([release])):
            system = "Windows" if choice.platform == "win-64" else "Linux"
            rehearsed = _rehearsed(_current(choice.lock_key).get("rehearsed"))
            row = (choice.tensorflow, choice.python, system, passed(choice.lock_key) or UNBUILT, rehearsed)
            grouped.setdefault(row, []).append(f"{choice.backend} {choice.cuda} / {choice.cudnn}")
        for (*start, outcome, rehearsed), stacks in grouped.items():
            yield [*start, ", ".join(stacks), outcome, rehearsed]


def _rows(rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in rows)


def render() -> str:
    releases = [release for release in reversed(recipes.releases()) if any(shipped.plans([release]))]
    return HEAD + _rows(_generations(releases)) + LOCKS + _rows(_locks(releases)) + FOOT


def write() -> None:
    paths.write(PAGE, render())
