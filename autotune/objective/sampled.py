"""The figures of a game that is played, each with its interval."""

from collections.abc import Mapping

from autotune.core.errors import InputError, suggest
from autotune.core.intervals import Z_95
from autotune.core.section import shown
from autotune.objective.analysis import Analysis
from autotune.played.sampling import Sample
from autotune.played.source import load


def analysis_of(
    sample: Sample, wanted: Mapping[str, str], file: str, z: float = Z_95, games: int = 0
) -> Analysis:
    """`wanted` has the figures that must be there, each with the key of `file` that asks for it."""
    found = sample.estimates(z, games)
    if sample.failure:
        return Analysis(dict.fromkeys(wanted))
    for name, key in wanted.items():
        if name not in found:
            problem = f"the model gives no figure {shown(name)}."
            raise InputError(file, key, problem, suggest(name, found))
    values = {name: estimate.value if estimate else None for name, estimate in found.items()}
    if load(sample.source).exact:
        return Analysis(values)
    return Analysis(values, intervals={n: (e.low, e.high) for n, e in found.items() if e})
