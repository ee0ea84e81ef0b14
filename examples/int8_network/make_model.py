"""Makes a small int8 network that reads noisy seven-segment digits, and samples to check it with.

usage: make_model.py FOLDER    writes digits.onnx and samples.h there

The two convolutions are random, and the last layer is fitted by least squares, so that training
takes a second. ONNX Runtime quantises the network, and gives the scores that the device must match.
"""

import logging
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnxruntime import quantization

Array = NDArray[Any]

SIDE, FEATURES = 16, 16 * 4 * 4
# The top, left, height and width of the segments a to g, and those that each digit lights.
BARS = [
    (0, 0, 2, 8),
    (0, 6, 7, 2),
    (5, 6, 7, 2),
    (10, 0, 2, 8),
    (5, 0, 7, 2),
    (0, 0, 7, 2),
    (5, 0, 2, 8),
]
LIT = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]

random = np.random.default_rng(1)


def drawn(digit: int) -> Array:
    """A picture in bytes, with the digit anywhere near the middle."""
    picture = random.normal(60, 20, (1, SIDE, SIDE))
    y, x = random.integers(1, 4), random.integers(3, 6)
    ink = random.uniform(150, 230)
    for segment in LIT[digit]:
        top, left, height, width = BARS["abcdefg".index(segment)]
        bar = picture[0, y + top : y + top + height, x + left : x + left + width]
        bar[:] = random.normal(ink, 20, bar.shape)
    return np.asarray(picture.clip(0, 255).astype(np.uint8))


def as_input(pictures: Array) -> dict[str, Array]:
    return {"picture": pictures.astype(np.float32) / np.float32(255)}


def network(weights: dict[str, Array]) -> onnx.ModelProto:
    """Without the last layer's weights, it gives the features that go into that layer."""
    node, nodes, last = onnx.helper.make_node, [], "picture"
    for k in "12":
        nodes += [
            node("Conv", [last, f"w{k}", f"b{k}"], [f"conv{k}"], pads=[1] * 4),
            node("Relu", [f"conv{k}"], [f"relu{k}"]),
            node(
                "MaxPool", [f"relu{k}"], [last := f"pool{k}"], kernel_shape=[2, 2], strides=[2, 2]
            ),
        ]
    nodes.append(node("Flatten", [last], ["features"]))
    if "w3" in weights:
        nodes.append(node("Gemm", ["features", "w3", "b3"], ["scores"]))
    value, real = onnx.helper.make_tensor_value_info, onnx.TensorProto.FLOAT
    graph = onnx.helper.make_graph(
        nodes,
        "digits",
        [value("picture", real, ["N", 1, SIDE, SIDE])],
        [value(nodes[-1].output[0], real, ["N", 10 if "w3" in weights else FEATURES])],
        [onnx.numpy_helper.from_array(a.astype(np.float32), name) for name, a in weights.items()],
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)


def run(model: onnx.ModelProto, pictures: Array) -> Array:
    """With no optimisations, as some of its int8 kernels saturate on a CPU without VNNI."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return np.asarray(session.run(None, as_input(pictures))[0])


def trained(pictures: Array, digits: Array) -> onnx.ModelProto:
    weights: dict[str, Array] = {}
    for k, shape in (("1", (8, 1, 3, 3)), ("2", (16, 8, 3, 3))):
        w = random.normal(size=shape) / np.sqrt(np.prod(shape[1:]))
        weights[f"w{k}"] = w - w.mean(axis=(1, 2, 3), keepdims=True)
        weights[f"b{k}"] = random.normal(0, 0.02, shape[0])
    x = np.c_[run(network(weights), pictures), np.ones(len(pictures))]
    fit = np.linalg.solve(x.T @ x + np.eye(FEATURES + 1), x.T @ np.eye(10)[digits])
    return network(weights | {"w3": fit[:-1], "b3": fit[-1]})


class Calibration:
    def __init__(self, pictures: Array) -> None:
        self.batches = iter([as_input(pictures)])

    def get_next(self) -> dict[str, Array] | None:
        return next(self.batches, None)


def initialiser(rows: Array, suffix: str = "") -> str:
    lines = ("{" + ", ".join(f"{value}{suffix}" for value in row.ravel()) + "}" for row in rows)
    return "{\n    " + ",\n    ".join(lines) + "}"


def main(folder: Path) -> None:
    digits = np.arange(2000) % 10
    pictures, unseen = (np.stack([drawn(d) for d in some]) for some in (digits, digits[:500]))
    path = folder / "digits.onnx"
    logging.disable(logging.WARNING)  # its advice on larger models
    quantization.quantize_static(
        trained(pictures, digits), path, Calibration(pictures[:200]), per_channel=True
    )
    model = onnx.load(path)
    scores = run(model, unseen)
    step = next(t for t in model.graph.initializer if t.name == "scores_scale")
    print(f"The model reads {np.mean(scores.argmax(1) == digits[:500]):.1%} of 500 new digits")
    (folder / "samples.h").write_text(
        "/* A picture of each digit, and its scores by ONNX Runtime, which come in steps. */\n"
        f"static const uint8_t pictures[10][{SIDE * SIDE}] = {initialiser(unseen[:10])};\n"
        f"static const float expected[10][10] = {initialiser(scores[:10], 'F')};\n"
        f"static const float step = {onnx.numpy_helper.to_array(step)}F;\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
