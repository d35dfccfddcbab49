"""A session of the runtime, standing where the front end keeps its pointer to one of its own."""

import atexit
import contextlib
import ctypes
import os
import threading
import weakref
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Set, Tuple

from tensorflow.core.framework import device_attributes_pb2
from tensorflow.core.protobuf import config_pb2
from tensorflow.python.framework import errors_impl

from . import graphs, library, native, notices, tensors
from .library import CppVector, Room, api, c_array, call, call_cpp, serialized, strings

_CppTensor = ctypes.c_int64 * 4
_SECONDS_TO_STOP = 5


class _Handle:
    """Owns the runtime's session. Each call holds a reference, so closing never frees it under a running step."""

    def __init__(self, config: Any) -> None:
        self.pointer: Optional[int] = None
        self._process = os.getpid()
        with _options(config) as options:
            self.pointer = call(api.NewDeprecatedSession, options)

    def is_inherited(self) -> bool:
        """After `fork` the session's threads are not there, and stopping them would wait for ever."""
        return self._process != os.getpid()

    def cpp_session(self) -> Optional[int]:
        assert self.pointer
        return ctypes.c_void_p.from_address(self.pointer).value

    def __del__(self) -> None:
        try:
            if self.pointer and not self.is_inherited():
                call(api.DeleteDeprecatedSession, self.pointer)
        except (AttributeError, TypeError):  # At exit, this module's globals may be gone.
            pass


class Session:
    def __init__(self, graph: Any, config: Any, open_native: Callable[[], Any]) -> None:
        self.native: Any = None  # the session of the real 1.x that has taken this one's place, if any
        self._graph = graph
        self._open_native = open_native
        self._handle: Optional[_Handle] = _Handle(config)
        self._lock = threading.Lock()
        self._operations_sent = 0
        self._functions_sent: Set[str] = set()
        self._fetch_counts: Dict[int, int] = {}

    def _call(self, function: Any, *arguments: Any) -> Any:
        handle = self._hold()
        try:
            return call(function, handle.pointer, *arguments)
        finally:
            del handle  # A traceback keeps this frame, and must not keep the session's memory.

    def _call_cpp(self, function: Any, *arguments: Any) -> None:
        handle = self._hold()
        try:
            call_cpp(function, handle.cpp_session(), *arguments)
        finally:
            del handle

    def _hold(self) -> _Handle:
        handle = self._handle
        if handle is None:
            raise errors_impl.CancelledError(None, None, "Session has been closed.")
        return handle

    def close(self) -> None:
        """Cancels the running steps. The memory is freed when the last of them has returned."""
        handle = self._handle
        self._handle = None
        if handle and not handle.is_inherited():
            call(api.CloseDeprecatedSession, handle.pointer)

    def is_current(self) -> bool:
        return len(self._graph._nodes_by_id) == self._operations_sent

    def extend(self) -> None:
        with self._lock:
            if self.native is None and not self.is_current():
                self._extend()

    def _extend(self) -> None:
        is_fresh = not self._operations_sent
        try:
            addition = graphs.Addition(self._graph, self._operations_sent, self._functions_sent)
        except graphs.TooLarge:
            if is_fresh:
                self._give_way("its graph is over 2 GB")
                return
            text = "tfenv: over 2 GB were added to the graph at once, which is more than the runtime can be handed."
            raise errors_impl.UnimplementedError(None, None, text) from None
        if addition.obstacle and is_fresh:
            self._give_way(addition.obstacle)
            return
        if addition.leaving_gpu and any(device.device_type == "GPU" for device in self.devices()):
            for name in sorted(addition.leaving_gpu):
                notices.warn("{} runs on the CPU, in {}: the runtime lacks it.".format(name, native.NAME))
        if addition.calls_back_unasked:
            _calling_back.add(self)
        data = addition.definition.SerializeToString()
        try:
            self._call(api.ExtendGraph, data, len(data))
        except KeyboardInterrupt:  # Python raises it when the call has returned, and a notebook goes on afterwards.
            self._note_sent(addition)
            raise
        self._note_sent(addition)

    def _note_sent(self, addition: graphs.Addition) -> None:
        self._functions_sent = addition.functions
        self._operations_sent = addition.end

    def _give_way(self, reason: str) -> None:
        """Right only before the first step, while the runtime's session holds no variable."""
        self._hold()
        notices.warn("this whole Session runs on the CPU, in {}: {}.".format(native.NAME, reason))
        self.native = self._open_native()
        self.close()

    def run(
        self,
        options: Optional[bytes],
        feeds: Dict[bytes, Any],
        fetches: Sequence[bytes],
        targets: Sequence[bytes],
        with_metadata: bool,
    ) -> Tuple[List[Any], bytes]:
        """The fetched values, and the serialized RunMetadata."""
        outputs = c_array(ctypes.c_void_p, len(fetches))()
        given = api.NewBufferFromString(options, len(options)) if options else None
        wanted = api.NewBuffer() if with_metadata else None
        metadata = b""
        try:
            with tensors.Feeds(feeds.values()) as inputs:
                fed = (strings(list(feeds)), inputs, len(feeds))
                fetched = (strings(fetches), outputs, len(fetches))
                self._call(api.Run, given, *fed, *fetched, strings(targets), len(targets), wanted)
        finally:
            if given:
                api.DeleteBuffer(given)
            if wanted:
                metadata = library.take_buffer(wanted)
        return tensors.take_all(outputs), metadata

    def set_up_partial_run(self, feeds: Sequence[bytes], fetches: Sequence[bytes], targets: Sequence[bytes]) -> str:
        name = ctypes.c_char_p()
        lists = (strings(feeds), len(feeds), strings(fetches), len(fetches), strings(targets), len(targets))
        self._call(api.PRunSetup, *lists, ctypes.byref(name))
        text = (name.value or b"").decode()
        api.DeletePRunHandle(name)
        return text

    def partial_run(self, name: str, feeds: Dict[bytes, Any], fetches: Sequence[bytes]) -> List[Any]:
        outputs = c_array(ctypes.c_void_p, len(fetches))()
        with tensors.Feeds(feeds.values()) as inputs:
            fed = (strings(list(feeds)), inputs, len(feeds))
            self._call(api.PRun, name.encode(), *fed, strings(fetches), outputs, len(fetches), None, 0)
        return tensors.take_all(outputs)

    def make_callable(self, options: bytes) -> int:
        """Through C++, since a run of the C API cannot connect two tensors, as Keras does to read from a dataset."""
        number = ctypes.c_int64()
        with _cpp_object(api.ConstructCallableOptions, api.DestroyCallableOptions) as message:
            api.ParseMessage(message, options, len(options))
            self._call_cpp(api.MakeCallable, message, ctypes.byref(number))
        self._fetch_counts[number.value] = len(config_pb2.CallableOptions.FromString(options).fetch)
        return number.value

    def run_callable(self, number: int, values: Sequence[Any]) -> Tuple[List[Any], bytes]:
        with contextlib.ExitStack() as stack:
            feeds, feed_vector = stack.enter_context(_cpp_tensors(len(values)))
            fetches, fetch_vector = stack.enter_context(_cpp_tensors(self._fetch_counts[number]))
            message = stack.enter_context(_cpp_object(api.ConstructRunMetadata, api.DestroyRunMetadata))
            with tensors.Feeds(values, for_cpp=True) as inputs:
                for index, feed in enumerate(feeds):
                    call_cpp(api.TensorToCpp, inputs[index], feed)
            self._call_cpp(api.RunCallable, number, feed_vector, fetch_vector, message)
            outputs = [call(api.TensorFromCpp, fetch) for fetch in fetches]
            metadata = serialized(api.SerializeMessage, message)
        return tensors.take_all(outputs), metadata

    def release_callable(self, number: int) -> None:
        handle = self._handle
        if handle and not handle.is_inherited():
            call_cpp(api.ReleaseCallable, handle.cpp_session(), number)
        del self._fetch_counts[number]

    def devices(self) -> List[Any]:
        return _take_devices(self._call(api.DeprecatedSessionListDevices))


