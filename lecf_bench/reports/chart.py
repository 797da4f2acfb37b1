"""Accuracy against training time, as SVG for the HTML page."""

import math
from collections.abc import Sequence
from html import escape
from statistics import median

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.reports.rows import Row

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 500, 20, 270
_LEAST_SECONDS, _LABEL_GAP = 0.1, 13


def accuracy_against_time(rows: Sequence[Row], tags: Sequence[str]) -> list[str]:
    """Each row with a time is a dot. One is named if no faster one is as accurate."""
    points = sorted(
        (
            max(median(run.record["seconds"] for run in row.runs), _LEAST_SECONDS),
            100 * (row.mean(HEADLINE) or 0),
            escape(row.name),
            own,
        )
        for row, own in zip(rows, tags, strict=True)
        if all("seconds" in run.record for run in row.runs)
    )
    if len(points) < 2:
        return []
    powers = range(math.floor(math.log10(points[0][0])), math.floor(math.log10(points[-1][0])) + 2)
    low, high = (pick(point[1] for point in points) for pick in (min, max))
    step = next(size for size in (1, 2, 5, 10, 20) if high - low <= 6 * size)
    levels = range(step * int(low // step), step * int(high // step + 2), step)

    def x(power: float) -> int:
        return round(_LEFT + (power - powers[0]) / (len(powers) - 1) * (_RIGHT - _LEFT))

    def y(level: float) -> int:
        return round(_BOTTOM - (level - levels[0]) / (levels[-1] - levels[0]) * (_BOTTOM - _TOP))

    lines = ['<figure><svg viewBox="0 0 520 296" role="img" aria-label="Accuracy against time">']
    for power in powers:
        lines.append(f'<path d="M{x(power)} {_TOP}V{_BOTTOM}"/>')
        lines.append(f'<text x="{x(power)}" y="288" text-anchor="middle">{10.0**power:g} s</text>')
    for level in levels:
        lines.append(f'<path d="M{_LEFT} {y(level)}H{_RIGHT}"/>')
        lines.append(f'<text x="{_LEFT - 6}" y="{y(level) + 4}" text-anchor="end">{level}%</text>')
    best, named = -1.0, (0, 0)
    for seconds, recall, name, own in points:
        cx, cy = x(math.log10(seconds)), y(recall)
        tip = f"<title>{name}: {recall:.2f}% in {seconds:.3g} s</title>"
        lines.append(f'<g{own}>{tip}<circle cx="{cx}" cy="{cy}" r="4"/>')
        if recall > best:
            crowded = abs(cx - named[0]) < 70 and abs(cy - 7 - named[1]) < _LABEL_GAP
            best, named = recall, (cx, cy + 16 if crowded else cy - 7)
            side = "start" if cx < _LEFT + 40 else "end" if cx > _RIGHT - 40 else "middle"
            lines.append(f'<text x="{cx}" y="{named[1]}" text-anchor="{side}">{name}</text>')
        lines.append("</g>")
    caption = (
        "Test Recall@20 against a run's seconds of training and validation. A dot is named if no "
        "faster one is as accurate; point at any other for its name."
    )
    return [*lines, f"</svg><figcaption>{caption}</figcaption></figure>"]
