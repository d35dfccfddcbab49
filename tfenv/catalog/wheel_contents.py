"""Reads from a TensorFlow wheel what it was built with, and what it requires. None of its code is run."""

from __future__ import annotations

import re
import zipfile
import zlib
from dataclasses import dataclass
from email.parser import Parser
from pathlib import Path

from tfenv.dotted import numbers
from tfenv.errors import InputError

_LONGEST = 1_000_000
_BUILD_INFO = "/python/platform/build_info.py"
_FORM = re.compile(r"cuda (\d+\.\d+), cudnn (\d+(?:\.\d+)?), kernels((?: \d+\.\d)*)(?:, ptx (\d+\.\d))?")


@dataclass(frozen=True, kw_only=True)
class CudaBuild:
    cuda: str
    cudnn: str  # Many wheels give only the major version.
    kernels: tuple[str, ...] = ()
    ptx: str | None = None

    def __str__(self) -> str:
        """The form that locks store."""
        text = " ".join([f"cuda {self.cuda}, cudnn {self.cudnn}, kernels", *self.kernels])
        return f"{text}, ptx {self.ptx}" if self.ptx else text

    @classmethod
    def parse(cls, text: str) -> CudaBuild:
        match = _FORM.fullmatch(text)
        if match is None:
            raise ValueError(f"{text[:100]!r} does not describe a build")
        return cls(cuda=match[1], cudnn=match[2], kernels=tuple(match[3].split()), ptx=match[4])


def cuda_build(path: Path) -> CudaBuild | None:
    """None for a wheel that was built without CUDA."""
    info, config, header = _read(path, _BUILD_INFO, "/cuda_config.h", "/cudnn_version.h")
    if not info:
        raise InputError("bad-wheel", f"{path.name} does not hold TensorFlow", found=f"it has no {_BUILD_INFO[1:]}")
    if re.search(r"is_cuda_build\W+False", info):
        return None
    cuda = _version(config, "TF_CUDA_VERSION") or _version(info, "cuda_version(?:_number)?")
    cudnn = _version(config, "TF_CUDNN_VERSION") or _version(info, "cudnn_version(?:_number)?")
    if exact := re.search(r"#define CUDNN_MAJOR (\d+)\s+#define CUDNN_MINOR (\d+)", header):
        cudnn = f"{exact[1]}.{exact[2]}"
    if not (cuda and cudnn):
        if re.search(r"is_cuda_build\W+True", info):
            raise InputError("bad-wheel", f"{path.name} does not say which CUDA and cuDNN it was built with")
        return None
    # compute_90 is machine code and PTX; sm_90 is machine code alone.
    targets = re.findall(r"(sm|compute)_(\d{1,2})(\d)", info)
    kernels = sorted({f"{major}.{minor}" for _, major, minor in targets}, key=numbers)
    ptx = min((f"{major}.{minor}" for kind, major, minor in targets if kind == "compute"), key=numbers, default=None)
    return CudaBuild(cuda=cuda if "." in cuda else f"{cuda}.0", cudnn=cudnn, kernels=tuple(kernels), ptx=ptx)


def requirements(path: Path) -> list[str]:
    (metadata,) = _read(path, ".dist-info/METADATA")
    return Parser().parsestr(metadata, headersonly=True).get_all("Requires-Dist", [])


def _version(text: str, key: str) -> str | None:
    """Windows builds give a DLL's suffix: 64_112 for 11.2, and 64_8 for 8."""
    match = re.search(rf"\b{key}\W{{1,6}}(64_)?(\d{{1,3}}(?:\.\d{{1,3}})?)", text)
    if match is None:
        return None
    return f"{match[2][:-1]}.{match[2][-1]}" if match[1] and len(match[2]) == 3 else match[2]


def _read(path: Path, *endings: str) -> list[str]:
    """For each ending, the text of the file nearest the top that has it, or nothing."""
    texts = []
    try:
        with zipfile.ZipFile(path) as wheel:
            for ending in endings:
                name = min((name for name in wheel.namelist() if name.endswith(ending)), key=len, default=None)
                if name is None:
                    texts.append("")
                    continue
                with wheel.open(name) as file:
                    texts.append(file.read(_LONGEST).decode(errors="replace"))
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError("bad-wheel", f"cannot read {path} as a wheel", found=reason) from None
    return texts
