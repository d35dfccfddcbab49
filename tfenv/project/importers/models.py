"""Reads which version wrote a saved model or a checkpoint, without loading it."""

from __future__ import annotations

import json
import mmap
import os
import re
import struct
import zipfile
import zlib
from pathlib import Path

from tfenv.catalog import api_names
from tfenv.dotted import minor
from tfenv.errors import InputError
from tfenv.project.importers.declaration import table_at

SEARCH_LIMIT = 256 << 20
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
GRAPH_FILES = ("saved_model.pb", "saved_model.pbtxt")
_DAMAGE = (struct.error, LookupError, OverflowError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)
_CHECKPOINT_PART = re.compile(r"\.(meta|index|data-\d{5}-of-\d{5})$", re.IGNORECASE)
_VERSION = re.compile(r"\d{1,2}\.\d{1,2}\.\d{1,2}(-tf)?")


def find(path: Path) -> Path | None:
    """The file that records the writer, if the path is a saved model."""
    if path.is_dir():
        return next((file for name in GRAPH_FILES if (file := path / name).is_file()), None)
    if graph := checkpoint_graph(path):
        return graph
    if not path.is_file():  # A pipe can be read only once.
        return None
    with path.open("rb") as stream:
        is_hdf5 = stream.read(8) == _HDF5_SIGNATURE
    return path if is_hdf5 or path.name.lower() in GRAPH_FILES or path.suffix.lower() == ".keras" else None


def checkpoint_graph(path: Path) -> Path | None:
    """The `.meta` of a checkpoint, given any of its files or the name that `Saver.restore` takes."""
    name, parts = _CHECKPOINT_PART.subn("", path.name)
    graph = path if path.suffix.lower() == ".meta" else path.parent / f"{name}.meta"
    if os.path.isfile(graph) and (parts or not os.path.lexists(path)):  # noqa: PTH113 (pathlib raises on a long name)
        return graph
    if os.path.isfile(path.parent / f"{name}.index") and (parts or not os.path.lexists(path)):  # noqa: PTH113
        message = f"only a checkpoint's .meta file says which release wrote it, and {name} has none"
        raise InputError("unreadable-file", message, hints=["name the code that wrote it, as in `tfenv create FOLDER`"])
    return None


def writer(path: Path) -> tuple[str, str]:
    """The library that wrote the file, and its version."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data[:8] == _HDF5_SIGNATURE:
                return "Keras", _checked(_hdf5_keras_version(data))
            if path.name.lower() in GRAPH_FILES or path.suffix.lower() == ".meta":
                return "TensorFlow", _checked(_graph_version(data, path))
            return "Keras", _checked(_archive_keras_version(path))
    except _DAMAGE:
        raise ValueError("it is damaged, or is not a saved model") from None


def loaders(path: Path) -> list[str]:
    """The requirements of an environment that loads the file."""
    library, version = writer(path)
    if library == "Keras":
        return [*api_names.loaders_of(version), "h5py"]
    release = minor(version)
    if path.with_name("keras_metadata.pb").exists() and api_names.has_keras_3(release):
        return [f"tensorflow=={release}.*", "tf-keras"]
    return [f"tensorflow=={release}.*"]


def _checked(version: str) -> str:
    if match := _VERSION.match(version):
        return match[0]
    raise ValueError("it does not record which version wrote it")


def _archive_keras_version(path: Path) -> str:
    with zipfile.ZipFile(path) as archive, archive.open("metadata.json") as member:
        return str(table_at(json.loads(member.read(1 << 16))).get("keras_version"))


def _hdf5_keras_version(data: mmap.mmap) -> str:
    """Finds the attribute by its name, which spares walking HDF5's tree of objects."""
    name = b"keras_version\0"
    start = _find(data, name)
    if start < 0:
        return ""
    if data[start - 8] == 1:  # The first layout of an attribute pads each part to 8 bytes.
        sizes = [_padded(size) for size in struct.unpack_from("<3H", data, start - 6)]
    else:
        sizes = list(struct.unpack_from("<3H", data, start - 7))
    value = start + sum(sizes)
    is_in_heap = data[start + sizes[0]] & 0x0F == 9
    if not is_in_heap:
        (length,) = struct.unpack_from("<I", data, start + sizes[0] + 4)
        return data[value : value + min(length, 32)].decode("latin-1")
    length, heap, wanted = struct.unpack_from("<IQI", data, value)
    position = heap + 16
    for _ in range(1 << 16):
        index, size = struct.unpack_from("<H6xQ", data, position)
        if index == wanted:
            return data[position + 16 : position + 16 + min(length, 32)].decode("latin-1")
        position += 16 + _padded(size)
    return ""


def _find(data: mmap.mmap, text: bytes) -> int:
    start = data.find(text, 0, SEARCH_LIMIT)
    if start < 0 and len(data) > SEARCH_LIMIT:
        raise ValueError(f"its version is not in the first {SEARCH_LIMIT >> 20} MiB, which is as far as tfenv looks")
    return start


def _padded(size: int) -> int:
    return (size + 7) // 8 * 8


def _graph_version(data: mmap.mmap, path: Path) -> str:
    if path.suffix.lower() == ".pbtxt" or data[:15] == b"meta_info_def {":
        start = _find(data, b'tensorflow_version: "')
        text = data[max(start, 0) : start + 50].partition(b'"')[2]
    else:
        start = 0
        end = len(data)
        if path.suffix.lower() != ".meta":
            start, end = _protobuf_field(data, start, end, 2)  # SavedModel.meta_graphs
        for number in (1, 5):  # MetaGraphDef.meta_info_def, .tensorflow_version
            start, end = _protobuf_field(data, start, end, number)
        text = data[start : min(end, start + 32)]
    return text.decode("latin-1")


def _protobuf_field(data: mmap.mmap, position: int, end: int, number: int) -> tuple[int, int]:
    """Where the first field of this number lies in a message. The messages read here have a handful of fields."""
    for _ in range(1000):
        if position >= end:
            break
        tag, position = _varint(data, position)
        value, position = _varint(data, position)
        if tag & 7 == 2:
            if tag >> 3 == number:
                return position, position + value
            position += value
    return 0, 0


def _varint(data: mmap.mmap, position: int) -> tuple[int, int]:
    value = 0
    for place in range(10):
        byte = data[position + place]
        value |= (byte & 0x7F) << (7 * place)
        if byte < 0x80:
            break
    return value, position + place + 1
