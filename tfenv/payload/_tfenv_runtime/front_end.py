"""Redirects the front end's calls of its own C library to the runtime. What differs between releases is here.

Everything above those calls stays the real 1.x: the handling of feeds and fetches, and of errors.
"""

import ctypes
import functools
import os
import re
import sys
import threading
from typing import Any, Callable, Dict, List, Optional, Sequence

from tensorflow.core.protobuf import config_pb2
from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.eager import context
from tensorflow.python.framework import errors_impl, ops
from tensorflow.python.util import compat

from . import library, native, notices, operations, sessions
from .sessions import Session

Function = Callable[..., Any]

# The front end finds an error's node by this. Before 1.14 its own pattern wants more than the runtime writes.
_NODE_IN_ERROR = r"\[\[(?:Node: |\{\{node )?([^} ]*)"
_C_API_MODULES = ("tensorflow.python.pywrap_tensorflow", "tensorflow.python.pywrap_tensorflow_internal")
_thread = threading.local()
_eager = threading.Event()


def attach(session_module: Any, settings: library.Settings) -> None:
    """Called when `tensorflow.python.client.session` has run, which in 1.15 it can do under two names."""
    if native.RELEASE < (1, 4):
        raise RuntimeError(native.NAME + " is too old for it")
    if library.api.settings is None:
        library.api.settings = settings
        _redirect_sessions()
        _redirect_devices()
        _watch_native_work()
    base = session_module.BaseSession
    _wrap(base, "__init__", _init_session)
    _wrap(base, "_extend_graph", _extend_if_grown)
    _wrap(base, "list_devices", functools.partial(_list_session_devices, session_module._DeviceAttributes))
    if native.RELEASE < (1, 14):
        skipped = base._NODEDEF_NAME_RE.groups > 1  # From 1.11 on, the name is the third group.
        base._NODEDEF_NAME_RE = re.compile("()()" + _NODE_IN_ERROR if skipped else _NODE_IN_ERROR)


def _wrap(owner: Any, name: str, wrapper: Function) -> None:
    """The wrapper gets the original as its first argument. A name that this release lacks is passed over."""
    original = getattr(owner, name, None)
    if original is None:
        return

    @functools.wraps(original)
    def wrapped(*arguments: Any, **keywords: Any) -> Any:
        return wrapper(original, *arguments, **keywords)

    _replace(owner, name, wrapped)


def _replace(owner: Any, name: str, function: Function) -> None:
    owners = [owner]
    if owner is c_api:  # 1.15 imports this module twice, and each copy takes its names from the internal one.
        owners += [sys.modules[module] for module in _C_API_MODULES if module in sys.modules]
    for each in owners:
        setattr(each, name, function)


# ---- Sessions ----


def _redirect_sessions() -> None:
    """Until 1.7 the front end uses the older C API, which takes names. Some releases pass a status, which stays OK."""
    for name in "TF_NewSession", "TF_NewSessionRef", "TF_NewDeprecatedSession":
        _wrap(c_api, name, functools.partial(_new_session, name))
    for name in "ExtendSession", "TF_ExtendGraph":
        _wrap(c_api, name, _extend)
    _wrap(c_api, "TF_Reset", _reset)
    replacements: Dict[str, Function] = {
        "TF_SessionRun_wrapper": _run,
        "TF_Run": _run_by_names,
        "TF_SessionPRunSetup_wrapper": _set_up_partial_run,
        "TF_PRunSetup": _set_up_partial_run,
        "TF_SessionPRun_wrapper": _partial_run,
        "TF_PRun": _partial_run,
    }
    for kind in "Session", "DeprecatedSession":
        replacements["TF_{}MakeCallable".format(kind)] = _make_callable
        replacements["TF_{}RunCallable".format(kind)] = _run_callable
        replacements["TF_{}ReleaseCallable".format(kind)] = lambda session, number, *_: session.release_callable(number)
        replacements["TF_{}ListDevices".format(kind)] = _refuse_device_list
        replacements["TF_Close" + kind] = lambda session, *_: session.close()
        replacements["TF_Delete" + kind] = lambda session, *_: session.close()
    for name, replacement in replacements.items():
        if hasattr(c_api, name):
            _replace(c_api, name, _dispatcher(getattr(c_api, name), replacement))


