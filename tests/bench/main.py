"""Runs suites of the benchmark and writes their tables into the docs."""

import argparse
import re
import sys
from pathlib import Path

import seconds
from bench import SEEDS, Bench
from commands import Failure
from suites import DOCS, SUITES
from tuner import Tuner


def publish(suite: str, table: str) -> None:
    """Fills the place that the docs keep for the suite."""
    place = re.compile(rf"(<!-- {suite} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in DOCS.glob("*.md"):
        text, found = place.subn(lambda match: f"{match[1]}{table}{match[2]}", page.read_text())
        if found:
            page.write_text(text)


def budget(text: str) -> str:
    if text == seconds.DEFAULT:
        return text
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a number of builds or {seconds.DEFAULT}")
    return str(int(text))


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--seeds", type=int, choices=SEEDS, default=len(SEEDS), help="how many")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="METHOD",
        help="measure only this: auto, release, smartest, paper, optuna, ...",
    )
    parser.add_argument("--prefix", type=Path, required=True, help="where Smartest is installed")
    parser.add_argument(
        "--work",
        type=Path,
        default=DOCS.parent / "build/bench",
        help="where the cache and the results are kept",
    )
    group = parser.add_argument_group("the suite 'seconds'")
    group.add_argument("--cases", nargs="+", choices=seconds.CASES, default=[], help="only these")
    group.add_argument(
        "--budgets",
        nargs="+",
        type=budget,
        default=seconds.BUDGETS,
        metavar="BUILDS",
        help=f"one run for each ({' '.join(seconds.BUDGETS)})",
    )
    group.add_argument(
        "--release",
        type=Path,
        metavar="PREFIX",
        help="where the last release is installed (else it is built from the git history)",
    )
    arguments = parser.parse_args()
    for unknown in set(arguments.suites) - set(SUITES):
        parser.error(f"no suite is called {unknown}; there are {', '.join(SUITES)}")

    work = arguments.work.resolve()
    tuner = Tuner(arguments.prefix.resolve(), work / "cache")
    release = arguments.release and arguments.release.resolve()
    if release and not (release / "bin/smartest").is_file():
        parser.error(f"{release} has no bin/smartest; give --release an installation's prefix")
    bench = Bench(
        tuner, work, arguments.seeds, arguments.only, arguments.cases, arguments.budgets, release
    )
    for suite in arguments.suites or SUITES:
        table = SUITES[suite](bench)
        print(f"\n{suite}\n\n{table}", flush=True)
        publish(suite, table)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
