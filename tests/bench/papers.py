"""The papers' own experiments, on packages that no model was trained on."""

import json
import time
from collections.abc import Sequence
from math import log
from pathlib import Path
from statistics import mean

from bench import FIXED_FLAGS, Bench, Method
from commands import run
from elf import loaded_bytes
from plot import mean_curve
from programs import LINKED_CORTEX_M, REFERENCE, SOURCES, TARGET, Program, Recipe, configure
from tables import markdown, percent_below

# The four that compile fastest, since every strategy runs on each.
SMALL = [Program(f"stb_{name}") for name in ("c_lexer", "rect_pack", "ds", "hexwave")]
STRATEGIES = (
    "auto smartest memetic ga ga-mutation cooper random eda psd nearest tree batch-elimination "
    "combined-elimination advanced-elimination push-pop branch-bound block-ga"
).split()
SAMPLES = 50


def saved(bench: Bench, programs: list[Program], strategy: str, budget: int) -> str:
    """From the search's curve, since pruning spends further builds and may save further bytes."""
    curve = mean_curve(bench, programs, Method(strategy, budget))
    return f"{curve[-1]:.2f}" if curve else "not measured"


def side_by_side(bench: Bench) -> str:
    rows = [
        [f"`{name}`", *(saved(bench, SMALL, name, budget) for budget in (50, 200))]
        for name in STRATEGIES
    ]
    return markdown(["Strategy", "50 builds", "200 builds"], rows)


def predicted_saving(bench: Bench, program: Program) -> tuple[float, float]:
    """Per cent of the image, and seconds a file. A file keeps its flags if its object shrinks."""
    tree = configure(program, "gcc", FIXED_FLAGS["Os"], bench.work)
    recipe = Recipe(tree)
    before = loaded_bytes(recipe.build())
    tuner = bench.tuner.prefix / "bin/smartest"
    started = time.monotonic()
    answers = json.loads(run([tuner, "predict", "-B", tree, "--target", TARGET, "--json"]))["files"]
    seconds = (time.monotonic() - started) / len(answers)
    for answer in answers:
        source = (SOURCES / answer["file"]).resolve()
        step = next(step for step in recipe.steps if Path(step[-1]).resolve() == source)
        compiled = tree / step[step.index("-o") + 1]
        plain = loaded_bytes(compiled)
        run([*step, *answer["flags"]], tree)
        if loaded_bytes(compiled) < plain:
            step += answer["flags"]
    return percent_below(before, loaded_bytes(recipe.build())), seconds


def by_package(values: Sequence[float]) -> list[str]:
    """The mean of the programs, then that of stb's, then each other one."""
    stb, others = values[: len(REFERENCE)], values[len(REFERENCE) :]
    return [f"**{mean(values):.2f}**", *(f"{value:.2f}" for value in (mean(stb), *others))]


def prediction(bench: Bench) -> str:
    programs = [*REFERENCE, *LINKED_CORTEX_M]
    gains, seconds = zip(*(predicted_saving(bench, program) for program in programs))
    rows = [["`smartest predict`, 1 build", *by_package(gains)]]
    for name in ("nearest", "auto"):
        curves = [mean_curve(bench, [p], Method(name, 10, image_wide=False)) for p in programs]
        if all(curves):
            rows.append([f"`{name}`, 10 builds", *by_package([curve[-1] for curve in curves])])
    table = markdown(["", "Mean", "stb", *(program.name for program in LINKED_CORTEX_M)], rows)
    return (
        f"{table}\n`smartest predict` took {mean(seconds):.2f} s a file on average, "
        f"and {max(seconds):.2f} s in the slowest program.\n"
    )


def area_under(curve: list[float]) -> float:
    """Builds are on a log scale, as in the paper, and the area is divided by its width."""
    area = sum(curve[builds] * log((builds + 1) / builds) for builds in range(1, len(curve)))
    return area / log(len(curve))


def psd_against_uniform(bench: Bench) -> str:
    names = ("psd", "random")
    curves = {name: mean_curve(bench, REFERENCE, Method(name, SAMPLES)) for name in names}
    if not all(curves.values()):
        return "Not measured.\n"
    goal = curves["random"][SAMPLES]
    rows = []
    for name, curve in curves.items():
        needed = next((builds for builds, gain in enumerate(curve) if builds and gain >= goal), 0)
        figures = [curve[1], curve[5], curve[SAMPLES], area_under(curve)]
        factor = f"{SAMPLES / needed:.1f}" if needed else "below 1"
        rows.append([f"`{name}`", *(f"{figure:.2f}" for figure in figures), factor])
    headings = ["", "1 build", "5", str(SAMPLES), "Area under the curve", "Improvement factor"]
    return markdown(headings, rows)
