"""A named TensorFlow wheel, and PyTorch beside TensorFlow, with the real packages."""

import re
import zipfile
from pathlib import Path

import pytest
import shipped
import standin
from conftest import output, spawn

from real.helpers import stage
from tfenv.net import fetch

pytestmark = [pytest.mark.real, pytest.mark.slow]


def as_nvidias(source):
    """Google's wheel under the name of NVIDIA's, which is on no public mirror, asking for what that one asks for."""
    stem = "nvidia_tensorflow-1.15.5+nv22.12"
    path = Path(f"{stem}-cp37-cp37m-linux_x86_64.whl").absolute()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.infolist():
            data = old.read(entry)
            if entry.filename.endswith(".dist-info/METADATA"):
                head = b"Name: nvidia-tensorflow\nVersion: 1.15.5+nv22.12\nRequires-Dist: nvidia-dali-nvtf-plugin\n"
                data = re.sub(rb"Name: .*\nVersion: .*\n", head, data, count=1)
            if entry.filename.endswith(".dist-info/RECORD"):
                data = re.sub(rb"METADATA,.*", b"METADATA,,", data.replace(b"tensorflow_gpu-1.15.5", stem.encode()))
            entry.filename = entry.filename.replace("tensorflow_gpu-1.15.5", stem)
            entry.compress_type = zipfile.ZIP_STORED
            new.writestr(entry, data)
    return path


def test_nvidias_tensorflow_1_gets_cuda_11_on_ampere():
    (google,) = [
        item for item in shipped.lock("1.15/linux-64/conda-10.0-cudnn7.6").packages if item.name == "tensorflow-gpu"
    ]
    with fetch.opened() as store:
        fetch.fetch(store, [google])
        wheel = as_nvidias(store.cache.file(google.sha256, google.filename))
    made = spawn("create", "--tf-wheel", wheel, "--driver", "535", "--gpu", "RTX 3060", "-p", "env", "--json").json
    assert (made["cuda"], made["cudnn"], made["verification"]["status"]) == ("11.8", "8.7", "gpu-untested")
    assert stage(made["verification"], "cudnn")["detail"].startswith("8.7.0")
    assert spawn("doctor", "env", "--json").json["causes"] == []
    output(made["interpreter"], "-c", "import tensorflow as tf; tf.contrib.layers")
    spawn("remove", "env")


@pytest.mark.parametrize(("release", "cudnn"), [("2.22", "9.10"), ("2.9", "8.5")])
def test_torch_and_tensorflow_load_the_same_cudnn(release, cudnn, driver):
    made = spawn("create", "--tf", release, "--with", "torch", "-p", "env", "--json").json
    assert (made["cudnn"], made["verification"]["status"]) == (cudnn, "gpu-untested")
    assert standin.gpus_listed(made["interpreter"], driver) == 1
    maps = output(made["interpreter"], "-c", "import torch, tensorflow; print(open('/proc/self/maps').read())")
    assert len({line.split()[-1] for line in maps.splitlines() if "/libcudnn.so" in line}) == 1
    spawn("remove", "env")
