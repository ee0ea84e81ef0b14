"""Compares seeded random chains of ops with ONNX Runtime, to find what goes wrong only when ops fuse
or fold. The values are small whole numbers, so that no rounding can tip a comparison."""

import random
import sys
from typing import Any

import numpy as np
import onnx
from harness import Case, parser_for, run_cases
from models import Random, case, node, serialised

EXTENTS = [1, 2, 3, 5, 8, 17, 70, 300]
MOST_ELEMENTS = 6000


class Chain:
    """Each step reads the last value. No step changes the rank, or empties an axis."""

    def __init__(self, rng: random.Random, x: Random, dtype: Any) -> None:
        self.rng, self.x, self.rank, self.dtype = rng, x, len(x.shape), dtype
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Any] = {}
        self.last = "x"
        self.alike = ["x"]  # the values that broadcast with the last

    def add(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is no name is a constant."""
        name = f"t{len(self.nodes)}"
        names = [a if isinstance(a, str) else f"{name}_{k}" for k, a in enumerate(inputs)]
        self.constants |= {
            n: a for n, a in zip(names, inputs, strict=True) if not isinstance(a, str)
        }
        self.nodes.append(node(op, " ".join(names), name, **attributes))
        return name

    def axis(self) -> int:
        return self.rng.randrange(-self.rank, self.rank)

    def flag(self) -> int:
        return self.rng.randrange(2)

    def other(self) -> Any:
        return self.rng.choice([*self.alike[-3:], self.dtype(self.rng.randint(-3, 3))])

    def wrapped(self, name: str) -> str:
        return self.add("Mod", name, self.dtype(7), fmod=1)

    def cast_back(self, value: Any) -> str:
        return self.add(
            "Cast", value, to=onnx.helper.np_dtype_to_tensor_dtype(np.dtype(self.dtype))
        )

    def elementwise(self, x: str) -> str:
        pair = self.rng.sample([x, self.other()], 2)
        match self.rng.randrange(5):
            case 0:
                return self.add(self.rng.choice(["Abs", "Neg", "Sign"]), x)
            case 1:
                return self.add(self.rng.choice(["Add", "Sub", "Max", "Min"]), *pair)
            case 2:
                return self.add("Clip", self.add("Mul", *pair), self.dtype(-9), self.dtype(8))
        test = self.add(self.rng.choice(["Less", "GreaterOrEqual", "Equal"]), *pair)
        if self.flag():
            test = self.add(self.rng.choice(["And", "Or", "Xor"]), test, self.add("Cast", x, to=9))
        return self.add("Where", test, self.other(), x) if self.flag() else self.cast_back(test)

    def along_axes(self, x: str) -> str:
        axes = self.rng.sample(range(self.rank), self.rng.randint(1, min(2, self.rank)))
        match self.rng.randrange(5):
            case 0:
                return self.add(self.rng.choice(["ReduceMax", "ReduceMin"]), x, axes)
            case 1:
                return self.wrapped(self.add(self.rng.choice(["ReduceSum", "ReduceL1"]), x, axes))
            case 2:
                op = self.rng.choice(["ArgMax", "ArgMin"])
                return self.cast_back(
                    self.add(op, x, axis=self.axis(), select_last_index=self.flag())
                )
            case 3 if self.rank > 1:
                return self.add("Trilu", x, self.rng.randint(-2, 2), upper=self.flag())
        return self.wrapped(
            self.add("CumSum", x, self.axis(), exclusive=self.flag(), reverse=self.flag())
        )

    def moved(self, x: str) -> str:
        axis, pads = self.axis(), [self.rng.randrange(3), self.rng.randrange(3)]
        match self.rng.randrange(6):
            case 0:
                return self.add("Transpose", x, perm=self.rng.sample(range(self.rank), self.rank))
            case 1:
                mode = self.rng.choice(["constant", "edge"])
                return self.add("Pad", x, pads, self.dtype(self.flag()), [axis], mode=mode)
            case 2:
                return self.add("Concat", x, self.add("Neg", x), axis=axis)
            case 3:
                return self.add("Gather", x, self.rng.choice([[-1], [0, -1, 0]]), axis=axis)
            case 4:
                return self.add("Slice", x, [-1], [-(2**63)], [axis], [-self.rng.randint(1, 3)])
        start, end = self.rng.choice([(0, 4), (-2, 2**63 - 1), (0, 65)])
        return self.add("Slice", x, [start], [end], [axis])

    def extent(self, axis: int) -> int:
        """Of the last node's result, or 0 if it depends on a symbol."""
        model = onnx.load_from_string(serialised(self.nodes, {"x": self.x}, self.constants, 21))
        shape = onnx.shape_inference.infer_shapes(model).graph.output[0].type.tensor_type.shape
        return int(shape.dim[axis].dim_value) if shape.dim else 0

    def weights(self, *shape: int) -> Any:
        return (
            np.random.default_rng(self.rng.getrandbits(32))
            .integers(-2, 3, shape)
            .astype(self.dtype)
        )

    def layer(self, x: str) -> str:
        """It keeps the shape, so that it can have a residual. Winograd's sums need rounding."""
        axis = 1 if self.rank > 2 and self.rng.random() < 0.8 else -1
        width, spatial = self.extent(axis), self.rank - 2
        kernel = [self.rng.choice([1, 3, 3])] * spatial
        window = {"kernel_shape": kernel, "pads": [k // 2 for k in kernel] * 2}
        if not width:
            return self.add("MaxPool", x, **window) if spatial > 0 else x
        if axis == 1:
            op, groups = self.rng.choice([("Conv", 1), ("Conv", width), ("ConvTranspose", 1)])
            x = self.add(
                op, x, self.weights(width, width // groups, *kernel), group=groups, **window
            )
        else:
            x = self.add("MatMul", x, self.weights(width, width))
        per_channel = [width, *[1] * (spatial if axis == 1 else 0)]
        for op in self.rng.sample(["Mul", "Add", "Sub"], self.rng.randrange(3)):
            x = self.add(
                op,
                *self.rng.sample(
                    [x, self.rng.choice([self.weights(*per_channel), self.other()])], 2
                ),
            )
        return self.wrapped(self.add("Round", self.add("Relu", x) if self.flag() else x))

    def step(self, layers: float) -> None:
        kinds = [self.elementwise, self.along_axes, self.moved, self.layer]
        kind = self.rng.choices(kinds, [4, 2, 2, layers])[0]
        self.last = kind(self.last)
        self.alike = [*([] if kind == self.moved else self.alike), self.last]
        if kind == self.along_axes and self.flag():
            self.last = self.add("Sub", self.alike[0], self.last)


def random_extents(rng: random.Random, rank: int) -> list[int]:
    while np.prod(extents := rng.choices(EXTENTS, k=rank)) > MOST_ELEMENTS:
        pass
    return extents


def random_case(seed: int, layers: bool) -> Case:
    rng = random.Random(seed)
    rank, dtype = rng.randint(1, 4), rng.choice([np.float32, np.float32, np.int32, np.int64])
    if layers:
        rank, dtype = rng.choice([2, 3, 4, 4, 4]), np.float32
    # Some chains start from a constant, and so fold.
    extents, folds = random_extents(rng, rank), rng.random() < 0.15
    shape = [f"n{k}" if rng.randrange(2) and not folds else e for k, e in enumerate(extents)]
    sizes = [
        {name: e for name, e in zip(shape, at, strict=True) if isinstance(name, str)}
        for at in (extents, rng.choices(EXTENTS[:4], k=rank))
    ]
    x = Random(shape, np.int8)
    chain = Chain(rng, x, dtype)
    chain.last = chain.cast_back(x.draw(np.random.default_rng(seed), {}) if folds else "x")
    chain.alike = [chain.last]
    for _ in range(rng.randint(2, 7)):
        chain.step(6 * layers)
    return case(f"chain_{seed}", chain.nodes, {"x": x}, chain.constants, sizes=sizes)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1, help="of the first chain")
    parser.add_argument("--layers", action="store_true", help="with products and convolutions")
    options = parser.parse_args()
    cases = (random_case(options.seed + k, options.layers) for k in range(options.count))
    sys.exit(run_cases(options, cases, "random chains"))
