"""How to call each op of the table, and what it should give.

A call and its expected value are C. In the second, g is the operands in order, r and c are a place
in the result, and `result` is that operand's number.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Dtype:
    """The columns of the dtype table that matter here."""

    bits: int
    kind: str
    compute: str


def read_dtype_table() -> dict[str, Dtype]:
    table = (ROOT / "include/pto/core/dtype_table.h").read_text()
    rows = re.findall(r"^#define PTO_DTYPE_\w+\(X, arg\)[\s\\]+X\(arg,(.*)\)", table, re.MULTILINE)
    return {
        name: Dtype(int(bits), kind, compute)
        for name, _, _, bits, kind, compute, *_ in (map(str.strip, row.split(",")) for row in rows)
    }


TRAITS = read_dtype_table()
INTEGERS = tuple(name for name, row in TRAITS.items() if row.kind in ("SIGNED", "UNSIGNED"))
FLOATS = tuple(name for name, row in TRAITS.items() if row.kind in ("REAL", "HALF"))

# The sets that tools/op_table.h may name. EVERY_DTYPE has those that are only for storage too.
DTYPES = {
    "EVERY_DTYPE": tuple(TRAITS),
    "ANY": INTEGERS + FLOATS,
    "INTEGERS": INTEGERS,
    "FLOATS": FLOATS,
    "FACTORS": ("i8", *FLOATS),
    "MAPPED": ("f16", "bf16", "f32"),
    "SINGLE": ("f32",),
    "WORDS": ("i32", "u32"),
    "SORTABLE": ("f16", "bf16", "f32"),
    "DIGITS": ("u16", "u32"),
    "MINIFLOATS": ("e4m3", "e5m2", "e2m1x2"),
    "BLOCK_SCALED": ("i8", "i4x2"),
    "PACKED": ("i8",),
    "QUANTISED": ("i8", "u8", "e4m3", "e5m2", "e2m1x2", "i4x2"),
    "RESCALED": tuple(name for name, row in TRAITS.items() if row.bits <= 32 and "x2" not in name),
}


def size_of(dtype: str) -> int:
    return TRAITS[dtype].bits // 8


def product_dtype(factor: str) -> str:
    return "i32" if factor in INTEGERS else TRAITS[factor].compute


@dataclass(frozen=True)
class Extents:
    rows: int
    cols: int
    depth: int
    size: int


Shape = Callable[[Extents], tuple[int, int]]

SHAPES: dict[str, Shape] = {
    "full": lambda e: (e.rows, e.cols),
    "row": lambda e: (1, e.cols),
    "column": lambda e: (e.rows, 1),
    "one": lambda e: (1, 1),
    "turned": lambda e: (e.cols, e.rows),
    "mask": lambda e: (e.rows, (e.cols + 7) // 8),
    "larger": lambda e: (e.rows + 1, e.cols + 1),
    "twice": lambda e: (e.rows, 2 * e.cols),
    "blocks": lambda e: (e.rows, e.cols * e.size // 32),
    "top": lambda e: (e.rows, e.depth),
    "thrice": lambda e: (e.rows, 3 * e.cols),
    "half_height": lambda e: ((e.rows + 1) // 2, e.cols),
    "bins": lambda e: (e.rows, 256),
    "records": lambda e: (e.rows, e.cols * 8 // e.size),
    **{f"lists{n}": partial(lambda n, e: (1, n * e.cols * 8 // e.size), n) for n in (1, 2, 3, 4)},
    **{f"counts{n}": partial(lambda n, _: (1, n), n) for n in (2, 3, 4)},
    "per_block": lambda e: (e.rows, (e.cols + 31) // 32),
    "left_scales": lambda e: (e.rows, (e.depth + 31) // 32),
    "right_scales": lambda e: ((e.depth + 31) // 32, e.cols),
    "right_turned_scales": lambda e: (e.cols, (e.depth + 31) // 32),
    "left": lambda e: (e.rows, e.depth),
    "right": lambda e: (e.depth, e.cols),
    "right_packed": lambda e: ((e.cols + 15) // 16, (e.depth + 3) // 4 * 64),
    "right_turned": lambda e: (e.cols, e.depth),
    "taps": lambda e: (9, e.cols),
    **{f"stacked{n}": partial(lambda n, e: (n * e.rows, e.cols), n) for n in (9, 36)},
    **{
        f"panels{n}": partial(lambda n, e: ((e.cols + 31) // 32 * n * e.cols, 32), n)
        for n in (9, 36)
    },
    "scratch": lambda e: (24, 36 * ((e.cols + 15) // 16 * 16 + 32) + 16),
}


@dataclass(frozen=True)
class Operand:
    """`content` is as in bench/one_op/case.h. With no dtype it has the user's."""

    name: str
    shape: str = "full"
    content: str = "NUMBERS"
    dtype: str = ""
    in_memory: bool = False


