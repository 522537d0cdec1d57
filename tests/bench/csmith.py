"""Checks that the safe class preserves a program's semantics: Csmith's programs, built under random
sets of its options, must print what they print without them."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from commands import Failure, run
from programs import SOURCES, Program, Recipe, configure
from tables import markdown
from tuner import Option, Passes, Tuner, Value, combined

EMULATORS: dict[str, list[str]] = {
    "host": [],
    "arm": ["qemu-arm"],
    "cortex-m0": ["qemu-arm"],
    "aarch64": ["qemu-aarch64"],
    "rv32e": ["qemu-riscv32"],
}
PLATFORMS = [f"{machine}/{compiler}" for machine in EMULATORS for compiler in ("gcc", "clang-19")]
SHAPE = "--no-argc --max-funcs 4 --max-block-depth 3 --max-array-dim 2 --max-array-len-per-dim 6"
SOURCE_BYTES = range(8_000, 40_000)  # Smaller ones compute next to nothing; larger ones are slow.
DENSITIES = (0.03, 0.1, 0.3, 0.6)  # The share of the options that one set changes.
MAX_UNUSABLE = 20
MAX_CRASHES_MINIMIZED = 5  # A crash costs a search one candidate, so it matters less.

INLINING_ATTRIBUTES = ("", "noinline", "noinline", "always_inline")
DIRECTIVE_FORMAT = "-DSMARTEST_DIRECTIVES_V2"
# A launcher that falls back to the plain compile has not tested its directives.
FAIL_ON_FALLBACK = 'output=$(sh "$@" 2>&1) && [ "${output#*Smartest:}" = "$output" ]'

NO_BUILD = "does not build"
TIMED_OUT = "times out"
NO_PASSES = [Value(passes=("m.verify",))]


def minimize_failure(
    steps: Sequence[Value], still_fails: Callable[[list[Value]], bool]
) -> list[Value]:
    """Delta debugging: removes ever smaller ranges of `steps` while `still_fails` holds."""
    kept = list(steps)
    width = len(kept)
    while width > 1:
        width = (width + 1) // 2
        start = 0
        while start < len(kept):
            rest = kept[:start] + kept[start + width :]
            if rest and still_fails(rest):
                kept = rest
            else:
                start += width
    return kept


@dataclass
class Platform:
    name: str
    recipe: Recipe
    options: list[Option]
    passes: Passes | None
    counts: Counter[str] = field(default_factory=Counter)
    tried: set[Value] = field(default_factory=set)

    def run_program(self, steps: Sequence[Value], timeout: float = 5) -> str:
        flags = combined(steps)
        try:
            image = self.recipe.build(flags.compile, flags.link)
        except Failure:
            return NO_BUILD
        command = [*EMULATORS[self.name.split("/")[0]], str(image)]
        try:
            done = subprocess.run(command, capture_output=True, timeout=timeout, cwd=image.parent)
        except subprocess.TimeoutExpired:
            return TIMED_OUT
        return f"exit {done.returncode}, {done.stdout!r}"

    def sample_options(self, random: Random) -> list[Value]:
        density = random.choice(DENSITIES)
        chosen = [option for option in self.options if random.random() < density]
        return [random.choice(option.values[1:]) for option in chosen]

    def sample_function_options(self, source: str, random: Random) -> list[Value]:
        """Options for the file, then launcher directives for each of its functions."""
        steps = self.sample_options(random)
        file_flags = combined(steps).compile
        eligible = [option for option in self.options if option.per_function]
        directives = []
        for function in sorted(set(re.findall(r"\b(?:func_\d+|main)\b", source))):
            density = random.choice(DENSITIES)
            flags = [
                random.choice(option.values[1:]).compile[0]
                for option in eligible
                if random.random() < density
            ]
            # As in the search, a function may reverse an option of its file.
            names = [(negate_flag(flag) if flag in file_flags else flag)[2:] for flag in flags]
            directives.append(f"-DSMARTEST_FUNCTION_{function}={','.join(names)}")
            if function != "main" and (attribute := random.choice(INLINING_ATTRIBUTES)):
                directives.append(f"-DSMARTEST_INLINE_{function}={attribute}")
        return steps + [Value((directive, DIRECTIVE_FORMAT)) for directive in directives]

    def compare(self, seed: int, expected: str, steps: Sequence[Value], kind: str) -> None:
        actual = self.run_program(steps)
        if actual == expected:
            self.counts[kind] += 1
            self.tried.update(steps)
            return
        if kind == "passes" and actual != NO_BUILD and self.run_program(NO_PASSES) == actual:
            # Csmith takes the addresses of packed members. No pass is at fault for that.
            self.counts["unsound"] += 1
            print(f"{self.name}, program {seed}: {actual} also with no pass at all", flush=True)
            return
        self.counts[NO_BUILD if actual == NO_BUILD else "wrong"] += 1
        if actual == NO_BUILD and self.counts[NO_BUILD] > MAX_CRASHES_MINIMIZED:
            return
        ignored = (expected,) if actual == NO_BUILD else (expected, NO_BUILD)
        minimal = minimize_failure(steps, lambda rest: self.run_program(rest) not in ignored)
        message = f"{combined(minimal)}: {actual} instead of {expected}"
        print(f"{self.name}, program {seed}: {message}", flush=True)

    def check(self, seed: int, source: str, sets: int) -> None:
        (self.recipe.tree / "random.c").write_text(source)
        expected = self.run_program([], timeout=0.5)
        if not expected.startswith("exit 0"):
            # Many of Csmith's programs never end, and a few crash even untuned.
            self.counts["unusable"] += 1
            if self.counts["unusable"] > self.counts["programs"] + MAX_UNUSABLE:
                raise Failure(f"{self.name} cannot run untuned programs; the last: {expected}")
            return
        random = Random(f"{self.name} {seed}")
        for _ in range(sets):
            self.compare(seed, expected, self.sample_options(random), "options")
        if any(option.per_function for option in self.options):
            self.compare(seed, expected, self.sample_function_options(source, random), "functions")
        if self.passes:
            self.compare(seed, expected, sample_sequence(self.passes, random), "passes")
        self.counts["programs"] += 1

    def format_row(self) -> list[str]:
        keys = ("programs", "options", "functions", "passes", "unsound", NO_BUILD, "wrong")
        counts = [self.counts[key] for key in keys]
        values = {value for option in self.options for value in option.values[1:]}
        return [self.name, f"{len(self.tried & values)} of {len(values)}", *map(str, counts)]


def negate_flag(flag: str) -> str:
    if "=" in flag:
        return flag
    return "-f" + flag.removeprefix("-fno-") if flag.startswith("-fno-") else "-fno-" + flag[2:]


def sample_sequence(passes: Passes, random: Random) -> list[Value]:
    """A shipped sequence, or a random one with or without the usual pipeline."""
    names = random.choices(passes.safe, k=random.randint(3, 40))
    if random.random() < 1 / 3:
        names = random.choice(passes.sequences)
    elif random.random() < 1 / 2:
        names.insert(random.randrange(len(names)), passes.pipeline)
    return [Value(passes=(name,)) for name in names]


def get_cmake_settings(machine: str, compiler: str) -> list[str]:
    if machine == "cortex-m0":
        return ["-DCPU=cortex-m0"]
    if machine == "rv32e":
        driver = "riscv64-unknown-elf-gcc" if compiler == "gcc" else compiler
        return [f"-DCMAKE_TOOLCHAIN_FILE={SOURCES / 'rv32e.cmake'}", f"-DCMAKE_C_COMPILER={driver}"]
    if machine != "aarch64":
        return []
    # qemu-aarch64 runs a static program without a system root.
    choice = "=aarch64-linux-gnu-gcc" if compiler == "gcc" else "_TARGET=aarch64-linux-gnu"
    return [
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        "-DCMAKE_EXE_LINKER_FLAGS=-static",
        f"-DCMAKE_C_COMPILER{choice}",
    ]


def create_platform(name: str, tuner: Tuner, work: Path) -> Platform:
    machine, compiler = name.split("/")
    program = Program("csmith", cortex_m=machine in ("arm", "cortex-m0"))
    settings = get_cmake_settings(machine, compiler)
    tree = configure(program, compiler, "-Os", work / machine, settings)
    launcher = tuner.prefix / "share/smartest/cmake/launch.sh"
    recipe = Recipe(tree, ["sh", "-c", FAIL_ON_FALLBACK, "sh", launcher])
    passes = tuner.passes(tree) if "clang" in compiler else None
    return Platform(name, recipe, tuner.options(tree), passes)


def check_platform(platform: Platform, first_seed: int, programs: int, sets: int) -> None:
    seed = first_seed
    while platform.counts["programs"] < programs:
        source = run(["csmith", "--seed", str(seed), *SHAPE.split()], platform.recipe.tree)
        if len(source) in SOURCE_BYTES:
            platform.check(seed, source, sets)
        seed += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", default=PLATFORMS, help="host/gcc, arm/clang, ...")
    parser.add_argument("--prefix", type=Path, required=True, help="where Smartest is installed")
    parser.add_argument("--programs", type=int, default=300, help="for each platform")
    parser.add_argument("--sets", type=int, default=2, help="of options, for each program")
    parser.add_argument("--seed", type=int, default=1, help="of the first program")
    arguments = parser.parse_args()
    platforms = []
    with TemporaryDirectory() as directory:
        tuner = Tuner(arguments.prefix.resolve(), Path(directory) / "cache")
        for name in arguments.platforms:
            platforms.append(create_platform(name, tuner, Path(directory)))
            check_platform(platforms[-1], arguments.seed, arguments.programs, arguments.sets)
    headings = ["Platform", "Option values run", "Programs", "Right under options"]
    headings += ["Right under function options"]
    headings += ["Right under passes", "Fails with no pass", "Did not build", "Wrong"]
    print(markdown(headings, (platform.format_row() for platform in platforms)))
    return int(any(platform.counts["wrong"] for platform in platforms))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
