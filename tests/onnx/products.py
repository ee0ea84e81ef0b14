"""MatMul and Gemm, with weights and without, and the ops that ptogen recognises in pieces."""

import subprocess
import sys

import numpy as np
from harness import parser_for, run_cases
from models import Random, case, node

rng = np.random.default_rng(1)
ROWS = [{"M": m} for m in (0, 1, 7, 15, 200)]
LENGTHS = [{"B": 2, "S": 5}, {"B": 1, "S": 30}, {"B": 1, "S": 200}]


def weights(*shape, dtype=np.float32):
    return rng.uniform(-1, 1, shape).astype(dtype)


def floats(**values):
    return {name: np.float32(value) for name, value in values.items()}


def small(*shape, dtype=np.float32):
    return Random(shape, dtype, -0.5, 0.5)


def matmuls():
    shapes = [([5], [5]), ([5], [2, 5, 3]), ([2, 4, 5], [5]), ([2, 1, 4, 5], [3, 5, 2])]
    for k, (a, b) in enumerate(shapes):
        for dtype in np.float32, [np.int32, np.uint32, np.int64, np.uint64][k]:
            inputs = {"a": Random(a, dtype, 0, 1e4), "b": Random(b, dtype, 0, 1e4)}
            yield case(
                f"matmul_{k}_{dtype.__name__}", node("MatMul", "a b"), inputs, expect=np.matmul
            )
    inputs = {"a": Random([2, 1], np.int32), "b": Random([3, 2], np.int32)}
    yield case("matmul_depths", node("MatMul", "a b"), inputs, error="do not multiply")

    # The widths are under a panel's, and end inside one. The depths take one block, and two.
    for dtype, depth, width in (np.float32, 9, 5), (np.float32, 515, 100), (np.float64, 20, 40):
        inputs, w = {"x": small("M", depth, dtype=dtype)}, weights(depth, width, dtype=dtype)
        yield case(f"weights_{width}", node("MatMul", "x w"), inputs, {"w": w}, sizes=ROWS)
    halves = weights(12, 130, dtype=np.float16)
    yield case(
        "weights_f16",
        node("MatMul", "x w"),
        {"x": small("M", 12, dtype=np.float16)},
        {"w": halves},
        sizes=ROWS,
        expect=lambda x: (x.astype(float) @ halves).astype(np.float16),
    )
    for name, shape in ("row", [33]), ("residual", ["B", "S", 33]), ("shared", ["S", 33]):
        nodes = [node("MatMul", "x w", "p"), node("Add", "p r", "s"), node("Relu", "s")]
        inputs = {"x": small("B", "S", 6), "r": small(*shape)}
        yield case(f"weights_{name}", nodes, inputs, {"w": weights(6, 33)}, sizes=LENGTHS)


def gemms():
    nodes = [node("Gemm", "x w c", "h", alpha=0.3, beta=-2.0), node("Gemm", "h w", transB=1)]
    constants = {"w": weights(35, 40), "c": weights(40)}
    yield case("gemm_tied", nodes, {"x": small("M", 35)}, constants, sizes=ROWS[1:])
    inputs = {name: Random([3, 3], np.int64, -1e9, 1e9) for name in "abc"}
    yield case(
        "gemm_integers",
        node("Gemm", "a b c", transA=1, alpha=2.0),
        inputs,
        expect=lambda a, b, c: 2 * a.T @ b + c,
    )


def pieces(name, text, inputs, constants, wanted, sizes=({},), **attributes):
    """`text` is as "Erf x e, Mul x e y". An op's attributes go by the name of its output, and
    `wanted` is in the generated code only if the pieces are recognised."""
    nodes = []
    for op, *given, out in map(str.split, text.split(",")):
        nodes.append(node(op, " ".join(given), out, **attributes.get(out, {})))
    return case(name, nodes, inputs, constants, opset=13, sizes=sizes), wanted


def gelus():
    x = {"x": Random([3, 21])}
    numbers = floats(root=2**0.5, inverse=0.5**0.5, one=1, half=0.5, three=3, k=0.044715)
    numbers |= floats(slope=(2 / np.pi) ** 0.5)
    gate = "Div x root d, Erf d e, Add e one g"
    curve = "Mul k c b, Add x b s, Mul s slope a, Tanh a t, Add one t g, Mul half x h, Mul h g y"
    for name, text, wanted in [
        ("half_last", f"{gate}, Mul x g p, Mul p half y", "= gelu("),
        ("half_gate", f"{gate}, Mul half g p, Mul x p y", "= gelu("),
        ("half_first", "Mul x inverse d, Erf d e, Add one e g, Mul x half h, Mul g h y", "= gelu("),
        ("other_factor", f"{gate}, Mul x g p, Mul p three y", "= erf("),
        ("other_input", f"{gate}, Mul d g p, Mul p half y", "= erf("),
        ("other_root", "Div x three d, Erf d e, Add e one g, Mul x g p, Mul p half y", "= erf("),
        ("tanh", f"Pow x three c, {curve}", "= gelu_tanh("),
        ("tanh_products", f"Mul x x q, Mul q x c, {curve}", "= gelu_tanh("),
        ("tanh_square", f"Mul x x c, {curve}", "= tanh("),
    ]:
        yield pieces(f"gelu_{name}", text, x, numbers, wanted)


