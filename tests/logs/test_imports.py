"""`explain` on what an import lacks: its advice is the remedies' own, and a typo gets none."""

import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from tfenv import explain
from tfenv.catalog import recipes
from tfenv.failure import Failure, Kind
from tfenv.remedies import rules
from tfenv.remedies.attempt import Attempt, Case, Freedom
from tfenv.resolve.resolver import choose
from tfenv.spec.request import Request
from tfenv.target.model import Target

from .test_explain_kinds import inside, raised

LAB = '\n[targets.lab]\nplatform = "linux-64"'
NO_GL = raised("ImportError: libGL.so.1: cannot open shared object file", inside("cv2/__init__.py"))


def command(log, **options):
    return explain(log, **options).causes[0].command


@pytest.mark.parametrize(
    ("release", "log", "facts"),
    [
        ("2.15", "ModuleNotFoundError: No module named 'fancyimpute'", {"modules": ("fancyimpute",)}),
        ("2.15", "ModuleNotFoundError: No module named 'ruamel.yaml'", {"modules": ("ruamel.yaml",)}),
        ("2.15", "ModuleNotFoundError: No module named 'pyDOE'", {"modules": ("pyDOE",), "lacking": ("pyDOE",)}),
        ("2.15", "module 'PIL.Image' has no attribute 'ANTIALIAS'", {"lacking": ("PIL.Image.ANTIALIAS",)}),
        ("2.15", "AttributeError: module 'numpy' has no attribute 'float'", {"lacking": ("numpy.float",)}),
        ("1.15", "cannot import name 'joblib' from 'sklearn.externals'", {"lacking": ("sklearn.externals.joblib",)}),
        ("2.15", "OSError: sndfile library not found", {"from_conda": ("libsndfile",)}),
        ("2.15", "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'", {"from_conda": ("ffmpeg",)}),
        ("2.19", "module 'keras._tf_keras.keras.layers' has no attribute 'experimental'", {"wants_keras_2": True}),
    ],
)
def test_the_advice_in_a_project_is_the_change_that_the_rules_give(cli, release, log, facts):
    plan = choose(Request(tf=release), [Target(platform="linux-64")])
    failure = replace(Failure(kind=Kind.IMPORT, reason=log), **facts)
    freedom = Freedom(options=Request(), upload_dates=lambda _: {})
    change = next(iter(rules.remedies(Case(attempt=Attempt.of(plan), failure=failure, freedom=freedom)))).proposal
    Path("tfenv.toml").write_text(f'tf = "{release}"{LAB}')
    cause = explain(log, project=".").causes[0]
    assert shlex.split(cause.command) == ["tfenv", "add", *change.add_arguments()]
    assert "tfenv run --fix" in cause.fix
    assert "tfenv run --fix" not in explain(log).causes[0].fix


def test_each_cap_on_the_python_is_for_a_limit_that_is_in_use():
    assert set(recipes.table("causes")["limits"]) <= set(recipes.table("imports")["withdrawn"].values())


def test_an_old_limit_takes_a_python_that_has_its_wheel():
    log = "/lib/python3.12/ tensorflow 2.17.0\nmodule 'PIL.Image' has no attribute 'ANTIALIAS'"
    assert command(log) == "tfenv create --tf 2.17 --python 3.11 --with 'pillow<10'"


def test_opencv_gives_way_to_its_headless_build(cli):
    assert command(NO_GL).endswith("--python 3.9 --with opencv-python-headless")
    Path("tfenv.toml").write_text(f'tf = "2.15"\npackages = ["opencv-python"]{LAB}')
    cause = explain(NO_GL, project=".").causes[0]
    assert "First run `tfenv drop opencv-python`" in cause.fix
    assert cause.command == "tfenv add opencv-python-headless"


def test_the_package_that_drifted_is_named_with_its_user():
    log = raised("AttributeError: module 'onnx' has no attribute 'mapping'", inside("tf2onnx/utils.py"))
    assert "tf2onnx was made for another version of onnx" in explain(log).causes[0].fix


@pytest.mark.parametrize(
    ("log", "name"),
    [
        (
            "AttributeError: module 'tensorflow._api.v1.keras.layers' has no attribute 'Lamdba'",
            "tf.keras.layers.Lamdba",
        ),
        ("AttributeError: module 'tensorflow' has no attribute 'session'", "tf.session"),
        ("ImportError: cannot import name 'Dens' from 'keras.layers'", "keras.layers.Dens"),
        ("ModuleNotFoundError: No module named 'tensorflow.keras.layer'", "tf.keras.layer"),
        (
            raised("AttributeError: module 'tensorflow.nn' has no attribute 'rleu'", inside("tensorflow/a.py")),
            "tf.nn.rleu",
        ),
    ],
)
def test_a_name_that_no_release_has_is_a_typo(cli, log, name):
    Path("log").write_text(log)
    found = cli("explain", "log", "--json").json
    assert (found["causes"], found["typo"]) == ([], name)
    assert f"{name}. That looks like a mistake" in cli("explain", "log").out


