"""Throughput against agents, as SVG that reads on a light page and on a dark one."""

import math
from collections.abc import Mapping

from benchmarks.comparison import Figures

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 470, 44, 270
_COLOURS = ("#4f6bed", "#d9822b", "#2f9e73")
_GREY = "#7d8590"


def chart(results: Mapping[str, Figures]) -> str:
    series = {
        name: {n: drained.cycles_a_second for n, drained in figures.drains.items()}
        for name, figures in results.items()
    }
    counts = sorted({n for points in series.values() for n in points})
    top = math.ceil(max(max(points.values()) for points in series.values()) / 50) * 50

    def x(agents: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * math.log2(agents) / math.log2(max(counts[-1], 2))

    def y(rate: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * rate / top

    parts = [_text(8, 20, "Cycles a second", "start"), _text(263, 308, "Agents", "middle")]
    for rate in range(0, top + 1, 50):
        parts += [
            f'<path d="M{_LEFT} {y(rate):.0f}H{_RIGHT}" stroke="{_GREY}" opacity=".25"/>',
            _text(_LEFT - 8, y(rate) + 4, str(rate), "end"),
        ]
    parts += [_text(x(n), _BOTTOM + 18, str(n), "middle") for n in counts]
    label_at = -math.inf
    for (name, points), colour in zip(series.items(), _COLOURS, strict=False):
        places = [(x(n), y(rate)) for n, rate in points.items()]
        line = " ".join(f"{across:.0f},{down:.1f}" for across, down in places)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{a:.0f}" cy="{d:.1f}" r="3" fill="{colour}"/>' for a, d in places]
        label_at = max(places[-1][1] - 4, label_at + 15)
        label = f"{name}, {list(points.values())[-1]:.3g}"
        parts.append(_text(_RIGHT + 12, label_at, label, "start", colour))
    opening = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 316" font-family="sans-serif"'
    return "\n".join([f'<svg {opening} font-size="13">', *parts, "</svg>\n"])


def _text(x: float, y: float, text: str, anchor: str, colour: str = _GREY) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'
