"""examples/llm against NumPy, on tiny random models and on the real one. Run by `tools/dev llm --test`."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np
from checkpoint import DEFAULT_MODEL, ModelError, find_folder
from model import Model
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

ROOT = Path(__file__).parents[2]

# No extent is a multiple of a vector or of a block of scales, and heads * head_dim is not the width.
TINY = {
    "model_type": "llama",
    "hidden_size": 74,
    "intermediate_size": 102,
    "num_hidden_layers": 2,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "head_dim": 14,
    "vocab_size": 203,
    "max_position_embeddings": 160,
    "rms_norm_eps": 0.01,
    "rope_theta": 500,
}
LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 64,
}


def write_model(folder, dtype=ml_dtypes.bfloat16, biases=False, **changes):
    config, random = TINY | changes, np.random.default_rng(1)
    width, hidden, queries, keys = 74, 102, 84, 28
    shapes = {"model.embed_tokens.weight": (203, width), "model.norm.weight": (width,)}
    if not config.get("tie_word_embeddings"):
        shapes["lm_head.weight"] = (203, width)
    for n in range(2):
        layer = {
            "input_layernorm.weight": (width,),
            "post_attention_layernorm.weight": (width,),
            "self_attn.q_proj.weight": (queries, width),
            "self_attn.k_proj.weight": (keys, width),
            "self_attn.v_proj.weight": (keys, width),
            "self_attn.o_proj.weight": (width, queries),
            "mlp.gate_proj.weight": (hidden, width),
            "mlp.up_proj.weight": (hidden, width),
            "mlp.down_proj.weight": (width, hidden),
        }
        if biases:
            layer |= {"self_attn.q_proj.bias": (queries,), "self_attn.v_proj.bias": (keys,)}
        shapes |= {f"model.layers.{n}.{name}": shape for name, shape in layer.items()}
    tensors = [
        (
            name,
            (random.normal(1, 0.3, s) if len(s) == 1 else random.normal(0, s[1] ** -0.5, s)).astype(
                dtype
            ),
        )
        for name, s in shapes.items()
    ]
    save_file(dict(tensors[:9]), folder / "model-00001-of-00002.safetensors")
    save_file(dict(tensors[9:]), folder / "model-00002-of-00002.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({f"w{n}": n for n in range(203)}, "w0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))


def rounded(x, bits, scale_dtype):
    """Through GGUF's Q8_0 or Q4_0 and back."""
    out = np.empty_like(x)
    for first in range(0, x.shape[1], 32):
        block = x[:, first : first + 32]
        top = np.take_along_axis(block, np.abs(block).argmax(1)[:, None], 1)
        scale = (np.abs(top) / 127 if bits == 8 else top / -8).astype(scale_dtype).astype(x.dtype)
        most = 2 ** (bits - 1)
        out[:, first : first + 32] = np.clip(np.rint(block / scale), -most, most - 1) * scale
    return out


