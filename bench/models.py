"""Times ONNX models as ptogen's C beside ONNX Runtime, and checks that the two agree.

Each figure is the median of all calls, which are made in short bursts, the contestants taking turns.
Ours is built at -O2, and for more than one thread with -fopenmp. ONNX Runtime has all its
optimisations and as many threads, and always uses the best instructions that the CPU has. Its
buffers are bound beforehand, and what a model with no work takes is taken off its time.
"""

import argparse
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from compiled_model import Array, CompiledModel, reference_session
from model_list import MODELS, Case, Model, from_file

PEER = "ONNX Runtime"
BURST_SECONDS, TOLERANCE = 0.1, 1e-4
BUILDS = {"avx2": "-march=x86-64-v3", "avx512": "-march=x86-64-v4", "native": "-march=native"}

Call = Callable[[], object]


def usual_builds() -> list[str]:
    """The build for this CPU, and beside it one for AVX2 if the CPU has more than that."""
    cpu = Path("/proc/cpuinfo")
    return ["avx2", "native"] if cpu.exists() and "avx512f" in cpu.read_text() else ["native"]


def random_inputs(session: Any, sizes: Sequence[int]) -> dict[str, Array]:
    """Integers are tokens if the input's name says so, a mask is all ones, and others are 0 or 1."""
    random, unused = np.random.default_rng(1), iter(sizes)
    symbols: dict[object, int] = {}
    inputs: dict[str, Array] = {}
    for given in session.get_inputs():
        shape = []
        for axis, extent in enumerate(given.shape):
            key = extent or (given.name, axis)
            if not isinstance(extent, int) and key not in symbols:
                symbols[key] = next(unused, 1)
            shape.append(symbols.get(key, extent))
        kind = onnx.TensorProto.DataType.Value(given.type[len("tensor(") : -1].upper())
        dtype = onnx.helper.tensor_dtype_to_np_dtype(kind)
        most = 1000 if given.name == "input_ids" else 100 if dtype.itemsize == 1 else 2
        values = (
            random.normal(size=shape) if dtype.kind == "f" else random.integers(most, size=shape)
        )
        inputs[given.name] = (np.ones(shape) if "mask" in given.name else values).astype(dtype)
    return inputs


def bind_reference(session: Any, inputs: Mapping[str, Array], outputs: Sequence[Array]) -> Call:
    binding = session.io_binding()
    for name, array in inputs.items():
        binding.bind_cpu_input(name, array)
    for given, array in zip(session.get_outputs(), outputs, strict=True):
        binding.bind_ortvalue_output(given.name, onnxruntime.OrtValue.ortvalue_from_numpy(array))
    return lambda: session.run_with_iobinding(binding)


def wait_for_idle_threads() -> None:
    """A contestant's threads spin for a while after its call, which would slow the next."""
    while True:
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


def race(
    calls: Mapping[str, Call], seconds: float, threads: int = 1
) -> dict[str, list[list[float]]]:
    """The times of each one's bursts. A first call only fills the caches, unless it is alone."""
    times: dict[str, list[list[float]]] = {name: [] for name in calls}
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        for name, call in calls.items():
            if threads > 1:
                wait_for_idle_threads()
            marks = [time.perf_counter()]
            while marks[-1] - marks[0] < BURST_SECONDS:
                call()
                marks.append(time.perf_counter())
            times[name].append(np.diff(marks[len(marks) > 2 :]).tolist())
    return times


def typical(bursts: Sequence[Sequence[float]], fastest: bool = False) -> float:
    if fastest:
        return min(map(statistics.median, bursts))
    return statistics.median(taken for burst in bursts for taken in burst)


def cost_of_calling_reference() -> float:
    x, y = (onnx.helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, [1]) for n in "xy")
    graph = onnx.helper.make_graph([onnx.helper.make_node("Identity", ["x"], ["y"])], "g", [x], [y])
    opsets = [onnx.helper.make_opsetid("", 17)]
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)
    one, other = np.zeros(1, np.float32), np.zeros(1, np.float32)
    call = bind_reference(reference_session(model.SerializeToString()), {"x": one}, [other])
    return typical(race({PEER: call}, BURST_SECONDS)[PEER])