def _dispatcher(original: Function, replacement: Function, ours: type = Session) -> Function:
    """It is called from `__del__` too, so it uses no globals, which may be gone at exit."""

    def dispatch(session: Any, *arguments: Any) -> Any:
        if not isinstance(session, ours):
            return original(session, *arguments)
        stand_in: Any = session
        if stand_in.native is not None:
            return original(stand_in.native, *arguments)
        return replacement(session, *arguments)

    return dispatch


def _init_session(original: Function, self: Any, *arguments: Any, **keywords: Any) -> None:
    self._session = None  # `__del__` reads it, also after a failure.
    _thread.opening = self
    try:
        original(self, *arguments, **keywords)
    finally:
        _thread.opening = None


def _new_session(name: str, original: Function, *arguments: Any) -> Any:
    owner = getattr(_thread, "opening", None)
    if owner is not None and not native.is_wanted():
        if not owner._target:
            reopen = functools.partial(_open_native, name, original, owner._graph, owner._config)
            return Session(owner._graph, owner._config, reopen)
        notices.warn("a Session with a target is run by {}, which has no GPU here.".format(native.NAME))
    with native.starting():
        return original(*arguments)


def _open_native(name: str, create: Function, graph: Any, wanted: Any) -> Any:
    config = config_pb2.ConfigProto()
    if wanted is not None:
        config.CopyFrom(wanted)
    config.allow_soft_placement |= library.has_cuda()  # The code has been shown GPUs, which this session lacks.
    options = c_api.TF_NewSessionOptions(target=b"", config=config)
    arguments = [options] if name == "TF_NewDeprecatedSession" else [graph._c_graph, options]
    try:
        with native.starting():
            if native.RELEASE >= (1, 8):
                return create(*arguments)
            with errors_impl.raise_exception_on_not_ok_status() as status:
                return create(*arguments, status)
    finally:
        c_api.TF_DeleteSessionOptions(options)


def _extend_if_grown(original: Function, self: Any) -> None:
    """Spares each step the graph's lock, which pays for most of what the calls through ctypes cost."""
    session = self._session
    if not isinstance(session, Session) or not session.is_current():
        original(self)


def _extend(original: Function, session: Any, *arguments: Any) -> None:
    if not isinstance(session, Session):
        original(session, *arguments)
        return
    session.extend()
    if session.native is not None:
        original(session.native, *arguments)


def _reset(original: Function, target: Optional[bytes], containers: Any = None, config: Any = None) -> None:
    if not target:
        sessions.reset(containers or [], config)
    original(target, containers, config)


def _tensor_name(output: Any) -> bytes:
    if isinstance(output, (bytes, str)):
        return compat.as_bytes(output)
    return "{}:{}".format(c_api.TF_OperationName(output.oper), output.index).encode()


def _operation_name(operation: Any) -> bytes:
    if isinstance(operation, (bytes, str)):
        return compat.as_bytes(operation)
    return c_api.TF_OperationName(operation).encode()


def _by_name(feeds: Dict[Any, Any]) -> Dict[bytes, Any]:
    return {_tensor_name(output): value for output, value in feeds.items()}


def _run(session: Session, options: Any, feeds: Any, fetches: Any, targets: Any, metadata: Any, *_: Any) -> List[Any]:
    values, data = session.run(
        c_api.TF_GetBuffer(options) if options else None,
        _by_name(feeds),
        [_tensor_name(output) for output in fetches],
        [_operation_name(operation) for operation in targets],
        metadata is not None,
    )
    _fill(metadata, data)
    return values


def _run_by_names(session: Session, options: Any, feeds: Any, fetches: Any, targets: Any, _: Any, metadata: Any) -> Any:
    return _run(session, options, feeds, fetches, targets, metadata)


def _set_up_partial_run(session: Session, feeds: Any, fetches: Any, targets: Any, *_: Any) -> str:
    return session.set_up_partial_run(
        [_tensor_name(output) for output in feeds],
        [_tensor_name(output) for output in fetches],
        [_operation_name(operation) for operation in targets],
    )


def _partial_run(session: Session, name: str, feeds: Any, fetches: Any, *_: Any) -> List[Any]:
    return session.partial_run(name, _by_name(feeds), [_tensor_name(output) for output in fetches])


def _make_callable(session: Session, options: Any, *_: Any) -> int:
    return session.make_callable(c_api.TF_GetBuffer(options))


def _run_callable(session: Session, number: int, values: Sequence[Any], *rest: Any) -> List[Any]:
    results, data = session.run_callable(number, values)
    _fill(rest[-1], data)
    return results


