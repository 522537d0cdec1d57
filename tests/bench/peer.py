"""The outside tuner: Optuna's TPE, with Smartest's options, started from the project's flags."""

import warnings
from collections.abc import Sequence

import optuna

from commands import Failure, cpu_seconds
from elf import loaded_bytes
from programs import Recipe
from tuner import Option, combined


def search(
    recipe: Recipe, options: Sequence[Option], budget: int, seed: int
) -> list[tuple[float, int]]:
    """Returns the CPU seconds and the smallest size after each build; the first is the start's."""
    started = cpu_seconds()
    seconds: list[float] = []
    best: list[int] = []

    def size_of(trial: optuna.Trial) -> float:
        picks = [trial.suggest_categorical(o.name, range(len(o.values))) for o in options]
        flags = combined([option.values[pick] for option, pick in zip(options, picks)])
        try:
            size = loaded_bytes(recipe.build(flags.compile, flags.link))
        except Failure:
            if not best:
                raise
            size = 10 * best[0]
        best.append(min([size, *best[-1:]]))
        seconds.append(cpu_seconds() - started)
        return size

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, multivariate=True))
    study.enqueue_trial({option.name: 0 for option in options})
    study.optimize(size_of, n_trials=budget + 1)
    return list(zip(seconds, best))
