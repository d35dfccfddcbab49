"""Checks this environment's TensorFlow, stage by stage: `python tfenv_verify.py REPORT`, with a JSON job on stdin.

A line goes to REPORT as each stage starts and as it ends, so that a native crash still names its stage.
An error can leave CUDA unusable, so it ends the process. The next is told which stages are `done`.
"""

import ctypes
import faulthandler
import functools
import gc
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import traceback
from typing import Any, Callable, Dict, List, Optional

import tfenv_driver
import tfenv_libraries as native

Outcome = Dict[str, Any]
# Beside a GPU of this many multiprocessors, TensorFlow ignores any that has fewer.
LEAST_MULTIPROCESSORS = 8


def failed(cause: Optional[str], detail: str, **data: Any) -> Outcome:
    return dict(data, status="failed", cause=cause, detail=detail)


def inside(path: str) -> bool:
    """Whether a file is the environment's own, by its name or by where it really is."""
    forms = (os.path.abspath, os.path.realpath)
    prefixes = tuple(os.path.normcase(os.path.join(form(sys.prefix), "")) for form in forms)
    return any(os.path.normcase(form(path)).startswith(prefixes) for form in forms)


def release_of(version: str) -> List[str]:
    """A wheel and the module in it spell what follows these numbers differently: .post1, -dev0, +nv22.12."""
    return re.findall(r"\d+", version)[:3]


def xla_folder() -> str:
    flag = re.search(r'--xla_gpu_cuda_data_dir=(?:"((?:\\.|[^"\\])*)"|(\S+))', native.variable("XLA_FLAGS"))
    if not flag:
        return ""
    quoted, bare = flag.groups()
    return bare or re.sub(r"\\(.)", r"\1", quoted)


def gist(message: str) -> str:
    """From 2.7, the message of an error in a graph starts with the stack at which the graph was built."""
    if "Graph execution error" in message or "in user code" in message:
        stack = r"^(Graph execution error:|Detected at node .*|in user code:| *File \".*| {6}.*)$"
        message = re.sub(stack, "", message, flags=re.MULTILINE)
    return " ".join(message.split())


def too_small(devices: List[Dict[str, Any]]) -> List[Dict[str, Any]]:
    """The devices that TensorFlow leaves out on purpose."""
    sizes = [device["multiprocessors"] or 0 for device in devices]
    setting = os.environ.get("TF_MIN_GPU_MULTIPROCESSOR_COUNT", "").strip()
    least = int(setting) if setting.isdigit() else min(LEAST_MULTIPROCESSORS, max(sizes, default=0))
    return [device for index, device in enumerate(devices) if sizes[index] < least]


def leave() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # TensorFlow takes a while to shut down, and nothing is left to check.


