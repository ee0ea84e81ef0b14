"""Loads a checkpoint into the structs of llm.h, and calls the C through ctypes."""

import ctypes
import mmap
import os
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int32, c_uint32, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from checkpoint import ModelError, Tensors, read_config
from numpy.ctypeslib import ndpointer
from numpy.typing import NDArray

FORMATS = ["float32", "float16", "bfloat16", "q8", "q4"]  # in the order of llm_format
BATCH, MAX_TOP_K = 128, 256
DEFAULT_CONTEXT = 8192


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Matrix(ctypes.Structure):
    _fields_ = fields(c_void_p, "values scales bias") + fields(c_int32, "format rows cols")


class Layer(ctypes.Structure):
    _fields_ = (
        fields(c_void_p, "attention_gain mlp_gain")
        + fields(Matrix, "q k v o gate up down")
        + fields(c_void_p, "keys values")
    )


class Weights(ctypes.Structure):
    _fields_ = (
        fields(Matrix, "embedding output")
        + fields(POINTER(Layer), "layers")
        + fields(c_void_p, "output_gain frequencies")
        + fields(c_float, "epsilon")
        + fields(c_int32, "depth heads kv_heads head_size context threads")
    )


def load_library() -> ctypes.CDLL:
    """The C of this folder, built as a shared library. `tools/dev llm` builds it."""
    path = os.environ.get("LLM_LIBRARY", "build/llm/cc.so")
    try:
        c = ctypes.CDLL(os.path.abspath(path))
    except OSError as error:
        raise ModelError(
            f"cannot load the model's C; set LLM_LIBRARY to its build: {error}"
        ) from None
    floats, ints = ndpointer(np.float32, flags="C"), ndpointer(np.int32, flags="C")
    c.llm_target.restype = c_char_p
    c.llm_quantise.argtypes = [POINTER(Matrix), POINTER(Matrix)]
    c.llm_quantise.restype = None
    c.llm_forward.argtypes = [POINTER(Weights), ints, c_int32, c_int32, floats, c_int32]
    c.llm_forward.restype = c_bool
    c.llm_sample.argtypes = [floats, c_int32, c_float, c_int32, c_uint32, c_uint32]
    c.llm_sample.restype = c_int32
    return c


def as_matrix(array: NDArray[Any]) -> Matrix:
    return Matrix(array.ctypes.data, None, None, FORMATS.index(array.dtype.name), *array.shape)


