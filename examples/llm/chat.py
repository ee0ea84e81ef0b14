"""Answers a prompt with a Llama-style model, whose arithmetic is all pto ops."""

import argparse
import json
import secrets
import signal
import sys
import time
from pathlib import Path
from typing import Any, NoReturn

from checkpoint import DEFAULT_MODEL, ModelError, find_folder, read_json
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from model import DEFAULT_CONTEXT, MAX_TOP_K, Model
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream


def read_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8-sig"))
    except Exception as error:  # it raises nothing more specific
        raise ModelError(f"cannot read {folder / 'tokenizer.json'}: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def optional_json(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def as_chat(folder: Path, prompt: str) -> str | None:
    """The prompt as a user's turn in the model's chat template, if it has one."""
    settings, file = optional_json(folder / "tokenizer_config.json"), folder / "chat_template.jinja"
    template = file.read_text("utf-8-sig") if file.exists() else settings.get("chat_template")
    if isinstance(template, list):
        template = next((t["template"] for t in template if t["name"] == "default"), None)
    if not template:
        return None
    names = {
        k: v["content"] if isinstance(v, dict) else v
        for k, v in settings.items()
        if k.endswith("_token")
    }
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    jinja.globals |= {"raise_exception": refuse, "strftime_now": time.strftime}
    jinja.filters["tojson"] = json.dumps
    try:
        messages = [{"role": "user", "content": prompt}]
        return str(
            jinja.from_string(template).render(names, messages=messages, add_generation_prompt=True)
        )
    except TemplateError as error:
        raise ModelError(f"the model's chat template fails, so try --raw: {error}") from None


def end_tokens(folder: Path) -> set[int]:
    ends: set[int] = set()
    for name in ("config.json", "generation_config.json"):
        value = optional_json(folder / name).get("eos_token_id")
        ends.update(value if isinstance(value, list) else [] if value is None else [value])
    return ends


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev llm", description=__doc__)
    add = parser.add_argument
    add("prompt", metavar="PROMPT")
    add("--model", default=DEFAULT_MODEL, help="a folder, or a name on the hub (%(default)s)")
    add("--weights", choices=("bf16", "q8", "q4"), default="bf16", help="as stored, or quantised")
    add("--greedy", action="store_true", help="always take the likeliest token")
    add("--temperature", type=float, default=0.7, help="(%(default)s)")
    add("--top-k", type=int, default=40, help="how many tokens to draw from (%(default)s)")
    add("--seed", type=int, default=secrets.randbits(32), help="(a new one each time)")
    add("--max-tokens", type=int, default=256, help="the longest answer (%(default)s)")
    add("--context", type=int, default=0, help=f"in tokens (the model's, up to {DEFAULT_CONTEXT})")
    add("--threads", type=int, default=0, help="(OpenMP's default)")
    add("--raw", action="store_true", help="continue the prompt, with no chat template")
    options = parser.parse_args()
    limits = {
        "temperature": (0.001, 100),
        "top_k": (1, MAX_TOP_K),
        "seed": (0, 2**32 - 1),
        "max_tokens": (1, 2**24),
        "context": (0, 2**24),
        "threads": (0, 1024),
    }
    for name, (least, most) in limits.items():
        if not least <= getattr(options, name) <= most:
            parser.error(f"--{name.replace('_', '-')} must be from {least} to {most}")
    try:
        options.prompt.encode()
    except UnicodeError:
        parser.error("the prompt is not valid UTF-8")
    return options


def answer(options: argparse.Namespace) -> None:
    folder = find_folder(options.model)
    model = Model(folder, options.weights, options.threads, options.context)
    tokenizer, ends = read_tokenizer(folder), end_tokens(folder)
    chat = None if options.raw else as_chat(folder, options.prompt)
    prompt = tokenizer.encode(chat or options.prompt, add_special_tokens=not chat).ids
    if not prompt:
        raise ModelError("the prompt is empty")
    if len(prompt) >= model.context:
        most = model.config.context
        raise ModelError(
            f"the prompt is {len(prompt)} tokens, which leaves no room for an answer in a context "
            f"of {model.context}; "
            + (f"pass a --context of up to {most}" if len(prompt) < most else "shorten it")
        )

    started = time.perf_counter()
    logits = model.forward(prompt)
    prompted = time.perf_counter()
    stream, cut = DecodeStream(skip_special_tokens=True), ""
    for count in range(1, options.max_tokens + 1):
        token = model.sample(
            logits, options.temperature, 1 if options.greedy else options.top_k, options.seed
        )
        if token in ends:
            break
        print(stream.step(tokenizer, token) or "", end="", flush=True)
        if count == options.max_tokens or model.position == model.context:
            cut = "; cut off by " + ("--max-tokens" if count == options.max_tokens else "--context")
            break
        logits = model.forward([token])
    decoded = model.position - len(prompt)
    print(flush=True)
    print(
        f"[{model.c.llm_target().decode()}; "
        f"prompt: {len(prompt)} tokens at {len(prompt) / (prompted - started):.0f} tokens a second{cut}; "
        f"decoding: {decoded} at {decoded / (time.perf_counter() - prompted):.1f} tokens a second]",
        file=sys.stderr,
    )


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        answer(read_arguments())
    except ModelError as error:
        sys.exit(f"llm: {error}")
    except MemoryError:
        sys.exit("llm: out of memory; try --weights q4 or a smaller model")


if __name__ == "__main__":
    main()
