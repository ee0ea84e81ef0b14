"""Prints, as SVG, the tables of docs/performance.md that come before its section on method."""

import math
import re
from html import escape
from pathlib import Path

WIDTH, LEFT, RIGHT, ROW = 760, 330, 30, 24
LEAST, MOST = 0.6, 3.2
TICKS = (0.75, 1, 1.5, 2, 3)
SERIES = {"AVX2": "#0072b2", "AVX-512": "#e69f00"}


def x_of(speed: float) -> float:
    return LEFT + (WIDTH - LEFT - RIGHT) * math.log(speed / LEAST) / math.log(MOST / LEAST)


def label(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words.replace("`", ""))}</text>'


def bar(speed: float, y: float, colour: str) -> list[str]:
    start, end = sorted((x_of(1), x_of(speed)))
    side = 'font-size="10"' + (' text-anchor="end"' if speed < 1 else "")
    return [
        f'<rect x="{start:.0f}" y="{y}" width="{max(end - start, 1):.0f}" height="9" fill="{colour}"/>',
        label(x_of(speed) + (-3 if speed < 1 else 3), y + 8, f"{speed:.2f}", side),
    ]


def plot(page: str) -> str:
    """A table's first heading names the peer, and its columns are named as the series."""
    parts, y = [], 46
    for table in re.findall(r"(?:^\|.*\n)+", page.split("\n## Method")[0], re.MULTILINE):
        headings, _, *rows = (re.split(r" *\| *", line)[1:-1] for line in table.splitlines())
        parts.append(label(8, y + 18, headings[0], 'font-weight="bold"'))
        y += ROW
        for row in rows:
            parts.append(label(20, y + 14, row[0]))
            for k, (name, colour) in enumerate(SERIES.items()):
                if speed := re.match(r"\**([\d.]+)", row[headings.index(name)]):
                    parts += bar(float(speed[1]), y + 10 * k, colour)
            y += ROW
    frame = [
        label(
            8, 18, "pto's speed over the peer's, on one core", 'font-size="14" font-weight="bold"'
        )
    ]
    for k, (name, colour) in enumerate(SERIES.items()):
        frame.append(label(WIDTH - 190 + 75 * k, 18, f"■ {name}", f'fill="{colour}"'))
    for tick in TICKS:
        frame.append(
            f'<path d="M{x_of(tick):.0f} 46V{y}" stroke="{"#333" if tick == 1 else "#ddd"}"/>'
        )
        frame.append(label(x_of(tick), 40, f"{tick:g}x", 'text-anchor="middle"'))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 8}" width="{WIDTH}" font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            *frame,
            *parts,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    print(plot((Path(__file__).parents[1] / "docs/performance.md").read_text()))
