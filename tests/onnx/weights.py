"""Where a model's weights go, and how a build finds them.

usage: weights.py PTOGEN [unittest's options]
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from harness import ROOT, STRICT
from models import Random, node, serialised

ROWS, WIDTH = 3000, 101  # too many for arrays in the header
PICKED = [0, 1234, ROWS - 1]
REFUSED = 3
PROGRAM = f"""
#define _POSIX_C_SOURCE 200809L
#include "net.h"
#include <stdio.h>
#include <sys/mman.h>

int main(void)
{{
    const int64_t ids[] = {{{", ".join(map(str, PICKED))}}};
    float y[3 * {WIDTH}];
#ifdef PASSED
    const void *weights = mmap(NULL, net_weights_bytes(), PROT_READ, MAP_PRIVATE, 0, 0);
    if (net(NULL, ids, y, NULL) != PTO_BAD_ARGUMENT)
        return 1;
    const pto_status status = net(weights, ids, y, NULL);
#else
    const pto_status status = net(ids, y, NULL);
#endif
    return status == PTO_BAD_ARGUMENT ? {REFUSED} : fwrite(y, sizeof y, 1, stdout) != 1;
}}
"""


def table(seed, rows=ROWS):
    """Every byte occurs in it, beside every other."""
    return np.frombuffer(np.random.default_rng(seed).bytes(4 * rows * WIDTH), np.float32).reshape(
        rows, -1
    )


class Weights(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.headers = self.folder / "made here"
        self.headers.mkdir()
        self.header, self.program = self.headers / "net.h", self.folder / "program"
        (self.folder / "main.c").write_text(PROGRAM)

    def ptogen(self, weights, *options):
        model = serialised(
            [node("Gather", "w ids")], {"ids": Random([3], np.int64)}, {"w": weights}, 21
        )
        command = [PTOGEN, "-", "--name", "net", *options]
        return subprocess.run(command, input=model, capture_output=True)

    def compile(self, *more, compiler="gcc"):
        command = [compiler, *STRICT, f"-I{ROOT}/include", "-Imade here", "main.c", *more]
        done = subprocess.run([*command, "-o", self.program], cwd=self.folder, capture_output=True)
        return done.stderr.decode()

    def result(self, weights="/dev/null"):
        with open(weights) as file:
            done = subprocess.run(self.program, stdin=file, capture_output=True)
        return done.returncode or done.stdout

    def test_two_files_that_include_the_header_share_one_copy(self):
        self.ptogen(table(1), "-o", self.header)
        (self.folder / "other.c").write_text(PROGRAM.replace("int main", "int other"))
        for compiler, *flags in ["gcc", "-flto"], ["clang"]:
            self.assertEqual(self.compile("other.c", *flags, compiler=compiler), "")
            self.assertEqual(self.result(), table(1)[PICKED].tobytes())
            self.assertLess(self.program.stat().st_size, 1.5 * table(1).nbytes)

    def test_standard_output_has_the_weights_too(self):
        self.header.write_bytes(self.ptogen(table(1)).stdout)
        self.assertEqual(self.compile(), "")
        self.assertEqual(self.result(), table(1)[PICKED].tobytes())

    def test_the_file_beside_the_header_must_be_its_own(self):
        beside = self.headers / "net.h.weights"
        self.ptogen(table(1), "-o", self.header)
        self.ptogen(table(2), "--weights", beside)
        self.assertEqual(self.compile("-DPTOGEN_WEIGHTS_BY_NAME"), "")
        self.assertEqual(self.result(), REFUSED)
        beside.unlink()
        self.assertIn("must be beside this header", self.compile())

    def test_a_mapped_file_is_taken_and_another_model_s_is_refused(self):
        own, other = self.folder / "own.bin", self.folder / "other.bin"
        self.ptogen(table(1), "-o", self.header, "--weights", own)
        self.assertEqual(self.compile("-DPASSED"), "")
        self.assertEqual(self.result(own), table(1)[PICKED].tobytes())
        changed = table(1).copy()
        changed[7, 7] = 1
        for weights in changed, table(1, 5):
            self.ptogen(weights, "--weights", other)
            self.assertEqual(self.result(other), REFUSED)

    def test_neither_file_is_replaced_unless_both_can_be(self):
        kept, lost = self.headers / "kept", self.folder / "absent/file"
        kept.write_text("old")
        for header, weights in (kept, lost), (lost, kept), ("/dev/full", kept):
            done = self.ptogen(table(1), "-o", header, "--weights", weights)
            self.assertEqual(done.returncode, 1)
            self.assertIn(b"cannot write", done.stderr)
            self.assertEqual((list(self.headers.iterdir()), kept.read_text()), ([kept], "old"))
        self.assertEqual(self.ptogen(table(1), "-o", kept, "--weights", kept).returncode, 2)

    def test_other_systems_assemblers_take_the_weights_in(self):
        """Their C libraries are not here, so this compiles only the lines about the weights."""
        self.ptogen(table(1), "-o", self.header)
        lines = re.search(
            r"(#if [^\n]*\n#define PTOGEN_HIDDEN.*?#endif\n).*?(#ifndef PTOGEN_INCBIN.*?extern const[^\n]*\n)",
            self.header.read_text(),
            re.S,
        )
        self.header.write_text(lines[1] + lines[2])
        (self.folder / "main.c").write_text(
            '#include "net.h"\nint first(void) { return *net_weights_; }\n'
        )
        systems = [
            "arm64-apple-macos",
            "x86_64-apple-macos",
            "x86_64-windows-msvc",
            "i686-windows-gnu",
        ]
        builds = [["clang", f"--target={s}"] for s in [*systems, "thumbv7em-none-eabi", "wasm32"]]
        builds += [
            [gcc] for gcc in ("arm-none-eabi-gcc", "x86_64-w64-mingw32-gcc") if shutil.which(gcc)
        ]
        for compiler, *flags in builds:
            with self.subTest([compiler, *flags]):
                self.assertEqual(self.compile("-c", *flags, compiler=compiler), "")
                self.assertTrue(table(1).tobytes() in self.program.read_bytes())

    def test_the_report_gives_the_costs(self):
        nodes = [node("MatMul", "x w", "h"), node("MatMul", "h w")]
        model = serialised(
            nodes, {"x": Random(["M", 64])}, {"w": np.ones((64, 64), np.float32)}, 21
        )
        report = subprocess.check_output(
            [PTOGEN, "-", "--report", "--stack", "8K"], input=model
        ).decode()
        for line in "weight bytes: 16384", "workspace bytes: 256 * M", "multiply-adds: 8192 * M":
            self.assertIn(f"  {line}\n", report)


if __name__ == "__main__":
    PTOGEN = sys.argv.pop(1)
    unittest.main()
