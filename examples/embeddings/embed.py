"""Prints how alike sentences are, by the embeddings of MiniLM compiled to C.

The first run downloads the model (90 MB) and builds embed.c. Only the tokeniser runs in Python.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer, Truncation

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
SOURCE = Path(__file__).resolve().with_name("embed.c")
ROOT = SOURCE.parents[2]
BATCH, LONGEST = 8, 256  # The model's makers cut sentences to so many tokens.
SAMPLES = [
    "A man is playing a guitar.",
    "Someone performs a song on an instrument.",
    "The stock market fell sharply today.",
    "Share prices dropped a lot.",
]


def model_file() -> Path:
    return Path(hf_hub_download(REPOSITORY, "onnx/model.onnx"))


def build(folder: Path, flags: Sequence[str] = ()) -> Path:
    """The environment names ptogen in PTOGEN, and perhaps the compiler and its flags."""
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        [os.environ["PTOGEN"], model_file(), "--name", "minilm", "-o", folder / "minilm.h"],
        check=True,
    )
    compiler = shlex.split(f"{os.environ.get('CC') or 'cc'} -O2 {os.environ.get('CFLAGS', '')}")
    includes = [f"-I{ROOT / 'include'}", f"-I{folder}"]
    subprocess.run(
        [*compiler, *flags, *includes, SOURCE, "-lm", "-o", folder / "embed"], check=True
    )
    return folder / "embed"


def is_current(program: Path) -> bool:
    sources = [SOURCE, Path(os.environ["PTOGEN"]), *(ROOT / "include").rglob("*.*")]
    return program.exists() and all(s.stat().st_mtime < program.stat().st_mtime for s in sources)


def tokenise(sentences: Sequence[str]) -> NDArray[np.int64]:
    tokeniser = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokeniser.truncation, tokeniser.padding = Truncation(LONGEST), Padding()
    return np.array([each.ids for each in tokeniser.compile().encode_batch(sentences)], np.int64)


def embed(program: Path, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
    command = [str(program), *map(str, tokens.shape)]
    done = subprocess.run(command, input=tokens.tobytes(), stdout=subprocess.PIPE, check=True)
    return np.frombuffer(done.stdout, np.float32).reshape(len(tokens), -1)


def main() -> None:
    parser = argparse.ArgumentParser("tools/dev embed", description=__doc__)
    parser.add_argument("sentences", nargs="*", default=SAMPLES, metavar="SENTENCE")
    parser.add_argument("--vectors", action="store_true", help="print the embeddings, one a line")
    options = parser.parse_args()
    program = ROOT / "build/onnx/embeddings/embed"
    if not is_current(program):
        print("Compiling MiniLM", file=sys.stderr)
        build(program.parent)
    batches = (options.sentences[k : k + BATCH] for k in range(0, len(options.sentences), BATCH))
    vectors = np.vstack([embed(program, tokenise(batch)) for batch in batches])
    if options.vectors:
        np.savetxt(sys.stdout, vectors, "%.6g")
        return
    for sentence, cosines in zip(options.sentences, vectors @ vectors.T, strict=True):
        print(*(f"{cosine:5.2f}" for cosine in cosines), "", sentence)


if __name__ == "__main__":
    main()
