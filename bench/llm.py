"""The model of examples/llm beside llama.cpp: tokens a second and memory, or perplexity."""

import argparse
import ctypes
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from chat import read_tokenizer
from checkpoint import DEFAULT_MODEL, Tensors, find_folder, read_config
from model import Model
from numpy.typing import NDArray

PROMPT, ANSWER, WINDOW = 128, 64, 512
PEER = "llama.cpp"
PROMPT_TARGETS, DECODING_TARGET, MOST_EXTRA_MB = {"bf16": 1.25, "q8": 1.7, "q4": 1.7}, 1.3, 32

Result = TypeVar("Result")


def write_gguf(folder: Path, weights: str, path: Path) -> None:
    """The same formats as ours: 4-bit weights keep 8 bits in the embedding."""
    import gguf

    config, tensors = read_config(folder), Tensors(folder)
    kinds = {"bf16": "BF16", "q8": "Q8_0", "q4": "Q4_0"}
    writer = gguf.GGUFWriter(path.with_suffix(".part"), "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocabulary)
    writer.add_context_length(config.context)
    writer.add_embedding_length(config.width)
    writer.add_feed_forward_length(config.hidden)
    writer.add_block_count(config.depth)
    writer.add_head_count(config.heads)
    writer.add_head_count_kv(config.kv_heads)
    writer.add_layer_norm_rms_eps(config.epsilon)
    writer.add_rope_freq_base(float(config.frequencies[1].astype(float) ** (-config.head_size / 2)))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.depth)
    for name, (_, _, entry) in tensors.entries.items():
        if not (renamed := names.get_name(name, try_suffixes=(".weight",))):
            continue
        values = tensors.get(name, *entry["shape"]).astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # It rotates neighbours, not halves.
            halves = values.reshape(-1, 2, config.head_size // 2, config.width)
            values = halves.swapaxes(1, 2).reshape(values.shape)
        kind = kinds["q8" if weights == "q4" and "embed" in name else weights]
        raw = gguf.GGMLQuantizationType[kind if values.ndim == 2 else "F32"]
        writer.add_tensor(renamed, gguf.quants.quantize(values, raw), raw_dtype=raw)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    path.with_suffix(".part").rename(path)


class LlamaCpp:
    """As Model, with llama.cpp's default settings."""

    def __init__(self, path: Path, threads: int, vocabulary: int) -> None:
        import llama_cpp

        self.c, self.vocabulary, self.position = llama_cpp, vocabulary, 0
        self.quiet = llama_cpp.llama_log_callback(lambda *_: None)
        llama_cpp.llama_log_set(self.quiet, ctypes.c_void_p())
        llama_cpp.llama_backend_init()
        model = llama_cpp.llama_model_load_from_file(
            bytes(path), llama_cpp.llama_model_default_params()
        )
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx, settings.n_threads, settings.n_threads_batch = WINDOW, threads, threads
        self.context = llama_cpp.llama_init_from_model(model, settings)
        self.batch = llama_cpp.llama_batch_init(WINDOW, 0, 1)

    def forward(self, tokens: Sequence[int], every: bool = False) -> NDArray[np.float32]:
        if self.position == 0:
            self.c.llama_memory_clear(self.c.llama_get_memory(self.context), False)
        batch, batch.n_tokens = self.batch, len(tokens)
        for n, token in enumerate(tokens):
            batch.token[n], batch.pos[n], batch.n_seq_id[n] = token, self.position + n, 1
            batch.seq_id[n][0], batch.logits[n] = 0, every or n == len(tokens) - 1
        if self.c.llama_decode(self.context, batch):
            raise RuntimeError("llama_decode failed")
        self.position += len(tokens)
        shape = (len(tokens) if every else 1, self.vocabulary)
        return np.ctypeslib.as_array(self.c.llama_get_logits(self.context), shape)


@dataclass(frozen=True)
class Run:
    engine: str  # PEER, or the path of our library
    folder: Path
    gguf: Path
    weights: str
    threads: int

    def load(self) -> Model | LlamaCpp:
        if self.engine == PEER:
            return LlamaCpp(self.gguf, self.threads, read_config(self.folder).vocabulary)
        os.environ["LLM_LIBRARY"] = self.engine
        return Model(self.folder, self.weights, self.threads)


def resident_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def time_run(run: Run, tokens: list[int]) -> tuple[float, float, float]:
    """Tokens a second for a prompt and for decoding, and the peak MB beyond weights and cache."""
    before = resident_bytes("VmRSS")
    model = run.load()
    model.forward(tokens[:32])  # so that the weights are in memory
    model.position = 0
    times = [time.perf_counter()]
    for part in [tokens[:PROMPT], *([token] for token in tokens[PROMPT : PROMPT + ANSWER])]:
        model.forward(part)
        times.append(time.perf_counter())
    extra = float("nan")
    if isinstance(model, Model):
        config = model.config
        cache = 4 * config.depth * config.kv_heads * config.head_size * model.position
        extra = (resident_bytes("VmHWM") - before - model.weight_bytes - cache) / 1e6
    return PROMPT / (times[1] - times[0]), ANSWER / (times[-1] - times[1]), extra


def perplexity(run: Run, tokens: list[int]) -> float:
    """Over windows of 512 tokens, each of which starts with no context."""
    model, losses = run.load(), []
    for first in range(0, len(tokens) - 1, WINDOW):
        window = tokens[first : first + WINDOW]
        model.position = 0
        for logits, token in zip(model.forward(window, every=True), window[1:], strict=False):
            losses.append(
                np.log(np.exp(logits - logits.max()).sum()) + logits.max() - logits[token]
            )
    return float(np.exp(np.mean(losses)))


def in_new_process(function: Callable[..., Result], *arguments: Any) -> Result:
    """So that no engine's threads or memory are there while another is measured."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def name_of(run: Run) -> str:
    return PEER if run.engine == PEER else f"pto, {Path(run.engine).stem}"


def verdict(met: bool) -> str:
    return "met" if met else "SHORT"


def compare_speeds(runs: list[Run], tokens: list[int], rounds: int) -> None:
    """The first run is the peer's. The engines take turns, and each figure is a median."""
    taken = [[in_new_process(time_run, run, tokens) for run in runs] for _ in range(rounds)]
    medians = [
        [statistics.median(f) for f in zip(*t, strict=True)] for t in zip(*taken, strict=True)
    ]
    print(f"{runs[0].weights}, threads: {runs[0].threads}; tokens a second")
    for run, (prompt, decoding, extra) in zip(runs, medians, strict=True):
        line = f"  {name_of(run):12} prompt {prompt:6.0f}   decoding {decoding:6.1f}"
        if run.engine != PEER:
            lead, target = prompt / medians[0][0], PROMPT_TARGETS[run.weights]
            line += f"   prompt {lead:.2f}x [{target}: {verdict(lead >= target)}]"
            lead = decoding / medians[0][1]
            line += (
                f"  decoding {lead:.2f}x [{DECODING_TARGET}: {verdict(lead >= DECODING_TARGET)}]"
            )
            line += f"  {extra:.0f} MB more [{MOST_EXTRA_MB}: {verdict(extra <= MOST_EXTRA_MB)}]"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench llm", description=__doc__)
    parser.add_argument("--weights", nargs="+", choices=PROMPT_TARGETS, default=PROMPT_TARGETS)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--perplexity", type=Path, metavar="TEXT", help="of its first 2048 tokens")
    parser.add_argument("--library", action="append", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if min(options.rounds, *options.threads) < 1:
        parser.error("--rounds and --threads must be at least 1")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's would spin beside the engine's
    folder = find_folder(DEFAULT_MODEL)
    try:
        text = (options.perplexity or Path(__file__)).read_text("utf-8")
    except (OSError, UnicodeError) as error:
        sys.exit(f"cannot read {options.perplexity}: {error}")
    tokens = read_tokenizer(folder).encode(text).ids[: 4 * WINDOW]
    if len(tokens) < 2:
        sys.exit(f"{options.perplexity} has fewer than two tokens")
    for weights in options.weights:
        gguf = options.work / f"{weights}.gguf"
        if not gguf.exists():
            write_gguf(folder, weights, gguf)
        for threads in options.threads[-1:] if options.perplexity else options.threads:
            runs = [Run(e, folder, gguf, weights, threads) for e in (PEER, *options.library)]
            if not options.perplexity:
                compare_speeds(runs, tokens, options.rounds)
                continue
            for run in runs[:2]:
                print(
                    f"{weights:5} {name_of(run):12} {in_new_process(perplexity, run, tokens):.3f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
