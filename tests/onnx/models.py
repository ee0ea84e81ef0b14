"""Writes small models for the tests, and finds what they should give."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime
from harness import Array, Call, Case
from numpy.typing import DTypeLike

IR_VERSION = 10


@dataclass
class Random:
    """An input that is drawn anew for each call. An extent that is text is a symbol."""

    shape: Sequence[int | str]
    dtype: DTypeLike = np.float32
    low: float = -4
    high: float = 4

    def draw(self, rng: np.random.Generator, symbols: Mapping[str, int]) -> Array:
        extents = [symbols[e] if isinstance(e, str) else e for e in self.shape]
        values = np.asarray(rng.uniform(self.low, self.high, extents))
        kind = np.dtype(self.dtype).kind
        whole = values > 0 if kind == "b" else np.floor(values).astype(np.int64)
        return np.asarray(whole if kind in "biu" else values).astype(self.dtype)


def node(op: str, inputs: str = "x", outputs: str = "y", **attributes: Any) -> onnx.NodeProto:
    """The names are joined by spaces, and _ stands for one that is left out."""
    names = [["" if name == "_" else name for name in side.split()] for side in (inputs, outputs)]
    return onnx.helper.make_node(op, names[0], names[1], **attributes)


def serialised(
    nodes: Sequence[onnx.NodeProto],
    inputs: Mapping[str, Array | Random],
    constants: Mapping[str, Any],
    opset: int,
) -> bytes:
    """The model's outputs are those of its last node."""
    make, type_of = onnx.helper.make_tensor_value_info, onnx.helper.np_dtype_to_tensor_dtype
    graph = onnx.helper.make_graph(
        nodes,
        "test",
        [make(name, type_of(np.dtype(a.dtype)), a.shape) for name, a in inputs.items()],
        [onnx.ValueInfoProto(name=name) for name in nodes[-1].output if name],
        [onnx.numpy_helper.from_array(np.asarray(a), name) for name, a in constants.items()],
    )
    opsets = [onnx.helper.make_opsetid("", opset)]
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
    return bytes(model.SerializeToString())


def runtime_results(model: bytes, inputs: Mapping[str, Array]) -> list[Array]:
    """What ONNX Runtime gives, with no optimisations."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return list(onnxruntime.InferenceSession(model, options).run(None, dict(inputs)))


def case(
    name: str,
    nodes: Sequence[onnx.NodeProto] | onnx.NodeProto,
    inputs: Mapping[str, Array | Random],
    constants: Mapping[str, Any] | None = None,
    *,
    opset: int = 21,
    sizes: Sequence[dict[str, int]] = ({},),
    expect: Callable[..., Any] | None = None,
    error: str = "",
) -> Case:
    """A model with one call for each of `sizes`, which give the symbols' values.

    `expect` takes the inputs, and gives the output, a tuple of them, or None if the call must be
    refused. By default ONNX Runtime tells. With `error`, ptogen must say that instead.
    """
    listed = [nodes] if isinstance(nodes, onnx.NodeProto) else nodes
    model = serialised(listed, inputs, constants or {}, opset)
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    calls = []
    for symbols in [] if error else sizes:
        given = {k: a.draw(rng, symbols) if isinstance(a, Random) else a for k, a in inputs.items()}
        with np.errstate(all="ignore"):
            wanted = expect(*given.values()) if expect else tuple(runtime_results(model, given))
        outputs = [np.asarray(a) for a in (wanted if isinstance(wanted, tuple) else [wanted])]
        calls.append(Call(list(given.values()), None if wanted is None else outputs, symbols))
    return Case(name, model, calls, error)
