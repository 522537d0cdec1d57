"""Bytes saved against CPU seconds, for this checkout, the last release and the peer.

Every run starts from a tree with nothing built and an empty cache, and is charged the user and
system time of all its processes.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean

import release
from bench import FIXED_FLAGS, PEER_BUDGET, SEEDS, Bench
from commands import Command, children_cpu_seconds, run
from elf import loaded_bytes
from plot import Curves
from programs import GATEWAY, JSONTOOL, TARGET, Program, Recipe, configure
from tables import markdown, percent_below
from tuner import Tuner, read_report

DEFAULT = "default"  # The budget of a run that is given none.
BUDGETS = ("10", "50", DEFAULT)
LABELS = {"auto": "Smartest", "release": "last release", "optuna": "Optuna"}


@dataclass(frozen=True)
class Case:
    program: Program
    lto: bool
    by_function: bool = False

    @property
    def name(self) -> str:
        return self.program.name + "-lto" * self.lto + "-function" * self.by_function

    @property
    def title(self) -> str:
        scope = " and SCOPE function" * self.by_function
        return self.program.name + " with LTO" * self.lto + scope

    @property
    def flags(self) -> str:
        """The best that can be had without a search."""
        return FIXED_FLAGS["recipe" if self.lto else "Os"]


CASES = {
    case.name: case
    for case in (
        Case(GATEWAY, lto=False),
        Case(GATEWAY, lto=True),
        Case(GATEWAY, lto=True, by_function=True),
        Case(JSONTOOL, lto=False),
        Case(JSONTOOL, lto=True),
    )
}


@dataclass(frozen=True)
class Run:
    seconds: float
    size: int
    seconds_after_edit: float | None = None  # To tune again; measured for the default budget.


Series = dict[str, Run]  # By budget.


def timed(command: Command) -> float:
    before = children_cpu_seconds()
    run(command)
    return children_cpu_seconds() - before


def build(tree: Path) -> Run:
    return Run(timed(["ninja", "-C", tree, TARGET]), loaded_bytes(tree / TARGET))


def plain_build(bench: Bench, case: Case) -> Run:
    def measure() -> object:
        return asdict(build(configure(case.program, "gcc", case.flags, bench.work)))

    return Run(**bench.remembered(f"seconds-{case.name}", True, measure, identity=case.flags))


def tune(prefix: Path, case: Case, work: Path, seed: int, budget: str) -> Series:
    """The size is that of the project's next build, whatever the tuner reports."""
    tree = configure(case.program, "gcc", FIXED_FLAGS["Os"], work)
    arguments = [f"--seed={seed}"]
    arguments += [] if budget == DEFAULT else [f"--budget={budget}"]
    arguments += ["--allow=lto", "--allow=gc-sections"] if case.lto else []
    arguments += ["--scope=function"] if case.by_function else []
    command = Tuner(prefix, tree / "cache").tune_command(tree, *arguments)
    seconds = timed(command)

    run(["cmake", f"-DCMAKE_PROJECT_INCLUDE={tree / 'tuned/flags.cmake'}", tree])
    size = build(tree).size
    if (reported := read_report(tree)["tuned"]["flash"]) != size:
        print(f"{prefix}: {case.name} was reported as {reported} bytes and built as {size}")
    if budget != DEFAULT or case.lto:  # Under LTO, tuning again repeats the search.
        return {budget: Run(seconds, size)}
    run(["cmake", "-DREVISION=1000", tree])
    return {budget: Run(seconds, size, timed(command))}


def tune_with_peer(bench: Bench, case: Case, seed: int, budget: str) -> Series:
    """Optuna is not told its budget, so one run also gives the shorter ones that were asked for."""
    import peer  # Optuna takes seconds to load.

    tree = configure(case.program, "gcc", FIXED_FLAGS["Os"], bench.work)
    options = bench.tuner.options(tree)
    tree = configure(case.program, "gcc", case.flags, bench.work)
    steps = peer.search(Recipe(tree, libraries=True), options, int(budget), seed)
    return {name: Run(*steps[int(name)]) for name in peer_budgets(bench) if int(name) < len(steps)}


