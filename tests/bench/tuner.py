"""Smartest as its users see it: the command line and report.json."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commands import Command, run
from programs import TARGET


@dataclass(frozen=True)
class Value:
    compile: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()  # LLVM's, as launch.sh spells them.

    def __str__(self) -> str:
        return " ".join(self.compile + self.link)


@dataclass(frozen=True)
class Option:
    name: str
    image_wide: bool
    values: tuple[Value, ...]  # The first adds nothing.
    per_function: bool = False


def combined(values: Sequence[Value]) -> Value:
    compile_flags = [flag for value in values for flag in value.compile]
    if passes := [name for value in values for name in value.passes]:
        compile_flags.append(f"-DSMARTEST_PASSES={','.join(passes)}")
    return Value(tuple(compile_flags), tuple(flag for value in values for flag in value.link))


@dataclass(frozen=True)
class Passes:
    pipeline: str
    safe: list[str]
    sequences: list[list[str]]


def digest_of(files: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@dataclass(frozen=True)
class Tuner:
    prefix: Path
    cache: Path

    @property
    def rules(self) -> Path:
        return self.prefix / "share/smartest/rules"

    def identity(self) -> str:
        """Changes whenever results might."""
        return digest_of([self.prefix / "bin/smartest", *sorted(self.rules.rglob("*.*"))])

    def identity_of_options(self) -> str:
        """All that an outside tuner takes from Smartest."""
        return digest_of(sorted(self.rules.glob("*.options")))

    def command(self, verb: str, tree: Path, *arguments: str | Path) -> Command:
        program = self.prefix / "bin/smartest"
        return [
            program,
            verb,
            "-B",
            tree,
            "--target",
            TARGET,
            "--cache-dir",
            self.cache,
            *arguments,
        ]

    def tune_command(self, tree: Path, *arguments: str) -> Command:
        return self.command("tune", tree, "--output-dir", tree / "tuned", *arguments)

    def options(self, tree: Path) -> list[Option]:
        """The safe class, in command-line order."""
        listed = json.loads(run(self.command("flags", tree, "--json")))
        return [
            Option(
                option["name"],
                option["image_wide"],
                tuple(Value(tuple(v["compile"]), tuple(v["link"])) for v in option["values"]),
                option["per_function"],
            )
            for option in listed["options"]
        ]

    def passes(self, tree: Path) -> Passes:
        """The passes that this tree's LLVM has, and the shipped sequences in their spelling."""
        listed = json.loads(run(self.command("flags", tree, "--json", "--scope=passes")))
        pipeline, *safe = listed["passes"]
        rules = (self.rules / "passes.txt").read_text()
        lines = [line.split() for line in rules.splitlines()]
        spelling = {
            words[2]: word
            for words in lines
            if words[:1] == ["pass"]
            for word in words[3:]
            if word in listed["passes"]
        }
        sequences = [words[1:] for words in lines if words[:1] == ["sequence"]]
        known = [[spelling[name] for name in names if name in spelling] for names in sequences]
        return Passes(pipeline, safe, known)


def read_report(tree: Path) -> Any:
    return json.loads((tree / "smartest" / TARGET / "report.json").read_text())
