"""`explain` on whole kinds of fault, and on the mistakes in a program that look like them."""

import pytest

from tfenv import explain

SITE = "/env/lib/python3.9/site-packages"
IMPORTING = ("tensorflow/__init__.py", "<module>", "from tensorflow.python import tools")
LOADING = ("keras/engine/base_layer.py", "from_config", "return cls(**config)")
DRIFT, KERAS, COMPANION = "python-dependency-drift", "keras-mismatch", "companion-mismatch"


def raised(error, *frames):
    lines = ["Traceback (most recent call last):", '  File "train.py", line 3, in <module>', "    main()"]
    for path, function, source in frames:
        place = path if path.startswith("/") else f"{SITE}/{path}"
        lines += [f'  File "{place}", line 10, in {function}', f"    {source}"]
    return "\n".join([*lines, error])


def inside(path, source="run()"):
    return path, "call", source


BY_PLACE = [
    (DRIFT, "TypeError: unhashable type: 'list'", [IMPORTING, inside("jax/core.py")]),
    (DRIFT, "ImportError: cannot import name 'Self' from 'typing_extensions'", [IMPORTING]),
    ("numpy-incompatible", "TypeError: bad dtype", [IMPORTING, inside("numpy/core/records.py")]),
    ("protobuf-incompatible", "TypeError: bad field", [IMPORTING, inside("google/protobuf/descriptor.py")]),
    ("tensorflow-damaged", "ImportError: cannot import name 'gone' from 'tensorflow.python.util'", [IMPORTING]),
    (
        "tensorflow-damaged",
        "ModuleNotFoundError: No module named 'tensorflow.python.gone'",
        [inside("tensorflow/python/ops/a.py")],
    ),
    (
        DRIFT,
        "ImportError: cannot import name 'gone' from 'tensorflow.python.ops'",
        [inside("tensorflow_estimator/a.py")],
    ),
    (DRIFT, "ModuleNotFoundError: No module named 'tensorflow_estimator.python.api'", []),
    (COMPANION, "AttributeError: module 'tensorflow_hub.tf_v1' has no attribute 'estimator'", []),
    (
        COMPANION,
        "TypeError: bad base",
        [("tensorflow_probability/__init__.py", "<module>", "import a"), inside("attr/a.py")],
    ),
    (
        KERAS,
        "TypeError: softmax() got an unexpected keyword argument 'axis'",
        [inside("keras/backend.py", "softmax(x, axis=axis)")],
    ),
    (KERAS, "AttributeError: 'Node' object has no attribute 'shapes'", [inside("keras/engine/network.py")]),
    ("saved-model-incompatible", "TypeError: string indices must be integers", [LOADING]),
]


@pytest.mark.parametrize(("cause", "error", "frames"), BY_PLACE)
def test_an_unknown_error_is_judged_by_where_it_was_raised(cause, error, frames):
    first = explain(raised(error, *frames)).causes[0]
    assert (first.cause, first.confidence, first.evidence) == (cause, "likely", error)


def test_a_notebooks_traceback_is_judged_too():
    log = f"File {SITE}/tensorflow/__init__.py:37\n---> 37 import a\n\n"
    log += f"File {SITE}/scipy/a.py:5\n----> 5 b()\n\nValueError: c"
    assert explain(log).causes[0].cause == DRIFT


def test_an_error_with_known_words_gets_no_guess_beside_it():
    log = raised("ImportError: numpy.core.multiarray failed to import", IMPORTING)
    assert [cause.cause for cause in explain(log).causes] == ["numpy-incompatible"]


