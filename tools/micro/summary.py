"""What a sweep comes to."""

import math

from .cases import Case
from .runner import Report, runs_of, speed_counter
from .source import PLAIN_CALL

FASTEST_SHOWN = 8
WITHIN_TEN_PERCENT = 1 / 1.1


def print_fastest(report: Report, cases: list[Case]) -> None:
    counter, unit = speed_counter(cases[0])
    rows = []
    for case in cases:
        ours = {name: run for name, run in runs_of(report, case).items() if run["label"] == "ours"}
        if ours:
            best = min(ours, key=lambda name: ours[name]["time_over_best"])
            rows.append((ours[best][counter] / 1e9, case.extents, best))
    print(f"\n{cases[0].series}, the fastest shapes:")
    for speed, extents, best in sorted(rows, reverse=True)[:FASTEST_SHOWN]:
        print(f"  {extents:32} {speed:8.1f} {unit}  {best}")


def print_ratio(report: Report, cases: list[Case], role: str, title: str) -> None:
    speeds = []
    for case in cases:
        runs = runs_of(report, case)
        others = [
            run["time_over_first"]
            for name, run in runs.items()
            if run["label"] == role and name != PLAIN_CALL and PLAIN_CALL in runs
        ]
        speeds += [(min(others), case.name)] if others else []
    if speeds:
        mean = math.exp(sum(math.log(speed) for speed, _ in speeds) / len(speeds))
        worst, where = min(speeds)
        behind = sum(speed < WITHIN_TEN_PERCENT for speed, _ in speeds)
        print(f"  over {title}: mean {mean:.2f}x, worst {worst:.2f}x ({where})", end="")
        print(f"; more than 10% behind in {behind} of {len(speeds)}" if role != "limit" else "")


def summarise(report: Report, cases: list[Case]) -> None:
    for series in dict.fromkeys(case.series for case in cases):
        if len(members := [case for case in cases if case.series == series]) > 1:
            print_fastest(report, members)
    print("\nThe plain call's speed, where above 1 is faster (geometric mean):")
    for role, title in (("ours", "its best variant"), ("peer", "the peer"), ("limit", "the limit")):
        print_ratio(report, cases, role, title)
    if left_out := sum(run["label"] == "fallback" for run in report["benchmarks"]):
        print(f"  the peer has only a fallback in {left_out} of the cases, which no mean counts")