class Model:
    """`weights` is "q8" or "q4" to quantise on loading, or "bf16" to use them as they are stored."""

    def __init__(
        self, folder: Path, weights: str = "bf16", threads: int = 0, context: int = 0
    ) -> None:
        self.c = load_library()
        self.config = config = read_config(folder)
        if context > config.context:
            raise ModelError(f"the model's context is {config.context} tokens, not {context}")
        self.context = context or min(config.context, DEFAULT_CONTEXT)
        self.position = 0
        self.weight_bytes = 0
        self.tensors = Tensors(folder)
        self.kept: list[NDArray[Any]] = []  # what the structs point at

        # The output layer is the most harmed by 4 bits, so it keeps 8.
        ends = ("q8" if weights == "q4" else weights, config.vocabulary, config.width)
        embedding = self.matrix("model.embed_tokens", *ends)
        self.layers = (Layer * config.depth)(*(self.layer(n, weights) for n in range(config.depth)))
        self.struct = Weights(
            embedding,
            embedding if config.tied else self.matrix("lm_head", *ends),
            self.layers,
            self.vector("model.norm.weight", config.width),
            self.keep(config.frequencies),
            config.epsilon,
            config.depth,
            config.heads,
            config.kv_heads,
            config.head_size,
            self.context,
            threads or self.c.omp_get_max_threads(),
        )

    def keep(self, array: NDArray[Any]) -> int:
        self.kept.append(array)
        return array.ctypes.data

    def vector(self, name: str, size: int) -> int:
        return self.keep(self.tensors.get(name, size).astype(np.float32))

    def matrix(self, name: str, weights: str, rows: int, cols: int) -> Matrix:
        stored = self.tensors.get(f"{name}.weight", rows, cols)
        if weights == "bf16":
            self.keep(stored)
            self.weight_bytes += stored.nbytes
            matrix = as_matrix(stored)
        else:
            matrix = self.quantised(stored, weights)
        if f"{name}.bias" in self.tensors:
            matrix.bias = self.vector(f"{name}.bias", rows)
        return matrix

    def quantised(self, stored: NDArray[Any], weights: str) -> Matrix:
        rows, cols = stored.shape
        if weights == "q4" and cols % 2:
            raise ModelError(f"4-bit weights go in pairs, but the model has rows of {cols}")
        values = np.empty((rows, cols // 2 if weights == "q4" else cols), np.uint8)
        scales = np.empty((rows, -(-cols // 32)), np.float16)
        self.weight_bytes += values.nbytes + scales.nbytes
        step = 1 + (1 << 21) // cols  # so that little of the file is in memory at a time
        for row in range(0, rows, step):
            to = Matrix(
                values[row:].ctypes.data,
                scales[row:].ctypes.data,
                None,
                FORMATS.index(weights),
                0,
                cols,
            )
            self.c.llm_quantise(to, as_matrix(stored[row : row + step]))
            self.tensors.release()
        return Matrix(
            self.keep(values), self.keep(scales), None, FORMATS.index(weights), rows, cols
        )

    def cache(self) -> int:
        """The keys or values of a layer. They take memory only as positions are written."""
        size = self.config.kv_heads * self.context * self.config.head_size
        try:
            return self.keep(np.frombuffer(mmap.mmap(-1, 2 * size, mmap.MAP_PRIVATE), np.float16))
        except OSError:
            raise ModelError(f"there is no memory for a context of {self.context} tokens") from None

    def layer(self, n: int, weights: str) -> Layer:
        config, name = self.config, f"model.layers.{n}"
        width, hidden = config.width, config.hidden
        queries, keys = config.heads * config.head_size, config.kv_heads * config.head_size
        return Layer(
            self.vector(f"{name}.input_layernorm.weight", width),
            self.vector(f"{name}.post_attention_layernorm.weight", width),
            self.matrix(f"{name}.self_attn.q_proj", weights, queries, width),
            self.matrix(f"{name}.self_attn.k_proj", weights, keys, width),
            self.matrix(f"{name}.self_attn.v_proj", weights, keys, width),
            self.matrix(f"{name}.self_attn.o_proj", weights, width, queries),
            self.matrix(f"{name}.mlp.gate_proj", weights, hidden, width),
            self.matrix(f"{name}.mlp.up_proj", weights, hidden, width),
            self.matrix(f"{name}.mlp.down_proj", weights, width, hidden),
            self.cache(),
            self.cache(),
        )

    def forward(self, tokens: Sequence[int], every: bool = False) -> NDArray[np.float32]:
        """Appends tokens to the text so far. Returns logits for the last one, or for `every` one."""
        if not tokens or self.position + len(tokens) > self.context:
            raise ModelError(
                f"there are {len(tokens)} tokens, but room for 1 to {self.context - self.position}"
            )
        if min(tokens) < 0 or max(tokens) >= self.config.vocabulary:
            raise ModelError(
                f"a token is outside the model's vocabulary of {self.config.vocabulary}"
            )
        logits = np.empty((len(tokens) if every else 1, self.config.vocabulary), np.float32)
        for first in range(0, len(tokens), BATCH):
            batch = np.array(tokens[first : first + BATCH], np.int32)
            outputs = len(batch) if every else int(first + BATCH >= len(tokens))
            if not self.c.llm_forward(
                self.struct, batch, len(batch), self.position, logits[first * every :], outputs
            ):
                raise MemoryError
            self.position += len(batch)
        return logits

    def sample(self, logits: NDArray[np.float32], temperature: float, top_k: int, seed: int) -> int:
        top_k = min(top_k, MAX_TOP_K, logits.size)
        return int(self.c.llm_sample(logits, logits.size, temperature, top_k, seed, self.position))
