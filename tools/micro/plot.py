"""A report as an SVG picture: a line for each contender over the shapes, in a panel for each op and dtype."""

import math
from html import escape

from .cases import Case, shape_text
from .runner import Report, runs_of, speed_counter

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 300, 56, 190, 36, 64
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#e69f00")
BY_ROLE = {
    "peer": 'stroke="#d55e00" stroke-width="2"',
    "fallback": 'stroke="#d55e00" stroke-dasharray="2 3"',
    "limit": 'stroke="#666" stroke-dasharray="5 4"',
}


def label(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{escape(text)}</text>'


def round_step(most: float) -> float:
    power = math.pow(10, math.floor(math.log10(most / 5)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= most)


def panel(report: Report, cases: list[Case]) -> list[str]:
    runs = [runs_of(report, case) for case in cases]
    counter, unit = speed_counter(cases[0])
    most: float = max(run[counter] for each in runs for run in each.values()) / 1e9
    step = round_step(most)
    ticks = math.ceil(most / step)

    def x_of(k: int) -> float:
        return LEFT + (k + 0.5) * (WIDTH - LEFT - RIGHT) / len(cases)

    def y_of(speed: float) -> float:
        return HEIGHT - BOTTOM - speed / (ticks * step) * (HEIGHT - TOP - BOTTOM)

    parts = [label(LEFT, 20, f"{cases[0].series}, in {unit}", 'font-weight="bold"')]
    for tick in range(ticks + 1):
        parts.append(f'<path d="M{LEFT} {y_of(tick * step):.0f}H{WIDTH - RIGHT}" stroke="#ddd"/>')
        parts.append(
            label(LEFT - 6, y_of(tick * step) + 4, f"{tick * step:g}", 'text-anchor="end"')
        )
    for k in range(0, len(cases), math.ceil(len(cases) / 20)):
        turn = f'text-anchor="end" transform="rotate(-40 {x_of(k):.0f} {HEIGHT - BOTTOM + 12})"'
        parts.append(label(x_of(k), HEIGHT - BOTTOM + 12, shape_text(cases[k].valid), turn))
    roles = {name: run["label"] for each in runs for name, run in each.items()}
    for number, (name, role) in enumerate(roles.items()):
        pen = BY_ROLE.get(
            role, f'stroke="{COLOURS[number % len(COLOURS)]}" stroke-width="{1 if number else 3}"'
        )
        points = [
            (x_of(k), y_of(each[name][counter] / 1e9))
            for k, each in enumerate(runs)
            if name in each
        ]
        line = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
        parts.append(f'<g fill="none" {pen}><polyline points="{line}"/>')
        parts += [
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2"/>' for x, y in points if len(cases) <= 20
        ]
        parts.append(f'<path d="M{WIDTH - RIGHT + 12} {TOP + 18 * number}h20"/></g>')
        parts.append(label(WIDTH - RIGHT + 38, TOP + 18 * number + 4, name))
    return parts


def plot(report: Report, cases: list[Case]) -> str:
    names = list(dict.fromkeys(case.series for case in cases))
    height = HEIGHT * len(names) + 16
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">'
    ]
    parts.append('<rect width="100%" height="100%" fill="white"/>')
    for k, name in enumerate(names):
        parts += [
            f'<g transform="translate(0 {HEIGHT * k})">',
            *panel(report, [case for case in cases if case.series == name]),
            "</g>",
        ]
    return "\n".join(
        [
            *parts,
            label(LEFT, height - 8, report["context"]["pto_compiler"], 'fill="#666"'),
            "</svg>\n",
        ]
    )
