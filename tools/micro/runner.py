"""Compiles cases, and runs them."""

import json
import os
import platform
import re
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cases import Case, UserError, choose
from .recipes import ROOT
from .source import library_source

HOST = ROOT / "build/one_op/bench/one_op.host"
CASES_PER_LIBRARY = 12

ON_X86 = platform.machine() == "x86_64"
BACKENDS = (
    {
        "native": "-march=native",
        "avx512": "-march=native",
        "avx2": "-march=haswell",
        "generic": "-DPTO_BACKEND_GENERIC",
    }
    if ON_X86
    else {"native": "-mcpu=native", "neon": "-mcpu=native", "generic": "-DPTO_BACKEND_GENERIC"}
)

Report = dict[str, Any]


def run_compiler(command: list[str], source: str) -> str:
    try:
        done = subprocess.run(
            [*command, "-x", "c", "-"], input=source, capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise UserError(f"cannot run the compiler {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise UserError(
            f"{shlex.join(command[:1])} failed:\n" + "\n".join(done.stderr.splitlines()[:20])
        )
    return done.stdout


@dataclass(frozen=True)
class Compiler:
    command: list[str]
    backend: str
    description: str


def backend_of(command: list[str]) -> str:
    text = run_compiler([*command, "-E", "-dM"], "#include <pto/core.h>\n")
    return str(re.findall(r'PTO_BACKEND_NAME "(\w+)"', text)[0])


def find_compiler(cc: str, backend: str, cflags: list[str]) -> Compiler:
    flag = BACKENDS[choose(backend.lower(), BACKENDS, "a back end for this kind of CPU")]
    includes = [f"-I{ROOT / 'include'}", f"-I{ROOT / 'bench'}"]
    words = [*shlex.split(cc), "-O2", flag, *cflags]
    found = backend_of([*words, *includes])
    if backend.lower() not in ("native", found) or (
        found == "avx2"
        and backend_of([*shlex.split(cc), BACKENDS["native"], *includes]) == "generic"
    ):
        raise UserError(f"this CPU and these flags do not give the back end {backend}")
    return Compiler([*words, *includes], found, f"{shlex.join(words)}, which is {found}")


def compile_cases(cases: list[Case], compiler: Compiler, folder: Path) -> list[str]:
    workers = os.cpu_count() or 1
    size = min(CASES_PER_LIBRARY, -(-len(cases) // workers))
    sources = [library_source(cases[k : k + size]) for k in range(0, len(cases), size)]
    libraries = [str(folder / f"{k}.so") for k in range(len(sources))]
    commands = [
        [*compiler.command, "-w", "-shared", "-fPIC", "-o", library] for library in libraries
    ]
    with ThreadPoolExecutor(workers) as pool:
        for done, _ in enumerate(pool.map(run_compiler, commands, sources), 1):
            if len(cases) > CASES_PER_LIBRARY:
                print(
                    f"compiled {min(done * size, len(cases))} of {len(cases)} cases",
                    end="\r" if sys.stderr.isatty() else "\n",
                    file=sys.stderr,
                )
    return libraries


def run_cases(
    libraries: list[str], compiler: Compiler, folder: Path, flags: list[str] | None
) -> Report:
    """One run for each contender, as JSON. `flags` are Google Benchmark's. With None, as for tuning,
    nothing is printed, and its variables in the environment do not apply."""
    path = folder / "report.json"
    path.unlink(missing_ok=True)
    held_back = {"LIBXSMM_TARGET": "hsw"} if compiler.backend == "avx2" else {}
    inherited = {
        name: value
        for name, value in os.environ.items()
        if flags is not None or not name.startswith("BENCHMARK_")
    }
    done = subprocess.run(
        [HOST, str(len(libraries)), *libraries, "--json", path, *(flags or [])],
        env=inherited | held_back,
        stdout=subprocess.DEVNULL if flags is None else None,
        check=False,
    )
    if done.returncode == -signal.SIGPIPE:
        raise BrokenPipeError
    if done.returncode == 2 or (done.returncode == 0 and not path.exists()):
        sys.exit(done.returncode)  # the shim has refused a flag, or only listed the names
    if not path.exists():
        raise UserError(f"the benchmark ended early, with the status {done.returncode}")
    report: Report = json.loads(path.read_text())
    report["context"] |= {"executable": "tools/dev bench", "pto_compiler": compiler.description}
    return report


def runs_of(report: Report, case: Case) -> dict[str, dict[str, Any]]:
    """By contender."""
    return {
        run["name"].split("/")[1]: run
        for run in report["benchmarks"]
        if run["name"].split("/")[0] == case.name
    }


def speed_counter(case: Case) -> tuple[str, str]:
    return ("flops_per_second", "GFLOP/s") if case.op.multiplies else ("bytes_per_second", "GB/s")
