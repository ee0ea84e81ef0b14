"""Checks convolutions, pooling and small networks of them against ONNX Runtime."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import parser_for, run_cases
from models import Random, case, node

rng = np.random.default_rng(5)


def weights(*shape):
    """Small enough that a sum's rounding stays within the tolerance."""
    return rng.uniform(-0.1, 0.1, shape).astype(np.float32)


def image(*shape, dtype=np.float32):
    return Random(shape, dtype, -1, 1)


def conv_case(name, x, w, op="Conv", sizes=({},), **attributes):
    channels = w[0] if op == "Conv" else w[1] * attributes.get("group", 1)
    constants = {"w": weights(*w), "b": weights(channels)}
    return case(name, node(op, "x w b", **attributes), {"x": image(*x)}, constants, sizes=sizes)


def convolutions():
    two = [{"N": 2, "H": 5, "W": 9}, {"N": 1, "H": 61, "W": 4}]
    yield conv_case("sequence", (2, 3, 29), (19, 3, 4), strides=[3], dilations=[2], pads=[5, 1])
    yield conv_case("volume", (2, 4, 4, 5, 6), (6, 2, 3, 2, 3), group=2, pads=[1, 0, 2, 2, 1, 0])
    yield conv_case("groups", (1, 6, 7, 8), (105, 2, 3, 2), group=3, strides=[2, 1])
    yield conv_case("depthwise", (2, 43, 6, 7), (43, 1, 3, 3), group=43, pads=[1] * 4)
    yield conv_case("multiplier", (1, 3, 6, 7), (6, 1, 3, 3), group=3)
    yield conv_case("only_padding", (1, 2, 3, 3), (5, 2, 2, 2), pads=[3, 4, 2, 3])
    yield conv_case("split_channels", (1, 60, 3, 4), (270, 60, 3, 3), pads=[1] * 4)
    yield conv_case("winograd", ("N", 17, "H", "W"), (35, 17, 3, 3), pads=[1, 2, 0, 1], sizes=two)
    for mode in ("SAME_UPPER", "SAME_LOWER"):
        yield conv_case(
            mode, ("N", 2, "H", "W"), (3, 2, 4, 3), auto_pad=mode, strides=[2, 3], sizes=two
        )
    given = {"x": image(1, 4, 5, 6), "w": image(40, 2, 2, 3), "b": image(40)}
    yield case("run_time_weights", node("Conv", "x w b", group=2), given)
    half = {"w": weights(4, 3, 2, 2).astype(np.float16)}
    yield case("f16", node("Conv", "x w"), {"x": image(1, 3, 4, 5, dtype=np.float16)}, half)


def transposed_convolutions():
    op, two = "ConvTranspose", [{"N": 2, "H": 3}, {"N": 1, "H": 1}]
    yield conv_case("up", ("N", 4, "H", 4), (4, 3, 4, 4), op, two, strides=[2, 2], pads=[1] * 4)
    yield conv_case("up_gaps", (1, 2, 5), (2, 3, 2), op, strides=[3], output_padding=[2])
    settings = {"strides": [2, 3, 1], "dilations": [2, 2, 1], "pads": [1, 0, 1, 2, 1, 0]}
    yield conv_case("up_volume", (2, 4, 3, 2, 3), (4, 3, 3, 2, 2), op, group=2, **settings)
    yield conv_case("up_shape", (1, 2, 3, 4), (2, 2, 3, 3), op, strides=[2, 2], output_shape=[6, 8])


def pooling():
    window = {"kernel_shape": [3, 2], "strides": [2, 3], "pads": [1, 0, 1, 1], "ceil_mode": 1}
    sizes = [{"H": 6, "W": 8}, {"H": 67, "W": 3}]
    x = {"x": image(2, 19, "H", "W")}
    yield case("average", node("AveragePool", count_include_pad=1, **window), x, sizes=sizes)
    for order in (0, 1):
        pool = node("MaxPool", "x", "y i", storage_order=order, dilations=[2, 1], **window)
        yield case(f"indices{order}", pool, x, sizes=sizes)
    for dtype in (np.int8, np.uint8):
        bytes_ = {"x": Random((1, 70, 5, 6), dtype, -128, 128)}
        yield case(f"max_{dtype.__name__}", node("MaxPool", **window), bytes_)


def norm(x, y, channels):
    constants = {f"{y}{k}": weights(channels) + (k in (0, 3)) for k in range(4)}
    return node("BatchNormalization", " ".join([x, *constants]), y), constants


