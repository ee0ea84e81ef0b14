"""tools/dev bench OP DTYPE SHAPE, and tools/dev tune."""

import argparse
import contextlib
import json
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TextIO

from . import tuning
from .cases import SHAPE_HELP, Case, UserError, read_cases
from .plot import plot
from .recipes import read_table
from .runner import BACKENDS, Compiler, Report, compile_cases, find_compiler, run_cases, runs_of
from .summary import summarise


def read_options(command: str, words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(f"tools/dev {command}")
    flags = [word for word in words if word.startswith("--benchmark_") and command == "bench"]
    words = [word for word in words if word not in flags]
    parser.set_defaults(flags=flags)
    parser.add_argument("op", metavar="OP", help="such as tcolexpand; join several with commas")
    parser.add_argument(
        "dtype", metavar="DTYPE", help="such as f16, or f32:bf16 for tcvt; join several with commas"
    )
    parser.add_argument(
        "shape",
        metavar="SHAPE",
        help=f"{SHAPE_HELP}; a product's is MxNxK, and ttopk's may end in k",
    )
    parser.add_argument(
        "--tile",
        help="fixed, dynamic or view",
    )
    parser.add_argument(
        "--valid", metavar="SHAPE", help="the valid region of dynamic tiles or views"
    )
    parser.add_argument(
        "--stride",
        default="0",
        metavar="ELEMENTS",
        help="from one row of a view to the next",
    )
    parser.add_argument(
        "--offset",
        default="0",
        metavar="ELEMENTS",
        help="of a view from a 64-byte boundary",
    )
    parser.add_argument("--cc", default=os.environ.get("CC") or "cc", help="the compiler")
    parser.add_argument("--backend", default="native", help=" ".join(BACKENDS))
    parser.add_argument(
        "--cflags", default=os.environ.get("CFLAGS", ""), help="flags after -O2, such as -O3"
    )
    if command == "tune":
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            default=Path("pto_tuning.h"),
            metavar="FILE",
            help="made or updated; pto_tuning.h",
        )
        parser.set_defaults(perm=None, json=None, plot=None, tuning=None)
    else:
        parser.add_argument(
            "--perm", help="for tpermute, such as 0,2,3,1; the default reverses the axes"
        )
        parser.add_argument(
            "--json", type=Path, metavar="FILE", help="write Google Benchmark's JSON"
        )
        parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="write a plot")
        parser.add_argument(
            "--tuning", type=Path, metavar="FILE", help="build the plain call with this header"
        )
        parser.set_defaults(output=None)
        parser.epilog = "Google Benchmark's flags, such as --benchmark_filter=REGEX, work too."
    parser.add_argument("--peers", action="store_true", help="first install libxsmm")
    while "--cflags" in words[:-1]:  # or a value that starts with a dash is taken for an option
        at = words.index("--cflags")
        words[at : at + 2] = [f"--cflags={words[at + 1]}"]
    return parser.parse_args(words)


def check_outputs(options: argparse.Namespace) -> None:
    for path in filter(None, (options.output, options.json, options.plot)):
        if path.is_dir() or not os.access(path.resolve().parent, os.W_OK):
            raise UserError(
                f"cannot write {path}: it is a folder, or its folder is missing or read-only"
            )
    if options.plot and options.plot.suffix.lower() != ".svg":
        raise UserError(f"a plot is SVG, so call it {options.plot.with_suffix('.svg')}")


def write_whole(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():
        path.write_text(text)
        return
    draft = Path(f"{path.resolve()}.{os.getpid()}")
    try:
        draft.write_text(text)
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def is_right(report: Report) -> bool:
    return all(run["label"] != "wrong" for run in report["benchmarks"])


def notes_stream(flags: list[str]) -> TextIO:
    """Where words for people go: not among JSON or CSV."""
    formats = [flag.partition("=")[2] for flag in flags if flag.startswith("--benchmark_format=")]
    chosen = formats[-1] if formats else os.environ.get("BENCHMARK_FORMAT", "console")
    return sys.stdout if chosen == "console" else sys.stderr


def bench(options: argparse.Namespace, cases: list[Case], compiler: Compiler, folder: Path) -> bool:
    report = run_cases(compile_cases(cases, compiler, folder), compiler, folder, options.flags)
    cases = [case for case in cases if runs_of(report, case)]
    if len(cases) > 1:
        with contextlib.redirect_stdout(notes_stream(options.flags)):
            summarise(report, cases)
    if options.json:
        write_whole(options.json, json.dumps(report, indent=2) + "\n")
    if options.plot:
        write_whole(options.plot, plot(report, cases))
    return is_right(report)


def tune(options: argparse.Namespace, cases: list[Case], compiler: Compiler, folder: Path) -> bool:
    if plain := [case.op.name for case in cases if not case.op.variants]:
        tunable = " ".join(sorted(name for name, op in read_table().items() if op.variants))
        raise UserError(f"{plain[0]} has no variants to choose from; these ops do: {tunable}")
    if len({tuning.key_of(case, "") for case in cases}) < len(cases):
        raise UserError("a shape gets one variant, so give one valid region, stride and offset")
    before = tuning.read_header(options.output)
    libraries = compile_cases(cases, compiler, folder)
    reports = []
    for run in range(tuning.RUNS):
        print(f"run {run + 1} of {tuning.RUNS}", flush=True)
        reports.append(run_cases(libraries, compiler, folder, None))
    if not all(map(is_right, reports)):
        print("an output was wrong; tools/dev bench shows which", file=sys.stderr)
        return False
    choices = dict(before)
    print(
        "", *(tuning.retune(choices, case, compiler.backend, reports) for case in cases), sep="\n"
    )
    changes = choices != before or not options.output.exists()
    if changes:
        write_whole(
            options.output, tuning.header_text(choices, tuning.read_comments(options.output))
        )
    print(f"{options.output} {'now has' if changes else 'still has'} {len(choices)} rows")
    if choices:
        print(f"build with -DPTO_TUNING='\"{options.output.resolve()}\"'")
    return True


def main(command: str, words: list[str]) -> int:
    options = read_options(command, words)
    try:
        cases = read_cases(options)
        check_outputs(options)
        tuned = [f'-DPTO_TUNING="{options.tuning.resolve()}"'] if options.tuning else []
        compiler = find_compiler(options.cc, options.backend, shlex.split(options.cflags) + tuned)
        print(compiler.description, file=notes_stream(options.flags), flush=True)
        with tempfile.TemporaryDirectory() as folder:
            return int(
                not (tune if command == "tune" else bench)(options, cases, compiler, Path(folder))
            )
    except BrokenPipeError:
        os._exit(141)
    except (UserError, OSError, ValueError) as error:
        print(f"tools/dev {command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