def agreement(model: Model, got: Sequence[Array], wanted: Sequence[Array]) -> tuple[bool, str]:
    """The largest error is given as a share of the largest value."""
    a, b = (np.concatenate([t.astype(float).ravel() for t in all_]) for all_ in (got, wanted))
    if model.least_cosine:
        cosine = a @ b / (np.linalg.norm(a) * np.linalg.norm(b))
        return bool(cosine >= model.least_cosine), f"cosine {cosine:.4f}"
    error = np.abs(a - b).max() / (np.abs(b).max() or 1)
    return bool(error <= TOLERANCE), f"error {error:.0e}"


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.overhead, self.all_agree = options, cost_of_calling_reference(), True

    def run_case(
        self,
        model: Model,
        case: Case,
        session: Any,
        ours: Mapping[str, CompiledModel],
        threads: int,
    ) -> str:
        inputs = random_inputs(session, case.sizes)
        wanted = session.run(None, inputs)
        results = {name: [np.zeros_like(t) for t in wanted] for name in (PEER, *ours)}
        calls: dict[str, Call] = {PEER: bind_reference(session, inputs, results[PEER])}
        for build, compiled in ours.items():
            calls[build] = compiled.bind(inputs, results[build])
            # A model too small for any parallel loop is not linked with OpenMP.
            if threads > 1 and hasattr(compiled.library, "omp_set_num_threads"):
                compiled.library.omp_set_num_threads(threads)
            if status := calls[build]():
                sys.exit(f"the model refused these sizes, with the status {status}")
        bursts = race(calls, self.options.seconds, threads)
        times = {name: typical(taken, self.options.fastest) for name, taken in bursts.items()}
        peer = times[PEER] - self.overhead
        target = case.target if threads == 1 else None
        text = f"{PEER} {peer * 1e3:8.3f} ms"
        for build in ours:
            agrees, error = agreement(model, results[build], wanted)
            self.all_agree &= agrees
            ratio = peer / times[build]
            notes = ", SHORT" * bool(target and ratio < target) + ", WRONG" * (not agrees)
            text += f" | {build} {times[build] * 1e3:8.3f} ms {ratio:4.2f}x, {error}{notes}"
        return text + (f" | target {target}x" if target else "")

    def run_model(self, name: str, model: Model) -> None:
        folder = self.options.work / name
        folder.mkdir(parents=True, exist_ok=True)
        file = model.fetch(folder)
        folder /= f"{zlib.crc32(bytes(file)):08x}"  # Many models are called model.onnx.
        for threads in self.options.threads:
            flags = ["-O2", *["-fopenmp"] * (threads > 1)]
            ours = {
                b: CompiledModel(file, folder, [*flags, BUILDS[b]]) for b in self.options.builds
            }
            if self.options.build_only:
                continue
            session = reference_session(file, threads)
            for case in self.options.sizes or model.cases:
                title = f"{name} {'x'.join(map(str, case.sizes))}"
                text = self.run_case(model, case, session, ours, threads)
                print(f"{title:28} {threads} thread{'s' * (threads > 1):1} | {text}", flush=True)


def sizes_option(text: str) -> Case:
    return Case([int(size) for size in text.split("x")])


def main() -> int:
    parser = argparse.ArgumentParser("tools/dev bench onnx", description=__doc__)
    add = parser.add_argument
    add(
        "models",
        nargs="*",
        help=f"ONNX files, or some of {', '.join(MODELS)}; by default all those",
    )
    add("--sizes", nargs="+", type=sizes_option, help="the symbols' values in order, as 1x16 8x128")
    add("--builds", nargs="+", choices=BUILDS, default=usual_builds())
    add("--threads", nargs="+", type=int, default=[1, 2])
    add("--seconds", type=float, default=5, help="for each case")
    add("--least-cosine", type=float, help="how closely a quantised file must agree, as 0.99")
    add("--fastest", action="store_true", help="take each one's best burst, on a shared machine")
    add("--build-only", action="store_true")
    add("--work", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    for name in options.models:
        if name not in MODELS and not Path(name).is_file():
            parser.error(f"{name} is no file, and none of {', '.join(MODELS)}")
    bench = Bench(options)
    print(f"{PEER} {onnxruntime.__version__}; each ratio is its time over ours")
    for name in options.models or MODELS:
        if name in MODELS:
            bench.run_model(name, MODELS[name])
        else:
            file = Path(name).resolve()
            bench.run_model(file.stem, from_file(file, options.least_cosine))
    return int(not bench.all_agree)


if __name__ == "__main__":
    sys.exit(main())