def _refuse_device_list(*_: Any) -> None:
    raise errors_impl.UnimplementedError(None, None, "tfenv: use Session.list_devices() to list a session's devices.")


def _fill(buffer: Any, data: bytes) -> None:
    """Puts the data into an empty buffer of the front end, which will parse and free it."""
    if buffer is None or not data:
        return
    filled = c_api.TF_NewBufferFromString(data)
    size = 3 * ctypes.sizeof(ctypes.c_void_p)  # the data, its length, and the function that frees it
    ctypes.memmove(int(buffer.this), int(filled.this), size)
    ctypes.memset(int(filled.this), 0, size)
    c_api.TF_DeleteBuffer(filled)


# ---- Devices ----


def _redirect_devices() -> None:
    _wrap(c_api, "IsGoogleCudaEnabled", lambda _: library.has_cuda())
    _wrap(c_api, "TF_ListPhysicalDevices", lambda _: library.physical_devices())
    _wrap(c_api, "list_devices", _list_local_devices)
    # Distribution strategies ask the eager context, even in a graph, and would settle for its CPU in silence.
    _wrap(context.Context, "num_gpus", _count_gpus)
    _wrap(context.Context, "devices", _name_devices)
    _wrap(context.Context, "list_logical_devices", _list_logical_devices)


def _list_session_devices(row: Any, original: Function, self: Any) -> Any:
    session = self._session
    if not isinstance(session, Session) or session.native is not None:
        return original(self)
    count = row.__init__.__code__.co_argcount - 1  # The incarnation came later.
    rows = [(item.name, item.device_type, item.memory_limit, item.incarnation) for item in session.devices()]
    return [row(*values[:count]) for values in rows]


def _list_local_devices(_: Function, session_config: Any = None) -> List[bytes]:
    found = sessions.devices(session_config)
    for device in found:
        device.name = device.name[device.name.index("/device:") :]
    return [device.SerializeToString() for device in found]


def _is_eager(eager_context: Any) -> bool:
    """Also true inside `tf.py_function`. Before 1.7 the method has another name."""
    if _eager.is_set():
        return True
    return eager_context.executing_eagerly() if native.RELEASE >= (1, 7) else eager_context.in_eager_mode()


def _graph_devices(eager_context: Any) -> List[Any]:
    return sessions.devices(eager_context.config if hasattr(eager_context, "config") else eager_context._config)


def _count_gpus(original: Function, self: Any) -> int:
    if _is_eager(self):
        return original(self)
    return sum(device.device_type == "GPU" for device in _graph_devices(self))


def _name_devices(original: Function, self: Any) -> List[str]:
    if _is_eager(self):
        return original(self)
    return [device.name for device in _graph_devices(self)]


def _list_logical_devices(original: Function, self: Any, device_type: Optional[str] = None) -> List[Any]:
    if _is_eager(self):
        return original(self, device_type)
    found = [context.LogicalDevice(device.name, device.device_type) for device in _graph_devices(self)]
    return [device for device in found if device_type in (None, device.device_type)]


# ---- What stays with the real 1.x ----


def _watch_native_work() -> None:
    _wrap(ops, "enable_eager_execution", _enable_eager_execution)
    _wrap(c_api, "TFE_NewContext", _start_native)
    _wrap(c_api, "TF_NewCluster", _start_native)
    _wrap(c_api, "TF_NewServer", _new_server)
    _wrap(c_api, "PyServer_New", _new_server)
    _wrap(c_api, "TF_LoadLibrary", _load_library)


def _start_native(original: Function, *arguments: Any) -> Any:
    with native.starting():
        return original(*arguments)


def _enable_eager_execution(original: Function, *arguments: Any, **keywords: Any) -> None:
    original(*arguments, **keywords)
    _eager.set()
    notices.warn("eager execution runs on the CPU, in {}. Only a Session uses the runtime.".format(native.NAME))


def _new_server(original: Function, *arguments: Any) -> Any:
    notices.warn("tf.train.Server runs on the CPU, in {}.".format(native.NAME))
    return _start_native(original, *arguments)


def _load_library(original: Function, path: Any, *arguments: Any) -> Any:
    handle = original(path, *arguments)
    package = os.path.dirname(os.path.dirname(os.path.abspath(c_api.__file__)))
    if handle and not os.path.abspath(compat.as_str(path)).startswith(os.path.join(package, "")):
        operations.note_library(c_api.TF_GetOpList(handle))
    return handle
