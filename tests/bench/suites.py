"""Each suite measures what it lacks and returns its table for the docs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import overhead
import pair
import papers
import plot
import seconds
from bench import Bench, Method
from programs import JSONDUMP, LINKED, LINKED_CORTEX_M, LZF, REFERENCE
from tables import savings_table

DOCS = Path(__file__).resolve().parents[2] / "docs"

OS = Method("Os")
AUTO = Method("auto", 200)
CLANG_OZ = Method("Oz", compiler="clang-19")
CLANG_AUTO = replace(AUTO, compiler=CLANG_OZ.compiler, start="Oz")


def cpu_time(bench: Bench) -> str:
    measured = [seconds.measure(bench, case) for case in seconds.CASES.values()]
    outcomes = [outcome for outcome in measured if outcome]
    if not outcomes:
        return ""
    panels = {outcome.case.title: outcome.curves() for outcome in outcomes}
    (DOCS / "seconds.svg").write_text(plot.draw_against_seconds(panels))
    picture = "![Bytes saved against CPU seconds](seconds.svg)\n"
    return "\n".join([picture, *(outcome.table() for outcome in outcomes)])


def reference(bench: Bench) -> str:
    searches = {"auto": AUTO, "smartest": Method("smartest", 200), "Optuna": Method("optuna", 200)}
    methods = {"`-Oz`": Method("Oz")}
    for name, method in searches.items():
        methods |= {
            f"{name}, {budget} builds": replace(method, budget=budget) for budget in (50, 200)
        }
    table = savings_table(bench, REFERENCE, OS, methods)
    curves = {name: plot.mean_curve(bench, REFERENCE, method) for name, method in searches.items()}
    (DOCS / "savings.svg").write_text(plot.draw(curves))
    return table


def linked(bench: Bench) -> str:
    methods = {
        "`-Oz`": Method("Oz"),
        "auto, 200 builds": AUTO,
        "the paper's search, 200 builds": Method("paper", 200),
        "Optuna, 200 builds": Method("optuna", 200),
    }
    return savings_table(bench, LINKED, OS, methods)


def long_search(bench: Bench) -> str:
    methods = {"auto, 200 builds": AUTO, "the paper's search, 4,100 builds": Method("paper", 4100)}
    return savings_table(bench, [LZF, JSONDUMP], OS, methods)


def lto(bench: Bench) -> str:
    by_file = replace(AUTO, allow=("lto", "gc-sections"))
    methods = {
        "`-Os`": OS,
        "auto, 200 builds": by_file,
        "function scope, 200 builds": replace(by_file, scope="function"),
    }
    return savings_table(bench, LINKED_CORTEX_M, Method("recipe"), methods)


def clang(bench: Bench) -> str:
    methods = {"`-Os`": replace(CLANG_OZ, name="Os"), "auto, 200 builds": CLANG_AUTO}
    return savings_table(bench, LINKED_CORTEX_M, CLANG_OZ, methods)


def function_scope(bench: Bench) -> str:
    methods = {
        f"{scope} scope, 400 builds": Method("auto", 400, scope) for scope in ("function", "file")
    }
    return savings_table(bench, REFERENCE, OS, methods)


def passes_scope(bench: Bench) -> str:
    methods = {"passes scope, 400 builds": replace(CLANG_AUTO, budget=400, scope="passes")}
    return savings_table(bench, LINKED_CORTEX_M, CLANG_OZ, methods)


SUITES: dict[str, Callable[[Bench], str]] = {
    "seconds": cpu_time,
    "reference": reference,
    "linked": linked,
    "long": long_search,
    "lto": lto,
    "clang": clang,
    "function": function_scope,
    "passes": passes_scope,
    "pair": pair.two_options,
    "strategies": papers.side_by_side,
    "prediction": papers.prediction,
    "psd": papers.psd_against_uniform,
    "overhead": overhead.against_bare_compiles,
    "scale": overhead.many_files,
}
