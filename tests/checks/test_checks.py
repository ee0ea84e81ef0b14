"""The lint's own checks pass good files, and fail on each kind of bad one. tools/lint runs this."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKS = Path(__file__).resolve().parents[2] / "tools/checks"


def run_check(script, files, *arguments):
    """Writes the files into an empty folder, and runs the script there."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-B", CHECKS / script, *arguments],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
    return done.returncode, done.stderr


class Links(unittest.TestCase):
    def check(self, text):
        files = {
            "docs/page.md": f"# Page\n\n{text}\n",
            "docs/other.md": "# Tiles: `pto_ttrans`\n## Twice\n## Twice\n```\n# Comment\n```\n",
            "a picture.svg": "",
        }
        return run_check("links.py", files, "docs/page.md")

    def test_good_links_pass(self):
        text = (
            "[a](#page) [b](other.md#tiles-pto_ttrans) [c](other.md#twice-1) [d](/docs) "
            "![e](../a%20picture.svg) [f](https://example.invalid/none) `x[i](j)`\n"
            "```c\ncalls[k](none);\n```"
        )
        self.assertEqual(self.check(text), (0, ""))

    def test_dead_links_fail(self):
        for text, cause in {
            "[a](none.md)": "no such file",
            "![a](none.svg)": "no such file",
            "[a\nb](none.md)": "no such file",
            "[a][b]\n\n[b]: none.md": "no such file",
            "| [a](none.md) |\n|---|": "no such file",
            "[a](#none)": "page.md has no such heading",
            "[a](other.md#twice-2)": "other.md has no such heading",
            "[a](other.md#comment)": "other.md has no such heading",
        }.items():
            with self.subTest(text):
                status, said = self.check(text)
                self.assertEqual(status, 1)
                self.assertRegex(said, f"^docs/page.md:3: .*{cause}")


class Includes(unittest.TestCase):
    def check(self, source, line):
        names = (
            "tadd.h pto.h moe/a.h shmem/mpi.h ops/a.h kernel/a.inc kernel/cpu/a.h "
            "kernel/simt/copy/a.h simd/a.h core/a.h"
        )
        files = {f"pto/{name}": "" for name in names.split()}
        files[f"pto/{source}"] = f"#include <stdint.h>\n{line}\n"
        return run_check("includes.py", files, "pto", f"pto/{source}")

    def test_includes_may_point_down_or_sideways(self):
        for source, line in (
            ("pto.h", '#include "tadd.h"'),
            ("tadd.h", '#include "moe/a.h"'),
            ("moe/a.h", "#include <pto/shmem/mpi.h>"),
            ("ops/a.h", '#include "../kernel/cpu/a.h"'),
            ("kernel/cpu/a.h", '#define PTO_BODY_ "../../kernel/a.inc"'),
            ("kernel/b.h", '#define PTO_KERNELS_ "../kernel/simt/copy/a.h"'),
            ("core/b.h", '#include "a.h"'),
        ):
            with self.subTest(source):
                self.assertEqual(self.check(source, line), (0, ""))

    def test_other_includes_fail(self):
        for source, line, cause in (
            ("core/a.h", '#include "../simd/a.h"', "simd/ is above core/"),
            ("simd/a.h", '#define PTO_BODY_ "../../kernel/a.inc"', "kernel/ is above simd/"),
            ("kernel/a.inc", "#  include <pto/ops/a.h>", "ops/ is above kernel/"),
            ("ops/a.h", '#include "../shmem/mpi.h"', "shmem/ is above ops/"),
            ("shmem/mpi.h", '#include "../moe/a.h"', "moe/ is above shmem/"),
            ("shmem/mpi.h", '#include "../pto.h"', "a public header"),
            ("moe/a.h", "#include <pto/tadd.h>", "a public header"),
            ("kernel/cpu/a.h", '#include "../simt/copy/a.h"', "cpu/ and simt/"),
            ("kernel/simt/copy/a.h", '#include "../../cpu/a.h"', "cpu/ and simt/"),
            ("core/a.h", '#include "../../tools/a.h"', "not in the library"),
        ):
            with self.subTest(source, line=line):
                status, said = self.check(source, line)
                self.assertEqual(status, 1)
                self.assertRegex(said, f"^pto/{source}:2: .*{cause}")

    def test_a_new_folder_must_be_given_a_layer(self):
        status, said = self.check("extra/a.h", "")
        self.assertEqual(status, 1)
        self.assertIn("add it to LAYERS", said)


if __name__ == "__main__":
    unittest.main()