@dataclass(frozen=True)
class Recipe:
    arguments: str
    operands: tuple[Operand, ...]
    expected: str
    statements: str = ""  # in place of the call, for an op that cannot be repeated alone


def result(shape: str = "full", dtype: str = "", name: str = "dst") -> Operand:
    return Operand(name, shape, "RESULT", dtype)


DST, A, B, C = result(), Operand("a"), Operand("b"), Operand("c")
S = Operand("scalar", "one", "SCALARS", in_memory=True)
FROM, TO = Operand("memory", in_memory=True), Operand("memory", content="RESULT", in_memory=True)
MASK = Operand("m", "mask", "MASK", "u8")
SAME = "at(&g[1], r, c)"
FORMULA = "by_formula(OP, g, r, c)"
QUANTISED = "quantised_at(OP, g, result, r, c)"
FOLDED = "folded(OP, &g[1], r, c)"

BY_FORM = {
    "UNARY": Recipe("dst, a", (DST, A), FORMULA),
    "BINARY": Recipe("dst, a, b", (DST, A, B), FORMULA),
    "TERNARY": Recipe("dst, a, b, c", (DST, A, B, C), FORMULA),
    "WITH_SCALAR": Recipe("dst, a, s", (DST, A, S), FORMULA),
    "SCALAR_FIRST": Recipe("dst, s, a", (DST, A, S), FORMULA),
    "SCALAR_BETWEEN": Recipe("dst, a, s, c", (DST, A, S, C), FORMULA),
    "WITH_COLUMN": Recipe("dst, a, b", (DST, A, Operand("b", "column")), FORMULA),
    "WITH_ROW": Recipe("dst, a, b", (DST, A, Operand("b", "row")), FORMULA),
    "CONVERSION": Recipe("dst, a, PTO_CAST_RINT", (DST, A), QUANTISED),
    "PER_ROW": Recipe("dst, a", (result("column"), A), FOLDED),
    "PER_COLUMN": Recipe("dst, a", (result("row"), A), FOLDED),
}

LENGTHS = Operand("x", "column", "LENGTHS", "i32")
BOTH = "c < COLS ? at(&g[1], r, c) : at(&g[2], r, c - COLS)"

