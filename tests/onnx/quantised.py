"""Tests the quantised ops where ONNX's own tests do not go: constant weights, which are packed, sizes
at run time, and quantise-dequantise pairs, which fold into integer products.

ONNX Runtime's integer kernels saturate on some CPUs, so NumPy gives the integer ops' results.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import parser_for, run_cases
from models import Random, case, node, serialised
from onnx.reference import ReferenceEvaluator

u8, i8, f32 = np.uint8, np.int8, np.float32
rng = np.random.default_rng(18)
ROWS = [{"M": 0}, {"M": 1}, {"M": 31}]


def any_of(dtype, *shape):
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def bytes_in(dtype, *shape):
    return Random(shape, dtype, np.iinfo(dtype).min, np.iinfo(dtype).max + 1)


def scales(*shape):
    return rng.uniform(0.002, 0.02, shape).astype(f32)


def by_reference(name, nodes, inputs, constants, **more):
    """A case whose results come from ONNX's evaluator in NumPy."""
    evaluator = ReferenceEvaluator(serialised(nodes, inputs, constants, 21))

    def expect(*given):
        return tuple(evaluator.run(None, dict(zip(inputs, given, strict=True))))

    return case(name, nodes, inputs, constants, expect=expect, **more)


def linear_ops():
    x = {"x": Random(["M", 12, 5], low=-3, high=3)}
    for name, dtype, shape, keys in [
        ("per_tensor", i8, (), {}),
        ("per_axis", u8, (12,), {"axis": -2}),
        ("16_bits", np.int16, (5,), {"axis": 2}),
    ]:
        constants = {"s": scales(*shape), "z": any_of(dtype, *shape)}
        yield case(name, node("QuantizeLinear", "x s z", **keys), x, constants, sizes=ROWS)
    for block in (4, 5):
        constants = {"s": scales(2, 3, 5), "z": any_of(i8, 2, 3, 5)}
        nodes = [
            node("QuantizeLinear", "x s z", "q", block_size=block),
            node("DequantizeLinear", "q s z", block_size=block),
        ]
        yield case(f"blocks_of_{block}", nodes, {"x": Random([2, 12, 5])}, constants)
    ties = {"x": (np.arange(-300, 300) / 4).astype(f32)}
    yield case("ties", node("QuantizeLinear", "x s z"), ties, {"s": f32(0.5), "z": i8(-3)})
    dynamic = node("DynamicQuantizeLinear", "x", "y s z")
    for name, low, high in [("both_signs", -1, 3), ("negative", -5, -1), ("zeros", 0, 0)]:
        given = {"x": Random([2, "M", 70], low=low, high=high)}
        yield case(f"dynamic_{name}", dynamic, given, sizes=ROWS[1:])


