"""From the words of a command to the cases that it names."""

import argparse
import difflib
import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from .recipes import Op, product_dtype, read_table, size_of

MOST_CASES = 2000
MOST_ELEMENTS = 1 << 27
SHAPE_HELP = "a shape is like 37x200; join several with commas; an extent may be a range: 60..68, 16..256:16 or 16..256:double"


class UserError(Exception):
    pass


@dataclass(frozen=True)
class Case:
    op: Op
    dtype: str
    result_dtype: str
    shape: tuple[int, ...]
    valid: tuple[int, ...]
    storage: str
    stride: int
    offset: int
    perm: tuple[int, ...]

    def described(self, *shapes: str) -> str:
        words = [
            self.op.name,
            self.dtype + (f":{self.result_dtype}" if self.op.converts else ""),
            *shapes,
            self.storage if self.storage != "fixed" else "",
            f"stride {self.stride}" if self.stride else "",
            f"offset {self.offset}" if self.offset else "",
        ]
        return " ".join(filter(None, words))

    @property
    def extents(self) -> str:
        return shape_text(self.shape) + (
            f" valid {shape_text(self.valid)}" if self.valid != self.shape else ""
        )

    @property
    def series(self) -> str:
        return self.described()

    @property
    def name(self) -> str:
        return self.described(self.extents)


def shape_text(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape))


def choose(word: str, choices: Iterable[str], what: str) -> str:
    names = list(choices)
    if word in names:
        return word
    near = "".join(f"did you mean {name}? " for name in difflib.get_close_matches(word, names, 1))
    raise UserError(f"'{word}' is not {what}; {near}choose from: {' '.join(names)}")


def split(text: str) -> list[str]:
    return list(dict.fromkeys(re.split(r"[,\s]+", text.lower().strip(", "))))


def read_extents(text: str) -> list[int]:
    match = re.fullmatch(r"([1-9]\d{0,8})(?:\.\.([1-9]\d{0,8})(?::([1-9]\d{0,8}|double))?)?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise UserError(f"'{text}' is no extent from 1 up, or no rising range; {SHAPE_HELP}")
    first, last = int(match[1]), int(match[2] or match[1])
    if match[3] == "double":
        return [first << k for k in range((last // first).bit_length())]
    return list(range(first, last + 1, int(match[3] or 1))[: MOST_CASES + 1])


def read_shapes(text: str) -> list[tuple[int, ...]]:
    shapes: list[tuple[int, ...]] = []
    for word in split(text):
        axes = [read_extents(part) for part in re.split("[x\N{MULTIPLICATION SIGN}]", word)]
        shapes += itertools.islice(itertools.product(*axes), MOST_CASES + 1)
    return list(dict.fromkeys(shapes))


def read_dtypes(op: Op, word: str) -> tuple[str, str]:
    source, _, target = word.partition(":")
    if op.converts != bool(target):
        raise UserError(
            f"{op.name} takes "
            + (
                "two dtypes, such as f32:bf16"
                if op.converts
                else f"one dtype: {' '.join(op.dtypes)}"
            )
        )
    choose(source, op.dtypes, f"a dtype of {op.name}")
    if op.multiplies:
        return source, "f32" if "_block" in op.name else product_dtype(source)
    return source, choose(target or source, op.dtypes, "a dtype")


def check_shape(case: Case) -> None:
    op, shape, valid, text = case.op, case.shape, case.valid, shape_text(case.shape)
    if op.name == "tpermute":
        if len(shape) > 8 or sorted(case.perm) != list(range(len(shape))):
            raise UserError(
                f"tpermute takes up to 8 axes, and --perm must name each axis of {text} once, from 0"
            )
        if valid != shape or case.storage != "fixed":
            raise UserError(
                "tpermute works on whole, dense tensors, so it takes no option about tiles"
            )
    elif op.name == "ttopk" and len(shape) == 3:
        if shape[2] > shape[1] or valid[2] > valid[1]:
            raise UserError(f"in {text} the last extent is k, which is at most the columns")
    elif len(shape) != 2 + op.multiplies:
        raise UserError(
            f"{op.name} takes shapes such as {'16x32x64, which is MxNxK' if op.multiplies else '37x200'}, not {text}"
        )
    if math.prod(shape) > MOST_ELEMENTS or max(shape) * case.stride + case.offset > MOST_ELEMENTS:
        raise UserError(f"{case.name} is beyond the limit of 2^27 elements")
    if op.name.startswith(("tgemv", "tci")) and shape[0] != 1:
        raise UserError(f"{op.name} has one row, so its shapes start with 1x, unlike {text}")
    if op.name == "tgatherb" and (
        shape[1] * size_of(case.dtype) % 32 or valid[1] * size_of(case.dtype) % 32
    ):
        raise UserError("tgatherb takes rows of a multiple of 32 bytes")
    if op.name == "tfillpad" and valid != shape:
        raise UserError("tfillpad takes no --valid; it pads the shape by a row and a column")


def read_counts(text: str, option: str) -> list[int]:
    if not all(re.fullmatch(r"\d{1,9}", word) for word in split(text)):
        raise UserError(f"{option} takes numbers of elements from 0 up, not '{text}'")
    return [int(word) for word in split(text)]


def read_storages(options: argparse.Namespace) -> list[tuple[str, int, int]]:
    """Each is a kind of tile, a stride and an offset."""
    strides, offsets = (
        read_counts(options.stride, "--stride"),
        read_counts(options.offset, "--offset"),
    )
    needs_view = any(strides + offsets)
    usual = "view" if needs_view else "dynamic" if options.valid else "fixed"
    kinds = [
        choose(word, ("fixed", "dynamic", "view"), "a kind of tile")
        for word in split(options.tile or usual)
    ]
    if (needs_view and kinds != ["view"]) or (options.valid and "fixed" in kinds):
        raise UserError(
            "--stride and --offset need --tile view, and --valid a view or a dynamic tile"
        )
    return list(itertools.product(kinds, strides, offsets))


def read_regions(options: argparse.Namespace) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each shape with each valid region that fits it."""
    shapes = read_shapes(options.shape)
    if not options.valid:
        return [(shape, shape) for shape in shapes]
    pairs = [
        (shape, valid)
        for shape, valid in itertools.product(shapes, read_shapes(options.valid))
        if len(valid) == len(shape) and all(map(int.__le__, valid, shape))
    ]
    if not pairs:
        raise UserError(f"the valid region {options.valid} does not fit the shape {options.shape}")
    return pairs


def read_perm(text: str | None, op: Op, rank: int) -> tuple[int, ...]:
    if text and (op.name != "tpermute" or not re.fullmatch(r"-?\d(,\s*-?\d)*", text)):
        raise UserError("--perm is for tpermute, and is like 0,2,3,1")
    axes = map(int, text.split(",")) if text else reversed(range(rank))
    return tuple(axis + rank if axis < 0 else axis for axis in axes)


def read_cases(options: argparse.Namespace) -> list[Case]:
    table = read_table()
    ops = [
        table[choose(word.removeprefix("pto_"), sorted(table), "an op")]
        for word in split(options.op)
    ]
    cases = []
    for op, word, storage, (shape, valid) in itertools.product(
        ops, split(options.dtype), read_storages(options), read_regions(options)
    ):
        source, target = read_dtypes(op, word)
        perm = read_perm(options.perm, op, len(shape))
        cases.append(Case(op, source, target, shape, valid, *storage, perm))
        check_shape(cases[-1])
        if len(cases) > MOST_CASES:
            raise UserError(f"that is more than {MOST_CASES} cases; take a larger step")
    return cases
