"""How ptogen's time grows with a model's nodes. usage: model_generation.py PTOGEN"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx

MOST_GROWTH = 12
WIDTH = 16


class Builder:
    """Nodes whose arguments are names, or else constants."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.rng = np.random.default_rng(1)

    def name_of(self, argument: Any) -> str:
        if isinstance(argument, str):
            return argument
        name = f"c{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(np.asarray(argument), name))
        return name

    def __call__(self, op: str, *arguments: Any, **attributes: Any) -> str:
        name = f"t{len(self.nodes)}"
        self.nodes.append(
            onnx.helper.make_node(op, map(self.name_of, arguments), [name], **attributes)
        )
        return name

    def weights(self, *shape: int) -> Any:
        return self.rng.uniform(0.1, 1, shape).astype(np.float32)


def transformer_layer(op: Builder, x: str) -> str:
    """As PyTorch exports it: shapes are computed, and layernorm and GELU are in pieces."""

    def dense(a: str) -> str:
        return op("Add", op("MatMul", a, op.weights(WIDTH, WIDTH)), op.weights(WIDTH))

    def reshaped(a: str, *last: int) -> str:
        extents = [op("Unsqueeze", op("Gather", op("Shape", a), axis), [0]) for axis in (0, 1)]
        return op("Reshape", a, op("Concat", *extents, last, axis=0))

    def heads(*perm: int) -> str:
        return op("Transpose", reshaped(dense(x), 2, WIDTH // 2), perm=perm)

    scores = op("Div", op("MatMul", heads(0, 2, 1, 3), heads(0, 2, 3, 1)), np.float32(3))
    mixed = op("MatMul", op("Softmax", scores), heads(0, 2, 1, 3))
    x = op("Add", x, dense(reshaped(op("Transpose", mixed, perm=[0, 2, 1, 3]), WIDTH)))
    x = op("Sub", x, op("ReduceMean", x, axes=[-1]))
    variance = op("ReduceMean", op("Pow", x, np.float32(2)), axes=[-1])
    x = dense(op("Div", x, op("Sqrt", op("Add", variance, np.float32(1e-12)))))
    gate = op("Add", op("Erf", op("Div", x, np.float32(2**0.5))), np.float32(1))
    return op("Mul", op("Mul", x, gate), np.float32(0.5))


def residual_layer(op: Builder, x: str) -> str:
    y = op("Conv", x, op.weights(4, 4, 3, 3), pads=[1] * 4)
    y = op("BatchNormalization", y, *(op.weights(4) for _ in range(4)))
    return op("Relu", op("Add", x, y))


def seconds_for(
    ptogen: str, layer: Callable[[Builder, str], str], shape: list[Any], nodes: int
) -> float:
    """The least processor time of five runs."""
    op, x = Builder(), "x"
    while len(op.nodes) < nodes:
        x = layer(op, x)
    inputs = [onnx.helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)]
    graph = onnx.helper.make_graph(
        op.nodes, "net", inputs, [onnx.ValueInfoProto(name=x)], op.constants
    )
    spent = []
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "net.onnx")
        onnx.save(
            onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 14)]), model
        )
        for _ in range(6):
            spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
            subprocess.run([ptogen, model, "-o", model.with_suffix(".h")], check=True)
    return float(np.diff(spent).min())


def main() -> None:
    kinds: list[tuple[Callable[[Builder, str], str], list[Any]]] = [
        (transformer_layer, ["B", "S", WIDTH]),
        (residual_layer, ["B", 4, 8, 8]),
    ]
    for layer, shape in kinds:
        small, large = (seconds_for(sys.argv[1], layer, shape, nodes) for nodes in (3000, 30000))
        verdict = "met" if large <= MOST_GROWTH * small else "SHORT"
        print(
            f"{layer.__name__}s: 3,000 ONNX nodes take {small * 1000:.0f} ms, and ten times as many"
            f" {large / small:.1f}x that [target {MOST_GROWTH}: {verdict}]"
        )


if __name__ == "__main__":
    main()
