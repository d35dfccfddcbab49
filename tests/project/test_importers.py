"""Each foreign format's reader, on small files written here."""

import json
import struct
import zipfile

import pytest

from tfenv.project.importers import formats


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return formats.read(tmp_path, name)

    return read


def texts(found, optional=False):
    return [need.text for need in found.needs if need.optional == optional]


def test_a_bad_line_in_a_requirements_file_costs_only_that_line(read):
    found = read("requirements.txt", "Keras_Applications >= 1.0  # why\nsee the paper!\n--pre\n-e .\nnumpy\\\n<2\n")
    assert texts(found) == ["keras-applications>=1.0", "numpy<2"]
    assert found.is_package and not found.is_snapshot
    assert found.lookup.finder.pre
    assert len(found.unplaced) == 1 and "see the paper" in found.unplaced[0]


def test_includes_are_followed_once_and_only_inside_the_project(read, tmp_path):
    (tmp_path / "base.txt").write_text("scipy\n-r requirements.txt\n")
    (tmp_path / "limits.txt").write_text("pandas<2\n")
    found = read("requirements.txt", "-r base.txt\n-c limits.txt\n-r ../outside.txt\n")
    assert (texts(found), texts(found, optional=True)) == (["scipy"], ["pandas<2"])
    assert "not a file inside the project" in found.unplaced[0]


def test_a_windows_freeze_with_condas_build_folders_is_a_snapshot(read):
    wheel = "file:///build/tqdm_1650891076910/work/dist/tqdm-4.64.0-py3-none-any.whl"
    lines = f"six @ file:///C:/b/six_1644875935023/work\r\ntqdm @ {wheel}\r\npywin32==305\r\n"
    found = read("requirements.txt", lines, "utf-16")
    assert texts(found) == ["six", "tqdm==4.64.0", "pywin32==305"]
    assert found.is_snapshot


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("numpy=1.16.4=py37h7e9f1db_0", "numpy==1.16.4.*"),
        ("conda-forge::opencv=4.2", "opencv-python==4.2.*"),
        ("scipy >=1.1, <=1.4", "scipy<=1.4,>=1.1"),
        ("pytables", "tables"),
    ],
)
def test_conda_packages_get_the_indexs_names(read, spec, expected):
    found = read("environment.yml", f"dependencies:\n- python=3.7.4\n- cudnn=7\n- {spec}\n- pip:\n  - fire==0.2\n")
    assert (texts(found), found.python) == ([expected, "fire==0.2"], "==3.7.*")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ('"^1.2.3"', "a<2,>=1.2.3"),
        ('"^0.2.1"', "a<0.3,>=0.2.1"),
        ('"~2.9"', "a<2.10,>=2.9"),
        ('"2.12.1"', "a==2.12.1"),
        ('"*"', "a"),
        ('{version = ">= 1, < 2", extras = ["b"], python = "<3.9"}', 'a[b]<2,>=1; python_version < "3.9"'),
        ('{git = "https://git.example/a", tag = "v1"}', "a @ git+https://git.example/a@v1"),
    ],
)
def test_poetrys_constraints_become_standard_ones(read, value, expected):
    assert texts(read("pyproject.toml", f"[tool.poetry.dependencies]\na = {value}\n")) == [expected]


def test_a_standard_pyproject_gives_needs_extras_and_python(read):
    found = read(
        "pyproject.toml",
        '[build-system]\n[project]\nname = "n"\nrequires-python = ">=3.9"\ndependencies = ["a"]\n'
        '[project.optional-dependencies]\nplots = ["b"]\n',
    )
    assert (texts(found), texts(found, optional=True), found.python, found.is_package) == (["a"], ["b"], ">=3.9", True)


