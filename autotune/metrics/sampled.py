"""The figures of a model, each with its interval."""

from collections.abc import Mapping

from autotune.core.errors import InputError, suggest
from autotune.core.estimate import Z_95, Basis, Estimate
from autotune.core.section import shown
from autotune.metrics.analysis import Analysis, analysis_of
from autotune.simulator.python.sampling import Sample

UNSEEN_JACKPOTS = (
    "A model is known only by its games, so its means leave out any jackpot that never came up."
)


def model_estimates(
    sample: Sample, wanted: Mapping[str, str], file: str, z: float = Z_95, games: int = 0
) -> dict[str, Estimate]:
    """`wanted` has the figures that must be there, each with the key of `file` that asks for it."""
    found = sample.estimates(z, games)
    if sample.failure or not sample.games:
        return dict.fromkeys(wanted, Estimate(Basis.UNKNOWN, why="was not played to the end."))
    for name, key in wanted.items():
        if name not in found:
            problem = f"the model gives no figure {shown(name)}."
            raise InputError(file, key, problem, suggest(name, found))
    return found


def model_analysis(
    sample: Sample, wanted: Mapping[str, str], file: str, z: float = Z_95, games: int = 0
) -> Analysis:
    """Nearly every figure is sampled, so none gets a note for that."""
    return analysis_of(model_estimates(sample, wanted, file, z, games), notes_each_interval=False)
