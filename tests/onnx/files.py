"""ptogen on model files that are damaged, unsupported, too large, or oddly stored.

usage: files.py PTOGEN [unittest's options]
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

ROOT = Path(__file__).resolve().parents[2]
MANUAL = (ROOT / "docs/onnx.md").read_text()
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 90387606\n"
WEIGHTS = np.random.default_rng(1).normal(size=(5, 7)).astype(np.float32)


def value(name, shape, dtype=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, dtype, shape)


def model_of(nodes, inputs, outputs, initialisers=(), opset=18):
    graph = helper.make_graph(nodes, "graph", inputs, outputs, initialisers)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])


def table_model(weights=None):
    """Looks up rows of one initialiser."""
    return model_of(
        [helper.make_node("Gather", ["w", "ids"], ["y"], name="lookup")],
        [value("ids", ["N"], TensorProto.INT64)],
        [value("y", ["N", 7])],
        [weights or numpy_helper.from_array(WEIGHTS, "w")],
    )


def external_model(**entries):
    weights = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=WEIGHTS.shape)
    weights.data_location = TensorProto.EXTERNAL
    for key, text in entries.items():
        weights.external_data.add(key=key, value=str(text))
    return table_model(weights)


def field(number, content):
    """One of protobuf's fields that has a length."""
    length, rest = bytearray(), len(content)
    while rest > 127:
        length.append(rest & 127 | 128)
        rest >>= 7
    return bytes([number << 3 | 2, *length, rest]) + content


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.folder / "net.onnx"
        self.output = self.folder / "out"
        self.output.mkdir()

    def ptogen(self, model, *options, memory=None):
        if model is not None:
            self.model.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

        # A sanitizer reserves terabytes of addresses, and has a cap of its own.
        limits = f"detect_leaks=0:hard_rss_limit_mb={(memory or 1 << 32) >> 20}"
        return subprocess.run(
            [PTOGEN, self.model, "-o", self.output / "net.h", *options],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            env={**os.environ, "ASAN_OPTIONS": limits},
            preexec_fn=cap if memory and not IS_SANITIZED else None,
        )

    def generated(self, model, *options):
        done = self.ptogen(model, *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return {file.name: file.read_bytes() for file in self.output.iterdir()}

    def refused(self, model, *parts, options=(), memory=None):
        """It fails with those words, and leaves an earlier output as it was."""
        (self.output / "net.h").write_text("old")
        done = self.ptogen(model, *options, memory=memory)
        self.assertEqual(done.returncode, 1, done.stderr)
        for part in parts:
            self.assertIn(part, done.stderr)
        self.assertEqual([file.read_text() for file in self.output.iterdir()], ["old"])
        return done.stderr

    def test_all_that_is_unsupported_is_in_one_message(self):
        nodes = [
            helper.make_node("Einsum", ["x"], ["a"], name="mix", equation="i->i"),
            helper.make_node("Einsum", ["a"], ["b"], name="again", equation="i->i"),
            helper.make_node("Attention", ["b"], ["c"], name="fused", domain="com.microsoft"),
            helper.make_node("Flatten", ["c"], ["d"], name="flat", order=2),
            helper.make_node("Identity", ["words"], ["y"], name="same"),
            helper.make_node("NonZero", ["d"], ["places"]),
        ]
        inputs = [value("x", [3]), value("words", [3], TensorProto.STRING)]
        message = self.refused(
            model_of(nodes, inputs, [value("d", [3, 1])]),
            "the op 'Einsum', in node 'mix' (Einsum) and 1 more",
            "the op 'com.microsoft.Attention', in node 'fused'",
            "the attribute 'order' of Flatten, in node 'flat'",
            "the dtype string, in the input 'words' of node 'same'",
            "the op 'NonZero', in the node that gives 'places'",
        )
        self.assertEqual(message.count("error"), 1)

    def test_a_file_cut_anywhere(self):
        whole = table_model().SerializeToString()
        for length in [
            *range(1, 12),
            *range(12, len(whole), 17),
            *range(len(whole) - 7, len(whole)),
        ]:
            with self.subTest(length):
                self.refused(whole[:length], "cut short")

    def test_files_that_are_no_model(self):
        self.refused(b"", "the file is empty")
        self.refused(LFS_POINTER, "Git LFS pointer")
        for start in (b"<!DOCTYPE html><html>", b"PK\x03\x04archive/data.pkl", b"\x1f\x8b\x08\0"):
            self.refused(start + bytes(range(256)), "not an ONNX model")
        self.refused(numpy_helper.from_array(WEIGHTS).SerializeToString(), "ONNX model")

    def test_models_of_other_frameworks(self):
        for name in ("net.pt", "net.safetensors", "net.tflite"):
            self.model = self.folder / name
            self.refused(b"PK\x03\x04" + bytes(range(256)), "export the model to ONNX")

    def test_the_quantisers_own_ops_name_the_remedy(self):
        for op, is_named in ("QLinearAdd", True), ("QGemm", True), ("FastGelu", False):
            node = helper.make_node(op, ["x"], ["y"], domain="com.microsoft")
            message = self.refused(model_of([node], [value("x", [1])], [value("y", [1])]), op)
            self.assertEqual("QuantFormat.QDQ" in message, is_named)

    def test_an_extent_named_like_a_sum_is_one_factor(self):
        layer = helper.make_node("MatMul", ["x", "w"], ["y"])
        sides = [value("x", ["past + 1", 5])], [value("y", None)]
        model = model_of([layer], *sides, [numpy_helper.from_array(WEIGHTS, "w")])
        self.assertIn(b"adds: 35 * (past + 1)\n", self.generated(model, "--report")["net.h"])
        self.assertIn(b"f32 [3, 7]", self.generated(model, "--set", "past + 1=3")["net.h"])

    def test_opsets_out_of_range(self):
        for opset in (6, 30):
            model = table_model()
            model.opset_import[0].version = opset
            self.refused(model, f"opset {opset}, but ptogen reads 7 to 29")

    def test_data_of_the_wrong_size(self):
        for size in (136, 141, 144):
            weights = numpy_helper.from_array(WEIGHTS, "w")
            weights.raw_data = bytes(size)
            self.refused(table_model(weights), "'w'", f"{size} bytes, where its shape needs 140")
        weights = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[5, 7], float_data=[1])
        self.refused(table_model(weights), "1 elements, where its shape needs 35")
        weights.dims[0] = -5
        self.refused(table_model(weights), "the negative extent -5")

    def test_each_way_to_store_data_gives_one_result(self):
        wanted = self.generated(table_model())
        typed = helper.make_tensor("w", TensorProto.FLOAT, WEIGHTS.shape, WEIGHTS.ravel())
        self.assertEqual(self.generated(table_model(typed)), wanted)
        (self.folder / "blob").write_bytes(b"pad" + WEIGHTS.tobytes() + b"more")
        (self.folder / "data").mkdir()
        (self.folder / "data/link").symlink_to("../blob")
        linked = external_model(location="data/link", offset=3, length=140)
        self.assertEqual(self.generated(linked), wanted)
        onnx.save(table_model(), self.model, save_as_external_data=True, size_threshold=0)
        self.assertEqual(self.generated(None), wanted)

    def test_bad_external_data(self):
        (self.folder / "short").write_bytes(bytes(139))
        (self.folder / "pointer").write_bytes(LFS_POINTER)
        (self.folder / "whole").write_bytes(WEIGHTS.tobytes())
        for entries, cause in [
            ({"location": "absent"}, "in 'absent', cannot be read: No such file"),
            ({"location": "short"}, "is cut short: it needs 140 bytes"),
            ({"location": "whole", "offset": 2**63 - 1}, "is cut short"),
            ({"location": "whole", "offset": "-1"}, "no count of bytes"),
            ({"location": "whole", "length": 70}, "has the wrong size: 70 bytes"),
            ({"location": "pointer"}, "Git LFS pointer"),
            ({"location": "out"}, "not a plain file"),
            ({"location": self.folder / "whole"}, "must be a relative path"),
            ({"location": "out/../whole"}, "must be a relative path"),
            ({}, "names no file"),
        ]:
            with self.subTest(cause):
                self.refused(external_model(**entries), "the initialiser 'w'", cause)

    def test_graphs_that_do_not_hold_together(self):
        def copy(source, target):
            return helper.make_node("Identity", [source], [target], name="copy")

        x, y = [value("x", [3])], [value("y", [3])]
        self.refused(model_of([copy("q", "y")], x, y), "node 'copy'", "it reads 'q'")
        self.refused(model_of([copy("y", "y")], x, y), "it reads 'y'")
        self.refused(model_of([copy("x", "y")] * 2, x, y), "'y' is defined twice")
        self.refused(model_of([], x, y), "the output 'y'", "no input or node gives it")
        self.refused(model_of([copy("x", "y")], [value("x", None)], y), "it has no shape")
        self.refused(model_of([copy("x", "y")], [value("x", [1] * 9)], y), "more than 8 axes")
        integers = [value("y", [3], TensorProto.INT32)]
        self.refused(model_of([copy("x", "y")], x, integers), "states the dtype int32")
        reshape = helper.make_node("Reshape", ["x", "to"], ["y"], name="fold")
        to = value("to", [2], TensorProto.INT64)
        self.refused(model_of([reshape], [*x, to], y), "node 'fold' (Reshape)", "run time")

    def test_settings(self):
        header = self.generated(table_model(), "--name", "rows", "--set", "N=3")["net.h"]
        self.assertIn(b"rows_workspace(void)", header)
        self.assertIn(b"f32 [3, 7]", header)
        for file in self.output.iterdir():
            file.unlink()
        self.refused(table_model(), "'M'", "N", options=["--set", "M=3"])
        self.refused(table_model(), "negative extent -1", options=["--set", "N=-1"])

    def test_limits_are_refused_in_little_memory(self):
        memory = 1 << 30
        start = table_model().SerializeToString()
        with self.model.open("wb") as file:
            file.write(start)
            file.truncate(1 << 31)
        self.refused(None, "larger than the limit of 2048 MiB", memory=memory)
        self.refused(start + field(7, field(1, b"") * 4_000_000), "the limit of", memory=memory)
        huge = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[1 << 30, 1 << 30])
        self.refused(table_model(huge), "2^41 elements or more", memory=memory)
        huge.dims[1] = 7
        self.refused(table_model(huge), "wrong size", memory=memory)

    def test_deeply_nested_graphs(self):
        graph = b""
        for _ in range(3000):
            attribute = field(1, b"then_branch") + field(6, graph)
            graph = field(1, field(4, b"If") + field(5, attribute))
        self.refused(table_model().SerializeToString() + field(7, graph), "the op 'If'")

    def test_a_huge_constant_is_left_to_run_time(self):
        extents = numpy_helper.from_array(np.array([1 << 20, 1 << 18]), "extents")
        fill = helper.make_node("ConstantOfShape", ["extents"], ["y"])
        done = self.ptogen(model_of([fill], [], [value("y", None)], [extents]), memory=1 << 30)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_names_in_messages_stay_on_their_line(self):
        node = helper.make_node("No\x1b[2J", ["x"], ["y"], name="a\nb")
        message = self.refused(model_of([node], [value("x", [1])], [value("y", [1])]), "the op")
        self.assertNotIn("\x1b", message)
        self.assertEqual(message.count("\n"), 2)

    def test_the_manual_lists_the_ops(self):
        table = subprocess.check_output([PTOGEN, "--onnx-ops"], text=True)
        self.assertTrue(table in MANUAL, "docs/onnx.md needs the output of ptogen --onnx-ops")

    def test_the_manuals_program(self):
        weights = WEIGHTS[:4, :3]
        layer = helper.make_node("MatMul", ["x", "w"], ["y"])
        sides = [value("x", ["N", 4])], [value("y", ["N", 3])]
        self.generated(model_of([layer], *sides, [numpy_helper.from_array(weights, "w")]))
        source, program = self.output / "main.c", self.output / "main"
        source.write_text(re.search(r'```c\n(#include "net.h".*?)```', MANUAL, re.DOTALL)[1])
        subprocess.check_call(
            ["cc", "-Wall", "-Werror", f"-I{ROOT}/include", source, "-lm", "-o", program]
        )
        printed = np.loadtxt(subprocess.check_output([program], text=True).splitlines())
        wanted = np.array([[5.1, 3.5, 1.4, 0.2], [6.3, 3.3, 6.0, 2.5]]) @ weights
        np.testing.assert_allclose(printed, wanted, rtol=1e-4)


if __name__ == "__main__":
    PTOGEN = sys.argv.pop(1)
    IS_SANITIZED = b"__asan_init" in Path(PTOGEN).read_bytes()
    unittest.main()
