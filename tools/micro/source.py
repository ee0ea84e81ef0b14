"""The C of a library of cases, for bench/one_op/harness.c."""

import math
import re
from dataclasses import dataclass

from .cases import Case, UserError
from .recipes import SHAPES, Extents, Operand, size_of

PLAIN_CALL = "pto"
USUAL_TOP = 40


@dataclass(frozen=True)
class Placed:
    operand: Operand
    dtype: str
    capacity: tuple[int, int]
    valid: tuple[int, int]
    storage: str
    stride: int
    offset: int

    @property
    def type(self) -> str:
        if self.storage == "memory":
            return f"pto_{self.dtype}"
        macro = {"fixed": "PTO_TILE", "dynamic": "PTO_TILE_DYN", "view": "PTO_VIEW"}[self.storage]
        return f"{macro}({self.dtype}, {self.capacity[0]}, {self.capacity[1]})"

    @property
    def layout(self) -> str:
        rows, cols = self.valid
        return f"pto_strided(2, (int64_t[]){{{rows}, {cols}}}, (int64_t[]){{{self.stride}, 1}})"

    @property
    def bytes(self) -> int:
        return math.prod(self.valid) * size_of(self.dtype)


def extents_of(case: Case, shape: tuple[int, ...]) -> Extents:
    if case.op.name == "tpermute":
        shape = (1, math.prod(shape))
    if case.op.name == "ttopk" and len(shape) == 2:
        shape = (*shape, min(shape[1], USUAL_TOP))
    return Extents(shape[0], shape[1], shape[-1], size_of(case.dtype))


def place(case: Case, operand: Operand) -> Placed:
    """A column, a mask or a histogram stays dense whatever the stride."""
    capacity, valid = (
        SHAPES[operand.shape](extents_of(case, shape)) for shape in (case.shape, case.valid)
    )
    dtype = operand.dtype or (case.result_dtype if operand.name in ("dst", "bias") else case.dtype)
    if case.op.counts_values and dtype.endswith("x2"):
        if capacity[1] % 2 or valid[1] % 2:
            raise UserError(f"{dtype} holds pairs, so its rows need an even number of values")
        capacity, valid = (capacity[0], capacity[1] // 2), (valid[0], valid[1] // 2)
    storage = "memory" if operand.in_memory else case.storage
    stride = (
        case.stride
        if case.stride and operand.shape not in ("column", "mask", "bins")
        else capacity[1]
    )
    if stride < valid[1]:
        raise UserError(f"the stride {stride} is less than an operand's {valid[1]} columns")
    return Placed(operand, dtype, capacity, valid, storage, stride, case.offset)


def constants(case: Case) -> dict[str, object]:
    valid = extents_of(case, case.valid)
    turned = [case.shape[axis] for axis in case.perm]
    source = " + ".join(
        f"c / {math.prod(turned[k + 1 :])} % {turned[k]} * {math.prod(case.shape[axis + 1 :])}"
        for k, axis in enumerate(case.perm)
    )
    return {
        "OP": f'"{case.op.name}"',
        "ROWS": valid.rows,
        "COLS": valid.cols,
        "HEIGHT": max(h for h in range(1, math.isqrt(valid.rows or 1) + 1) if valid.rows % h == 0),
        "DEPTH": valid.depth,
        "WIDTH": extents_of(case, case.shape).cols,
        "SIZE": valid.size,
        "DTYPE": case.dtype,
        "VIEW": "&view",
        "TO_LAYOUT": "to",
        "FROM_LAYOUT": "from",
        "PERM": "perm",
        "SOURCE_OF_c": source,
    }


def filled(case: Case, text: str) -> str:
    values = constants(case)
    return re.sub(r"\w+", lambda word: str(values.get(word[0], word[0])), text)


def listed(numbers: list[int] | tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers))


def call_body(case: Case, operands: list[Placed], variant: str) -> str:
    name, arguments = case.op.name, case.op.recipe.arguments
    lines = [
        f"{p.type} *const {p.operand.name} = j->operands[{k}];" for k, p in enumerate(operands)
    ]
    lines += [
        f"const pto_layout layout = {p.layout};" for p in operands if p.operand.name == "memory"
    ]
    lines.append("const int s = j->scalar;")
    call = filled(case, case.op.recipe.statements or f"pto_{name}({arguments});")
    if variant != PLAIN_CALL:
        call = f"pto_{name}_with(PTO_{name.upper()}_{variant}, {filled(case, arguments)});"
    if "VIEW" in arguments:
        call = f'PTO_VIEW({case.dtype}, {listed(case.shape)}) view; {call} __asm__ volatile("" : : "m"(view));'
    elif name == "tprint":
        call = f'static FILE *sink; FILE *const kept = stdout; stdout = sink = sink ? sink : fopen("/dev/null", "w"); {call} stdout = kept;'
    elif name == "tpermute":
        lines.append(f"const pto_layout from = pto_dense({listed(case.shape)});")
        lines.append(
            f"const pto_layout to = pto_dense({listed([case.shape[axis] for axis in case.perm])});"
        )
        lines.append(f"const int perm[] = {{{listed(case.perm)}}};")
    return "\n    ".join([*lines, call])


