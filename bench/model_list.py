"""The models that bench/models.py knows by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download
from resnet18 import write_resnet18


@dataclass
class Case:
    """The values of the symbols, in their order; any others are 1. The target is for one thread."""

    sizes: Sequence[int] = ()
    target: float | None = None


@dataclass
class Model:
    """`fetch` returns the file, which it may write into the folder that it is given."""

    fetch: Callable[[Path], Path]
    cases: Sequence[Case] = (Case(),)
    # For a quantised model, in which one different rounding grows. Others must agree closely.
    least_cosine: float | None = None


def from_hub(repository: str, file: str) -> Callable[[Path], Path]:
    return lambda _: Path(hf_hub_download(repository, file))


def from_file(file: Path, least_cosine: float | None) -> Model:
    return Model(lambda _: file, least_cosine=least_cosine)


MINILM = "Xenova/all-MiniLM-L6-v2"

MODELS = {
    "minilm": Model(
        from_hub(MINILM, "onnx/model.onnx"),
        [Case((1, 16), 1.2), Case((1, 128), 1.05), Case((8, 128), 1.05)],
    ),
    "minilm-int8": Model(
        from_hub(MINILM, "onnx/model_quantized.onnx"),
        [Case((1, 16), 1.1), Case((1, 128), 1.1), Case((8, 128), 1.1)],
        least_cosine=0.98,
    ),
    "resnet18": Model(write_resnet18, [Case(target=1.0)]),
}