@pytest.mark.parametrize(
    "log",
    [
        raised("AttributeError: module 'keras.layers' has no attribute 'Novel'", inside("keras_cv/a.py")),
        "ImportError: cannot import name 'Dense' from 'keras.layers' (unknown location)",
        "ModuleNotFoundError: No module named 'tensorflow.keras.models'",
        "ImportError: cannot import name 'initializations' from 'keras'",
    ],
)
def test_a_name_that_a_package_asks_for_or_that_once_existed_is_no_typo(log):
    found = explain(log)
    assert found.typo is None
    assert found.causes


@pytest.mark.parametrize(
    "log",
    [
        "TypeError: ('Keyword argument not understood:', 'inputs')",
        "ValueError: Unrecognized keyword arguments passed to Dense: {'activaton': 'relu'}",
        "ValueError: Argument(s) not recognized: {'learning_rat': 0.1}",
        "TypeError: The added layer must be an instance of class Layer. Found: Tensor('input_1:0')",
        "ValueError: Could not interpret optimizer identifier: <class 'keras.optimizers.Adam'>",
        "AttributeError: module 'numpy' has no attribute 'arrray'",
        "AttributeError: module 'cv2' has no attribute 'imreed'",
        "ImportError: cannot import name 'read_cvs' from 'pandas'. Did you mean: 'read_csv'?",
        "ModuleNotFoundError: No module named 'utils'",
        "/usr/lib/libgomp.so.1 is mapped",
    ],
)
def test_a_slip_in_the_program_gets_no_cause(log):
    assert explain(log).causes == ()


BLAS = "failed to run cuBLAS routine: CUBLAS_STATUS_EXECUTION_FAILED"


@pytest.mark.parametrize(
    ("log", "cause", "options"),
    [
        ("TypeError: ('Keyword argument not understood:', 'input')", "keras-mismatch", "--tf 1.15 --with 'keras<2.3'"),
        ("Unrecognized keyword arguments passed to Embedding: {'input_length': 9}", "keras-mismatch", "--tf 2.15"),
        (
            f"opened dynamic library libcublas.so.10.0\nGeForce RTX 3090\n{BLAS}\nsess.run(a)",
            "gpu-too-new",
            "--tf 1.15 --gpu 8.6",
        ),
        (f"{BLAS}\ntensorflow_core/python/client/session.py", "gpu-too-new", "--tf 1.15"),
        (f"C:\\> tensorflow-gpu 1.14.0\nmajor: 8 minor: 9\n{BLAS}", "gpu-too-new", "--tf 1.14"),
        (
            "external/local_xla/xla/a.cc compute capability: 8.9\ntensorflow_core/python/a.py\n"
            "Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.3.0",
            "cudnn-version-mismatch",
            "--tf 1.15 --gpu 8.9",
        ),
        ("No module named 'tensorflow.contrib.lite'", "tensorflow-too-new", "--tf 1.13"),
        ("ImportError: libcudnn.so.7: cannot open shared object file", "cudnn-missing", "--tf 1.13"),
        (raised("No module named 'imp'", inside("tensorflow/a.py", "import imp")), "python-unsupported", "--tf 2.22"),
        ("/python3.12/ tensorflow 2.17.0 No module named 'imp'", "python-dependency-drift", "--tf 2.17 --python 3.11"),
        ("No module named 'cPickle'", "python-unsupported", None),
        (
            "Using cached PyYAML-5.4.1.tar.gz\nsubprocess-exited-with-error",
            "pip-install-failed",
            "--with pyyaml==5.4.1",
        ),
        (
            "The conflict is caused by:\ntensorflow 2.16.1 depends on numpy>=1.26.0\nold 2.1.0 depends on numpy<1.19.0",
            "requirements-conflict",
            "--with old",
        ),
        ("Check failed: Thread a creation via pthread_create() failed.\nAborted (core dumped)", "thread-limit", None),
        ("failed call to cuInit: CUDA_ERROR_NOT_FOUND: named symbol not found", "driver-library-mismatch", None),
    ],
)
def test_each_kind_gets_advice_that_goes_the_right_way(log, cause, options):
    first = explain(log).causes[0]
    assert (first.cause, first.command) == (cause, options and f"tfenv create {options}")


def test_a_gpu_is_not_too_new_for_tensorflow_1_on_the_runtime():
    log = "_tfenv_runtime/sessions.py\ncompute capability: 8.9\nBlas GEMM launch failed\nCUDA_ERROR_OUT_OF_MEMORY"
    assert [cause.cause for cause in explain(log).causes] == ["gpu-memory-exhausted"]
