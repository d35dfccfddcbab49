"""What the tests on real TensorFlow share."""

import subprocess
from contextlib import contextmanager


def fake_cudnn(path, version, compiler=("cc", "-fPIC")):
    """A library that passes for cuDNN of that version until it is used."""
    major, minor, patch = map(int, version.split("."))
    source = f"int cudnnGetVersion(void) {{ return {major * (10000 if major > 8 else 1000) + minor * 100 + patch}; }}"
    path.parent.mkdir(parents=True, exist_ok=True)
    name = [f"-Wl,-soname,{path.name}"] if ".so" in path.name else []
    subprocess.run([*compiler, "-shared", *name, "-o", path, "-x", "c", "-"], input=source, text=True, check=True)


@contextmanager
def without(file):
    """The file is gone for a while. It is only renamed, since it is a hard link into the cache."""
    aside = file.rename(file.with_name("aside"))
    try:
        yield
    finally:
        aside.replace(file)


def failure(outcome):
    """The stage and cause of a failed verification."""
    return next(check["stage"] for check in outcome.json["checks"] if check["status"] == "failed"), outcome.cause


def stage(report, name):
    return next(check for check in report["checks"] if check["stage"] == name)
