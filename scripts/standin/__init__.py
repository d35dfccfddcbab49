"""A stand-in for NVIDIA's driver and NVML, in two forms.

The plain one describes GPUs and runs nothing. TensorFlow lists a GPU only after its own loader has opened every CUDA
library, so this lets the real TensorFlow judge an environment's wiring. Any work on the device fails.
The no-op GPU, for x86-64 Linux, also holds and copies memory, and accepts kernels without running them.
TensorFlow 1.13 and older need symbols that both lack.

    STANDIN_DRIVER          460.89                       driver version
    STANDIN_CUDA            11.2                         newest CUDA that the driver supports
    STANDIN_RUNTIME         11.2                         the CUDA that the no-op GPU's runtime claims to be
    STANDIN_GPUS            Quadro RTX 6000,7.5,24576    name, capability and MiB; `;` between GPUs; empty for none
    STANDIN_LOST_GPU        -1                           the number of a GPU that NVML calls lost
    STANDIN_FORBIDDEN_GPU   -1                           the number of a GPU that this user may not open
    STANDIN_NVML_ERROR      0                            9: driver not loaded; 18: driver and library differ
    STANDIN_CUINIT_ERROR    0                            what cuInit returns

These take a value for each GPU, with `;` between them:

    STANDIN_USED_MIB        0                            memory in use by another program
    STANDIN_COMPUTE_MODE    0                            2: prohibited; 3: exclusive to one process
    STANDIN_MPS             0                            1: that program is MPS's server, which lets clients in
    STANDIN_MIG             -1                           how many MIG compute instances, or -1 for MIG off
    STANDIN_MIG_PARTS       1                            how many of those share a GPU instance
    STANDIN_MULTIPROCESSORS 72                           its size
    STANDIN_VIRTUAL_MEMORY  1                            0: no virtual memory management, as on a vGPU
"""

from __future__ import annotations

import subprocess
from pathlib import Path

SOURCE = Path(__file__).with_name("driver.c")
LIST_GPUS = "import tensorflow as tf; print(len(tf.config.experimental.list_physical_devices('GPU')))"


def build(folder: Path, *, windows: bool = False) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("nvcuda.dll", "nvml.dll") if windows else ("libcuda.so.1", "libnvidia-ml.so.1"):
        compiler = ["x86_64-w64-mingw32-gcc"] if windows else ["cc", "-fPIC", "-Wl,-Bsymbolic", f"-Wl,-soname,{name}"]
        subprocess.run([*compiler, "-O1", "-shared", "-o", folder / name, SOURCE], check=True)
    return folder


def build_noop_gpu(folder: Path) -> Path:
    build(folder)
    sources = [SOURCE.with_name("noop.c"), SOURCE.with_name("divert.c")]
    options = ["-O1", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-Wl,-soname,libcuda.so.1"]
    subprocess.run(["cc", *options, "-o", folder / "libcuda.so.1", *sources, "-ldl"], check=True)
    return folder


def variables(folder: Path) -> dict[str, str]:
    """What makes a process see the stand-in, as a driver that is new enough for every release."""
    return {"LD_LIBRARY_PATH": str(folder), "STANDIN_DRIVER": "580.65.06", "STANDIN_CUDA": "13.0"}


def gpus_listed(python: Path, folder: Path) -> int:
    """How many GPUs that Python's TensorFlow lists, with no variable set but the stand-in's."""
    result = subprocess.run([python, "-c", LIST_GPUS], env=variables(folder), capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr[-3000:])
    return int(result.stdout.split()[-1])
