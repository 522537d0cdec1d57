"""The plots of bytes saved against builds and against CPU seconds."""

from collections.abc import Mapping, Sequence
from html import escape
from math import ceil, floor, log10
from statistics import mean

from bench import Bench, Method, Result
from programs import Program
from tables import percent_below

LEFT, RIGHT, TOP, BOTTOM = 50, 600, 40, 320
PANEL_HEIGHT = 370
COLOURS = ("#2563c9", "#c2410c", "#0b7a55", "#7c3aed")

Curves = Mapping[str, Sequence[tuple[float, float]]]  # CPU seconds and bytes saved, by tuner.


def size_after(builds: int, start: int, result: Result) -> float:
    return min([start, *(size for spent, size in result.curve if spent <= builds and size)])


def mean_curve(bench: Bench, programs: Sequence[Program], method: Method) -> list[float]:
    """Per cent saved after each build, over programs and seeds. Empty if not measured."""
    starts = [bench.fixed_size(program, method.start, method.compiler) for program in programs]
    runs = [pair for row in bench.results(programs, method).values() for pair in zip(starts, row)]
    return [
        mean(percent_below(start, size_after(builds, start, result)) for start, result in runs)
        for builds in range(method.budget + 1 if runs else 0)
    ]


def text(x: float, y: float, words: object, anchor: str = "start", colour: str = "#444") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(str(words))}</text>'


def line_labels(labels: Sequence[tuple[float, str, str]]) -> list[str]:
    """Puts each (height, name, colour) right of the plot, moved down where they would overlap."""
    parts = []
    free = 0.0
    for height, name, colour in sorted(labels):
        free = max(free + 16, height + 4)
        parts.append(text(RIGHT + 10, free, name, colour=colour))
    return parts


def svg(parts: Sequence[str], panels: int = 1) -> str:
    box = f'viewBox="0 0 720 {PANEL_HEIGHT * panels}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {box} font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def draw(curves: Mapping[str, Sequence[float]]) -> str:
    """Each curve has a value for each build."""
    curves = {name: curve for name, curve in curves.items() if curve}
    most_builds = max((len(curve) - 1 for curve in curves.values()), default=200)
    most_percent = int(max((max(curve) for curve in curves.values()), default=0)) + 1

    def x(builds: float) -> float:
        return LEFT + (RIGHT - LEFT) * builds / most_builds

    def y(percent: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * percent / most_percent

    parts = [text(10, 22, "Bytes saved, per cent of -Os"), text(325, 360, "Builds", "middle")]
    for percent in range(most_percent + 1):
        parts.append(f'<path d="M{LEFT} {y(percent):.0f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(percent) + 4, percent, "end"))
    parts += [text(x(builds), 340, builds, "middle") for builds in range(0, most_builds + 1, 50)]
    labels = []
    for (name, curve), colour in zip(curves.items(), COLOURS):
        path = "".join(f"H{x(builds):.1f}V{y(saved):.1f}" for builds, saved in enumerate(curve))
        parts.append(
            f'<path d="M{LEFT} {BOTTOM}{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        labels.append((y(curve[-1]), name, colour))
    return svg([*parts, *line_labels(labels)])


def seconds_panel(title: str, curves: Curves) -> list[str]:
    """Time is on a logarithmic axis, where equal ratios of time are equally wide."""
    seconds, saved = zip(*(point for curve in curves.values() for point in curve))
    first_decade, last_decade = floor(log10(min(seconds))), floor(log10(max(seconds))) + 1
    tick: int = next(m * 10**e for e in range(9) for m in (1, 2, 5) if m * 10**e * 8 >= max(saved))
    lowest: int = tick * floor(min(0, *saved) / tick)
    highest: int = tick * ceil(max(1, *saved) / tick)

    def x(time: float) -> float:
        return LEFT + (RIGHT - LEFT) * (log10(time) - first_decade) / (last_decade - first_decade)

    def y(size: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (size - lowest) / (highest - lowest)

    parts = [text(10, 22, f"Bytes saved: {title}"), text(325, 360, "CPU seconds", "middle")]
    for size in range(lowest, highest + 1, tick):
        parts.append(f'<path d="M{LEFT} {y(size):.0f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 6, y(size) + 4, f"{size:,}", "end"))
    for time in (10**decade for decade in range(first_decade, last_decade + 1)):
        parts.append(f'<path d="M{x(time):.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(text(x(time), 340, f"{time:,}", "middle"))
    labels = []
    for (name, curve), colour in zip(curves.items(), COLOURS):
        if not curve:
            continue
        places = [(round(x(time), 1), round(y(size), 1)) for time, size in sorted(curve)]
        line = " ".join(f"{left},{top}" for left, top in places)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{left}" cy="{top}" r="4" fill="{colour}"/>' for left, top in places]
        labels.append((places[-1][1], name, colour))
    return [*parts, *line_labels(labels)]


def draw_against_seconds(panels: Mapping[str, Curves]) -> str:
    """One panel for each title, each below the last."""
    parts = []
    for index, (title, curves) in enumerate(panels.items()):
        opening = f'<g transform="translate(0 {PANEL_HEIGHT * index})">'
        parts += [opening, *seconds_panel(title, curves), "</g>"]
    return svg(parts, len(panels))