BY_NAME = {
    "tload_async": Recipe("dst, memory, &layout, 0, 0", (DST, FROM), SAME),
    "tload": Recipe("dst, memory, &layout, 0, 0", (DST, FROM), SAME),
    "tstore": Recipe("memory, &layout, a, 0, 0", (TO, A), SAME),
    "tstore_add": Recipe("memory, &layout, a, 0, 0", (TO, A), f"1 + {SAME}"),
    "tview": Recipe("VIEW, memory, &layout, 0, 0", (FROM,), "0"),
    "tsubview": Recipe("VIEW, a, 0, 0", (A,), "0"),
    "tprint": Recipe("a", (A,), "0"),
    "tmov": Recipe("dst, a", (DST, A), SAME),
    "ttrans": Recipe("dst, a", (result("turned"), A), "at(&g[1], c, r)"),
    "tpermute": Recipe(
        "turned, &TO_LAYOUT, memory, &FROM_LAYOUT, PERM",
        (Operand("turned", content="RESULT", in_memory=True), FROM),
        "at(&g[1], 0, SOURCE_OF_c)",
    ),
    "tcmp": Recipe(
        "dst, a, b, PTO_LT", (result("mask", "u8"), A, B), "mask_byte(&g[1], &g[2], r, c)"
    ),
    "tcmps": Recipe(
        "dst, a, s, PTO_LT", (result("mask", "u8"), A, S), "mask_byte(&g[1], &g[2], r, c)"
    ),
    "tsel": Recipe("dst, m, a, b", (DST, A, B, MASK), "at(&g[2 - mask_bit(&g[3], r, c)], r, c)"),
    "tsels": Recipe("dst, m, a, s", (DST, A, MASK), f"mask_bit(&g[2], r, c) ? {SAME} : SCALAR"),
    "trowprod": Recipe("dst, a", (result("column"), Operand("a", content="FACTORS")), FOLDED),
    "tcolprod": Recipe("dst, a", (result("row"), Operand("a", content="FACTORS")), FOLDED),
    "trowsoftmax": Recipe("dst, a", (DST, A), "softmax_at(&g[1], r, c)"),
    "trowcumsum": Recipe("dst, a", (DST, A), "running_sum_at(&g[1], r, c)"),
    "tmap": Recipe(
        "dst, (x, a), (y, b), x * y + x", (DST, A, B), f"{SAME} * at(&g[2], r, c) + {SAME}"
    ),
    **{
        f"t{axis}{fold}_map": Recipe("dst, (x, a), x", (result(shape), A), FOLDED)
        for axis, shape in (("row", "column"), ("col", "row"))
        for fold in ("sum", "max")
    },
    "texpands": Recipe("dst, s, ROWS, COLS", (DST,), "SCALAR"),
    "trowexpand": Recipe("dst, a, COLS", (DST, Operand("a", "column")), "at(&g[1], r, 0)"),
    "tcolexpand": Recipe("dst, a, ROWS", (DST, Operand("a", "row")), "at(&g[1], 0, c)"),
    "tci": Recipe("dst, s, false, 1, COLS", (result("row"),), "SCALAR + c"),
    "ttri": Recipe("dst, 0, false, ROWS, COLS", (DST,), "c <= r"),
    "tmask_tri": Recipe("dst, a, 0, false, s", (DST, A), f"c <= r ? {SAME} : SCALAR"),
    "tfillpad": Recipe(
        "dst, a, s", (result("larger"), A), f"r < ROWS && c < COLS ? {SAME} : SCALAR"
    ),
    "textract": Recipe(
        "dst, a, 1, 1, ROWS, COLS", (DST, Operand("a", "larger")), "at(&g[1], r + 1, c + 1)"
    ),
    "tinsert": Recipe(
        "dst, a, 1, 1", (result("larger"), A), "r && c ? at(&g[1], r - 1, c - 1) : 1"
    ),
    "treshape": Recipe(
        "dst, a, COLS, ROWS", (result("turned"), A), "flat_at(&g[1], COLS, r * ROWS + c)"
    ),
    "tconcat": Recipe("dst, a, b", (result("twice"), A, B), BOTH),
    "tconcat_idx": Recipe("dst, a, b, x, x", (result("twice"), A, B, LENGTHS), BOTH),
    "tgather_mask": Recipe(
        "dst, a, PTO_P0101", (DST, Operand("a", "twice")), "at(&g[1], r, 2 * c)"
    ),
    "tscatter_mask": Recipe(
        "dst, a, PTO_P0101", (result("twice"), A), "c % 2 ? 0 : at(&g[1], r, c / 2)"
    ),
    "tgather_cmp": Recipe(
        "dst, counts, a, s, PTO_LT",
        (result("full", "i32"), A, S, result("column", "i32", "counts")),
        "passing(&g[1], &g[2], r, result ? -1 : c)",
    ),
    "ttopk": Recipe(
        "dst, x, a, DEPTH",
        (result("top"), A, result("top", "i32", "x")),
        "result ? ranked(&g[1], r, c) : at(&g[1], r, ranked(&g[1], r, c))",
    ),
    "tsort32": Recipe(
        "dst, a, x",
        (result("records"), A, Operand("x", "row", "COLUMNS", "u32")),
        "sorted_at(&g[1], r, c)",
    ),
    "tmrgsort": Recipe(
        "dst, a, 256 / SIZE",
        (result("records"), Operand("a", "records", "RUNS")),
        "merged_at(&g[1], 1, 1024 / SIZE, r, c)",
    ),
    "thistogram": Recipe(
        "dst, a, x, 0",
        (result("bins", "u32"), Operand("a", content="MASK"), Operand("x", "bins", "ZEROS", "u8")),
        "count_up_to(&g[1], r, c)",
    ),
    "tprefetch": Recipe("a, memory, &layout, 0, 0", (A, FROM), "0"),
    "tinterleave": Recipe(
        "second, dst, b, a",
        (DST, A, B, result(name="second")),
        "at(&g[1 + c % 2], r, (c + !!result * COLS) / 2)",
    ),
    "tdeinterleave": Recipe(
        "second, dst, b, a",
        (DST, A, B, result(name="second")),
        "at(&g[1 + 2 * c / COLS], r, 2 * c % COLS + !!result)",
    ),
    "tdeinterleave_one": Recipe(
        "second, dst, a",
        (DST, Operand("a", "twice"), result(name="second")),
        "at(&g[1], r, 2 * c + !!result)",
    ),
    "tpairreducesum": Recipe(
        "dst, a", (DST, A), "padded_at(&g[1], r, 2 * c) + padded_at(&g[1], r, 2 * c + 1)"
    ),
    "timg2col": Recipe(
        "dst, a, 0, 0, (&(pto_img2col_config){1, ROWS, 1, 1, 3, .pad_left = 1, .pad_right = 1})",
        (result("thrice"), A),
        "padded_at(&g[1], r + c / COLS - 1, c % COLS)",
    ),
    "trandom": Recipe(
        "dst, ((const uint32_t[2]){0}), ((const uint32_t[4]){0}), 10, ROWS, COLS",
        (DST,),
        "philox_word((uint32_t[2]){0}, (uint32_t[4]){0}, 10, r * COLS + c)",
    ),
    "tgatherb": Recipe(
        "dst, a, x",
        (DST, A, Operand("x", "blocks", "OFFSETS", "i32")),
        "flat_at(&g[1], WIDTH, at(&g[2], r, c * SIZE / 32) / SIZE + c % (32 / SIZE))",
    ),
}


