"""Tests what ONNX's own tests leave out of its elementwise ops, reductions, norms and padding:
older opsets, sizes at run time, the other dtypes, extreme values, and what is refused."""

import sys
from collections.abc import Iterator

import ml_dtypes
import numpy as np
from harness import Case, parser_for, run_cases
from models import Random, case, node

INF, NAN = np.inf, np.nan
CUBE = {"x": Random([3, 4, 5])}
IMAGES = {"x": Random(["N", 6, "H", "W"])}
# One of them has many tiles, and in another every symbol is 1.
IMAGE_SIZES = [{"N": 2, "H": 6, "W": 38}, {"N": 1, "H": 1, "W": 1}, {"N": 3, "H": 70, "W": 134}]


def f32(*values):
    return np.array(values, np.float32)


def drawn(*shape, low=-2.0):
    return Random(shape, low=low, high=2).draw(
        np.random.default_rng([*shape, int(low * 8) % 99]), {}
    )


def statistics(*shape):
    return {
        "w": drawn(*shape),
        "b": drawn(*shape, low=-1),
        "m": drawn(*shape, low=-3),
        "v": drawn(*shape, low=0.25),
    }


def standardised(x, axis):
    x = x.astype(float)
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1e-5)


def older_opsets() -> Iterator[Case]:
    x = {"x": f32([[0, 0], [0, np.log(5)]])}
    for opset, wanted in [
        (11, [[1, 1], [1, 5]] / np.float32(8)),
        (13, [[3, 3], [1, 5]] / np.float32(6)),
    ]:
        yield case(
            f"softmax_{opset}", node("Softmax"), x, opset=opset, expect=lambda _, y=wanted: f32(y)
        )
    for name, opset, written, constants in [
        ("softmax", 7, node("Softmax", axis=0), {}),
        ("log_softmax", 12, node("LogSoftmax", axis=-2), {}),
        ("clip", 7, node("Clip", min=-1.5, max=0.75), {}),
        ("clip", 10, node("Clip", max=0.75), {}),
        ("reduce_sum", 11, node("ReduceSum", axes=[0, -1], keepdims=0), {}),
        ("reduce_mean", 17, node("ReduceMean", axes=[1]), {}),
        ("reduce_l2", 7, node("ReduceL2"), {}),
        ("argmin", 7, node("ArgMin"), {}),
        ("topk", 9, node("TopK", "x", "y i", k=3, axis=1), {}),
        ("topk", 10, node("TopK", "x k", "y i"), {"k": [2]}),
        ("pad", 7, node("Pad", pads=[0, 1, 2, 1, 0, -1], value=1.5), {}),
        ("pad", 10, node("Pad", pads=[2, 0, 4, 0, 3, 1], mode="reflect"), {}),
        ("batch_norm", 7, node("BatchNormalization", "x w b m v", spatial=0), statistics(4, 5)),
        ("batch_norm", 9, node("BatchNormalization", "x w b m v", epsilon=0.5), statistics(4)),
    ]:
        yield case(f"{name}_{opset}", written, CUBE, constants, opset=opset)
    w, b = f32([2], [-3]), f32([0.5], [7])
    yield case(
        "group_norm_18_has_a_weight_for_each_group",
        node("GroupNormalization", "x w b", num_groups=2),
        CUBE,
        {"w": w.ravel(), "b": b.ravel()},
        opset=18,
        expect=lambda x: f32(*standardised(x.reshape(3, 2, 10), -1) * w + b).reshape(x.shape),
    )