@pytest.mark.parametrize(
    "log",
    [
        raised("TypeError: fit() got an unexpected keyword argument 'epoch'"),
        raised("TypeError: fit() got an unexpected keyword argument 'epoch'", inside("keras/a.py", "fn(**kwargs)")),
        raised("AttributeError: 'Sequential' object has no attribute 'fitt'"),
        raised("AttributeError: 'NoneType' object has no attribute 'shape'", inside("keras/engine/training.py")),
        raised("AttributeError: 'Net' object has no attribute 'head'", inside("keras/a.py"), inside("/home/net.py")),
        raised("ValueError: Shapes (3,) and (4,) are incompatible", inside("keras/losses.py")),
        raised("ValueError: Unknown layer: MyAttention", LOADING),
        raised("TypeError: Cannot convert 1.5 to int32", inside("tensorflow/python/framework/ops.py")),
        raised("ImportError: cannot import name 'helper' from 'tf_utils' (/home/tf_utils.py)"),
        raised("AttributeError: 'Index' object has no attribute 'a'", inside("pandas/core/frame.py")),
        raised("TypeError: load_image() got an unexpected keyword argument 'filter'"),
        raised("AttributeError: 'Loader' object has no attribute '_cache'"),
        raised("AttributeError: 'Sequential' object has no attribute 'output_shape'", inside("torch/nn/module.py")),
        "NotFoundError: Key conv1/kernel not found in checkpoint",
        "ValueError: Unknown layer: Attention",
        "AttributeError: 'Model' object has no attribute 'lr'",
        "No matching distribution found for my-own-tools",
        "RuntimeWarning: numpy.dtype size changed, may indicate binary incompatibility. Expected 96, got 88",
        "Failed building wheel for termcolor\nSuccessfully installed termcolor-1.1.0",
        "to /device:GPU:1 but available devices are [ /job:localhost/replica:0/task:0/device:CPU:0, "
        "/job:localhost/replica:0/task:0/device:GPU:0 ]",
    ],
)
def test_a_mistake_in_the_program_gets_no_cause(log):
    assert explain(log).causes == ()


@pytest.mark.parametrize(
    ("cause", "log"),
    [
        ("pip-install-failed", "ERROR: Failed building wheel for h5py"),
        (
            "pip-install-failed",
            "It is a distutils installed project and thus we cannot accurately determine which files",
        ),
        ("pip-install-failed", "Could not install packages due to an OSError: [Errno 28] No space left on device"),
        ("pip-install-failed", "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE."),
        ("host-memory-exhausted", "OOM when allocating tensor with shape[9] on /task:0/device:CPU:0 by allocator cpu"),
        ("gpu-memory-exhausted", "OOM when allocating tensor with shape[9] on /device:GPU:0 by allocator GPU_0_bfc"),
        ("host-memory-exhausted", "terminate called after throwing an instance of 'std::bad_alloc'"),
        ("gpu-unusable", "could not synchronize on CUDA context: CUDA_ERROR_LAUNCH_FAILED"),
        ("gpu-not-used", "Default MaxPoolingOp only supports NHWC on device type CPU"),
        ("gpu-not-used", "No OpKernel was registered to support Op 'A'. Registered devices: [CPU]\n device='GPU'"),
        ("libdevice-missing", "UnknownError: JIT compilation failed. [Op:Pow]"),
        ("tf1-code-on-tf2", "RuntimeError: tf.summary.FileWriter is not compatible with eager execution."),
        ("tf1-code-on-tf2", "n = x.get_shape()[1].value\nAttributeError: 'int' object has no attribute 'value'"),
        ("tensorflow-too-new", "TypeError: Expected int32, got list containing Tensors of type '_Message' instead."),
        (KERAS, "TypeError: fit() got an unexpected keyword argument 'nb_epoch'"),
        (KERAS, "ValueError: Cannot convert '7' to a shape."),
        (KERAS, "ImportError: Keras cannot be imported. Check that it is installed."),
        (KERAS, "AttributeError: 'Model' object has no attribute '_get_distribution_strategy'"),
        ("saved-model-incompatible", "ValueError: Improper config format: {'l1': 0.0}"),
        ("saved-model-incompatible", "The difference is larger than TensorFlow's forward compatibility guarantee."),
        ("protobuf-incompatible", "TypeError: Descriptors should not be created directly"),
        (DRIFT, "ValueError: Duplicate plugins for name projector"),
        ("framework-conflict", 'ImportError: generic_type: type "InterpreterWrapper" is already registered!'),
        ("framework-conflict", "libtensorflow_cc.so.2: undefined symbol: ncclCommRegister"),
        ("python-unsupported", "ImportError: /env/_pywrap_tensorflow.so: invalid ELF header"),
        (
            "system-libs-incompatible",
            "_pywrap_tensorflow.so, 2): Symbol not found: _a\n Expected in: /usr/lib/libSystem",
        ),
        ("tf1-code-on-tf2", "TypeError: Tensor is unhashable if Tensor equality is enabled."),
        ("tensorflow-too-new", "AttributeError: module 'tensorflow' has no attribute 'pack'"),
        (
            "tensorflow-too-old",
            "tf.nn.softmax(x, axis=1)\nTypeError: softmax() got an unexpected keyword argument 'axis'",
        ),
        (KERAS, "TypeError: Could not build a TypeSpec for <KerasTensor: shape=(None, 4)"),
        (KERAS, "--> 1 from keras.layers import Merge\n    2 x = 1\nImportError: cannot import name 'Merge'"),
        ("no-such-release", "No matching distribution found for tf-nightly==2.4.0.dev20200810"),
        ("companion-no-wheel", "No matching distribution found for tensorboard<2.2.0,>=2.1.0"),
        ("host-memory-exhausted", "Epoch 1/5\nKilled\n"),
        ("package-missing", "ImportError: No module named tensorflow_hub"),
    ],
)
def test_each_wording_gets_its_cause(cause, log):
    assert explain(log).causes[0].cause == cause


