"""Turns what has been added to a front end's graph into a GraphDef that the runtime can run."""

import re
from typing import Any, List, Optional, Set

from tensorflow.core.framework import graph_pb2, types_pb2

from . import cudnn, datasets, library, operations

_LARGEST_MESSAGE = 2**31 - 2**24  # protobuf's limit, less room for the rewriting
_INTEGERS = (types_pb2.DT_INT8, types_pb2.DT_INT16, types_pb2.DT_INT32, types_pb2.DT_INT64)
_GPU = re.compile(r"/(device:)?gpu(:(\d+|\*))?", re.IGNORECASE)


class TooLarge(Exception):
    pass


class Addition:
    """The graph's operations from a position on, and those of its functions that are not yet known."""

    def __init__(self, graph: Any, start: int, known_functions: Set[str]) -> None:
        self.definition = graph_pb2.GraphDef()
        self.functions = set(known_functions)
        self.obstacle: Optional[str] = None
        self.leaving_gpu: Set[str] = set()
        self.calls_back_unasked = False  # tf.data runs functions in its own threads, between steps too.
        self._graph = graph
        added = graph.get_operations()[start:]
        self.end = start + len(added)
        self._copy(added)
        functions = self.definition.library.function
        bodies = [(self.definition.node, False)] + [(function.node_def, True) for function in functions]
        for nodes, in_function in bodies:
            self._translate(nodes, in_function)
        for nodes, in_function in bodies:  # Afterwards, since this adds operations that the front end does not know.
            for node in list(nodes):
                datasets.keep_as_built(node, nodes, functions, in_function)

    def _copy(self, added: List[Any]) -> None:
        self.definition.versions.CopyFrom(self._graph.graph_def_versions)
        size = 0
        for operation in added:
            node = operation.node_def
            size += node.ByteSize()
            if size > _LARGEST_MESSAGE:
                raise TooLarge
            self.definition.node.add().CopyFrom(node)
        for function in list(self._graph._functions.values()):
            definition = function.definition
            name = definition.signature.name
            if name in self.functions:
                continue
            size += definition.ByteSize()
            if size > _LARGEST_MESSAGE:
                raise TooLarge
            self.functions.add(name)
            self.definition.library.function.add().CopyFrom(definition)
            if function.grad_func_name:
                self.definition.library.gradient.add(function_name=name, gradient_func=function.grad_func_name)

    def _translate(self, nodes: Any, in_function: bool) -> None:
        for node in list(nodes):
            if "_class" in node.attr:
                self._drop_colocation_with_moved(node)
            if node.op in self.functions:
                continue
            if node.op == "Round" and node.attr["T"].type in _INTEGERS:
                node.op = "Identity"  # The runtime rounds integers to 0.
            if cudnn.rewrite(node, nodes, in_function):
                continue
            verdict = operations.verdict(node.op, self._graph)
            self.obstacle = self.obstacle or verdict.obstacle
            self.calls_back_unasked |= verdict.borrowed and in_function
            if verdict.leaves_gpu:
                self.leaving_gpu.add(node.op)
            if _is_moved(verdict):
                node.device = _GPU.sub("/device:CPU:0", node.device)
                if "_class" in node.attr:
                    del node.attr["_class"]
            node.op = verdict.name

    def _drop_colocation_with_moved(self, node: Any) -> None:
        """Else a borrowed operation would take its gradients to the CPU, or clash with their device."""
        groups = node.attr["_class"].list.s
        kept = [group for group in groups if not self._names_moved(group.decode()[len("loc:@") :])]
        if len(kept) < len(groups):
            del groups[:]
            groups.extend(kept)

    def _names_moved(self, name: str) -> bool:
        operation = self._graph._nodes_by_name.get(name)
        if operation is None or operation.type in self.functions or operation.type in cudnn.CONVERSIONS:
            return False
        return _is_moved(operations.verdict(operation.type, self._graph))


def _is_moved(verdict: operations.Verdict) -> bool:
    """Whether it goes to the CPU wherever the code put it. One that never had a GPU kernel fails as it did in 1.x."""
    return library.has_cuda() and (verdict.leaves_gpu or verdict.refused)