def sizes_at_run_time() -> Iterator[Case]:
    def images(name, nodes, constants=None, sizes=IMAGE_SIZES, **options):
        return case(f"symbolic_{name}", nodes, IMAGES, constants, sizes=sizes, **options)

    yield images("prelu", node("PRelu", "x s"), {"s": drawn(6, 1, 1)})
    yield images("softmax", node("Softmax", axis=2), opset=11)
    yield images("log_softmax", node("LogSoftmax", axis=2))
    yield images("mean", node("ReduceMean", "x a", keepdims=0), {"a": [2, 3]})
    yield images("log_sum_exp", node("ReduceLogSumExp", "x a"), {"a": [0, 3]})
    yield images(
        "argmax", [node("Round", "x", "r"), node("ArgMax", "r", axis=2, select_last_index=1)]
    )
    yield images(
        "cumsum", [node("Abs", "x", "s"), node("CumSum", "s a", exclusive=1, reverse=1)], {"a": -1}
    )
    yield images(
        "topk", [node("Floor", "x", "r"), node("TopK", "r k", "y i", axis=1, largest=0)], {"k": [4]}
    )
    yield images(
        "layer_norm",
        node("LayerNormalization", "x w", "y m d", axis=1),
        {"w": drawn(6, 1, 1)},
        expect=lambda x: (
            f32(*standardised(x, (1, 2, 3)) * drawn(6, 1, 1)),
            x.mean((1, 2, 3), keepdims=True),
            1 / np.sqrt(x.var((1, 2, 3), keepdims=True) + 1e-5),
        ),
    )
    yield images("batch_norm", node("BatchNormalization", "x w b m v"), statistics(6))
    yield images(
        "instance_norm", node("InstanceNormalization", "x w b"), statistics(6), IMAGE_SIZES[::2]
    )
    yield images("group_norm", node("GroupNormalization", "x w b", num_groups=2), statistics(6))
    yield images("lp_norm", node("LpNormalization", axis=2, p=1))
    yield images("lrn", node("LRN", size=5, alpha=0.5))
    yield images("trilu", node("Trilu", "x k", upper=0), {"k": 2})
    for mode in ("constant", "reflect", "edge", "wrap"):
        yield images(
            f"pad_{mode}",
            node("Pad", "x p _ a", mode=mode),
            {"p": [5, 2, 3, 0], "a": [-1, 2]},
            expect=lambda x, mode=mode: np.pad(x, [(0, 0), (0, 0), (2, 0), (5, 3)], mode),
        )
    yield images(
        "pad_that_crops",
        node("Pad", "x p v"),
        {"p": [0, 1, -2, 3, 0, -4, 1, -2], "v": np.float32(9)},
        expect=lambda x: np.pad(x, [(0, 0), (1, 0), (0, 1), (3, 0)], constant_values=9)[
            :, :-4, 2:, :-2
        ],
    )
    to_multiples = [
        node("Shape", "x", "s"),
        node("Neg", "s", "t"),
        node("Mod", "t m", "after"),
        node("Concat", "z after", "p", axis=0),
        node("Pad", "x p"),
    ]
    yield images("pad_to_multiples", to_multiples, {"m": [1, 1, 4, 7], "z": [0] * 4})
    yield images(
        "space_to_depth_and_back",
        [node("SpaceToDepth", "x", "d", blocksize=2), node("DepthToSpace", "d", blocksize=2)],
        expect=lambda x: None if x.shape[2] % 2 else x,
    )
    rows, sizes = Random(["N", 5, "W"]), [{"N": 3, "W": 4, "P": 7}, {"N": 1, "W": 300, "P": 1}]
    yield case(
        "symbolic_gather_nd",
        node("GatherND", "x i", batch_dims=1),
        {"x": rows, "i": Random(["N", "P", 2], np.int64)},
        sizes=sizes,
    )
    yield case(
        "symbolic_gather_elements",
        node("GatherElements", "x i", axis=1),
        {"x": rows, "i": Random(["N", "P", "W"], np.int64)},
        sizes=sizes,
    )
    yield case(
        "symbolic_empty_sum",
        node("ReduceSum", "x a"),
        {"x": rows},
        {"a": [2]},
        sizes=[{"N": 2, "W": 0}, {"N": 0, "W": 3}],
        expect=lambda x: x.sum(2, keepdims=True),
    )