def devices(config: Any) -> List[Any]:
    """The DeviceAttributes that a session of that configuration has."""
    handle = _Handle(config)
    return _take_devices(call(api.DeprecatedSessionListDevices, handle.pointer))


def reset(containers: Sequence[bytes], config: Any) -> None:
    with _options(config) as options:
        call(api.Reset, options, strings(containers), len(containers))


def _take_devices(found: int) -> List[Any]:
    """The C API gives no GPU's description, which holds its name and capability. Its list is a vector of messages."""
    try:
        vector = CppVector.from_address(found)
        size = (vector.end - vector.begin) // api.DeviceListCount(found)
        messages = [serialized(api.SerializeMessage, place) for place in range(vector.begin, vector.end, size)]
    finally:
        api.DeleteDeviceList(found)
    return [device_attributes_pb2.DeviceAttributes.FromString(message) for message in messages]


@contextlib.contextmanager
def _options(config: Any) -> Iterator[int]:
    options = api.NewSessionOptions()
    try:
        if config is not None:
            data = config.SerializeToString()
            call(api.SetConfig, options, data, len(data))
        yield options
    finally:
        api.DeleteSessionOptions(options)


@contextlib.contextmanager
def _cpp_object(construct: Any, destroy: Any) -> Iterator[Any]:
    room = Room()
    construct(room, None)
    try:
        yield room
    finally:
        destroy(room)


@contextlib.contextmanager
def _cpp_tensors(count: int) -> Iterator[Tuple[Any, Any]]:
    """Empty tensors, and a vector over them. It has its final size, so the runtime never reallocates it."""
    items = (_CppTensor * count)()
    for item in items:
        api.ConstructTensor(item)
    begin = ctypes.addressof(items)
    end = begin + ctypes.sizeof(items)
    try:
        yield items, ctypes.byref(CppVector(begin, end, end))
    finally:
        for item in items:
            api.DestroyTensor(item)


_calling_back: "weakref.WeakSet[Session]" = weakref.WeakSet()


@atexit.register
def _stop_calling_back() -> None:
    """A thread that calls into Python while it shuts down is killed, in the middle of the runtime's C++."""
    for session in list(_calling_back):
        closing = threading.Thread(target=session.close, daemon=True)  # A generator may never return.
        closing.start()
        closing.join(_SECONDS_TO_STOP)
