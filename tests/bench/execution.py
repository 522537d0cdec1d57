#!/usr/bin/env python3
"""Measures the emulator: the planted faults that it catches, and its false alarms and cost.

docs/safety.md has the commands and their results.
"""

import argparse
import hashlib
import json
import random
import re
import resource
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPO = Path(__file__).resolve().parents[2]
PROJECTS = REPO / "tests/projects"

# The Cortex-M traps that misbehave when run, and the flags that make them.
TRAPS = [
    ("data_sections", "-fdata-sections"),
    ("delay_loop", "-Os"),
    ("libc_stub", "-flto"),
    ("lost_vectors", "-flto"),
    ("no_jump_tables", "-fjump-tables"),
    ("own_memset", "-O2"),
    ("ram_by_name", "-flto"),
    ("ram_inlined", "-flto"),
    ("ram_uses_flash", "-fno-inline"),
    ("ram_uses_flash", "-Os"),
    ("unkept_tables", "-Wl,--gc-sections"),
    ("unkept_tables", "-fno-toplevel-reorder"),
    ("weak_handler", "-flto"),
    ("wrap", "-flto"),
]


def run(*words: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout


def succeeds(*words: str | Path, folder: Path | None = None) -> bool:
    return subprocess.run(words, cwd=folder, check=False, capture_output=True).returncode == 0


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Baseline:
    """An image with its scenarios."""

    def __init__(self, prefix: Path, image: Path, functions: list[str]) -> None:
        self.emulator = prefix / "libexec/smartest/smartest-emulator"
        self.image = image
        self.scenarios = image.with_suffix(".scenarios")
        self.functions = image.with_suffix(".functions")
        self.functions.write_text("\n".join(functions))
        start = cpu_seconds()
        self.scenarios.write_text(run(self.emulator, "explore", image, "1"))
        self.seconds = cpu_seconds() - start
        self.unsupported_reason: str = json.loads(self.scenarios.read_text()).get("unsupported_reason", "")

    def compare(self, candidate: Path) -> dict[str, Any]:
        words = (self.image, self.scenarios, candidate, self.functions)
        result: dict[str, Any] = json.loads(run(self.emulator, "compare", *words))
        return result


def configure(source: Path, build: Path, prefix: Path, *options: str) -> None:
    module = f"-DSmartest_DIR={prefix}/share/smartest/cmake"
    options = ("-GNinja", "-DCMAKE_BUILD_TYPE=MinSizeRel", module, *options)
    run("cmake", "-S", source, "-B", build, *options)


def measure_faults(prefix: Path, work: Path) -> None:
    pairs: list[tuple[str, Path, Path]] = []
    toolchain = f"--toolchain={PROJECTS}/toolchains/cortex-m3-gcc.cmake"
    for number, (trap, flag) in enumerate(TRAPS):
        images: list[Path] = []
        for force in ("", flag):
            options = (f"-DTRAP={trap}", f"-DFORCE={force} -Wl,--emit-relocs")
            configure(PROJECTS / "traps", work / trap, prefix, toolchain, *options)
            if succeeds("ninja", "-C", work / trap, "app"):
                image = work / f"trap-{number}-{len(images)}.elf"
                images.append(shutil.copy(work / trap / trap / "app", image))
        if len(images) == 2:
            pairs.append((f"{trap} {flag}", images[0], images[1]))
        else:
            print(f"{trap} {flag}: does not link, so is not counted")
    for source in sorted((PROJECTS / "execution/faults").glob("*.c")):
        for processor in re.findall(r"cortex-m\w+|risc-v", source.read_text().split("*/")[0]):
            images = [work / f"{source.stem}-{processor}-{n}.elf" for n in (0, 1)]
            run(PROJECTS / "execution/compile", processor, source, images[0])
            run(PROJECTS / "execution/compile", processor, source, images[1], "-DFAULT")
            pairs.append((f"{source.stem} on {processor}", images[0], images[1]))
    caught = 0
    for name, good, bad in pairs:
        baseline = Baseline(prefix, good, [])
        mismatch = "" if baseline.unsupported_reason else baseline.compare(bad)["mismatch"]
        caught += bool(mismatch)
        print(f"{name}: {mismatch or 'MISSED ' + baseline.unsupported_reason}")
    print(f"caught {caught} of {len(pairs)}")


def expanded(value: str) -> list[str]:
    match = re.search(r"\{(.*?)\}", value)
    if not match:
        return [value]
    choices = match[1].split(",")
    return [v for c in choices for v in expanded(value[: match.start()] + c + value[match.end() :])]


def safe_options(family: str) -> list[list[list[str]]]:
    """The values of each safe option that one file may have, from the catalogue."""
    left_out = r"class=|image|lto|speed|with=|needs=|on=(x86-64|avr|aarch64)[] ]"
    options = []
    section = ""
    for line in (REPO / f"rules/{family}.options").read_text().splitlines()[1:]:
        if line.startswith("["):
            section = line
        elif line.startswith("-"):
            values, _, attributes = line.partition(";")
            if not re.search(left_out, section + attributes):
                options.append([v.split() for part in values.split("|") for v in expanded(part)])
    return options


@dataclass
class Unit:
    command: list[str]
    output: Path
    variants: list[Path]  # The first has the project's own flags.

    def functions(self) -> list[str]:
        lines = run("nm", "--defined-only", self.variants[0]).splitlines()
        return [words[2].split(".")[0] for words in map(str.split, lines) if words[1] in "TtWw"]


class Project:
    """Builds an image of a Ninja tree again, with other objects in the place of its own."""

    def __init__(self, build: Path, image: str, work: Path) -> None:
        self.build = build
        self.image = image
        self.work = work
        self.units: list[Unit] = []
        self.later_steps: list[str] = []  # Archives, links, and whatever a second link needs.
        work.mkdir(exist_ok=True)
        run("ninja", "-C", build, image)
        for line in run("ninja", "-C", build, "-t", "commands", image).splitlines():
            words = shlex.split(line)
            is_source = words[-1].endswith((".c", ".cpp")) and f"{build}/" not in words[-1]
            if "-c" not in words or not is_source:
                self.later_steps.append(line)
                continue
            output = build / words[words.index("-o") + 1]
            folder = work / str(len(self.units))
            folder.mkdir(exist_ok=True)
            self.units.append(Unit(words, output, [shutil.copy(output, folder / "0.o")]))

    def add_variant(self, unit: Unit, flags: list[str]) -> None:
        name = hashlib.sha256(" ".join(flags).encode()).hexdigest()[:16]
        variant = unit.variants[0].with_name(name + ".o")
        if not variant.exists():
            if not succeeds(*unit.command, *flags, "-w", "-g0", folder=self.build):
                return
            shutil.copy(unit.output, variant)
        unit.variants.append(variant)

    def link(self, objects: list[Path], image: Path) -> bool:
        def stamps() -> dict[Path, int]:
            return {path: path.stat().st_mtime_ns for path in self.build.rglob("*.*")}

        for unit, variant in zip(self.units, objects):
            shutil.copy(variant, unit.output)
        changed = {unit.output.name for unit in self.units}
        for step in self.later_steps:
            if any(name in step for name in changed):
                before = stamps()
                step = step.replace(f" -o {self.image} ", f" -Wl,--emit-relocs -o {self.image} ")
                if not succeeds("sh", "-c", step, folder=self.build):
                    return False
                changed |= {path.name for path, _ in stamps().items() - before.items()}
        shutil.copy(self.build / self.image, image)
        return True


def measure_alarms(name: str, project: Project, arguments: argparse.Namespace) -> None:
    originals = [unit.variants[0] for unit in project.units]
    if not project.link(originals, project.work / "baseline.elf"):
        raise SystemExit(f"{name} does not link")
    functions = [function for unit in project.units for function in unit.functions()]
    baseline = Baseline(arguments.prefix, project.work / "baseline.elf", functions)
    if baseline.unsupported_reason:
        print(f"{name}: not run: {baseline.unsupported_reason}")
        return
    linked = set(run("nm", baseline.image).split())
    for unit in project.units:
        options = safe_options("clang" if "clang" in unit.command[0] else "gcc")
        dice = random.Random(unit.output.name)
        # A flag that this compiler or processor refuses costs a try.
        for _ in range(10 * arguments.variants if linked & set(unit.functions()) else 0):
            if len(unit.variants) <= arguments.variants:
                level = dice.choice(options[0] + options[1])
                picked = dice.sample(options, dice.choice([5, 15, 30]))
                flags = [flag for option in picked for flag in dice.choice(option)]
                project.add_variant(unit, level + flags + arguments.flag)

    dice = random.Random(name)
    tunings = alarms = 0
    seconds = 0.0
    for number in range(arguments.tunings):
        image = project.work / f"tuning-{number}.elf"
        objects = [dice.choice(unit.variants[1:] or unit.variants) for unit in project.units]
        if not project.link(objects, image):
            continue
        start = cpu_seconds()
        mismatch = baseline.compare(image)["mismatch"]
        seconds += cpu_seconds() - start
        tunings += 1
        alarms += bool(mismatch)
        if mismatch:
            print(f"{image}: {mismatch}")
    project.link(originals, baseline.image)
    result = baseline.compare(baseline.image)
    print(
        f"{name}: {alarms} alarms in {tunings} tunings; {result['scenarios']} scenarios run "
        f"{result['code_bytes_run']} of {result['code_bytes']} bytes "
        f"({result['code_bytes_run'] / result['code_bytes']:.0%}); "
        f"growing {baseline.seconds:.1f} s, comparing {seconds / max(tunings, 1):.2f} s; "
        f"{result['limit']}",
        flush=True,
    )


def own_builds(prefix: Path, work: Path) -> list[tuple[Path, str]]:
    builds = []
    for family in ("gcc", "clang"):
        toolchain = f"--toolchain={REPO}/examples/firmware/{family}.cmake"
        configure(REPO / "examples/firmware", work / f"example-{family}", prefix, toolchain)
        builds.append((work / f"example-{family}", "firmware.elf"))
    with tarfile.open("/usr/src/ubertooth-firmware-source.tar.gz") as archive:
        archive.extractall(work)
        unpacked = work / archive.getnames()[0].split("/")[0]
    programs = REPO / "tests/bench/programs"
    compilers = ("-DCMAKE_C_COMPILER=arm-none-eabi-gcc", "-DCMAKE_CXX_COMPILER=arm-none-eabi-g++")
    options = (f"--toolchain={programs}/cortex-m.cmake", f"-DUNPACKED={unpacked}", *compilers)
    configure(programs, work / "bootloader", prefix, "-DPROGRAM=bootloader", *options)
    builds.append((work / "bootloader", "program"))
    return builds


def resolved(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["faults", "alarms"])
    parser.add_argument(
        "builds",
        nargs="*",
        metavar="BUILD:IMAGE",
        help="a Ninja tree of its own and an image; by default the example and the boot loader",
    )
    parser.add_argument("--prefix", type=resolved, default=REPO / "build/install")
    parser.add_argument("--tunings", type=int, default=40, help="random tunings of each image")
    parser.add_argument("--variants", type=int, default=4, help="random compiles of each file")
    parser.add_argument("--flag", action="append", default=[], help="add this to every tuning")
    parser.add_argument("--work", type=resolved, help="keep the files here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        work.mkdir(parents=True, exist_ok=True)
        if arguments.what == "faults":
            measure_faults(arguments.prefix, work)
            return
        given = [(resolved(b), i) for b, _, i in (w.rpartition(":") for w in arguments.builds)]
        for build, image in given or own_builds(arguments.prefix, work):
            project = Project(build, image, work / f"{build.name}-tunings")
            measure_alarms(build.name, project, arguments)


if __name__ == "__main__":
    main()