def norms():
    x, numbers = {"x": Random([4, 4, 19], low=1)}, floats(two=2, three=3, eps=0.25)
    last, other = {"axes": [-1]}, {"axes": [1]}
    centre, root = "ReduceMean x m, Sub x m c", "ReduceMean q v, Add v eps a, Sqrt a r"
    for name, text, axes, wanted in [
        ("layer", f"{centre}, Pow c two q, {root}, Div c r y", last, "= relu("),
        ("other_axes", f"{centre}, Pow c two q, {root}, Div c r y", other, "= rsqrt("),
        ("rms", f"Mul x x q, {root}, Reciprocal r i, Mul i x y", last, "= rsqrt("),
        ("cubes", f"Pow x three q, {root}, Div x r y", last, "= sqrt("),
        ("uncentred", f"{centre}, Pow x two q, {root}, Div c r y", last, "= sqrt("),
    ]:
        yield pieces(f"norm_{name}", text, x, numbers, wanted, m=axes, v=last)


def attentions():
    heads = {
        "q": Random(["B", "S", 3, 8]),
        "k": Random(["B", "S", 3, 8]),
        "v": small("B", "S", 3, 5),
    }
    swap, numbers = {"perm": [0, 2, 1, 3]}, floats(root=8**0.5, fourth=8**-0.25, least=-3.4e38)
    split = "Transpose q Q, Transpose k K, Transpose v V"
    hide = "MatMul Q K s, Less m fourth c"
    join = "Softmax t p, MatMul p V o, Transpose o y"
    for name, text, mask, axis, wanted in [
        (
            "padding",
            "MatMul Q K s, Div s root d, Add d m t",
            ["B", 1, 1, "S"],
            -1,
            "attention(q, k, v, m)",
        ),
        (
            "scaled_factors",
            "Mul Q fourth a, Mul K fourth b, MatMul a b s, Add m s t",
            [3, "S", "S"],
            -1,
            "attention(q, k, v, m)",
        ),
        (
            "hidden",
            f"{hide}, Shape s all, Expand c all e, Where e least s t",
            ["B", 1, 1, "S"],
            -1,
            "attention(q, k, v, ",
        ),
        (
            "hidden_and_added",
            f"{hide}, Div s root d, Where c d least w, Add w m t",
            ["S", "S"],
            -1,
            "attention(q, k, v, ",
        ),
        ("replaced", f"{hide}, Where c s root t", ["S"], -1, "= softmax("),
        ("plain", "MatMul Q K t", [1], -1, "attention(q, k, v)"),
        ("scaled_mask", "MatMul Q K s, Add s m d, Div d root t", ["S"], -1, "= softmax("),
        ("other_axis", "MatMul Q K t", [1], 2, "= expdif("),
    ]:
        yield pieces(
            f"attention_{name}",
            f"{split}, {text}, {join}",
            heads | {"m": Random(mask)},
            numbers,
            wanted,
            LENGTHS,
            Q=swap,
            V=swap,
            y=swap,
            K={"perm": [0, 2, 3, 1]},
            p={"axis": axis},
        )


def decoders():
    """Masks whose extents equal the scores' only at run time, after past keys that may be none."""
    inputs = {"q": Random([2, "S", 8]), "k": Random([2, "S", 8]), "past": Random([2, "P", 8])}
    inputs["m"] = Random([2, 1, "T"])
    constants = floats(root=8**0.5, least=-3.4e38) | {"lower": np.tri(40, dtype=bool)}
    constants |= {"zero": np.array([0]), "one": np.array([1])}
    scores = "Concat past k keys, Transpose keys K, MatMul q K s, Div s root d"
    sliced = (
        "Shape past a, Gather a one first, Shape keys b, Gather b one end, "
        "Slice lower first end zero rows, Slice rows zero end one c, Where c d least w"
    )
    for name, text in [
        ("added", "Add d m t"),
        ("added_first", "Add m d t"),
        ("sliced", f"{sliced}, Add w m t"),
    ]:
        yield pieces(
            f"decoder_{name}",
            f"{scores}, {text}, Softmax t p, MatMul p keys y",
            inputs,
            constants,
            "= attention(",
            [{"S": s, "P": p, "T": s + p} for s, p in [(5, 0), (1, 0), (1, 9), (30, 10)]],
            keys={"axis": 1},
            K={"perm": [0, 2, 1]},
        )


def main():
    options = parser_for(__doc__).parse_args()
    in_pieces, missed = [*gelus(), *norms(), *attentions(), *decoders()], 0
    for each, wanted in in_pieces:
        if wanted.encode() not in subprocess.check_output([options.ptogen, "-"], input=each.model):
            missed += 1
            print(f"{each.name}: the code has no '{wanted}'")
    cases = [*matmuls(), *gemms(), *(each for each, _ in in_pieces)]
    return run_cases(options, cases, "products and patterns") or missed


if __name__ == "__main__":
    sys.exit(main())
