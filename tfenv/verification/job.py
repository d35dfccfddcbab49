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
class Subject:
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
    def of(cls, layout: Layout, choice: Choice) -> Subject:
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
class Job:
    orders: Mapping[str, Any]  # for the payload
    variables: Mapping[str, str]
    gpus: tuple[Gpu, ...]
    busy: tuple[Gpu, ...]
    warnings: tuple[str, ...]


def prepare(subject: Subject, machine: Target, depth: str, logical_cpus: int) -> Job:
    recipe, platform = subject.recipe, subject.platform
    seen = machine.gpus if subject.gpu else ()
    # TensorFlow opens every GPU that it sees, so one that is busy has to be hidden, which takes the others' UUIDs.
    can_hide = depth == "compute" and all(gpu.uuid for gpu in seen)
    busy = tuple(gpu for gpu in seen if can_hide and (gpu.held or gpu.full))
    gpus = tuple(gpu for gpu in seen if gpu not in busy)
    variables = {"CUDA_VISIBLE_DEVICES": ",".join(gpu.uuid or "" for gpu in gpus) or "-1"} if busy else {}
    warnings = [f"{gpu}, {gpu.uuid}, was not checked: {why_busy(gpu)}" for gpu in busy]
    if subject.gpu:
        warnings += machine.unusable_gpus

    beyond_nccl = [gpu for gpu in gpus if recipe.carries_nccl and not _has_machine_code(subject, gpu)]
    if beyond_nccl and len(gpus) > 1 and platform != "win-64":
        warnings.append(f"the NCCL inside TensorFlow {recipe.release} has no code for {beyond_nccl[0]}: {WITHOUT_NCCL}")
    if len(gpus) > 1 and any(gpu.is_instance for gpu in gpus):
        warnings.append(f"NCCL does not serve MIG instances: {WITHOUT_NCCL}")
    orders = {
        "depth": depth,
        "logical_cpus": logical_cpus,
        "tensorflow": subject.tensorflow,
        "own_only": subject.own_only,
        "xla_tools": subject.xla_tools,
        "ptxas": subject.ptxas,
        "gpus": len(gpus),
        "any_gpu": subject.metal or bool(subject.choice and subject.choice.on_system_cuda),
        "libraries": recipe.library_names(platform) if subject.gpu else {},
        "always_tf32": _always_tf32(recipe, gpus),
        "stages": list(_stages(subject, gpus)),
        "nccl": platform != "win-64" and not beyond_nccl and not any(gpu.is_instance for gpu in gpus),
        "all_reduce_seconds": ALL_REDUCE_SECONDS,
    }
    if subject.gpu:
        orders["cudnn"] = {
            "built": numbers(recipe.gpu[platform].cudnn or ""),
            "exact": recipe.cudnn_exact,
            "text": recipe.cudnn_rule(platform),
            "parts": recipe.cudnn_parts(platform),
            "cuda": numbers(recipe.cuda)[0],
        }
    return Job(orders=orders, variables=variables, gpus=gpus, busy=busy, warnings=tuple(warnings))


def why_busy(gpu: Gpu) -> str:
    return gpu.held or f"only {gpu.free_mib} of its {gpu.memory_mib} MiB are free"


def _has_machine_code(subject: Subject, gpu: Gpu) -> bool:
    return rules.has_machine_code(subject.recipe.gpu[subject.platform], gpu.capability)


def _always_tf32(recipe: Recipe, gpus: tuple[Gpu, ...]) -> bool:
    """CUDA 11 brought TF32, and 2.4 the switch for it. NVIDIA's 1.15 has the one without the other."""
    if numbers(recipe.release) >= (2, 4) or numbers(recipe.cuda) < (11,):
        return False
    return any(numbers(gpu.capability) >= (8, 0) for gpu in gpus)


def _stages(subject: Subject, gpus: tuple[Gpu, ...]) -> Iterator[str]:
    """What runs on each model of GPU, after the convolution."""
    yield "matmul"
    if subject.metal:  # The plug-in has no XLA, which some releases' Keras uses in every training step.
        yield "dense-relu"
        return
    if all(recipes.architecture(gpu.capability).float16 for gpu in gpus):
        yield "float16"
    yield from ("tf32", "lstm", "fit")
    if subject.recipe.xla:
        yield "xla"
