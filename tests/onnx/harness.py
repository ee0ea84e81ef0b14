"""Generates, compiles and runs small ONNX models, and compares their results with those expected.

Most of the time goes to compiling the library's kernels, so many models share one program.
"""

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROOT = Path(__file__).resolve().parents[2]
MODELS_PER_PROGRAM = 120
REFUSED = 3  # as in run_models.c
DTYPES = {"bool": "u8", "bfloat16": "bf16"} | {
    f"{kind}{bits}": f"{kind[0]}{bits}"
    for kind in ("int", "uint", "float")
    for bits in (8, 16, 32, 64)
}
# A relative error, of which a hundredth is also allowed as an absolute one.
TOLERANCES = {"float16": 4e-3, "bfloat16": 2e-2}
TOLERANCE = 1e-3
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


@dataclass
class Call:
    """One call of a model. With no outputs, it must be refused with a status."""

    inputs: list[Array]
    outputs: list[Array] | None
    symbols: dict[str, int] = field(default_factory=dict)


@dataclass
class Case:
    """A serialised model and its calls, or else a part of the error that ptogen must give."""

    name: str
    model: bytes
    calls: list[Call] = field(default_factory=list)
    error: str = ""


class Fault(Exception):
    """Why a case failed."""


def execute(command: Sequence[str | Path], stdin: bytes = b"") -> tuple[int, bytes, str]:
    """The exit status, the output, and the most telling line of the errors."""
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    said = done.stderr.decode(errors="replace").strip()
    sanitizer = re.search(r".*(ERROR: \w+Sanitizer|runtime error).*", said)
    return done.returncode, done.stdout, sanitizer[0] if sanitizer else said


