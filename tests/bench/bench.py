"""Measures runs and remembers them, so that a stopped benchmark goes on where it was."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from commands import Failure, run
from elf import loaded_bytes
from programs import Program, Recipe, configure
from tuner import Tuner, read_report

SEEDS = (1, 2, 3)
PEER_BUDGET = 200  # Optuna is not told its budget, so a shorter run is the start of this one.
FIXED_FLAGS = {
    "Os": "-Os",
    "Oz": "-Oz",
    "recipe": "-Os -flto -ffunction-sections -fdata-sections -Wl,--gc-sections",
}


@dataclass(frozen=True)
class Method:
    """A name of FIXED_FLAGS, "optuna", "paper" or one of Smartest's strategies, and its settings.

    "paper" is the strategy `smartest` as published: one set of flags, and none for the linker.
    """

    name: str
    budget: int = 0
    scope: str = "file"
    allow: tuple[str, ...] = ()
    compiler: str = "gcc"
    start: str = "Os"
    image_wide: bool = True  # Whether options such as the linker's are tried.


@dataclass(frozen=True)
class Result:
    size: int
    curve: list[tuple[int, float]]  # Builds, and the best size by then.

    def stopped_at(self, builds: int) -> "Result":
        """For a curve with a point after every build."""
        return Result(int(self.curve[builds][1]), self.curve[: builds + 1])


@dataclass
class Bench:
    tuner: Tuner
    work: Path
    seeds: int  # How many to measure. Tables use all that have ever been measured.
    only: Sequence[str]  # The methods to measure; all if empty.
    cases: Sequence[str] = ()  # The cases of the suite `seconds` to measure; all if empty.
    budgets: Sequence[str] = ()  # Its budgets: numbers of builds, or "default".
    release: Path | None = None  # Where the last release is installed; built if None.

    def __post_init__(self) -> None:
        self.identity = self.tuner.identity()
        self.peer_identity = self.tuner.identity_of_options()

    def wants(self, method: str) -> bool:
        return not self.only or method in self.only

    def load(self, key: str) -> Any:
        file = self.work / "results" / f"{key}.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def store(self, key: str, known: Any) -> None:
        file = self.work / "results" / f"{key}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".partial").write_text(json.dumps(known))
        file.with_suffix(".partial").replace(file)

    def remembered(
        self, key: str, wanted: bool, measure: Callable[[], Any], identity: str = ""
    ) -> Any:
        """Measures if wanted, unless this very tuner has done so. None if nothing is known."""
        identity = identity or self.identity
        known = self.load(key)
        if wanted and known.get("tuner") != identity:
            started = time.monotonic()
            known = {"value": measure(), "tuner": identity}
            self.store(key, known)
            print(f"{key}: {time.monotonic() - started:.0f} s", flush=True)
        return known.get("value")

    def fixed_size(self, program: Program, flags: str, compiler: str = "gcc") -> int:
        def measure() -> int:
            tree = configure(program, compiler, FIXED_FLAGS[flags], self.work)
            return loaded_bytes(Recipe(tree).build())

        key = f"{program.name}-{compiler}-{flags}"  # Whichever tuner was here, this stands.
        return int(self.remembered(key, False, measure) or self.remembered(key, True, measure))

    def result(self, program: Program, method: Method, seed: int) -> Result | None:
        if method.name in FIXED_FLAGS:
            return Result(self.fixed_size(program, method.name, method.compiler), [])
        if method.name == "optuna" and method.budget < PEER_BUDGET:
            longer = self.result(program, replace(method, budget=PEER_BUDGET), seed)
            return longer.stopped_at(method.budget) if longer else None
        parts = [program.name, method.compiler, method.start, method.name, method.scope]
        parts += [] if method.image_wide else ["objects"]
        key = "-".join([*parts, *method.allow, str(method.budget), f"seed{seed}"])
        wanted = self.wants(method.name) and seed <= self.seeds
        identity = self.peer_identity if method.name == "optuna" else self.identity
        known = self.remembered(
            key, wanted, lambda: asdict(self.search(program, method, seed)), identity
        )
        return Result(known["size"], known["curve"]) if known else None

    def results(self, programs: Sequence[Program], method: Method) -> dict[int, list[Result]]:
        """By seed, for the seeds that all the programs have."""
        found = {}
        for seed in SEEDS[:1] if method.name in FIXED_FLAGS else SEEDS:
            row = [self.result(program, method, seed) for program in programs]
            if all(row):
                found[seed] = [result for result in row if result]
        return found

    def search(self, program: Program, method: Method, seed: int) -> Result:
        start = self.fixed_size(program, method.start, method.compiler)
        tree = configure(program, method.compiler, FIXED_FLAGS[method.start], self.work)
        if method.name == "optuna":
            return self.search_with_peer(tree, method.budget, seed)
        arguments = [f"--allow={name}" for name in method.allow]
        if method.name == "paper":
            method = replace(method, name="smartest", scope="target", image_wide=False)
        if not method.image_wide:
            image_wide = [option for option in self.tuner.options(tree) if option.image_wide]
            values = [value for option in image_wide for value in option.values]
            arguments += [f"--forbid={flag}" for v in values for flag in v.compile + v.link]
        arguments += [f"--strategy={method.name}", f"--scope={method.scope}"]
        run(
            self.tuner.tune_command(tree, f"--budget={method.budget}", f"--seed={seed}", *arguments)
        )
        report = read_report(tree)
        if report["baseline"]["flash"] != start:
            raise Failure(f"{tree}: {start} bytes were reported as {report['baseline']['flash']}")
        curve = [(point["builds"], point["cost"]) for point in report["curve"]]
        return Result(report["tuned"]["flash"], curve)

    def search_with_peer(self, tree: Path, budget: int, seed: int) -> Result:
        import peer  # Optuna takes seconds to load.

        steps = peer.search(Recipe(tree), self.tuner.options(tree), budget, seed)
        sizes = [size for _, size in steps]
        return Result(sizes[-1], list(enumerate(sizes)))
