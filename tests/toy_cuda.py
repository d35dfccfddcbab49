"""Toy NVIDIA wheels whose libraries load and state their versions. With the stand-in driver, a toy is gpu-verified."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import standin
import toys

from tfenv.catalog import recipes
from tfenv.dotted import numbers

REQUEST = ["--tf", toys.RELEASE, "--python", toys.PYTHON, "--backend", "pip"]


def machine(driver, gpus="Quadro RTX 6000,7.5,24576"):
    """The variables under which a new process sees the stand-in driver."""
    return standin.variables(driver) | {"STANDIN_GPUS": gpus}


def library(name, source=""):
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, name)
        command = ["cc", "-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{name}", "-o", built, "-x", "c", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        return built.read_bytes()


def cudnn(version, cuda):
    major, minor = numbers(version)[:2]
    cuda_major, cuda_minor = numbers(cuda)[:2]
    source = (
        f"long cudnnGetVersion(void) {{ return {major * 10000 + minor * 100}; }}\n"
        f"long cudnnGetCudartVersion(void) {{ return {cuda_major * 1000 + cuda_minor * 10}; }}\n"
    )
    return library(f"libcudnn.so.{major}", source)


@cache
def wheels():
    """The CUDA build of the toy TensorFlow, and the wheels of its first stack."""
    recipe = recipes.recipe(toys.RELEASE)
    stack = recipes.stack(recipe.stacks[0])
    names = recipe.library_names("linux-64")
    major, minor = numbers(stack.cuda)
    runtime = f"int cudaRuntimeGetVersion(int *version) {{ *version = {major * 1000 + minor * 10}; return 0; }}"
    files = {part: {f"lib/{names[part]}": library(names[part])} for part in names.keys() - {"cudart", "cudnn"}}
    files["cuda_runtime"] = {f"lib/{names['cudart']}": library(names["cudart"], runtime)}
    files["cudnn"] = {f"lib/{name}": library(name) for name in recipe.cudnn_parts("linux-64").values()}
    files["cudnn"][f"lib/{names['cudnn']}"] = cudnn(stack.cudnn, stack.cuda)
    files["cuda_nvcc"] = {"bin/ptxas": f"#!/bin/sh\necho V{stack.ptxas}.0\n", "nvvm/libdevice/libdevice.10.bc": ""}
    made = [toys.tensorflow("tensorflow", toys.VERSION)]
    for pin in stack.wheels:
        name, version = pin.split("==")
        part = "_".join(name.split("-")[1:-1])
        contents = {f"nvidia/{part}/{path}": content for path, content in files.get(part, {}).items()}
        made.append(toys.wheel(name, version, contents))
    return made