def extents(text: str, symbols: dict[str, int]) -> tuple[int, ...]:
    """The value of a shape as a header's comment gives it. Python's // and % round as ptogen's."""
    names = {"min": min, "max": max, "ceildiv": lambda a, b: -(-a // b), **symbols}
    return tuple(eval(re.sub("/+", "//", text), {"__builtins__": {}}, names))


def compare(got: Array, wanted: Array) -> None:
    if wanted.dtype.kind in "biu":
        agrees = got == wanted
    else:
        tolerance = TOLERANCES.get(wanted.dtype.name, TOLERANCE)
        got, wanted = got.astype(float), wanted.astype(float)
        agrees = np.isclose(got, wanted, tolerance, tolerance / 100, equal_nan=True)
    if not np.all(agrees):
        at = tuple(int(k) for k in np.argwhere(~agrees)[0])
        raise Fault(f"{got[at]} at {at}, not {wanted[at]}")


@dataclass
class Generated:
    """A case's header."""

    case: Case
    function: str
    outputs: list[tuple[str, str]]  # each one's dtype and shape
    tensor_count: int
    symbols: list[str]

    @staticmethod
    def read(case: Case, header: Path) -> "Generated":
        text = header.read_text(errors="replace")
        tensors = re.findall(r"^ \*   (in|out) +\w+: (\w+) (\[.*\])$", text, re.MULTILINE)
        parameters = re.findall(rf"size_t {header.stem}_workspace\((.*)\)", text)[0]
        outputs = [(dtype, shape) for way, dtype, shape in tensors if way == "out"]
        symbols = re.findall(r"int64_t (\w+)", parameters)
        return Generated(case, header.stem, outputs, len(tensors), symbols)

    def wrappers(self) -> str:
        name = self.function
        sizes = [f"s[{k}]" for k in range(len(self.symbols))]
        arguments = ", ".join([*(f"p[{k}]" for k in range(self.tensor_count)), *sizes, "w"])
        return (
            f'#include "{name}.h"\n'
            f"static size_t size_{name}(const int64_t *s)\n"
            f"{{ (void)s; return {name}_workspace({', '.join(sizes)}); }}\n"
            f"static int call_{name}(void *const *p, const int64_t *s, void *w)\n"
            f"{{ (void)s; return (int){name}({arguments}); }}\n"
        )

    def check(self, command: list[str], call: Call) -> None:
        types = [(dtype, extents(shape, call.symbols)) for dtype, shape in self.outputs]
        wanted = [(DTYPES[a.dtype.name], a.shape) for a in call.outputs or []]
        if call.outputs is not None and types != wanted:
            raise Fault(f"the outputs are {types}, not {wanted}")
        sizes = [int(t.lstrip("bfiu")) // 8 * max(int(np.prod(shape)), 0) for t, shape in types]
        arguments = [f"i{a.nbytes}" for a in call.inputs] + [f"o{size}" for size in sizes]
        arguments += [f"s{call.symbols[name]}" for name in self.symbols]
        status, data, said = execute(
            command + arguments, b"".join(a.tobytes() for a in call.inputs)
        )
        if status != (REFUSED if call.outputs is None else 0):
            raise Fault(said or {0: "not refused", REFUSED: "refused"}.get(status, "a crash"))
        for a in call.outputs or []:
            dtype = np.uint8 if a.dtype == bool else a.dtype
            compare(np.frombuffer(data[: a.nbytes], dtype).reshape(a.shape), a)
            data = data[a.nbytes :]


@dataclass
class Batch:
    """Cases that share a folder and a program."""

    options: argparse.Namespace
    folder: Path
    faults: list[str] = field(default_factory=list)

    def generate(self, case: Case, function: str) -> Generated | None:
        model, header = self.folder / f"{case.name}.onnx", self.folder / f"{function}.h"
        model.write_bytes(case.model)
        status, _, said = execute([self.options.ptogen, model, "--name", function, "-o", header])
        if status == 0 and not case.error:
            return Generated.read(case, header)
        if not (case.error and status == 1 and case.error in said):
            self.faults.append(f"{case.name}: {said.replace(f'{model}: ', '') or 'no error'}")
        return None

    def run(self, models: list[Generated]) -> None:
        """If the program does not compile, its halves show which model is the cause."""
        program = self.folder / "run_models"
        table = ", ".join(f"{{size_{m.function}, call_{m.function}}}" for m in models)
        (self.folder / "models.h").write_text(
            "".join(m.wrappers() for m in models) + f"static const model models[] = {{{table}}};\n"
        )
        compiler = [os.environ.get("CC") or "cc", *STRICT, *shlex.split(self.options.cflags)]
        compiler += [*(SANITIZERS if self.options.sanitize else []), f"-I{ROOT}/include"]
        source = ROOT / "tests/onnx/run_models.c"
        status, _, said = execute([*compiler, f"-I{self.folder}", source, "-lm", "-o", program])
        if status and len(models) > 1:
            self.run(models[: len(models) // 2])
            self.run(models[len(models) // 2 :])
        elif status:
            self.faults.append(f"{models[0].case.name}: does not compile: {said[:2000]}")
        else:
            for index, model in enumerate(models):
                self.call(model, [str(program), str(index)])

    def call(self, model: Generated, command: list[str]) -> None:
        for call in model.case.calls:
            try:
                model.check(command, call)
            except Fault as fault:
                self.faults.append(f"{model.case.name}{call.symbols or ''}: {fault}")
                return


def faults_of(options: argparse.Namespace, folder: Path, cases: Sequence[Case]) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    batch = Batch(options, folder)
    models = [m for k, case in enumerate(cases) if (m := batch.generate(case, f"model{k}"))]
    if models and not options.generate_only:
        batch.run(models)
    return batch.faults


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="CC picks the compiler.")
    parser.add_argument("ptogen")
    parser.add_argument("--only", default="", metavar="REGEX", help="the tests with such names")
    parser.add_argument("--sanitize", action="store_true", help="run under ASan and UBSan")
    parser.add_argument("--cflags", default="-O0", help="as --cflags='-O2 -march=native'")
    parser.add_argument("--generate-only", action="store_true", help="compile and run nothing")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the files there")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser


def run_cases(options: argparse.Namespace, offered: Iterable[Case], title: str) -> int:
    """Prints each fault and a count, and returns the exit status."""
    cases = [case for case in offered if re.search(options.only, case.name)]
    count = -(-len(cases) // MODELS_PER_PROGRAM)
    parts = [cases[len(cases) * k // count : len(cases) * (k + 1) // count] for k in range(count)]
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folders = [(options.keep or Path(scratch)) / str(k) for k in range(count)]
        for faults in pool.map(faults_of, [options] * count, folders, parts):
            wrong += len(faults)
            print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
    verb = "generate" if options.generate_only else "agree"
    print(f"{len(cases) - wrong} of {len(cases)} {title} {verb}")
    return int(wrong > 0 or not cases)