def merging(ways: int) -> Recipe:
    lists = [Operand(f"list{k}", "lists1", "LIST") for k in range(ways)]
    return Recipe(
        f"dst, counts, {', '.join(each.name for each in lists)}, false",
        (result(f"lists{ways}"), *lists, result(f"counts{ways}", "i32", "counts")),
        f"result ? COLS : merged_at(&g[1], {ways}, g[0].cols, r, c)",
    )


def with_half_of_b(name: str) -> Recipe:
    operands = (DST, A, Operand("b", "half_height"))
    if "arg" not in name:
        formula = f'by_formula("t{name.removeprefix("tpart")}", g, r, c)'
        return Recipe("dst, a, b", operands, f"r < g[2].rows ? {formula} : {SAME}")
    indices = (Operand("xa", dtype="i32"), Operand("xb", "half_height", dtype="i32"))
    takes_b = f"r < g[2].rows && at(&g[2], r, c) {'>' if 'max' in name else '<'} {SAME}"
    return Recipe(
        "dst, a, b, x, xa, xb",
        (*operands, result("full", "i32", "x"), *indices),
        f"at(&g[result + 1 + ({takes_b})], r, c)",
    )


def round_trip(name: str) -> Recipe:
    """A tile goes through a pipe: copied in and out, or for talloc and tfree lent at both ends."""
    pipe = "static PTO_PIPE(DTYPE, ROWS, COLS, 2) ring; "
    if name in ("tpush", "tpop"):
        trip = "static PTO_TILE_DYN(DTYPE, ROWS, COLS) t; pto_tpush(&ring, a); pto_tpop(&ring, &t);"
    else:
        trip = (
            "PTO_VIEW(DTYPE, ROWS, COLS) t; pto_talloc(&ring, &t); pto_tpush(&ring, &t); "
            "pto_tpop(&ring, &t); pto_tfree(&ring, &t);"
        )
    return Recipe("", (A,), "0", pipe + trip + ' __asm__ volatile("" : : "m"(t));')


BY_NAME |= {f"tmrgsort{ways}": merging(ways) for ways in (2, 3, 4)}
BY_NAME |= {name: round_trip(name) for name in ("tpush", "tpop", "talloc", "tfree")}