# Shortened from public reports, and model-labelled.
@pytest.mark.parametrize(
    ("cause", "log"),
    [
        (KERAS, "AttributeError: 'Conv2D' object has no attribute 'inbound_nodes'"),
        (KERAS, "AttributeError: 'Sequential' object has no attribute '_compile_time_distribution_strategy'"),
        (KERAS, "x = merge([a, b], mode='sum')\nTypeError: 'module' object is not callable"),
        (KERAS, "plt.plot(history.history['acc'])\nKeyError: 'acc'"),
        (KERAS, "module 'tensorflow._api.v2.compat.v2.__internal__' has no attribute 'register_load_context_function'"),
        (KERAS, "AttributeError: module 'tensorflow.python.framework.ops' has no attribute '_TensorLike'"),
        ("tf1-code-on-tf2", "TypeError: dropout_v2() got an unexpected keyword argument 'keep_prob'"),
        ("tf1-code-on-tf2", "TypeError: conv2d_v2() got an unexpected keyword argument 'filter'"),
        ("tf1-code-on-tf2", "AttributeError: Tensor.op is meaningless when eager execution is enabled."),
        ("tf1-code-on-tf2", "ValueError: Tensorflow 1 is unsupported in Colab."),
        ("tensorflow-too-old", "TypeError: reduce_mean() got an unexpected keyword argument 'keepdims'"),
        ("tensorflow-too-old", "OSError: Tensorflow version must >= 1.4.0"),
        ("tensorflow-too-new", "AttributeError: module 'tensorflow.contrib.data' has no attribute 'Dataset'"),
        ("tensorflow-too-new", "ModuleNotFoundError: No module named 'tensorflow_core'"),
        ("tensorflow-too-new", "module 'tensorflow.python.eager.backprop' has no attribute '_record_gradient'"),
        ("tensorflow-damaged", "AttributeError: module 'tensorflow' has no attribute '__version__'"),
        ("saved-model-incompatible", "NotFoundError: Key RNN/basic_lstm_cell/bias not found in checkpoint"),
        ("saved-model-incompatible", "op_def = op_dict[node.op]\nKeyError: u'SelectV2'"),
        ("saved-model-incompatible", "load_model('a.h5')\nTypeError: ('Keyword argument not understood:', 'groups')"),
        ("saved-model-incompatible", "ValueError: Unknown initializer: GlorotUniform"),
        ("saved-model-incompatible", "ValueError: Unknown layer: Rescaling"),
        ("saved-model-incompatible", "ValueError: Unknown activation function:swish"),
        (DRIFT, "Warning! ***HDF5 library version mismatched error***"),
        ("gpu-not-used", "No OpKernel was registered to support Op 'CudnnRNN'. Registered devices: [CPU]"),
        ("python-unsupported", "ModuleNotFoundError: No module named '_pywrap_tensorflow_internal'"),
        ("x86-emulated-on-arm", "_pywrap_tensorflow_internal.so: mach-o, but wrong architecture"),
        ("pip-install-failed", "Could not install packages due to an OSError: [WinError 5] Access is denied: 'a.pyd'"),
        ("cpu-no-avx", "On Linux: zsh: illegal hardware instruction  python train.py"),
        ("gpu-not-used", ">>> [d.name for d in device_lib.list_local_devices()]\n['/device:CPU:0']"),
        ("saved-model-incompatible", "Perhaps the file is corrupt or was produced by a newer version of TensorFlow"),
        ("pip-install-failed", "error: metadata-generation-failed"),
        ("companion-no-wheel", "No matching distribution found for keras_preprocessing==1.0.7"),
        ("companion-no-wheel", "No matching distribution found for mediapipe"),
        (COMPANION, "NotFoundError: libtensorflow_framework.so: cannot open shared object file"),
        (COMPANION, "a.cpp:1:42: fatal error: tensorflow/core/framework/op.h: No such file or directory"),
        (DRIFT, "AttributeError: module 'scipy.misc' has no attribute 'imread'"),
        (DRIFT, "TypeError: this __dict__ descriptor does not support '_DictWrapper' objects"),
        (DRIFT, raised("ImportError: cannot import name 'escape' from 'jinja2'", inside("flask/app.py"))),
        ("protobuf-incompatible", raised("TypeError: bad file", IMPORTING, inside("tensorflow/core/graph_pb2.py"))),
        ("package-missing", "ModuleNotFoundError: No module named 'tensorflow_examples'"),
        ("cudnn-version-mismatch", "FailedPreconditionError: DNN library initialization failed."),
        ("container-no-gpu", "fork/exec /usr/bin/nvidia-container-runtime: no such file or directory"),
        ("gpu-unusable", "failed call to cuDevicePrimaryCtxRetain: CUDA_ERROR_UNKNOWN"),
        ("host-memory-exhausted", "DLL load failed: The paging file is too small for this operation to complete."),
        ("system-libs-incompatible", "ImportError: libGL.so.1: cannot open shared object file"),
    ],
)
def test_each_reported_kind_gets_its_cause(cause, log):
    assert explain(log).causes[0].cause == cause


