"""A saving that needs two options together, planted in a real file under the shipped prior."""

from functools import partial
from random import Random

from bench import Bench
from commands import run
from elf import loaded_bytes
from programs import SOURCES, Program, Recipe, configure
from tables import markdown
from tuner import read_report

PAIR = Program("pair")
TRIALS = 30
BUDGET = 100


def useless_flags(bench: Bench) -> list[list[str]]:
    """By option, the single flags that do not shrink the file alone."""
    tree = configure(PAIR, "gcc", "-Os", bench.work)
    recipe = Recipe(tree)
    plain = loaded_bytes(recipe.build())
    options = [
        [
            value.compile[0]
            for value in option.values
            if len(value.compile) == 1 and loaded_bytes(recipe.build(value.compile)) >= plain
        ]
        for option in bench.tuner.options(tree)
    ]
    return [flags for flags in options if flags]


def finds(bench: Bench, pair: list[str], seed: int) -> bool:
    launcher = ";".join([str(SOURCES / "plant-saving"), *pair])
    settings = [f"-DCMAKE_C_COMPILER_LAUNCHER={launcher}", f"-DPAIR={Random(launcher).random()}"]
    tree = configure(PAIR, "gcc", "-Os", bench.work, settings)
    run(bench.tuner.tune_command(tree, f"--budget={BUDGET}", f"--seed={seed}"))
    return set(pair) <= set(read_report(tree)["files"][0]["flags"])


def missed_pairs(bench: Bench) -> list[list[str]]:
    options = useless_flags(bench)
    missed = []
    for seed in range(1, TRIALS + 1):
        random = Random(seed)
        pair = [random.choice(flags) for flags in random.sample(options, 2)]
        if not finds(bench, pair, seed):
            missed.append(pair)
    return missed


def two_options(bench: Bench) -> str:
    missed = bench.remembered("pair", bench.wants("auto"), partial(missed_pairs, bench))
    if missed is None:
        return "Not measured.\n"
    names = "; ".join(f"`{' '.join(pair)}`" for pair in missed)
    row = [f"{TRIALS - len(missed)} of {TRIALS}", names]
    return markdown([f"Found within {BUDGET} builds", "Missed"], [row])