def locating(name: str) -> Recipe:
    shape, place = "column" if "row" in name else "row", "best_place(OP, &g[1], r, c)"
    x = result(shape, "i32", "x")
    if name.endswith("_val"):
        return Recipe("dst, x, a", (result(shape), A, x), f"result ? {place} : {FOLDED}")
    return Recipe("x, a", (x, A), place)


def indexed(name: str) -> Recipe:
    mode = ", PTO_RANGE_CLAMP" if name.endswith("_mode") else ""
    if name.startswith("t"):
        x = Operand("x", "full", "INDICES", "i32")
        return Recipe(f"dst, a, x{mode}", (DST, A, x), "flat_at(&g[1], WIDTH, at(&g[2], r, c))")
    by_element = "_elem" in name
    x = Operand("x", "full" if by_element else "column", "INDICES", "i32")
    expected = (
        "flat_at(&g[1], COLS, at(&g[2], r, c))"
        if by_element
        else "at(&g[1], (int64_t)at(&g[2], r, 0), c)"
    )
    if "gather" in name:
        return Recipe(f"dst, memory, &layout, x{mode}", (DST, FROM, x), expected)
    return Recipe(f"memory, &layout, a, x{mode}", (TO, A, x), expected)


def product(name: str) -> Recipe:
    turned = "_nt" in name
    operands = (DST, Operand("a", "left"), Operand("b", "right_turned" if turned else "right"))
    expected = f"product_at(&g[1], &g[2], {int(turned)}, r, c)"
    return with_addend(name, "a, b", operands, expected)


def with_addend(name: str, factors: str, operands: tuple[Operand, ...], expected: str) -> Recipe:
    if name.endswith("_bias"):
        bias = f"at(&g[{len(operands)}], 0, c)"
        return Recipe(
            f"dst, {factors}, bias", (*operands, Operand("bias", "row")), f"{bias} + {expected}"
        )
    if name.endswith("_acc"):
        return Recipe(f"dst, dst, {factors}", operands, f"1 + {expected}")
    return Recipe(f"dst, {factors}", operands, expected)


def quantising(name: str) -> Recipe:
    """The user's dtype is that of the quantised side, and the other is f32."""
    shape = "per_block" if "_" in name else "column"
    dtype, content = ("u8", "EXPONENTS") if name.endswith("_mx") else ("f32", "NUMBERS")
    scales = Operand("scales", shape, content, dtype)
    if name.startswith("tdequant"):
        return Recipe("dst, a, scales", (result(dtype="f32"), A, scales), QUANTISED)
    return Recipe(
        "dst, a, scales",
        (DST, Operand("a", dtype="f32"), result(shape, dtype, "scales") if "_" in name else scales),
        QUANTISED,
    )


def rescaling(name: str) -> Recipe:
    """The user's dtype is the result's."""
    a, fp = Operand("a", dtype="f32"), Operand("fp", "row", dtype="f32")
    return {
        "tmov_fp": Recipe("dst, a, fp", (DST, a, fp), QUANTISED),
        "tstore_fp": Recipe("memory, &layout, a, fp, 0, 0", (TO, a, fp), QUANTISED),
        "textract_fp": Recipe(
            "dst, a, fp, 0, 0, ROWS, COLS",
            (DST, Operand("a", "larger", dtype="f32"), fp),
            QUANTISED,
        ),
        "tinsert_fp": Recipe(
            "dst, a, fp, 0, 0", (result("larger"), a, fp), f"r < ROWS && c < COLS ? {QUANTISED} : 1"
        ),
    }[name]


def mx_product(name: str) -> Recipe:
    right = "right_turned" if "_nt" in name else "right"
    operands = (
        DST,
        Operand("a", "left"),
        Operand("sa", "left_scales", "EXPONENTS", "u8"),
        Operand("b", right),
        Operand("sb", f"{right}_scales", "EXPONENTS", "u8"),
    )
    expected = f"mx_product_at(&g[1], &g[2], &g[3], &g[4], {int('_nt' in name)}, r, c).sum"
    return with_addend(name, "a, sa, b, sb", operands, expected)


