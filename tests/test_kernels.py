"""The release check's reading of GPU code, on small libraries made here."""

import struct

import fatbin
import kernels
import pytest
import support_table
import zstandard
from conftest import linux_only

from tfenv.catalog import recipes
from tfenv.catalog.shipped import shipped_locks

RECIPE = recipes.recipe("2.22")
MACHINE_CODE = [60, 70, 80, 89, 90]


def entry(kind, sm, data=b"", isa=(8, 5), flags=0, unpacked=0):
    header = fatbin.ENTRY_HEADER.pack(kind, 64, len(data), len(data), isa[1], isa[0], sm, flags, unpacked)
    return header + data


def ptx(target="sm_90", isa=(8, 5)):
    text = f".target {target}\n".encode()
    return entry(fatbin.PTX, 90, zstandard.compress(text), isa, fatbin.ZSTANDARD, len(text))


def group(machine_code, *more):
    body = b"".join([*(entry(fatbin.MACHINE_CODE, sm) for sm in machine_code), *more])
    return fatbin.MAGIC + struct.pack("<Q", len(body)) + body


@pytest.fixture
def library(tmp_path):
    def read(*groups):
        (tmp_path / "lib.so").write_bytes(b"ELF" + fatbin.MAGIC + b"by chance" + b"".join(groups) + fatbin.MAGIC)
        return list(fatbin.read(tmp_path / "lib.so"))

    return read


def test_lz4_text_is_read_with_its_overlapping_matches(library):
    block = b"\x2fab\x02\x00\x01" + b"\x10c"
    ((code,),) = library(group([], entry(fatbin.PTX, 80, block, flags=fatbin.LZ4)))
    assert (code.capability, code.isa, code.text()) == ("8.0", "8.5", b"ab" * 11 + b"c")


def test_each_capability_is_served_by_machine_code_or_by_ptx(library):
    served = kernels.check_tensorflow(library(group(MACHINE_CODE, ptx())), RECIPE, ["7.5", "12.0"], None)
    assert served == {"7.5": kernels.BUILT_IN, "12.0": kernels.UNTRIED}


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        ([group([70, 80, 89, 90], ptx())], "lists kernels for"),
        ([group(MACHINE_CODE)], "cannot run on capability 12.0"),
        ([group(MACHINE_CODE, ptx("sm_90a"))], "sm_90a alone"),
        ([group(MACHINE_CODE, ptx(isa=(8, 7)))], "ISA 8.7"),
    ],
)
def test_a_recipe_that_claims_more_than_the_wheel_holds_fails(library, groups, said):
    with pytest.raises(kernels.Unfounded, match=said):
        kernels.check_tensorflow(library(*groups), RECIPE, ["12.0"], None)


@linux_only
def test_ptx_must_assemble_for_each_allowed_gpu(library, tmp_path):
    ptxas = tmp_path / "ptxas"
    ptxas.write_text('#!/bin/sh\ntest "$2" = sm_120\n')
    ptxas.chmod(0o755)
    found = library(group(MACHINE_CODE, ptx()))
    assert kernels.check_tensorflow(found, RECIPE, ["12.0"], ptxas) == {"12.0": kernels.ASSEMBLED}
    with pytest.raises(kernels.Unfounded, match="cannot assemble"):
        kernels.check_tensorflow(found, RECIPE, ["12.0", "12.1"], ptxas)


def test_a_cudnn_that_dropped_an_allowed_gpu_fails(library, tmp_path):
    files = {tmp_path / "libcudnn_ops.so.9": library(group([75, 80]))}
    kernels.check_library(files, ["7.5", "8.6"])
    with pytest.raises(kernels.Unfounded, match=r"no code for capability 6\.1"):
        kernels.check_library(files, ["6.1"])


def test_every_shipped_lock_has_been_built_as_it_is_now():
    assert [key for key in shipped_locks() if not support_table.passed(key)] == []