def extents_with_two_names() -> Iterator[Case]:
    """They are compared at run time."""
    pairs = [{"N": 70, "M": 70}, {"N": 1, "M": 1}, {"N": 2, "M": 3}, {"N": 3, "M": 2}]
    x, w = Random(["N", 9]), drawn(3, 9)
    for written, formula in [
        (node("Sub", "x z"), np.subtract),
        (node("Concat", "x z", axis=1), lambda x, z: np.hstack([x, z])),
        (node("Gemm", "x z", transA=1), lambda x, z: np.float32(x.T.astype(float) @ z)),
    ]:
        yield case(
            f"two_names_{written.op_type}",
            written,
            {"x": x, "z": Random(["M", 9])},
            sizes=pairs,
            expect=lambda x, z, f=formula: f(x, z) if len(x) == len(z) else None,
        )
    for written, formula in [
        (node("Mul", "x w"), lambda x: x * w),
        (node("Reshape", "x s"), np.ravel),
    ]:
        yield case(
            f"name_of_a_constant_{written.op_type}",
            written,
            {"x": x},
            {"w": w, "s": [27]},
            sizes=[{"N": 2}, {"N": 3}, {"N": 4}],
            expect=lambda x, f=formula: f(x) if len(x) == 3 else None,
        )


def other_dtypes() -> Iterator[Case]:
    formulas = {
        "Selu": lambda x: 1.050701 * np.where(x > 0, x, 1.6732632 * np.expm1(x)),
        "Mish": lambda x: x * np.tanh(np.logaddexp(x, 0)),
        "HardSwish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
        "Round": np.rint,
        "ReduceL2": lambda x: np.sqrt((x * x).sum(keepdims=True)),
        "LogSoftmax": lambda x: x - np.log(np.exp(x).sum(-1, keepdims=True)),
    }
    for dtype in (np.float16, ml_dtypes.bfloat16, np.float64):
        for op, formula in formulas.items():
            yield case(
                f"{op}_{np.dtype(dtype).name}",
                node(op),
                {"x": Random([3, 37], dtype)},
                opset=22,
                expect=lambda x, f=formula: f(x.astype(float)).astype(x.dtype),
            )
    for dtype in (np.int8, np.uint8, np.int16, np.uint32, np.int64, np.uint64):
        limits, name = np.iinfo(dtype), np.dtype(dtype).name
        x = {
            "x": np.array(
                [7, limits.max, 0, limits.min, 3, limits.max - 1, 7, limits.min + 1], dtype
            )
        }
        yield case(f"sign_{name}", node("Sign"), x, expect=np.sign)
        yield case(
            f"smallest_{name}",
            node("TopK", "x k", "y i", largest=0),
            x,
            {"k": [7]},
            expect=lambda x: (np.sort(x)[:7], np.argsort(x, kind="stable")[:7]),
        )
        yield case(
            f"less_than_the_limit_{name}",
            node("Less", "x c"),
            x,
            {"c": dtype(limits.max)},
            expect=lambda x: x < x.max(),
        )
    x = {"x": np.array([[2**31 - 1, 2**31 - 4], [-3, -4]], np.int32)}
    yield case(
        "mean_of_integers",
        node("ReduceMean", "x a"),
        x,
        {"a": [1]},
        expect=lambda _: np.int32([[2**31 - 3], [-3]]),
    )
    yield case(
        "l2_of_integers",
        node("ReduceL2"),
        {"x": np.int32([300_000, -400_000])},
        expect=lambda _: np.int32([500_000]),
    )
    yield case(
        "cast_to_bool_and_back",
        [node("Cast", "x", "b", to=9), node("Cast", "b", to=1)],
        {"x": np.uint8([0, 1, 2, 255])},
        expect=lambda _: f32(0, 1, 1, 1),
    )
    yield case(
        "odd_power_past_f32",
        node("Pow", "x e"),
        {"x": f32(-1), "e": np.int64([2**24 + 1])},
        expect=lambda x, _: x,
    )
    yield case(
        "mean_of_large_halves",
        node("Mean", "x x x"),
        {"x": np.float16([60000, -1])},
        expect=lambda x: x,
    )