def residual_network():
    first, first_constants = norm("a", "b", 16)
    second, second_constants = norm("e", "f", 16)
    nodes = [
        node("Conv", "x w0", "a", pads=[1] * 4),
        first,
        node("Clip", "b low high", "c"),
        node("MaxPool", "c", "d", kernel_shape=[2, 2]),
        node("Conv", "d w1", "e", pads=[1] * 4),
        second,
        node("Add", "d f", "g"),
        node("Relu", "g", "h"),
        node("Conv", "h w2", "i", group=16),
        node("Sigmoid", "i", "j"),
        node("GlobalAveragePool", "j", "k"),
        node("Flatten", "k"),
    ]
    constants = {
        "w0": weights(16, 3, 3, 3),
        "w1": weights(16, 16, 3, 3),
        "w2": weights(16, 1, 2, 2),
    }
    constants |= {"low": np.float32(-0.1), "high": np.float32(0.2)}
    constants |= first_constants | second_constants
    return case("residual", nodes, {"x": image("N", 3, 10, 9)}, constants, sizes=[{"N": 2}])


def branching_network():
    """Its images are channels last at both ends, and no op between needs them first."""
    nodes = [
        node("Transpose", "x", "t", perm=[0, 3, 1, 2]),
        node("Conv", "t w0", "a"),
        node("GlobalMaxPool", "a", "b"),
        node("Mul", "a b", "c"),
        node("PRelu", "a slopes", "d"),
        node("Concat", "c d", "e", axis=1),
        node("Slice", "e starts ends axes", "f"),
        node("Pad", "f pads", "g"),
        node("Add", "g columns", "h"),
        node("Conv", "h w1", "i"),
        node("Softmax", "i", "j", axis=1),
        node("Transpose", "j", perm=[0, 2, 3, 1]),
    ]
    constants = {"w0": weights(4, 3, 2, 2), "slopes": weights(4, 1, 1), "w1": weights(5, 6, 2, 2)}
    constants |= {"starts": [1, 1], "ends": [7, 4], "axes": [1, 3], "columns": weights(6)}
    constants |= {"pads": [0, 0, 1, 2, 0, 0, 0, 1]}
    return case("branches", nodes, {"x": image(2, 6, 7, 3)}, constants)


def unfoldable_networks():
    """In each, the op after the convolution must stay apart from it."""
    constants = {"w": weights(4, 4, 1, 1), "k": weights(4, 1, 1) - 1, "row": weights(4)}
    endings = {
        "scale_after_relu": [node("Relu", "a", "b"), node("Mul", "b k")],
        "scale_after_residual": [node("Add", "a x", "b"), node("Mul", "b k")],
        "subtracted": [node("Sub", "k a")],
        "along_the_width": [node("Mul", "a row")],
        "used_twice": [node("Relu", "a", "b"), node("Add", "a b")],
    }
    for name, ending in endings.items():
        yield case(name, [node("Conv", "x w", "a"), *ending], {"x": image(1, 4, 3, 4)}, constants)


def refusals():
    def refused(name, error, x=(1, 4, 5, 5), w=(2, 4, 3, 3), **attributes):
        conv = node("Conv", "x w", **attributes)
        return case(name, conv, {"x": image(*x)}, {"w": weights(*w)}, error=error)

    yield refused("channels", "the channels of one group", w=(2, 3, 3, 3))
    yield refused("groups_divide", "3 groups do not divide", group=3)
    yield refused("large_kernel", "the window spans 7 pixels", w=(2, 4, 7, 3))
    yield refused("no_stride", "constants from 1", strides=[0, 1])
    yield refused("short_pads", "'pads' has 2 entries, but needs 4", pads=[1, 1])
    yield refused("other_kernel", "the kernel is [2, 2]", kernel_shape=[2, 2])
    yield refused("four_axes", "1 to 3 more", x=(1,) * 6, w=(1,) * 6)
    small = node("Conv", "x w"), {"x": image(1, 1, "L")}, {"w": weights(1, 1, 3)}
    yield case("small_at_run_time", *small, sizes=[{"L": 2}], expect=lambda _: None)


def calls_in(ptogen, model, *flags):
    """The library's calls on whole images, in their order."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "net.onnx")
        file.write_bytes(model)
        header = subprocess.check_output([ptogen, file, *flags], text=True)
    names = (line.strip().split("(")[0] for line in header.splitlines())
    return [name[5:] for name in names if name.startswith(("pto_tconv", "pto_tpool", "pto_tperm"))]


def reads_its_own_dumps(ptogen, model):
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        Path(file.name).write_bytes(model)
        for stage in ("read", "expand"):
            dump = subprocess.check_output([ptogen, file.name, "--dump-after", stage])
            subprocess.run([ptogen, "--check", "-"], input=dump, check=True)


def main():
    options = parser_for(__doc__).parse_args()
    residual = residual_network()
    calls = ["permute", "conv", "pool_max", "conv_winograd_acc", "conv_depthwise"]
    assert calls_in(options.ptogen, residual.model) == calls
    assert calls_in(options.ptogen, residual.model, "--direct-conv")[3] == "conv_acc"
    reads_its_own_dumps(options.ptogen, residual.model)
    cases = [*convolutions(), *transposed_convolutions(), *pooling(), *refusals()]
    cases += [residual, branching_network(), *unfoldable_networks()]
    return run_cases(options, cases, "convolutions")


if __name__ == "__main__":
    sys.exit(main())
