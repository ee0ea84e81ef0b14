"""tools/dev bench OP DTYPE SHAPE and tools/dev tune, as a user runs them. No time is judged."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))

from micro import cases, recipes, tuning  # noqa: E402


class Command(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def dev(self, words, status=0):
        done = subprocess.run(
            [ROOT / "tools/dev", *words.split()],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        return done.stdout + done.stderr

    def test_every_op_of_the_table_runs_and_is_right(self):
        table = recipes.read_table()
        self.assertEqual(len(table), (ROOT / "docs/reference.md").read_text().count("\n### "))
        special = ("tcvt", "tci", "tpermute", "tfillpad", "tmatmul", "tgemv", "tquant", "tdequant")
        usual = [op for op in table.values() if not op.name.startswith(special)]
        ragged = "5x24 --valid 3x16 --cflags=-O0"
        self.dev(f"bench {','.join(op.name for op in usual if 'f32' in op.dtypes)} f32 {ragged}")
        self.dev(
            f"bench {','.join(op.name for op in usual if 'f32' not in op.dtypes)} u32 {ragged} --stride 40"
        )
        self.dev(
            f"bench {','.join(op.name for op in table.values() if op.multiplies and 'bf16' in op.dtypes)} bf16 1x9x7 --cflags=-O0"
        )
        mx = [name for name in table if "_mx" in name and table[name].multiplies]
        self.dev(f"bench {','.join(mx)} e2m1x2 1x6x34 --cflags=-O0")
        self.dev("bench tmatmul_block,tmatmul_block_acc,tgemv_block i4x2 1x6x34 --cflags=-O0")
        self.dev("bench tmatmul_packed,tmatmul_packed_i7 i8 3x19x6 --cflags=-O0")
        self.dev(f"bench tquant,tdequant,tquant_block,tdequant_block i4x2 {ragged}")
        self.dev("bench tquant_mx,tdequant_mx e4m3 3x40 --cflags=-O0")
        self.dev("bench tcvt,tcvt_sat f32:i8 3x5 --offset 1")
        self.dev("bench tci,tfillpad u8 1x300")
        self.dev("bench tpermute u16 2x3x4x5 --perm 0,2,-1,1")

    def test_a_sweep_gives_a_table_json_and_a_plot(self):
        said = self.dev("bench TCOLEXPAND F16 4x8..32:double --json out.json --plot out.svg")
        for part in (
            "tcolexpand f16 4x32",
            "POST_UPDATE",
            "bare stores",
            "GB/s",
            "[3/3]",
            "the fastest shapes",
        ):
            self.assertIn(part, said)
        runs = {
            run["name"]: run
            for run in json.loads((self.folder / "out.json").read_text())["benchmarks"]
        }
        run = runs["tcolexpand f16 4x16/FLAT"]
        self.assertAlmostEqual(run["bytes_per_second"] * run["real_time"] / 1e9, 2 * (4 + 1) * 16)
        self.assertIn("4x16", list(ElementTree.parse(self.folder / "out.svg").getroot().itertext()))

    def test_a_wrong_output_fails(self):
        (self.folder / "spoil.h").write_text(
            "#include <pto/pto.h>\n#undef pto_tadd\n#define pto_tadd pto_tsub\n"
        )
        self.assertIn("WRONG", self.dev("bench tadd f32 4x8 --cflags=--include=spoil.h", 1))

    def test_bad_words_are_named_with_the_valid_ones(self):
        for words, message in {
            "bench tcolexpnd f32 4x4": "did you mean tcolexpand?",
            "bench texp i32 4x4": "choose from: f16 bf16 f32 f64",
            "bench tcvt f32 4x4": "such as f32:bf16",
            "bench tcvt f32:i4x2 4x5": "an even number of values",
            "bench tadd f32 0x4": "a shape is like 37x200",
            "bench tmatmul f32 4x4": "MxNxK",
            "bench tadd f32 4x4 --valid 5x4": "does not fit",
            "bench tadd f32 4x4 --stride 3": "the stride 3 is less",
            "bench tadd f32 1..999999x1..999999": "more than 2000 cases",
            "bench tadd f32 4x4 --backend sve": "choose from: native",
            "bench tadd f32 4x4 --cc no-such-cc": "cannot run the compiler",
            "bench tadd f32 4x4 --json no/such.json": "cannot write",
            "bench sofmax": "no benchmark is called 'sofmax'",
            "bench tadd f32": "give an op, a dtype and a shape",
            "tune tadd f32 4x4": "these ops do: tcolexpand tmatmul trowsoftmax ttopk ttrans",
            "bench ttopk f32 4x8x9": "k, which is at most the columns",
        }.items():
            self.assertIn(message, self.dev(words, 2))

    def test_tune_keeps_other_rows_and_leaves_other_files_alone(self):
        header = self.folder / "pto_tuning.h"
        stored = (ROOT / "tests/toolchain/tuning_format_1.h").read_text()
        header.write_text("\ufeff" + stored, newline="\r\n")
        self.dev("tune ttrans u16 8x8")
        rows = tuning.read_header(header)
        self.assertEqual(sum(key.dtype != "u16" for key in rows), 5)
        self.assertEqual(rows[tuning.Key("ttrans", "avx2", "u8", 32, 64, "fixed")], "SQUARES")
        header.write_text(
            stored.replace("/* the end */", "X(generic, u8, 8, 8, fixed, PTO_TTRANS_GONE) // mine")
        )
        self.dev("tune ttrans u8 8x8 --backend generic")
        self.assertRegex(header.read_text(), "^// mine\n(?!(?s:.*)GONE)")
        header.write_text("int mine;\n")
        self.assertIn("left alone", self.dev("tune ttrans u16 8x8", 2))
        self.assertEqual(header.read_text(), "int mine;\n")

    def test_the_shim_builds_as_the_docs_say(self):
        for name in ("bench", "examples", "include"):
            (self.folder / name).symlink_to(ROOT / name)
        script = (ROOT / "docs/tuning.md").read_text().split("```sh\n")[-1].split("```")[0]
        subprocess.run(
            ["sh", "-e", "-c", script], cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )
        runs = json.loads((self.folder / "times.json").read_text())["benchmarks"]
        self.assertEqual([run["label"] for run in runs], ["ours", "plain"])
        self.check_flags([run["name"] for run in runs])

    def own_benchmark(self, *words, status=0, **variables):
        done = subprocess.run(
            ["./own_benchmark", "--benchmark_min_time=3x", *words],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def check_flags(self, names):
        run = self.own_benchmark
        self.assertEqual(run("--benchmark_list_tests").splitlines(), names)
        only = json.loads(
            run("--benchmark_format=json", f"--benchmark_filter=-/{names[0].split('/')[-1]}$")
        )
        self.assertEqual([one["name"] for one in only["benchmarks"]], names[1:])
        self.assertNotEqual(only["benchmarks"][0]["cpu_time"], only["benchmarks"][0]["real_time"])
        self.assertEqual(len(run("--benchmark_format=csv").splitlines()), 1 + len(names))

        run("--benchmark_out=twice.json", BENCHMARK_REPETITIONS="2")
        twice = json.loads((self.folder / "twice.json").read_text())["benchmarks"]
        endings = ("", "", "_mean", "_median", "_stddev", "_cv")
        self.assertEqual(
            [one["name"] for one in twice], [name + end for name in names for end in endings]
        )
        self.assertAlmostEqual(
            2 * twice[2]["real_time"], twice[0]["real_time"] + twice[1]["real_time"]
        )

        table = run("--benchmark_format=csv", "--benchmark_repetitions=2")
        *_, mean, _, deviation, share = csv.DictReader(table.splitlines())
        for column in ("real_time", "cpu_time"):
            expected = float(deviation[column]) / float(mean[column])
            self.assertAlmostEqual(float(share[column]), expected, places=4)

        self.assertIn("'no such' of BENCHMARK_FILTER", run(status=2, BENCHMARK_FILTER="no such"))
        self.assertIn("BENCHMARK_OUT_FORMAT takes", run(status=2, BENCHMARK_OUT_FORMAT="xml"))
        self.assertIn(
            "'.' of --benchmark_filter and has 'no such' in its name",
            run("no such", "--benchmark_filter=.", status=2, BENCHMARK_FILTER="overridden"),
        )
        for flag, message in {
            "--benchmark_filter=(": "not a regular expression",
            "--benchmark_repetitions=0": "a count from 1",
            "--benchmark_format=xml": "console|json|csv",
            "--benchmark_out=no/such.json": "cannot write",
            "--benchmark_speed=1": "is not an option",
        }.items():
            self.assertIn(message, run(flag, status=2))


class Choices(unittest.TestCase):
    def test_ranges(self):
        self.assertEqual(
            cases.read_shapes("2x3..5,7..20:6x1"),
            [(2, 3), (2, 4), (2, 5), (7, 1), (13, 1), (19, 1)],
        )
        self.assertEqual(cases.read_shapes("3..24:doubleX2"), [(3, 2), (6, 2), (12, 2), (24, 2)])

    def test_only_a_clear_gain_in_every_run_wins(self):
        def winner(holder, *times):
            return tuning.winner([{"pto": 1, "FLAT": time} for time in times], holder)[0]

        self.assertEqual(winner("pto", 0.8, 0.9, 0.7), "FLAT")
        self.assertEqual(winner("pto", 0.97, 0.97, 0.97), "pto")
        self.assertEqual(winner("pto", 0.5, 0.5, 1.0), "pto")
        self.assertEqual(winner("FLAT", 1.03, 1.03, 1.03), "FLAT")
        self.assertEqual(winner("FLAT", 1.2, 1.1, 1.3), "pto")

    def test_a_header_is_written_as_format_1_was(self):
        stored = ROOT / "tests/toolchain/tuning_format_1.h"
        written = tuning.header_text(tuning.read_header(stored), tuning.read_comments(stored))
        self.assertEqual(sorted(written.splitlines()), sorted(stored.read_text().splitlines()))

    def test_only_a_row_with_a_k_needs_format_2(self):
        rows = tuning.read_header(ROOT / "tests/toolchain/tuning_format_1.h")
        rows[tuning.Key("tmatmul", "avx2", "f32", 8, 16, "fixed", 24)] = "PACKED"
        with tempfile.NamedTemporaryFile("w") as file:
            print(text := tuning.header_text(rows, []), file=file, flush=True)
            self.assertEqual(tuning.read_header(Path(file.name)), rows)
        self.assertIn("FORMAT 2", text)
        self.assertIn("X(avx2, f32, 8, 16, fixed, PTO_TMATMUL_PACKED, 24)", text)


if __name__ == "__main__":
    unittest.main()
