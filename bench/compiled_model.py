"""An ONNX model as ptogen's C, in a shared library that Python can call."""

import ctypes
import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Array = NDArray[Any]

INCLUDE = Path(__file__).resolve().parents[1] / "include"
WRAPPER = """#include "net.h"
size_t workspace_bytes(const int64_t *s) {{ return net_workspace({sizes}); }}
int run(void *const *p, const int64_t *s, void *w) {{ return (int)net({arguments}); }}
"""


def is_stale(product: Path, sources: Iterable[Path]) -> bool:
    made = product.stat().st_mtime if product.exists() else 0
    return any(source.stat().st_mtime > made for source in sources)


def reference_session(model: Path | bytes, threads: int = 1) -> Any:
    """ONNX Runtime, with all its optimisations."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class CompiledModel:
    """The environment names ptogen in PTOGEN, and the compiler in CC. Nothing is built twice."""

    def __init__(self, model: Path, folder: Path, flags: Sequence[str]) -> None:
        ptogen, header = Path(os.environ["PTOGEN"]), folder / "net.h"
        folder.mkdir(parents=True, exist_ok=True)
        if is_stale(header, [model, ptogen]):
            subprocess.run([ptogen, model, "--name", "net", "-o", header], check=True)
        text = header.read_text()
        self.input_shapes = re.findall(r"^ \*   in +\w+: \w+ \[(.*)\]$", text, re.MULTILINE)
        tensors = len(re.findall(r"^ \*   (?:in|out) +\w+: ", text, re.MULTILINE))
        symbols = re.findall(r"size_t net_workspace\((.*)\)", text)[0].count("int64_t ")
        sizes = [f"s[{k}]" for k in range(symbols)]
        arguments = ", ".join([*(f"p[{k}]" for k in range(tensors)), *sizes, "w"])

        command = [*shlex.split(os.environ.get("CC") or "cc"), "-std=c11", *flags]
        library = folder / (re.sub(r"\W+", "-", " ".join(command)) + ".so")
        if is_stale(library, [header, *INCLUDE.rglob("*.*")]):
            source = folder / "net.c"
            source.write_text(WRAPPER.format(sizes=", ".join(sizes), arguments=arguments))
            rest = ["-shared", "-fPIC", f"-I{INCLUDE}", str(source), "-lm", "-o", str(library)]
            subprocess.run(command + rest, check=True)
        self.library = ctypes.CDLL(str(library.resolve()))
        self.library.workspace_bytes.restype = ctypes.c_size_t

    def symbols(self, inputs: Sequence[Array]) -> list[int]:
        """Their values, in the order in which they first appear."""
        found: dict[str, int] = {}
        for shape, array in zip(self.input_shapes, inputs, strict=True):
            extents = zip(re.findall(r"`[^`]*`|[^, ]+", shape), array.shape, strict=True)
            found |= {name: extent for name, extent in extents if not name.isdigit()}
        return list(found.values())

    def bind(self, inputs: Mapping[str, Array], outputs: Sequence[Array]) -> Callable[[], int]:
        """A call that fills the outputs and gives the status. The inputs are in the model's order."""
        values = self.symbols(list(inputs.values()))
        symbols = (ctypes.c_int64 * len(values))(*values)
        buffers = [*inputs.values(), *outputs]
        pointers = (ctypes.c_void_p * len(buffers))(*(a.ctypes.data for a in buffers))
        workspace = np.empty(self.library.workspace_bytes(symbols), np.uint8)
        start, run = workspace.ctypes.data_as(ctypes.c_void_p), self.library.run
        return lambda: int(run(pointers, symbols, start))