def integer_matmuls():
    def exact(a, za, b, zb):
        za = za[:, None] if za.ndim == 1 else za
        return (a.astype(np.int32) - za) @ (b.astype(np.int32) - zb)

    for name, a, za, b, zb in [
        ("packed", bytes_in(u8, 2, "M", 37), (), any_of(i8, 37, 300), np.zeros(300, i8)),
        ("7_bits", bytes_in(u8, "M", 64), (), any_of(i8, 64, 20) // 2, i8(0)),
        ("other_signs", bytes_in(i8, "M", 9), (), any_of(u8, 9, 17), any_of(u8, 17)),
        ("per_row", bytes_in(u8, 3, 9), (3,), any_of(i8, 9, 4), any_of(i8)),
        ("batched", bytes_in(i8, 2, 3, 9), (2, 3, 1), any_of(i8, 2, 9, 4), any_of(i8, 2, 1, 4)),
        ("vectors", bytes_in(u8, 9), (), any_of(u8, 9), any_of(u8)),
    ]:
        yield case(
            f"matmul_{name}",
            node("MatMulInteger", "a b za zb"),
            {"a": a, "za": bytes_in(a.dtype, *za)},
            {"b": b, "zb": zb},
            sizes=ROWS if "M" in a.shape else [{}],
            expect=lambda a, za, b=b, zb=zb: exact(a, za, b, zb),
        )
    constants = {"sa": scales(), "za": any_of(i8), "b": any_of(i8, 50, 33), "sb": scales(33)}
    constants |= {"zb": np.zeros(33, i8), "sy": f32(0.1), "zy": i8(-20)}
    nodes = [node("QLinearMatMul", "a sa za b sb zb sy zy")]
    yield by_reference("qlinear_matmul", nodes, {"a": bytes_in(i8, 7, 50)}, constants)


def integer_convolutions():
    for name, x, w, zw, keys in [
        ("strided", (u8, 2, 3, 9, 57), (i8, 20, 3, 3, 2), None, {"strides": [2, 2], "pads": [1, 0, 2, 1]}),
        ("dilated", (i8, 1, 5, 7, 6), (u8, 4, 5, 2, 3), (4,), {"dilations": [2, 1], "pads": [2] * 4}),
        ("one_axis", (u8, 2, 4, 30), (i8, 3, 4, 5), (), {"pads": [3, 1]}),
        ("three_axes", (i8, 1, 2, 4, 3, 5), (i8, 3, 2, 2, 2, 3), None, {"pads": [1, 0, 1] * 2}),
        ("pointwise", (u8, 1, 7, 4, 5), (i8, 3, 7, 1, 1), None, {"strides": [2, 2]}),
        ("grouped", (u8, 1, 4, 5, 5), (i8, 6, 2, 3, 3), (), {"group": 2, "pads": [1] * 4}),
    ]:  # fmt: skip
        constants = {"w": any_of(*w), "zw": w[0](0) if zw is None else any_of(w[0], *zw)}
        inputs = {"x": bytes_in(*x), "zx": bytes_in(x[0])}
        centred = (constants["w"].astype(f32).T - constants["zw"]).T
        in_floats = serialised(
            [node("Conv", "x w", **keys)], {"x": Random(x[1:])}, {"w": centred}, 21
        )
        yield case(
            f"conv_{name}",
            node("ConvInteger", "x w zx zw", **keys),
            inputs,
            constants,
            expect=lambda x, zx, model=in_floats: ReferenceEvaluator(model)
            .run(None, {"x": x.astype(f32) - zx})[0]
            .astype(np.int32),
        )
    constants = {"sx": scales(), "zx": any_of(u8), "w": any_of(i8, 5, 3, 3, 3), "sw": scales(5)}
    constants |= {
        "zw": i8(0),
        "sy": f32(0.1),
        "zy": u8(90),
        "b": rng.integers(-9000, 9000, 5, np.int32),
    }
    nodes = [node("QLinearConv", "x sx zx w sw zw sy zy b", auto_pad="SAME_UPPER")]
    yield by_reference("qlinear_conv", nodes, {"x": bytes_in(u8, 1, 3, 6, 7)}, constants)


class Pairs:
    """A network as quantisers write it. Its scales are powers of two, so that ONNX Runtime's floats
    are exact, and every rounding, ties too, must agree."""

    def __init__(self, dtype):
        self.dtype, self.nodes, self.constants = dtype, [], {}
        self.last, self.scale, self.zero = "x", f32(1 / 32), dtype(9)
        self.requantise()

    def add(self, op, *inputs, **keys):
        name = f"t{len(self.nodes)}"
        names = [a if isinstance(a, str) else f"{name}_{k}" for k, a in enumerate(inputs)]
        self.constants |= {n: a for n, a in zip(names, inputs, strict=True) if n is not a}
        self.nodes.append(node(op, " ".join(names), name, **keys))
        return name

    def requantise(self):
        q = self.add("QuantizeLinear", self.last, self.scale, self.zero)
        self.last = self.add("DequantizeLinear", q, self.scale, self.zero)

    def then(self, op, *inputs, scale=None, **keys):
        self.last = self.add(op, self.last, *inputs, **keys)
        if scale:
            self.scale, self.zero = f32(scale), any_of(self.dtype) // self.dtype(2)
        self.requantise()

    def layer(self, op, shape, scale, trained=False, **keys):
        """Weights that were trained for quantisation arrive as floats, and some are out of range."""
        each = (2.0 ** rng.integers(-9, -6, shape[0])).astype(f32)
        zeros, w = np.zeros(shape[0], i8), any_of(i8, *shape)
        if trained:
            w = self.add("QuantizeLinear", (w.T * each * f32(1.1)).T, each, zeros, axis=0)
        w = self.add("DequantizeLinear", w, each, zeros, axis=0)
        bias = rng.integers(-5000, 5000, shape[0], np.int32)
        bias = self.add("DequantizeLinear", bias, each * self.scale, axis=0)
        self.then(op, w, bias, scale=scale, **keys)


def networks():
    """Each comes with the number of packed products that it must have, and of other products."""
    for dtype, trained in [(i8, False), (u8, True)]:
        net = Pairs(dtype)
        net.layer("Conv", (6, 3, 3, 3), 1 / 8, trained, pads=[1] * 4)
        net.then("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
        net.layer("Conv", (6, 1, 3, 3), 1 / 4, group=6, pads=[1] * 4)
        net.layer("Conv", (5, 6, 1, 1), 1 / 4)
        net.then("Relu")
        net.then("Flatten")
        net.layer("Gemm", (19, 5 * 4 * 3), 1, trained, transB=1)
        inputs = {"x": Random(["M", 3, 8, 6])}
        yield (
            case(f"pairs_{dtype.__name__}", net.nodes, inputs, net.constants, sizes=ROWS[1:]),
            3,
            1,
        )
    x = {"x": Random([3, 64], low=-1, high=1)}
    pair = [node("QuantizeLinear", "x s z", "q"), node("DequantizeLinear", "q s z", "a")]
    for name, first, shape, keys, packed in [
        ("float_result", pair, (20,), {}, 1),
        ("scales_along_k", pair, (64,), {"axis": 0}, 0),
        ("weights_only", [node("Identity", "x", "a")], (), {}, 0),
        ("weights_in_blocks", [node("Identity", "x", "a")], (2, 20), {"axis": 0, "block_size": 32}, 0),
    ]:  # fmt: skip
        nodes = [*first, node("DequantizeLinear", "w sw", "b", **keys), node("MatMul", "a b")]
        constants = {"s": scales(), "z": i8(7), "w": any_of(i8, 64, 20), "sw": scales(*shape)}
        yield case(name, nodes, x, constants), packed, 1 - packed


def refusals():
    x, q = {"x": Random([2, 6])}, {"x": bytes_in(u8, 2, 6)}
    w = any_of(i8, 6, 3)
    for written, inputs, constants, error in [
        (node("QuantizeLinear", "x s"), x, {"s": scales(5)}, "does not broadcast"),
        (node("QuantizeLinear", "x s", block_size=2), x, {"s": scales(2, 2)}, "of the shape [2, 3]"),
        (node("QuantizeLinear", "x s z", output_dtype=3), x, {"s": scales(), "z": u8(1)}, "output_dtype is i8"),
        (node("DequantizeLinear", "x s"), x, {"s": scales()}, "dequantize takes integers"),
        (node("DequantizeLinear", "x s z"), q, {"s": scales(), "z": i8(1)}, "needs one dtype"),
        (node("DynamicQuantizeLinear"), q, {}, "it takes f32"),
        (node("MatMulInteger", "x w"), x, {"w": w}, "takes i8 or u8"),
        (node("MatMulInteger", "x w"), q, {"w": w.T}, "the shapes do not multiply"),
        (node("MatMulInteger", "x w _ z"), q, {"w": w, "z": any_of(i8, 6, 3)}, "does not broadcast"),
    ]:  # fmt: skip
        yield case(
            f"refused_{written.op_type}_{len(error)}", written, inputs, constants, error=error
        )


def check_folding(ptogen, model, packed, others):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        path.write_bytes(model.model)
        dump = subprocess.check_output([ptogen, path, "--dump-after", "expand"], text=True)
    subprocess.run([ptogen, "--check", "-"], input=dump, text=True, check=True)
    found = [
        sum(dump.count(f'"op": "{op}"') for op in ops)
        for ops in (
            ["packed_matmul", "packed_conv_integer"],
            ["matmul", "matmul_panels", "packed_conv"],
        )
    ]
    assert found == [packed, others], f"{model.name} has {found} packed and other products"


if __name__ == "__main__":
    options = parser_for(__doc__).parse_args()
    cases = [*linear_ops(), *integer_matmuls(), *integer_convolutions(), *refusals()]
    for network in networks():
        check_folding(options.ptogen, *network)
        cases.append(network[0])
    sys.exit(run_cases(options, cases, "tests of quantised ops"))
