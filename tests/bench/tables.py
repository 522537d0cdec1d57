"""Markdown tables of savings."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from bench import FIXED_FLAGS, Bench, Method, Result
from programs import Program


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---", *["--:"] * (len(headings) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def percent_below(base: float, size: float) -> float:
    return 100 * (base - size) / base


def unpruned_saving(sizes: Sequence[int], rows: Iterable[Sequence[Result]]) -> str:
    """The mean as it stood when the budget ended."""
    ends = [
        percent_below(size, result.curve[-1][1] if result.curve else result.size)
        for row in rows
        for size, result in zip(sizes, row)
    ]
    return f"{mean(ends):.2f}"


def savings_table(
    bench: Bench, programs: Sequence[Program], base: Method, methods: Mapping[str, Method]
) -> str:
    """A row for each measured method: per cent below `base`, as the mean over its seeds."""
    sizes = [bench.fixed_size(program, base.name, base.compiler) for program in programs]
    rows = [["Bytes", "", *(f"{size:,}" for size in sizes), "", ""]]
    for label, method in methods.items():
        by_seed = bench.results(programs, method)
        if not by_seed:
            continue
        saved = [
            mean(percent_below(size, row[index].size) for row in by_seed.values())
            for index, size in enumerate(sizes)
        ]
        effort = [unpruned_saving(sizes, by_seed.values()), ", ".join(map(str, by_seed))]
        cells = [f"**{mean(saved):.2f}**", *(f"{percent:.2f}" for percent in saved)]
        rows.append(
            [label, *cells, *([""] * len(effort) if method.name in FIXED_FLAGS else effort)]
        )
    names = [program.name.removeprefix("stb_") for program in programs]
    return markdown(["", "Mean", *names, "Unpruned", "Seeds"], rows)