def peer_budgets(bench: Bench) -> list[str]:
    """The longest first."""
    budgets = {str(PEER_BUDGET) if name == DEFAULT else name for name in bench.budgets}
    return sorted(budgets, key=int, reverse=True)


def extend_series(
    bench: Bench, key: str, identity: str, budgets: Sequence[str], measure: Callable[[str], Series]
) -> None:
    """Stores a run for each budget that lacks one. Runs of an earlier tuner are replaced."""
    known = bench.load(key)
    runs = known["value"] if known.get("tuner") == identity else {}
    for budget in budgets:
        if budget not in runs:
            runs |= {name: asdict(result) for name, result in measure(budget).items()}
            bench.store(key, {"value": runs, "tuner": identity})
            print(f"{key}, budget {budget}: {runs[budget]['seconds']:.0f} CPU s", flush=True)


def series(bench: Bench, case: Case, method: str, seed: int) -> Series:
    """All that is known, after measuring what was asked for."""
    key = f"seconds-{case.name}-{method}-seed{seed}"
    if bench.wants(method) and seed <= bench.seeds and case.name in (bench.cases or CASES):
        if method == "optuna":
            search = partial(tune_with_peer, bench, case, seed)
            extend_series(bench, key, bench.peer_identity, peer_budgets(bench), search)
        else:
            tuner = bench.tuner
            if method == "release":
                tuner = replace(tuner, prefix=bench.release or release.build(bench.work))
            search = partial(tune, tuner.prefix, case, bench.work, seed)
            extend_series(bench, key, tuner.identity(), bench.budgets, search)
    return {budget: Run(**known) for budget, known in bench.load(key).get("value", {}).items()}


@dataclass(frozen=True)
class Outcome:
    case: Case
    start: Run  # A plain build at -Os.
    by_hand: Run  # A plain build with the case's flags.
    runs: dict[tuple[str, str], dict[int, Run]]  # By method and budget, then by seed.

    def point(self, runs: Sequence[Run]) -> tuple[float, float]:
        """The mean CPU seconds and bytes saved."""
        return mean(r.seconds for r in runs), self.start.size - mean(r.size for r in runs)

    def curves(self) -> Curves:
        curves: dict[str, list[tuple[float, float]]] = {label: [] for label in LABELS.values()}
        for (method, _), by_seed in self.runs.items():
            curves[LABELS[method]].append(self.point(list(by_seed.values())))
        curves["plain -flto"] = [self.point([self.by_hand])] if self.case.lto else []
        return curves

    def cells(self, runs: Sequence[Run]) -> list[str]:
        seconds, saved = self.point(runs)
        edits = [r.seconds_after_edit for r in runs if r.seconds_after_edit is not None]
        return [
            f"{saved:,.0f}",
            f"{percent_below(self.start.size, self.start.size - saved):.2f}",
            f"{seconds:,.1f}",
            f"**{saved / seconds:,.1f}**",
            f"{mean(edits):,.1f}" if edits else "",
        ]

    def table(self) -> str:
        rows = [["plain `-Os`", "", *self.cells([self.start]), ""]]
        rows += [["plain `-flto`", "", *self.cells([self.by_hand]), ""]] if self.case.lto else []
        for (method, budget), by_seed in self.runs.items():
            seeds = ", ".join(map(str, by_seed))
            rows.append([LABELS[method], budget, *self.cells(list(by_seed.values())), seeds])
        figures = ["Bytes saved", "Per cent", "CPU seconds", "Bytes a second", "After an edit"]
        title = f"{self.case.title}, from {self.start.size:,} bytes"
        return markdown([title, "Budget", *figures, "Seeds"], rows)


def measure(bench: Bench, case: Case) -> Outcome | None:
    """None if no tuner has been run on the case."""
    runs = {}
    for method in LABELS:
        by_seed = {seed: series(bench, case, method, seed) for seed in SEEDS}
        budgets = {budget for known in by_seed.values() for budget in known}
        for budget in sorted(budgets, key=lambda name: (len(name), name)):  # "default" is last.
            runs[method, budget] = {
                seed: known[budget] for seed, known in by_seed.items() if budget in known
            }
    if not runs:
        return None
    start = plain_build(bench, Case(case.program, lto=False))
    return Outcome(case, start, plain_build(bench, replace(case, by_function=False)), runs)
