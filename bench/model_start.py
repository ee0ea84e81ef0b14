"""What MiniLM costs beside its calls: building it, its first result, its code and its memory."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import embed
import numpy as np
from compiled_model import reference_session


def seconds_for(work: Callable[[], object], times: int = 1) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def show(what: str, value: float, unit: str, most: float | None = None) -> None:
    target = "" if most is None else f"  (at most {most:.4g}{', SHORT' * (value > most)})"
    print(f"{what:52}{value:8.2f} {unit}{target}")


def peak_megabytes(program: Path, batch: int, length: int) -> float:
    """For tokens that are spread over the vocabulary."""
    tokens = np.random.default_rng(1).integers(1, 30522, (batch, length))
    command = ["time", "-f", "%M", str(program), str(batch), str(length)]
    done = subprocess.run(command, input=tokens.tobytes(), capture_output=True, check=True)
    return int(done.stderr) * 1024 / 1e6


def main() -> None:
    model, tokens = embed.model_file(), np.arange(1000, 1016)[None]
    inputs = {"input_ids": tokens, "attention_mask": tokens**0, "token_type_ids": 0 * tokens}
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), Path(name) / "embed"
        show("Generating, and compiling at -O2", seconds_for(lambda: embed.build(folder)), "s", 30)
        first = seconds_for(lambda: embed.embed(program, tokens), 9)
        show("A process that gives one result, 1x16", first * 1e3, "ms", 50)
        first = seconds_for(lambda: reference_session(model).run(None, inputs), 3)
        show("ONNX Runtime's session and first result", first * 1e3, "ms")
        sections = subprocess.check_output(["size", "-A", program], text=True)
        show("Code", int(re.findall(r"\.text +(\d+)", sections)[0]) / 1e6, "MB", 1)
        weights = os.path.getsize(folder / "minilm.h.weights") / 1e6
        show("Weights", weights, "MB")
        show("Peak memory, 8x128", peak_megabytes(program, 8, 128), "MB", weights + 20)


if __name__ == "__main__":
    main()
