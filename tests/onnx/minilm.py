"""MiniLM, as examples/embeddings builds it, against ONNX Runtime. tools/onnx.sh runs it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import embed
import numpy as np
import onnxruntime
from harness import STRICT


class MiniLM(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.program = embed.build(folder, STRICT)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        cls.session = onnxruntime.InferenceSession(embed.model_file(), options)

    def check(self, tokens):
        mask = (tokens != 0).astype(np.int64)
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
        sums = (self.session.run(None, inputs)[0].astype(float) * mask[..., None]).sum(axis=1)
        got = embed.embed(self.program, tokens)
        np.testing.assert_allclose(got, sums / np.linalg.norm(sums, axis=1)[:, None], atol=5e-6)
        return got

    def test_sentences_are_nearest_to_their_paraphrases(self):
        vectors = self.check(embed.tokenise(embed.SAMPLES))
        self.assertEqual(list(np.argsort(vectors @ vectors.T)[:, -2]), [1, 0, 3, 2])

    def test_one_program_takes_any_batch_and_length(self):
        rng = np.random.default_rng(1)
        for lengths in [1], [11], [16, 3, 9], [128], [201, 77], [512]:
            tokens = rng.integers(1, 30522, (len(lengths), lengths[0]))
            with self.subTest(lengths):
                self.check(tokens * (np.arange(lengths[0]) < np.array(lengths)[:, None]))

    def test_a_bad_token_or_length_is_a_status(self):
        for tokens in [101, 30522, 102], [101] * 513:
            command = [self.program, "1", str(len(tokens))]
            done = subprocess.run(command, input=np.int64(tokens).tobytes(), capture_output=True)
            self.assertEqual((done.returncode, done.stdout), (1, b""))
            self.assertIn(b"too long, or a token", done.stderr)

    def test_the_pieces_are_recognised_and_the_weights_are_there_once(self):
        command = [os.environ["PTOGEN"], embed.model_file(), "--report"]
        planned = subprocess.check_output(command, text=True).split("tile graph")[1]
        for line in "attention: 6", "matmul_panels: 36", "rsqrt: 13":
            self.assertIn(f" {line}\n", planned)
        self.assertNotRegex(planned, " (erf|softmax|transpose):")
        self.assertLess(self.program.stat().st_size, embed.model_file().stat().st_size + 10**6)


if __name__ == "__main__":
    unittest.main()
