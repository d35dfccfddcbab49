"""Decides what to check in an environment, and on which GPUs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import minor, numbers
from tfenv.install.layout import Layout
from tfenv.resolve import rules
from tfenv.resolve.plan import Choice
from tfenv.target.model import Gpu, Target

ALL_REDUCE_SECONDS = 90.0
WITHOUT_NCCL = "give MirroredStrategy cross_device_ops=tf.distribute.ReductionToOneDevice()"


@dataclass(frozen=True, kw_only=True)
class Expected:
    """What an environment should be."""

    layout: Layout
    tensorflow: str
    platform: str
    gpu: bool
    xla_tools: bool
    ptxas: bool
    own_only: bool  # every library must come from inside it
    choice: Choice | None = None

    @classmethod
    def of(cls, layout: Layout, choice: Choice) -> Expected:
        gpu = bool(choice.cuda)
        return cls(
            layout=layout,
            tensorflow=choice.tensorflow,
            platform=choice.platform,
            gpu=gpu,
            xla_tools=gpu and choice.recipe.xla,
            ptxas=bool(choice.ptxas),
            own_only=True,
            choice=choice,
        )

    @property
    def recipe(self) -> Recipe:
        return self.choice.recipe if self.choice else recipes.recipe(minor(self.tensorflow))

    @property
    def metal(self) -> bool:
        return any(self.layout.site_packages.glob("tensorflow_metal-*.dist-info"))


@dataclass(frozen=True, kw_only=True)
class Checklist:
    instructions: Mapping[str, Any]  # for the payload
    variables: Mapping[str, str]
    gpus: tuple[Gpu, ...]
    busy: tuple[Gpu, ...]
    warnings: tuple[str, ...]


def prepare(expected: Expected, machine: Target, depth: str, logical_cpus: int) -> Checklist:
    seen = machine.gpus if expected.gpu else ()
    busy = _to_hide(seen) if depth == "compute" else ()
    gpus = tuple(gpu for gpu in seen if gpu not in busy)
    variables = {}
    if busy:
        variables["CUDA_VISIBLE_DEVICES"] = ",".join(gpu.uuid or "" for gpu in gpus) or "-1"
    warnings = [f"{gpu}, {gpu.uuid}, was not checked: {why_busy(gpu)}" for gpu in busy]
    if expected.gpu:
        warnings += machine.unusable_gpus
    against_nccl = list(_against_nccl(expected, gpus))
    if len(gpus) > 1:
        warnings += [f"{why}: {WITHOUT_NCCL}" for why in against_nccl]
    instructions = {
        "depth": depth,
        "logical_cpus": logical_cpus,
        "tensorflow": expected.tensorflow,
        "runtime": expected.recipe.runtime,
        "own_only": expected.own_only,
        "xla_tools": expected.xla_tools,
        "ptxas": expected.ptxas,
        "gpus": len(gpus),
        "any_gpu": expected.metal or bool(expected.choice and expected.choice.on_system_cuda),
        "libraries": {},
        "always_tf32": _always_tf32(expected.recipe, gpus),
        "stages": list(_stages(expected, gpus)),
        "nccl": expected.platform != "win-64" and not against_nccl,
        "all_reduce_seconds": ALL_REDUCE_SECONDS,
    }
    if expected.gpu:
        instructions |= _libraries(expected.recipe, expected.platform)
    return Checklist(instructions=instructions, variables=variables, gpus=gpus, busy=busy, warnings=tuple(warnings))


def why_busy(gpu: Gpu) -> str:
    return gpu.held or f"only {gpu.free_mib} of its {gpu.memory_mib} MiB are free"


def _to_hide(gpus: tuple[Gpu, ...]) -> tuple[Gpu, ...]:
    """TensorFlow opens every GPU that it sees, so one that is busy has to be hidden, which takes the others' UUIDs."""
    if not all(gpu.uuid for gpu in gpus):
        return ()
    return tuple(gpu for gpu in gpus if gpu.held or gpu.full)


def _against_nccl(expected: Expected, gpus: tuple[Gpu, ...]) -> Iterator[str]:
    recipe = expected.recipe
    if recipe.carries_nccl and expected.platform != "win-64":
        for gpu in gpus:
            if not rules.has_machine_code(recipe.gpu[expected.platform], gpu.capability):
                yield f"the NCCL inside TensorFlow {recipe.release} has no code for {gpu}"
                break
    if any(gpu.is_instance for gpu in gpus):
        yield "NCCL does not serve MIG instances"


def _libraries(recipe: Recipe, platform: str) -> dict[str, Any]:
    cudnn = {
        "built": numbers(recipe.gpu[platform].cudnn or ""),
        "exact": recipe.cudnn_exact,
        "text": recipe.cudnn_rule(platform),
        "parts": recipe.cudnn_parts(platform),
        "cuda": numbers(recipe.cuda)[0],
    }
    return {"libraries": recipe.library_names(platform), "cudnn": cudnn}


def _always_tf32(recipe: Recipe, gpus: tuple[Gpu, ...]) -> bool:
    """CUDA 11 brought TF32, and 2.4 the switch for it. NVIDIA's 1.15 has the one without the other."""
    if numbers(recipe.engine) >= (2, 4) or numbers(recipe.cuda) < (11,):
        return False
    return any(numbers(gpu.capability) >= (8, 0) for gpu in gpus)


def _stages(expected: Expected, gpus: tuple[Gpu, ...]) -> Iterator[str]:
    """What runs on each kind of GPU, after the convolution."""
    yield "matmul"
    if expected.metal:  # The plug-in has no XLA, which some releases' Keras uses in every training step.
        yield "dense-relu"
        return
    if all(recipes.architecture(gpu.capability).float16 for gpu in gpus):
        yield "float16"
    yield from ("tf32", "lstm", "fit")
    if expected.recipe.xla and not expected.recipe.runtime:
        yield "xla"
