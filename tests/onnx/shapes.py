"""Shapes that a model computes, slices, names and initialisers, beside ONNX Runtime and NumPy."""

import random
import sys

import numpy as np
from harness import parser_for, run_cases
from models import Random, case, node

F32 = np.float32
END = np.iinfo(np.int64).max
SIZES = [{"B": 3, "S": 5}, {"B": 1, "S": 1}, {"B": 2, "S": 13}]
BATCH = {"x": Random(["B", "S", 6])}


def extent(axis, name):
    """The nodes by which PyTorch's exporter reads an extent of x, as a list of one."""
    return [
        node("Shape", "x", f"{name}_all"),
        node("Constant", "", f"{name}_axis", value_int=axis),
        node("Gather", f"{name}_all {name}_axis", f"{name}_scalar"),
        node("Constant", "", f"{name}_first", value_ints=[0]),
        node("Unsqueeze", f"{name}_scalar {name}_first", name),
    ]


def known_results():
    table = np.array([[10, 20, 30], [40, 50, 60]], F32)
    gather = node("Gather", "x at", axis=1)
    for name, at, wanted in [
        ("negative", [-3, -1], np.array([[10, 30], [40, 60]], F32)),
        ("before_the_start", [0, -4], None),
        ("past_the_end", [3, 0], None),
        ("wraps_32_bits", [0, 1 << 32], None),
    ]:
        inputs = {"x": table, "at": np.array(at)}
        yield case(f"gather_{name}", gather, inputs, expect=lambda x, at, y=wanted: y)
    yield case("gather_constant", gather, {"x": table}, {"at": 3}, error="has no index 3")

    twelve = np.arange(12, dtype=F32)
    constants = {"c": twelve.reshape(3, 2, 2), "to": [0, -1]}
    reshape = node("Reshape", "c to")
    yield case("reshape_copies_0", reshape, {}, constants, expect=lambda: twelve.reshape(3, 4))
    yield case(
        "reshape_allows_0",
        node("Reshape", "x to", allowzero=1),
        {"x": np.zeros((5, 0), F32)},
        {"to": [0, 7]},
        expect=lambda x: np.zeros((0, 7), F32),
    )

    x, w, b = np.array([[1, 2], [3, 4], [10, 20]], F32)
    for name, (first, weight, bias, product, result) in {
        "exported": ("in:0", "fc.w", "fc/w", "7", "float"),
        "like_code": ("*/x;//", '"\\', "??/", "#error\n", "workspace"),
        "not_ascii": ("вход", "вес", "вес́", "😀", "выход"),
    }.items():
        nodes = [node("Mul"), node("Add")]
        for n, names in zip(
            nodes, [(first, weight, product), (product, bias, result)], strict=True
        ):
            n.input[:], n.output[:], n.name = names[:2], names[2:], names[0]
        constants = {weight: w, bias: b}
        yield case(f"names_{name}", nodes, {first: x}, constants, expect=lambda _: F32([13, 28]))

    nodes = [node("Mul", "x w", "p"), node("Add", "p b")]
    inputs, constants = {"w": w, "b": b, "x": x}, {"w": w, "b": b}
    listed = case(
        "initialisers_as_inputs", nodes, inputs, constants, opset=8, expect=lambda *_: F32([13, 28])
    )
    listed.calls[0].inputs = [x]
    yield listed