def block_product(name: str) -> Recipe:
    """The user's dtype is b's, and a is i8."""
    operands = (
        DST,
        Operand("a", "left", dtype="i8"),
        Operand("sa", "left_scales", "FACTORS", "f32"),
        Operand("b", "right_turned"),
        Operand("sb", "right_turned_scales", "FACTORS", "f16"),
    )
    expected = "block_product_at(&g[1], &g[2], &g[3], &g[4], r, c)"
    return with_addend(name, "a, sa, b, sb", operands, expected)


def packed_product() -> Recipe:
    a, b = Operand("a", "left", dtype="u8"), Operand("b", "right_packed")
    expected = "at(&g[3], 0, c) + packed_product_at(&g[1], &g[2], r, c)"
    return Recipe("dst, a, b, bias", (DST, a, b, Operand("bias", "row")), expected)


def sliding(name: str) -> Recipe:
    """The rows are the pixels of an image that is as nearly square as can be, under a 3x3 window."""
    axes = ".y = {HEIGHT, 3, 1, 1, 1, 1}, .x = {ROWS / HEIGHT, 3, 1, 1, 1, 1}"
    window = f"0, (&(pto_conv_config){{{axes}}})"
    if name == "twinograd_weights":
        pair = (result("stacked36"), Operand("a", "stacked9"))
        return Recipe("dst, a, ROWS", pair, "winograd_weight_at(&g[1], r, c)")
    if name.startswith("tpool"):
        dst = result(dtype="i32" if "argmax" in name else "")
        return Recipe(f"dst, a, {window}", (dst, A), "pooled_at(OP, &g[1], HEIGHT, r, c)")
    weights = Operand("w", "taps" if "depthwise" in name else "panels9")
    operands = (DST, A, weights, Operand("bias", "row"))
    expected = "at(&g[3], 0, c) + convolved_at(&g[1], &g[2], HEIGHT, r, c)"
    if "winograd" not in name:
        return with_addend(name, f"a, w, bias, {window}", operands, expected)
    more = (Operand("u", "panels36", "ZEROS"), Operand("scratch", "scratch", "ZEROS"))
    call = with_addend(name, f"a, u, bias, scratch, {window}", operands + more, expected)
    once = "if (PTO_AT(u, 0, 0) == 0) pto_twinograd_weights(u, w, COLS);"
    return replace(call, statements=f"{once} pto_{name}({call.arguments});")


@dataclass(frozen=True)
class Op:
    name: str
    dtypes: tuple[str, ...]
    recipe: Recipe
    variants: tuple[str, ...]
    converts: bool
    multiplies: bool

    @property
    def counts_values(self) -> bool:
        """Whether its shapes count the values of 4-bit pairs. Those of other ops count bytes."""
        return self.converts or any(word in self.name for word in ("quant", "_mx", "_block"))


def recipe_for(name: str, form: str, dtypes: str) -> Recipe:
    if name in BY_NAME or form in BY_FORM:
        return BY_NAME.get(name) or BY_FORM[form]
    if "quant" in name:
        return quantising(name)
    if name.endswith("_fp"):
        return rescaling(name)
    if "_mx" in name:
        return mx_product(name)
    if "_block" in name:
        return block_product(name)
    if dtypes == "PACKED":
        return packed_product()
    if dtypes == "FACTORS":
        return product(name)
    if name.startswith(("tconv", "twinograd", "tpool")):
        return sliding(name)
    if name.startswith("tpart"):
        return with_half_of_b(name)
    if re.search("argm(ax|in)", name):
        return locating(name)
    if re.match("[tm](gather|scatter)", name):
        return indexed(name)
    raise LookupError(f"{name} has no recipe in {__file__}")


def read_table() -> dict[str, Op]:
    table = (ROOT / "tools/op_table.h").read_text()
    variants = (ROOT / "include/pto/core/variant.h").read_text()
    return {
        name: Op(
            name,
            DTYPES[dtypes],
            recipe_for(name, form, dtypes),
            tuple(re.findall(rf"PTO_VARIANT_\(PTO_{name.upper()}_(\w+)", variants)),
            form == "CONVERSION",
            name.startswith(("tmatmul", "tgemv")),
        )
        for name, form, dtypes in re.findall(r"^    X\((\w+), (\w+), (\w+)\)", table, re.MULTILINE)
    }
