"""Finds a Llama-style checkpoint, checks its settings, and maps its tensors."""

import json
import mmap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DTYPES = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}
MAX_HEAD_SIZE = 256  # as in llm.h


class ModelError(Exception):
    """A model or a request that cannot be run. The message says why."""


def find_folder(name: str) -> Path:
    """A folder of the user's, or else a model on the Hugging Face hub."""
    if Path(name).is_dir():
        return Path(name)
    if name.startswith((".", "/")) or name.count("/") != 1:
        raise ModelError(f"{name} is not a folder, nor a name on the hub, which is OWNER/MODEL")
    try:
        patterns = ["*.json", "*.jinja", "model*.safetensors"]
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
    except Exception as error:  # the hub's errors have no common class
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name} is not a folder, and could not be downloaded: {reason}") from None


def read_json(path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot read {path}: {error}") from None
    if not isinstance(settings, dict):
        raise ModelError(f"{path} does not hold a JSON object")
    return settings


@dataclass(frozen=True)
class Config:
    width: int
    hidden: int
    depth: int
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int
    context: int
    epsilon: float
    tied: bool
    frequencies: NDArray[np.float32]


def rotary_frequencies(settings: dict[str, Any], head_size: int) -> NDArray[np.float32]:
    rope = settings.get("rope_parameters") or settings.get("rope_scaling") or {}
    theta = float(rope.get("rope_theta", settings.get("rope_theta", 10000)))
    frequencies = theta ** -(np.arange(0, head_size, 2) / head_size)
    kind = rope.get("rope_type", rope.get("type", "default"))
    if kind == "llama3":  # slows the long waves, and blends in between
        turns = rope["original_max_position_embeddings"] * frequencies / (2 * np.pi)
        low, high = rope["low_freq_factor"], rope["high_freq_factor"]
        kept = np.clip((turns - low) / (high - low), 0, 1)
        frequencies *= kept + (1 - kept) / rope["factor"]
    elif kind != "default":
        raise ModelError(f"its rotary scaling is {kind}, but only llama3 or none is supported")
    return np.asarray(frequencies, np.float32)


def read_config(folder: Path) -> Config:
    settings = read_json(folder / "config.json")

    def count(name: str, default: int | None = None) -> int:
        value = default if settings.get(name) is None else settings[name]
        if not isinstance(value, int) or not 0 < value <= 1 << 24:
            raise ModelError(f"config.json needs {name} from 1 to 2^24, but has {value}")
        return value

    kind = settings.get("model_type")
    if kind not in ("llama", "mistral", "qwen2"):
        raise ModelError(
            f"its model_type is {kind}, but only llama, mistral and qwen2 are supported"
        )
    if settings.get("hidden_act", "silu") != "silu":
        raise ModelError(f"its activation is {settings['hidden_act']}, but only silu is supported")
    if settings.get("quantization_config"):
        raise ModelError("its weights are already quantised; use a checkpoint of floats")
    width, heads = count("hidden_size"), count("num_attention_heads")
    kv_heads, head_size = count("num_key_value_heads", heads), count("head_dim", width // heads)
    if heads % kv_heads:
        raise ModelError(f"its {heads} heads cannot share {kv_heads} key-value heads evenly")
    if head_size % 2 or head_size > MAX_HEAD_SIZE:
        raise ModelError(
            f"its head size is {head_size}, but must be even and at most {MAX_HEAD_SIZE}"
        )
    context = count("max_position_embeddings", 2048)
    if settings.get("use_sliding_window", kind == "mistral"):  # within it, attention is full
        context = min(context, count("sliding_window", context))
    try:
        epsilon = float(settings.get("rms_norm_eps", 1e-6))
        frequencies = rotary_frequencies(settings, head_size)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"config.json has a bad or missing norm or rotary setting: {error}"
        ) from None
    return Config(
        width=width,
        hidden=count("intermediate_size"),
        depth=count("num_hidden_layers"),
        heads=heads,
        kv_heads=kv_heads,
        head_size=head_size,
        vocabulary=count("vocab_size"),
        context=context,
        epsilon=epsilon,
        tied=bool(settings.get("tie_word_embeddings", False)),
        frequencies=frequencies,
    )


class Tensors:
    """The tensors of a folder's safetensors files, as arrays over the mapped files."""

    def __init__(self, folder: Path) -> None:
        self.maps: list[mmap.mmap] = []
        self.entries: dict[str, tuple[mmap.mmap, int, dict[str, Any]]] = {}
        for path in sorted(folder.glob("model*.safetensors")):
            try:
                safe_open(path, "numpy")  # It checks the file, but would copy each tensor.
            except (OSError, SafetensorError) as error:
                raise ModelError(f"cannot read {path}: {error}") from None
            with path.open("rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            start = 8 + int.from_bytes(data[:8], "little")
            self.maps.append(data)
            self.entries |= {
                name: (data, start, e) for name, e in json.loads(data[8:start]).items()
            }
        if not self.maps:
            raise ModelError(f"{folder} has no model.safetensors")

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def get(self, name: str, *shape: int) -> NDArray[Any]:
        if name not in self.entries:
            raise ModelError(f"the checkpoint has no tensor {name}")
        data, start, entry = self.entries[name]
        if entry["dtype"] not in DTYPES:
            raise ModelError(f"{name} is {entry['dtype']}, but must be one of {', '.join(DTYPES)}")
        if tuple(entry["shape"]) != shape:
            raise ModelError(
                f"{name} has the shape {entry['shape']}, but config.json implies {list(shape)}"
            )
        offset = start + entry["data_offsets"][0]
        return np.require(np.ndarray(shape, DTYPES[entry["dtype"]], data, offset), requirements="A")

    def release(self) -> None:
        """Gives back the pages that have been read. The arrays stay valid."""
        for data in self.maps:
            data.madvise(mmap.MADV_DONTNEED)