def extreme_values() -> Iterator[Case]:
    x = {"x": f32(-INF, -1e30, -100, -20, -0.0, 20, 100, 1e30, INF, NAN)}
    for op, formula in {
        "Softplus": lambda x: np.logaddexp(x, 0),
        "Mish": lambda x: x * np.tanh(np.logaddexp(x, 0)),
        "Elu": lambda x: np.where(x < 0, np.expm1(x), x),
        "HardSigmoid": lambda x: np.clip(x / 5 + 0.5, 0, 1),
        "Sign": np.sign,
    }.items():
        yield case(f"extreme_{op}", node(op), x, expect=formula)
    yield case(
        "softplus_keeps_small_results",
        [node("Softplus", "x", "s"), node("Log", "s")],
        {"x": f32(-15, -20, -60)},
        expect=lambda x: x,
    )
    yield case(
        "log_sum_exp_of_infinities",
        node("ReduceLogSumExp", "x a", keepdims=0),
        {"x": f32([-INF, -INF], [INF, 1], [-INF, 2], [900, 900])},
        {"a": [1]},
        expect=lambda _: f32(-INF, INF, 2, 900 + np.log(2)),
    )
    yield case(
        "lp_norm_of_any_scale",
        node("LpNormalization"),
        {"x": f32([3e30, -4e30], [3e-30, 4e-30], [0, 0])},
        expect=lambda _: f32([0.6, -0.8], [0.6, 0.8], [0, 0]),
    )
    yield case(
        "nan_is_not_the_smallest",
        node("TopK", "x k", "y i", largest=0),
        {"x": f32(NAN, 2, -1)},
        {"k": [2]},
        expect=lambda _: (f32(-1, 2), np.int64([2, 1])),
    )
    for k in (-(2**63), -1, 2**63 - 1):
        yield case(
            f"trilu_at_{k}",
            node("Trilu", "x k"),
            CUBE | {"k": np.array(k)},
            expect=lambda x, k: np.triu(x, np.clip(k, -9, 9)),
        )
    yield case("one_element_adds_axes", node("Sub", "c x"), {"x": Random([3])}, {"c": f32([[2.5]])})
    yield case(
        "where_of_two_constants",
        node("Where", "x a b"),
        {"x": Random([2, 9], bool)},
        {"a": np.float32(0), "b": f32(-INF)},
    )


def refusals() -> Iterator[Case]:
    # The first two would be inside the tensor if only their sums were checked.
    for k, at in enumerate([[0, 4], [1, -5], [3, 0], [-4, 0], [2**62, 0], [-(2**63), 0]]):
        yield case(
            f"gather_nd_outside_{k}",
            node("GatherND", "x i"),
            CUBE | {"i": np.int64([[0, 0], at])},
            expect=lambda *_: None,
        )
    yield case(
        "gather_elements_outside",
        node("GatherElements", "x i"),
        CUBE | {"i": np.int64([[[3]]])},
        expect=lambda *_: None,
    )
    for written, constants, error in [
        (node("Softmax", axis=3), {}, "there is no axis 3 among 3"),
        (node("Add", "x c"), {"c": f32(1, 2)}, "the shapes do not broadcast"),
        (node("Mul", "x c"), {"c": 2}, "needs one dtype"),
        (node("TopK", "x k", "y i"), {"k": [6]}, "k is 6, but must be from 0 to 5"),
        (node("Pad", "x p"), {"p": [1, 1]}, "it has 2 pads for 3 axes"),
        (node("Pad", "x p", mode="symmetric"), {"p": [0] * 6}, "Pad with mode = 'symmetric'"),
        (node("Pad", "x p"), {"p": [-4, 0, 0, 0, 0, 0]}, "removes more than"),
        (node("GroupNormalization", "x w b", num_groups=3), statistics(4), "do not make 3 groups"),
        (node("BatchNormalization", "x w b m v", training_mode=1), statistics(4), "training_mode"),
        (node("GatherND", "x i"), {"i": [0, 0, 0, 0]}, "are not coordinates"),
        (node("DepthToSpace", blocksize=2), {}, "exactly 4 axes"),
        (node("LRN", size=0), {}, "'size' must be from 1"),
        (node("Celu", alpha=0.0), {}, "'alpha' may not be 0"),
    ]:
        yield case(f"refused_{written.op_type}_{len(error)}", written, CUBE, constants, error=error)


if __name__ == "__main__":
    cases = [*older_opsets(), *sizes_at_run_time(), *extents_with_two_names()]
    cases += [*other_dtypes(), *extreme_values(), *refusals()]
    sys.exit(run_cases(parser_for(__doc__).parse_args(), cases, "tests of formulas"))
