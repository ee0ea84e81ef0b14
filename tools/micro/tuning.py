"""Tuning headers, and the choice of what goes in them."""

import re
from pathlib import Path
from typing import NamedTuple

from .cases import Case, UserError
from .runner import Report, runs_of
from .source import PLAIN_CALL, extents_of

RUNS = 3
LEAST_GAIN = 1.05

HEAD = """\
/* Made by `tools/dev tune`. Build with -DPTO_TUNING='"this file"'.
 * A row is X(back end, dtype, rows, columns, storage, variant). */
#define PTO_TUNING_FORMAT 1
#define PTO_TUNED(X) \\
"""
# A header stays in format 1 until a row needs more.
HEAD_WITH_K = HEAD.replace("variant)", "variant[, K])").replace("FORMAT 1", "FORMAT 2")
OPS_WITH_K = ("tmatmul", "ttopk")
END = "    /* the end */\n"
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
ROW = re.compile(r"X\((\w+),(\w+),(\d+),(\d+),(\w+),PTO_([A-Z]+)_(\w+)(?:,(\d+))?\)")


class Key(NamedTuple):
    op: str
    backend: str
    dtype: str
    rows: int
    cols: int
    storage: str
    k: int = 0


def key_of(case: Case, backend: str) -> Key:
    extents = extents_of(case, case.shape)
    k = extents.depth if case.op.name in OPS_WITH_K else 0
    return Key(case.op.name, backend, case.dtype, extents.rows, extents.cols, case.storage, k)


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def read_comments(path: Path) -> list[str]:
    """The user's own."""
    return [
        comment
        for comment in COMMENT.findall(text_of(path))
        if comment not in HEAD + HEAD_WITH_K + END
    ]


def read_header(path: Path) -> dict[Key, str]:
    code = re.sub(r"[\s\\]", "", COMMENT.sub("", text_of(path)))
    if not re.fullmatch(r"|#definePTO_TUNING_FORMAT[12]#definePTO_TUNED\(X\)", ROW.sub("", code)):
        raise UserError(
            f"{path} holds more than the rows of a tuning header of format 1 or 2, so it was left alone"
        )
    return {
        Key(op.lower(), backend, dtype, int(rows), int(cols), storage, int(k or 0)): variant
        for backend, dtype, rows, cols, storage, op, variant, k in ROW.findall(code)
    }


def header_text(choices: dict[Key, str], comments: list[str]) -> str:
    rows = [
        f"    X({key.backend}, {key.dtype}, {key.rows}, {key.cols}, {key.storage}, "
        f"PTO_{key.op.upper()}_{variant}{f', {key.k}' if key.k else ''}) \\\n"
        for key, variant in sorted(choices.items())
    ]
    head = HEAD_WITH_K if any(key.k for key in choices) else HEAD
    return "".join(f"{comment}\n" for comment in comments) + head + "".join(rows) + END


def winner(times: list[dict[str, float]], holder: str) -> tuple[str, float]:
    """The holder stays unless another is clearly faster in every run. Also gives the least gain."""
    gains = {name: min(run[holder] / run[name] for run in times) for name in times[0]}
    best = max(gains, key=lambda name: gains[name])
    return (best, gains[best]) if gains[best] >= LEAST_GAIN else (holder, 1)


def retune(choices: dict[Key, str], case: Case, backend: str, reports: list[Report]) -> str:
    """Updates the case's choice, and says what became of it."""
    key = key_of(case, backend)
    times = [
        {
            name: run["time_over_first"]
            for name, run in runs_of(report, case).items()
            if run["label"] == "ours"
        }
        for report in reports
    ]
    holder = choices.get(key, PLAIN_CALL)
    best, gain = winner(times, holder if holder in times[0] else PLAIN_CALL)
    choices.pop(key, None)
    if best != PLAIN_CALL:
        choices[key] = best
    new, old = ("the default" if name == PLAIN_CALL else name for name in (best, holder))
    return f"{case.name}: " + (
        f"{old} stays" if new == old else f"{new}, at least {gain:.2f}x as fast as {old}"
    )