def bind_body(operands: list[Placed]) -> str:
    lines = []
    for k, p in enumerate(operands):
        tile = f"{p.type} *const t = j->operands[{k}]"
        if p.storage == "view":
            lines.append(
                f"{{ {tile}; const pto_layout l = {p.layout}; pto_tview(t, (pto_{p.dtype} *)j->grids[{k}].data, &l, 0, 0); }}"
            )
        else:
            lines.append(f"j->operands[{k}] = j->grids[{k}].data;")
        if p.storage == "dynamic":
            lines.append(f"{{ {tile}; pto_set_valid(t, {listed(p.valid)}); }}")
    return "\n    ".join(lines)


def limit_of(case: Case, operands: list[Placed]) -> tuple[str, str]:
    """The least that the op must do, on whole, aligned vectors."""
    if case.op.multiplies:
        real = "double" if case.result_dtype == "f64" else "float"
        return (
            f"bare {real} multiply-adds",
            f"BARE_MULTIPLY_ADDS({real}, j->grids[0].data, {math.prod(case.valid)});",
        )
    starts = [
        f"(void *)(j->grids[{k}].data - {p.offset * size_of(p.dtype)})"
        for k, p in enumerate(operands)
    ]
    written = operands[0].bytes if operands[0].operand.content == "RESULT" else 0
    read = max(
        (
            p.bytes
            for p in operands
            if p.operand.content == "NUMBERS" or p.operand.content == "FACTORS"
        ),
        default=0,
    )
    if 4 * read <= written:
        return "bare stores", f"BARE_STORES({starts[0]}, {starts[0]}, {written});"
    source = starts[min(1, len(starts) - 1)]
    if 4 * written <= read:
        return "bare loads", f"BARE_LOADS({source}, {read});"
    return "bare copy", f"BARE_COPY({starts[0]}, {source}, {min(written, operands[1].bytes)});"


def case_source(case: Case, tag: str) -> str:
    operands = [place(case, operand) for operand in case.op.recipe.operands]
    contenders = [
        (name, "BENCH_OURS", call_body(case, operands, name))
        for name in (PLAIN_CALL, *case.op.variants)
    ]
    limit, body = limit_of(case, operands)
    contenders.append((limit, "BENCH_LIMIT", body))
    index_stride = {
        "t": extents_of(case, case.shape).cols,
        "m": case.valid[-1] if "_elem" in case.op.name else 1,
    }[case.op.name[0]]
    functions = "".join(
        f"static void {tag}_{k}(void *data)\n{{\n    const job *const j = data;\n    {body}\n}}\n"
        for k, (_, _, body) in enumerate(contenders)
    )
    described = ", ".join(
        f"{{DTYPE_{p.dtype}, {p.operand.content}, {listed([*p.valid, p.capacity[0], p.stride, p.offset, index_stride])}}}"
        for p in operands
    )
    entries = ", ".join(
        f'{{"{name}", {role}, {tag}_{k}}}' for k, (name, role, _) in enumerate(contenders)
    )
    return f"""
{functions}static void {tag}_bind(job *j)
{{
    {bind_body(operands)}
}}
static any_number {tag}_expected(const grid *g, int result, int64_t r, int64_t c)
{{
    return {filled(case, case.op.recipe.expected)};
}}
static const op_case {tag} = {{"{case.name}", "{case.op.name}", {2 * math.prod(case.valid) * case.op.multiplies},
    {{{described}}}, {tag}_bind, {tag}_expected, {{{entries}}}}};
"""


def library_source(cases: list[Case]) -> str:
    tags = [f"case{k}" for k in range(len(cases))]
    return (
        '#include "bare.h"\n#include "one_op/case.h"\n#include "shim.h"\n#include <pto/pto.h>\n#include <stdio.h>\n'
        + "".join(case_source(case, tag) for case, tag in zip(cases, tags, strict=True))
        + f"const op_case *const cases[] = {{{''.join(f'&{tag}, ' for tag in tags)}0}};\n"
    )