class Checks:
    def __init__(self, job: Dict[str, Any], report: str) -> None:
        self.job, self.report = job, report
        self.tf: Any = None
        self.found: Dict[str, Dict[str, Any]] = {}
        self.gpus: List[str] = []
        self.models: List[str] = []

    def record(self, entry: Dict[str, Any]) -> None:
        with open(self.report, "a") as file:
            file.write(json.dumps(entry) + "\n")

    def stage(self, name: str, work: Callable[[], Any], device: Optional[str] = None) -> Outcome:
        self.record({"stage": name, "device": device, "status": "started"})
        print(self.job["mark"], file=sys.stderr, flush=True)
        try:
            result = work()
            outcome = {"detail": result} if isinstance(result, str) else result
        except Exception as error:
            traceback.print_exc()
            text = gist(str(error))
            cause = getattr(error, "cause", None)
            outcome = failed(cause, text if cause else "{}: {}".format(type(error).__name__, text[:500]))
        entry = dict({"stage": name, "device": device, "status": "passed"}, **outcome)
        self.record(entry)
        return entry

    def passes(self, name: str, work: Callable[[], Any]) -> bool:
        return self.stage(name, work)["status"] == "passed"

    def imports(self) -> Outcome:
        import tensorflow as tf

        self.tf = tf
        version, own = tf.__version__, self.job["own_only"]
        if own and not inside(tf.__file__):
            return failed("user-site-shadowing", "TensorFlow came from " + tf.__file__)
        if own and release_of(version) != release_of(self.job["tensorflow"]):
            return failed("lock-drift", "TensorFlow is {}, not {}".format(version, self.job["tensorflow"]))
        if self.job["libraries"] and not tf.test.is_built_with_cuda():
            return failed("cpu-only-build", "this TensorFlow was built without CUDA")
        if self.job["runtime"]:
            return self.runtime()
        return {"detail": "TensorFlow " + version}

    def runtime(self) -> Outcome:
        import _tfenv_runtime

        found = _tfenv_runtime.describe()
        if found["version"] != self.job["runtime"] or not inside(found["library"]):
            return failed("lock-drift", "the runtime is {version}, from {library}".format(**found))
        return {"detail": "TensorFlow {}, on the {} runtime".format(self.tf.__version__, found["version"])}

    def libraries(self) -> Outcome:
        self.found = {key: native.resolve(self.tf, key, name) for key, name in self.job["libraries"].items()}
        for key, library in self.found.items():
            problem = self.library_problem(library)
            if problem:
                return failed("cudnn-missing" if key == "cudnn" else "cuda-libs-missing", problem, libraries=self.found)
        return {"detail": "TensorFlow's loader opens all {}".format(len(self.found)), "libraries": self.found}

    def library_problem(self, library: Dict[str, Any]) -> Optional[str]:
        name, path = library["name"], library["path"]
        reason = getattr(sys.modules.get("_tfenv_wiring"), "errors", {}).get(name)
        if not path:
            return "{} cannot be loaded: {}".format(name, reason or library.get("error") or "not found")
        if self.job["own_only"] and not inside(path):
            return "{} came from {}, not from the environment".format(name, path)
        return None

    def cudnn(self) -> Outcome:
        version, rule = self.found["cudnn"]["version"], self.job["cudnn"]
        found, built = [int(part) for part in version.split(".")[:2]], rule["built"]
        if found[0] != built[0] or found < built or (rule["exact"] and found != built):
            return failed(
                "cudnn-version-mismatch", "cuDNN is {}, but this TensorFlow needs {}".format(version, rule["text"])
            )
        dispatcher = native.loaded(self.found["cudnn"]["name"])
        cuda = native.cuda_of_cudnn(dispatcher)
        if cuda and cuda != rule["cuda"]:
            message = "cuDNN {} was built for CUDA {}, but this TensorFlow uses CUDA {}"
            return failed("cudnn-version-mismatch", message.format(version, cuda, rule["cuda"]))
        folder = os.path.dirname(os.path.realpath(self.found["cudnn"]["path"]))
        for part, name in rule["parts"].items():
            handle, beside = native.loaded(name), os.path.join(folder, name)
            try:
                handle = handle or ctypes.CDLL(beside if os.path.exists(beside) else name)
            except OSError as error:
                cause = "cudnn-dependency-missing" if os.path.exists(beside) else "cudnn-missing"
                return failed(cause, "{}, a part of cuDNN, cannot be loaded: {}".format(name, error))
            problem = self.library_problem({"name": name, "path": native.path_of(handle)})
            if problem:
                return failed("cudnn-missing", problem)
            if native.version_check(handle, part):
                return failed("cudnn-version-mismatch", name + " is of another version than the rest of cuDNN")
        parts = ", with its {} parts".format(len(rule["parts"])) if rule["parts"] else ""
        return {"detail": "{}{} (needs {})".format(version, parts, rule["text"])}

    def xla_tools(self) -> Outcome:
        folder = xla_folder()
        libdevice = os.path.join(folder, "nvvm", "libdevice", "libdevice.10.bc")
        if not (folder and os.path.isfile(libdevice) and inside(libdevice)):
            return failed("libdevice-missing", "XLA is not pointed at a libdevice in the environment")
        if not self.job["ptxas"]:
            return {"detail": "the environment's libdevice; the driver compiles PTX", "libdevice": libdevice}
        ptxas = shutil.which("ptxas")
        if not (ptxas and inside(ptxas)):
            return failed("ptxas-unusable", "the first ptxas on PATH is {}, not the environment's".format(ptxas))
        said = subprocess.check_output([ptxas, "--version"], stdin=subprocess.DEVNULL).decode("ascii", "replace")
        version = "".join(re.findall(r"V(\d[\d.]+)", said)[:1])
        return {
            "detail": "the environment's ptxas {} and libdevice".format(version),
            "ptxas": ptxas,
            "libdevice": libdevice,
        }

    def devices(self) -> Outcome:
        import tfenv_compute

        tfenv_compute.prepare(self.job["logical_cpus"], self.job["always_tf32"])
        self.gpus = tfenv_compute.gpus() if self.job["libraries"] or self.job["any_gpu"] else []
        offered = tfenv_driver.devices() if self.gpus else []
        ignored = too_small(offered) if len(offered) > len(self.gpus) else []
        self.models = [device["name"] for device in offered if device not in ignored]
        detail = "TensorFlow lists {} {}".format(len(self.gpus) or "no", "GPUs" if len(self.gpus) > 1 else "GPU")
        if len(self.gpus) + len(ignored) < self.job["gpus"]:
            return failed(None, "{}, but the driver shows {}".format(detail, self.job["gpus"]), gpus=len(self.gpus))
        return {"detail": detail, "gpus": len(self.gpus), "ignored": ignored}

    def run(self) -> None:
        depth = self.job["depth"]
        if depth != "libraries" and not self.passes("import", self.imports):
            return
        wired = True
        if self.job["libraries"]:
            wired = self.passes("libraries", self.libraries)
            if self.found.get("cudnn", {}).get("version"):
                wired = self.passes("cudnn", self.cudnn) and wired
            if self.job["xla_tools"] and depth == "compute":
                wired = self.passes("xla-tools", self.xla_tools) and wired
        if depth == "devices":
            self.stage("devices", self.devices)
        if depth == "compute" and wired and self.passes("devices", self.devices):
            self.compute()

    def compute(self) -> None:
        import tfenv_compute as compute

        devices = self.gpus or ["CPU:{}".format(index) for index in range(self.job["logical_cpus"])]
        work = [["conv2d", device] for device in devices]
        for device in self.one_of_each_model(devices):
            work += [[name, device] for name in self.job["stages"] if compute.available(name)]
        for name, device in (pair for pair in work if pair not in self.job["done"]):
            outcome = self.stage(name, functools.partial(compute.STAGES[name], device), device)
            if outcome["status"] == "failed" and outcome["cause"] != "wrong-result":
                return
        if len(devices) > 1 and compute.eager():
            self.all_reduce(devices)

    def one_of_each_model(self, devices: List[str]) -> List[str]:
        if not self.gpus:
            return devices[-1:]
        if len(self.models) != len(devices):
            return devices
        return [device for index, device in enumerate(devices) if self.models.index(self.models[index]) == index]

    def all_reduce(self, devices: List[str]) -> None:
        """It is the last stage, because a hang in it can only be left by ending the process."""
        import tfenv_compute as compute

        def give_up() -> None:
            detail = "it did not end in {:g} s".format(self.job["all_reduce_seconds"])
            self.record(failed("multi-gpu-communication", detail, stage="all-reduce", device=None))
            self.record({"finished": True})
            leave()

        limit = threading.Timer(self.job["all_reduce_seconds"], give_up)
        limit.start()
        self.stage("all-reduce", lambda: compute.all_reduce(devices, self.job["nccl"] and bool(self.gpus)))
        limit.cancel()


def main() -> None:
    faulthandler.enable()
    gc.disable()  # The process is short, and collecting takes a fifth of TensorFlow's import.
    checks = Checks(json.load(sys.stdin), sys.argv[1])
    checks.run()
    checks.record({"finished": True})
    leave()


if __name__ == "__main__":
    main()
