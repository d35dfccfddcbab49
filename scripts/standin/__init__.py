"""A stand-in for NVIDIA's driver and NVML. It describes GPUs and runs nothing.

TensorFlow lists a GPU only after its own loader has opened every CUDA library, so this lets the real TensorFlow judge
an environment's wiring on a machine with no GPU. Any work on the device fails.
TensorFlow 1.13 and older need symbols that it lacks.

    STANDIN_DRIVER        460.89                       driver version
    STANDIN_CUDA          11.2                         newest CUDA that the driver supports
    STANDIN_GPUS          Quadro RTX 6000,7.5,24576    name, capability and MiB; `;` between GPUs; empty for none
    STANDIN_USED_MIB      0                            memory in use by another program; `;` between GPUs
    STANDIN_COMPUTE_MODE  0                            2: prohibited; 3: exclusive to one process; `;` between GPUs
    STANDIN_MIG           -1                           how many MIG instances, or -1 for MIG off; `;` between GPUs
    STANDIN_LOST_GPU      -1                           the number of a GPU that NVML calls lost
    STANDIN_FORBIDDEN_GPU -1                           the number of a GPU that this user may not open
    STANDIN_NVML_ERROR    0                            9: driver not loaded; 18: driver and library differ
    STANDIN_CUINIT_ERROR  0                            what cuInit returns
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


def variables(folder: Path) -> dict[str, str]:
    """What makes a process see the stand-in, as a driver that is new enough for every release."""
    return {"LD_LIBRARY_PATH": str(folder), "STANDIN_DRIVER": "580.65.06", "STANDIN_CUDA": "13.0"}


def gpus_listed(python: Path, folder: Path) -> int:
    """How many GPUs that Python's TensorFlow lists, with no variable set but the stand-in's."""
    result = subprocess.run([python, "-c", LIST_GPUS], env=variables(folder), capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr[-3000:])
    return int(result.stdout.split()[-1])