def test_a_name_that_came_and_went_is_sure_only_where_the_log_is_from_after_it():
    log = "AttributeError: module '{}.nn' has no attribute 'rnn_cell'"
    assert explain(log.format("tensorflow")).causes[0].confidence == "likely"
    assert explain(log.format("tensorflow._api.v2")).causes[0].confidence == "sure"


MAMBA = "error libmamba Could not solve for environment specs\n  The following packages are incompatible\n"


# The first three are from real runs of Poetry and micromamba.
@pytest.mark.parametrize(
    ("log", "cause", "options"),
    [
        (
            "So, because study depends on both tensorflow (2.13.1) and tensorflow-text (^2.15),\n"
            "version solving failed.",
            "requirements-conflict",
            "--tf 2.13 --with 'tensorflow-text==2.13.*'",
        ),
        (
            f"{MAMBA}  ├─ numpy =2.0 * is requested and can be installed;\n"
            "  └─ tensorflow =2.15 * is not installable because there are no viable options",
            "requirements-conflict",
            "--tf 2.15 --with numpy",
        ),
        (
            f"{MAMBA}  ├─ python =3.12 * is installable and it requires\n"
            "  └─ tensorflow =2.10 * is not installable because there are no viable options",
            "python-unsupported",
            "--tf 2.10",
        ),
        (
            f"{MAMBA}  └─ labtool is uninstallable because it requires\n"
            "     └─ tensorflow >=2.1.0,<2.6.0 , which requires",
            "requirements-conflict",
            "--tf 2.5",
        ),
        (
            "UnsatisfiableError: The following specifications were found to be incompatible with each other:\n"
            "tensorflow=2.1 -> numpy[version='>=1.16']\nscipy=1.9 -> numpy[version='>=1.19']",
            "requirements-conflict",
            "--tf 2.1 --with scipy",
        ),
    ],
)
def test_a_conflict_of_poetrys_or_condas_keeps_tensorflow_and_frees_the_rest(log, cause, options):
    first = explain(log).causes[0]
    assert (first.cause, first.command) == (cause, f"tfenv create {options}")