def frequencies_of(config, size):
    plain = [config["rope_theta"] ** (-2 * n / size) for n in range(size // 2)]
    if not (scaling := config.get("rope_scaling")):
        return np.array(plain)
    length, low, high = (
        scaling[k]
        for k in ("original_max_position_embeddings", "low_freq_factor", "high_freq_factor")
    )
    scaled = []
    for f in plain:
        wavelength, slow = 2 * np.pi / f, f / scaling["factor"]
        blend = (length / wavelength - low) / (high - low)
        scaled.append(
            f
            if wavelength < length / high
            else slow
            if wavelength > length / low
            else slow + blend * (f - slow)
        )
    return np.array(scaled)


def reference(folder, tokens, bits=0):
    """Every token's logits. Weights are rounded to `bits`, if given, but activations never are."""
    config = json.loads((folder / "config.json").read_text())
    stored = {k: v for path in folder.glob("*.safetensors") for k, v in load_file(path).items()}
    heads, count = config["num_attention_heads"], len(tokens)
    size = config.get("head_dim", config["hidden_size"] // heads)
    angles = np.exp(1j * np.outer(range(count), frequencies_of(config, size)))

    def weight(name):
        w = stored[f"{name}.weight"].astype(np.float32)
        return rounded(w, bits if "proj" in name else 8, np.float16) if bits and w.ndim == 2 else w

    def linear(x, name):
        return x @ weight(name).T + np.float32(stored.get(f"{name}.bias", 0))

    def norm(x, name):
        return x / np.sqrt((x * x).mean(1, keepdims=True) + config["rms_norm_eps"]) * weight(name)

    def by_head(x):
        x = x.reshape(count, -1, size).swapaxes(0, 1)
        return np.repeat(x, heads // len(x), 0)

    def rotated(x):
        z = (x[..., : size // 2] + 1j * x[..., size // 2 :]) * angles
        return np.concatenate([z.real, z.imag], -1).astype(np.float32)

    x = weight("model.embed_tokens")[tokens]
    for n in range(config["num_hidden_layers"]):
        name = f"model.layers.{n}"
        h = norm(x, f"{name}.input_layernorm")
        q, k, v = (by_head(linear(h, f"{name}.self_attn.{p}_proj")) for p in "qkv")
        scores = np.where(
            np.tri(count), rotated(q) @ rotated(k).swapaxes(1, 2) / size**0.5, -np.inf
        )
        chances = np.exp(scores - scores.max(2, keepdims=True))
        attended = (chances / chances.sum(2, keepdims=True) @ v).swapaxes(0, 1).reshape(count, -1)
        x = x + linear(attended, f"{name}.self_attn.o_proj")
        h = norm(x, f"{name}.post_attention_layernorm")
        gate = linear(h, f"{name}.mlp.gate_proj")
        x = x + linear(
            gate / (1 + np.exp(-gate)) * linear(h, f"{name}.mlp.up_proj"), f"{name}.mlp.down_proj"
        )
    return linear(
        norm(x, "model.norm"),
        "model.embed_tokens" if config.get("tie_word_embeddings") else "lm_head",
    )


def chat(*arguments, **environment):
    command = [sys.executable, ROOT / "examples/llm/chat.py", "--threads", "2", *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, env=os.environ | environment
    )


class Case(unittest.TestCase):
    def check_logits(self, model, tokens, steps, expected, tolerance):
        """Feeds the tokens in steps of those sizes. A row's error is its spread over the logits',
        as adding a constant to a row changes no probability."""
        parts = np.split(np.array(tokens), np.cumsum(steps)[:-1])
        logits = np.concatenate([model.forward(list(part), every=True) for part in parts])
        errors = (logits - expected).std(1) / expected.std(1)
        self.assertLess(errors.max(), tolerance)
        model.position = 0
        last = model.forward(tokens)[0]
        self.assertLess((last - expected[-1]).std() / expected[-1].std(), tolerance)


class Tiny(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.tokens = np.random.default_rng(2).integers(0, 203, 150).tolist()

    def check(self, weights, threads, tolerance):
        expected = reference(self.folder, self.tokens, {"bf16": 0, "q8": 8, "q4": 4}[weights])
        model = Model(self.folder, weights, threads)
        self.check_logits(model, self.tokens, [1, 131, 1, 1, 3, 13], expected, tolerance)

    def test_stored_weights_differ_only_by_the_f16_cache(self):
        for threads, dtype in enumerate((ml_dtypes.bfloat16, np.float16, np.float32), 1):
            with self.subTest(dtype=dtype):
                write_model(self.folder, dtype)
                self.check("bf16", threads, 0.002)

    def test_quantised_weights_differ_only_by_8_bit_activations(self):
        for weights, dtype in (("q8", np.float16), ("q4", ml_dtypes.bfloat16), ("q4", np.float32)):
            with self.subTest(weights=weights, dtype=dtype):
                write_model(self.folder, dtype)
                self.check(weights, 2, 0.06)

    def test_biases_tied_embeddings_and_llama3_scaling(self):
        write_model(self.folder, biases=True, tie_word_embeddings=True, rope_scaling=LLAMA3)
        self.check("bf16", 2, 0.002)

    def test_samples_follow_the_softmax_of_the_top_k(self):
        write_model(self.folder)
        model, logits = (
            Model(self.folder),
            np.random.default_rng(3).normal(0, 1, 203).astype(np.float32),
        )
        top = np.argsort(-logits)[:5]
        chances = np.exp(logits[top] / 0.4) / np.exp(logits[top] / 0.4).sum()
        counts = np.bincount(
            [model.sample(logits, 0.4, 5, seed) for seed in range(20000)], minlength=203
        )
        self.assertEqual(counts[top].sum(), 20000)
        np.testing.assert_allclose(counts[top] / 20000, chances, atol=0.012)

    def test_a_greedy_answer_is_numpys(self):
        write_model(self.folder)
        tokens = [5, 17, 4]
        for _ in range(6):
            tokens.append(int(reference(self.folder, tokens)[-1].argmax()))
        arguments = ("--model", self.folder, "--greedy", "--max-tokens", "6", "w5 w17 w4")
        for limit in ("", "baseline"):
            done = chat(*arguments, PTO_MAX_TARGET=limit)
            self.assertEqual(done.stdout.split(), [f"w{n}" for n in tokens[3:]], done.stderr)
            self.assertRegex(done.stderr, rf"\[{limit}.*decoding: 5 at [\d.]+ tokens a second\]\n$")

    def test_a_long_prompt_is_refused_and_a_long_answer_cut_off(self):
        write_model(self.folder)
        done = chat("--model", self.folder, "w1 " * 160)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "^llm: the prompt is 160 tokens, .* context of 160")
        done = chat("--model", self.folder, "w1 " * 158)
        self.assertEqual((done.returncode, len(done.stdout.split())), (0, 3))
        self.assertIn("cut off by --context", done.stderr)

    def test_a_byte_order_mark_changes_nothing(self):
        write_model(self.folder)
        arguments = ("--model", self.folder, "--greedy", "--max-tokens", "3", "w5 w17")
        clean = chat(*arguments)
        for path in self.folder.glob("*.json"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
        self.assertEqual(len(clean.stdout.split()), 3, clean.stderr)
        self.assertEqual(chat(*arguments).stdout, clean.stdout)

    def test_a_missing_folder_is_not_sought_on_the_hub(self):
        done = chat("--model", self.folder / "missing", "w1")
        self.assertRegex(done.stderr, "missing is not a folder, nor a name on the hub")

    def test_a_model_that_cannot_run_is_refused(self):
        for changes, message in (
            ({"model_type": "gpt2"}, "model_type is gpt2"),
            ({"hidden_act": "gelu"}, "activation is gelu"),
            ({"rope_scaling": {"type": "yarn"}}, "rotary scaling is yarn"),
            ({"rope_scaling": {"rope_type": "llama3"}}, "bad or missing"),
            ({"quantization_config": {"bits": 4}}, "already quantised"),
            ({"num_key_value_heads": 4}, "cannot share"),
            ({"head_dim": 512}, "head size is 512"),
            ({"hidden_size": None}, "needs hidden_size"),
            ({"intermediate_size": 100}, "gate_proj.weight has the shape"),
            ({"num_hidden_layers": 3}, "no tensor model.layers.2"),
            ({"dtype": np.float64}, "is F64"),
        ):
            with self.subTest(message), self.assertRaisesRegex(ModelError, message):
                write_model(self.folder, **changes)
                Model(self.folder)
        write_model(self.folder)
        with self.assertRaisesRegex(ModelError, "outside the model's vocabulary"):
            Model(self.folder).forward([203])
        shard = next(self.folder.glob("*.safetensors"))
        shard.write_bytes(shard.read_bytes()[:-10])
        with self.assertRaisesRegex(ModelError, f"cannot read .*{shard.name}"):
            Model(self.folder)

    def test_the_recipe_for_numpy_in_the_docs_runs(self):
        page = (ROOT / "docs/llm.md").read_text().partition("## Calling a kernel from NumPy")[2]
        c, shell, python = (
            re.findall(f"```{kind}\n(.*?)```", page, re.S)[0] for kind in ("c", "sh", "python")
        )
        (self.folder / "linear.c").write_text(c)
        (self.folder / "include").symlink_to(ROOT / "include")
        subprocess.run(shell, shell=True, cwd=self.folder, check=True)
        subprocess.run([sys.executable, "-c", python], cwd=self.folder, check=True)


class Real(Case):
    @classmethod
    def setUpClass(cls):
        try:
            cls.folder = find_folder(DEFAULT_MODEL)
        except ModelError as error:
            raise unittest.SkipTest(str(error)) from None

    def test_logits_are_numpys(self):
        text = "Tiles keep a kernel's data in the cache, and a product reads each weight only once."
        tokens = Tokenizer.from_file(str(self.folder / "tokenizer.json")).encode(text).ids
        steps = [len(tokens) - 2, 1, 1]
        self.check_logits(Model(self.folder), tokens, steps, reference(self.folder, tokens), 0.005)
        self.check_logits(
            Model(self.folder, "q4"), tokens, steps, reference(self.folder, tokens, 4), 0.15
        )

    def test_it_answers(self):
        done = chat("--weights", "q8", "--greedy", "What is the capital of France?")
        self.assertIn("Paris", done.stdout, done.stderr)
        self.assertNotIn("cut off", done.stderr)


if __name__ == "__main__":
    unittest.main()