def computed_shapes():
    sizes = [*extent(0, "b"), *extent(1, "s")]
    constants = {"zero": [0], "one": [1], "two": [2], "three": [3], "last": [-1], "o": 0, "i": 1}
    constants["table"] = np.arange(40, dtype=F32).reshape(20, 2)
    for name, nodes in {
        "heads": [
            node("Concat", "b s two three", "to", axis=0),
            node("Reshape", "x to", "h"),
            node("Transpose", "h", perm=[0, 2, 1, 3]),
        ],
        "joined": [
            node("Mul", "b s", "rows"),
            node("Concat", "rows last", "to", axis=0),
            node("Reshape", "x to"),
        ],
        "positions": [node("Slice", "table zero s zero")],
        "range": [node("Range", "o s_scalar i", "at"), node("Gather", "table at")],
        "first_half": [node("Div", "s two", "half"), node("Slice", "x zero half one")],
        "last_token": [node("Sub", "s_scalar i", "at"), node("Gather", "x at", axis=1)],
        "mean_by_size": [node("Cast", "s", "count", to=1), node("Div", "x count")],
        "as_output": [node("Concat", "s three b", axis=0)],
        "filled": [node("Concat", "s s", "to", axis=0), node("ConstantOfShape", "to")],
        "tiled": [node("Concat", "two b one", "times", axis=0), node("Tile", "x times")],
        "counted": [node("ReduceProd", "b_all", "count"), node("Reshape", "x count")],
        # How PyTorch's expand(-1, ...) arrives.
        "expanded": [
            node("Concat", "b last last", "asked", axis=0),
            node("Equal", "asked last", "kept"),
            node("Where", "kept one asked", "to"),
            node("Expand", "table to"),
        ],
    }.items():
        yield case(f"computed_{name}", sizes + nodes, BATCH, constants, sizes=SIZES)
    yield case(
        "reshape_that_may_not_fit",
        node("Reshape", "x to"),
        BATCH,
        {"to": [-1, 4]},
        sizes=SIZES,
        expect=lambda x: None if x.size % 4 else x.reshape(-1, 4),
    )


def random_slice(rng, rank):
    bounds = [0, 1, 2, 4, 7, -1, -2, -5, END, -END, 2**31 - 1]
    step = rng.choice([1, 1, 1, 2, 3, -1, -2])
    # ONNX Runtime takes the largest end as "to the far end" even when it steps back.
    end = rng.choice([b for b in bounds if step > 0 or b < 100])
    return [[rng.choice(bounds)], [end], [rng.randrange(-rank, rank)], [step]]


def random_chain(seed):
    """A few moves in a row, so that views, copies and empty tensors meet."""
    rng = random.Random(seed)
    nodes, constants, x, rank = [], {}, "x", 3

    def add(op, *lists, **attributes):
        nonlocal x
        names = [f"c{len(constants) + k}" for k in range(len(lists))]
        constants.update(zip(names, lists, strict=True))
        sources = " ".join([x] * (2 if op == "Concat" else 1) + names)
        x = f"t{len(nodes)}"
        nodes.append(node(op, sources, x, **attributes))

    for _ in range(4):
        kind = rng.choice(["slice", "slice", "transpose", "concat", "unsqueeze", "flatten", "tile"])
        if kind == "slice":
            add("Slice", *random_slice(rng, rank))
        elif kind == "transpose":
            add("Transpose", perm=rng.sample(range(rank), rank))
        elif kind == "concat":
            add("Concat", axis=rng.randrange(-rank, rank))
        elif kind == "tile":
            add("Tile", [rng.choice([1, 1, 2]) for _ in range(rank)])
        elif kind == "unsqueeze":
            add("Unsqueeze", [rng.randrange(-rank - 1, rank + 1)])
            rank += 1
        else:
            add("Flatten", axis=rng.randrange(-rank, rank + 1))
            rank = 2
    if seed % 3:
        return case(f"chain_{seed}", nodes, BATCH, constants, sizes=SIZES)
    constants["x"] = Random([3, 5, 6]).draw(np.random.default_rng(seed), {})
    return case(f"chain_{seed}_folded", nodes, {}, constants)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--chains", type=int, default=24, help="how many random ones")
    options = parser.parse_args()
    cases = [*known_results(), *computed_shapes(), *map(random_chain, range(options.chains))]
    return run_cases(options, cases, "models of shapes and names")


if __name__ == "__main__":
    sys.exit(main())
