"""Runs ONNX's own operator tests, from its Python package, for the ops that ptogen imports."""

import pickle
import random
import re
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
from harness import DTYPES, ROOT, Array, Call, Case, execute, parser_for, run_cases

# The inputs that set a shape or an axis. The tests give them at run time, but a model has them as
# constants. The second input of each reduction is another.
SHAPE_INPUTS = {
    "ConstantOfShape": [0],
    "CumSum": [1],
    "Dropout": [2],
    "Expand": [1],
    "Pad": [1, 3],
    "Range": [0, 1, 2],
    "Reshape": [1],
    "Slice": [1, 2, 3, 4],
    "Split": [1],
    "Squeeze": [1],
    "Tile": [1],
    "TopK": [1],
    "Unsqueeze": [1],
}
# These expect the result of the op itself, but their graphs round a sum to f16 on the way. ONNX's
# own evaluator fails them too.
UNREACHABLE = re.compile(r"logsoftmax_small_log_probability_float16_.*_expanded")


def shape_sources(graph: Any) -> set[str]:
    """The tensors on whose elements a shape or an axis depends."""
    names: set[str] = set()
    for node in reversed(graph.node):
        places = [1] if node.op_type.startswith("Reduce") else SHAPE_INPUTS.get(node.op_type, [])
        names |= {name for k, name in enumerate(node.input) if k in places}
        if names & set(node.output) and node.op_type not in ("Shape", "Size"):
            names |= set(node.input[:1] if node.op_type == "CastLike" else node.input)
    return names


def package_tests() -> Iterator[tuple[set[str], Case]]:
    """Each test of inference on dtypes that ptogen has, with its ops."""
    import onnx
    from onnx.backend.test.loader import load_node_model_tests
    from onnx.numpy_helper import from_array, to_array

    def arrays(values: list[Any]) -> list[Array]:
        return [to_array(v) if isinstance(v, onnx.TensorProto) else np.asarray(v) for v in values]

    warnings.simplefilter("ignore")
    for test in load_node_model_tests():
        graph = test.model.graph
        if "training" in test.name or not all(
            value.type.HasField("tensor_type") for value in [*graph.input, *graph.output]
        ):
            continue
        inputs, outputs = map(arrays, test.data_sets[0])
        if any(a.dtype.name not in DTYPES for a in inputs + outputs):
            continue
        constants = shape_sources(graph)
        given = {value.name: a for value, a in zip(graph.input, inputs, strict=True)}
        del graph.input[:]
        for name, a in given.items():
            if name in constants:
                graph.initializer.append(from_array(a, name))
            else:
                dtype = onnx.helper.np_dtype_to_tensor_dtype(a.dtype)
                graph.input.append(onnx.helper.make_tensor_value_info(name, dtype, a.shape))
        call = Call([a for name, a in given.items() if name not in constants], outputs)
        ops = {node.domain + node.op_type for node in graph.node}
        yield ops, Case(test.name, test.model.SerializeToString(), [call])


def cached_tests() -> list[tuple[set[str], Case]]:
    """The package computes its tests when it is imported, which is slow."""
    cache = ROOT / f"build/onnx/operators-{version('onnx')}.pickle"
    sources = (ROOT / "tests/onnx" / name for name in ("operators.py", "harness.py"))
    if not cache.exists() or any(cache.stat().st_mtime < s.stat().st_mtime for s in sources):
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(list(package_tests())))
    tests: list[tuple[set[str], Case]] = pickle.loads(cache.read_bytes())
    return tests


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--expanded", action="store_true", help="also ops written in simpler ones")
    parser.add_argument("--sample", type=int, metavar="N", help="only so many, drawn by --seed")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    listed = set(execute([options.ptogen, "--onnx-ops"])[1].decode().split())
    cases = [
        case
        for ops, case in cached_tests()
        if ops <= listed and (options.expanded or "_expanded" not in case.name)
    ]
    if left_out := sum(bool(UNREACHABLE.search(case.name)) for case in cases):
        print(f"{left_out} tests are left out, as their graphs do not give what they expect")
        cases = [case for case in cases if not UNREACHABLE.search(case.name)]
    if options.sample:
        drawn = random.Random(options.seed).sample(cases, min(options.sample, len(cases)))
        cases = sorted(drawn, key=lambda case: case.name)
    return run_cases(options, cases, "of ONNX's operator tests")


if __name__ == "__main__":
    sys.exit(main())