def test_setup_py_is_followed_through_variables_and_functions_and_never_run(read, tmp_path):
    found = read(
        "setup.py",
        f"open({str(tmp_path / 'ran')!r}, 'w')\nTF = 'tensorflow<2'\n"
        "def needs():\n    found = ['a', TF]\n    found.append('b')\n    return found + found\n"
        "setup(install_requires=needs(), extras_require={'x': ['c']}, python_requires='>=3.6')\n",
    )
    assert (texts(found), texts(found, optional=True)) == (["a", "tensorflow<2", "b"], ["c"])
    assert found.is_package and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("setup.cfg", "[options]\npython_requires = ==3.8.*\ninstall_requires =\n    a==1.0\n"),
        ("Pipfile", '[packages]\na = "==1.0"\n[dev-packages]\nb = "*"\n[requires]\npython_version = "3.8"\n'),
        ("Pipfile.lock", '{"_meta": {"requires": {"python_version": "3.8"}}, "default": {"a": {"version": "==1.0"}}}'),
        ("poetry.lock", '[[package]]\nname = "a"\nversion = "1.0"\n[metadata]\npython-versions = "3.8.*"\n'),
        (
            "uv.lock",
            'requires-python = "==3.8.*"\n[[package]]\nname = "a"\nversion = "1.0"\n'
            '[[package]]\nname = "own"\nversion = "0"\nsource = { editable = "." }\n',
        ),
        (
            "Dockerfile",
            "FROM python:3.8-slim\nARG V=1.0\nRUN ls && pip3 install -U \\\n # note\n 'a==${V}' > log && ls\n",
        ),
    ],
)
def test_each_format_gives_the_same_evidence(read, name, content):
    found = read(name, content)
    assert (texts(found), found.python, found.unplaced) == (["a==1.0"], "==3.8.*", [])


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Tested with **TensorFlow** 1.12.", ["tensorflow==1.12.*"]),
        ("- Keras (2.2.4) and tensorflow-gpu >= 1.4", ["keras==2.2.4.*", "tensorflow>=1.4"]),
        ("TensorFlow 2.4 or later", ["tensorflow>=2.4"]),
        ("Written in TensorFlow 2.0", ["tensorflow==2.*"]),
        ("Tested with TensorFlow 2.9, 2.10 … 2.19, and Python 3.9", ["tensorflow<2.20,>=2.9"]),
        ("TF 1.12-1.15", ["tensorflow<1.16,>=1.12"]),
        ("It works with both `tf 1.15`  and `tf 2.x`.", ["tensorflow<3,>=1.15"]),
        ("TensorFlow 1.15/2.0+", ["tensorflow>=1.15"]),
        ("tensorflow-probability 0.8, tf-slim 1.1, and Keras 0.93% error", []),
    ],
)
def test_a_readme_states_versions_in_prose(read, sentence, expected):
    assert texts(read("README.md", sentence)) == expected


def test_a_notebook_installs_only_in_code_cells(read):
    cells = [
        {"cell_type": "markdown", "source": "!pip install prose"},
        {"cell_type": "code", "source": ["%tensorflow_version 1.x\n", "!pip install -q a==1 b\n", "# pip install c"]},
    ]
    assert texts(read("n.ipynb", json.dumps({"cells": cells}))) == ["a==1", "b", "tensorflow==1.*"]


def hdf5(version, *, in_heap):
    """The signature, a global heap, and one attribute in HDF5's first layout."""
    text = version.encode()
    heap = b"GCOL".ljust(16, b"\0") + struct.pack("<H6xQ", 1, 3) + b"abc".ljust(8, b"\0")
    heap += struct.pack("<H6xQ", 2, len(text)) + text.ljust(16, b"\0")
    attribute = struct.pack("<BxHHH", 1, 14, 8, 8) + b"keras_version".ljust(16, b"\0")
    attribute += struct.pack("<B3xI8x", 0x19 if in_heap else 0x13, len(text))
    attribute += struct.pack("<IQI", len(text), 8, 2) if in_heap else text + b"9"
    return b"\x89HDF\r\n\x1a\n" + heap + attribute


@pytest.mark.parametrize("in_heap", [True, False])
@pytest.mark.parametrize(
    ("version", "expected"),
    [("2.2.4", "keras==2.2.4"), ("2.2.4-tf", "tensorflow==2.1.*"), ("2.9.0", "tensorflow==2.9.*")],
)
def test_an_hdf5_model_names_its_writer(read, version, expected, in_heap):
    assert texts(read("m.h5", hdf5(version, in_heap=in_heap))) == [expected, "h5py"]


def test_a_keras_archive_names_its_writer(tmp_path):
    with zipfile.ZipFile(tmp_path / "m.keras", "w") as archive:
        archive.writestr("metadata.json", '{"keras_version": "3.4.1"}')
    assert texts(formats.read(tmp_path, "m.keras")) == ["keras>=3.4", "h5py"]


def test_a_saved_model_names_its_writer(read):
    meta_info = b"\x22\x05serve\x2a\x052.3.1"
    graph = b"\x0a" + bytes([len(meta_info)]) + meta_info
    assert texts(read("saved_model.pb", b"\x08\x01\x12" + bytes([len(graph)]) + graph)) == ["tensorflow==2.3.*"]


BROKEN = [b"\x00\xff\x00\x00\xfe\x01\x00", b"[" * 5000, b"a = = :\n\t- {", b'{"cells": 3']


@pytest.mark.parametrize("content", BROKEN, ids=["binary", "deep", "garbled", "cut"])
@pytest.mark.parametrize(
    "name",
    ["requirements.txt", "environment.yml", "pyproject.toml", "setup.py", "Pipfile.lock", "n.ipynb", "m.h5", "m.keras"],
)
def test_a_broken_file_is_reported_and_is_no_error(read, name, content):
    found = read(name, content)
    assert found.unplaced and not found.needs
