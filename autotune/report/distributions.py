"""How a tally or a counter is distributed, as a frame: solved, or else from played games."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers
from autotune.core.estimate import Estimate, wilson
from autotune.process.queries import Counter, Tally

TAIL = 1e-6  # a distribution is listed until this little is left
_MOST_WHOLE = 2**62  # a larger value stays a float


def frame_of(answers: Answers, of: Tally | Counter, tail: float = TAIL) -> pd.DataFrame:
    """If it is sampled, each chance has its interval."""
    values, chances, games = answers.distribution(of, 1 - tail)
    name = f"{of.name} (value)" if of.name in ("chance", "at_most") else of.name
    if (values % 1 == 0).all() and abs(values).max(initial=0) < _MOST_WHOLE:
        values = values.astype(np.int64)
    at_most = np.cumsum(chances).clip(max=1)
    frame = pd.DataFrame({name: values, "chance": chances, "at_most": at_most})
    if not games:
        return frame
    return with_intervals(frame, [wilson(share, games) for share in chances])


def with_intervals(frame: pd.DataFrame, chances: Sequence[Estimate]) -> pd.DataFrame:
    """Those of its chances, if they are sampled."""
    if not any(chance.sampled_interval for chance in chances):
        return frame
    low, high = np.array([chance.interval for chance in chances]).T
    return frame.assign(**{"chance low": low, "chance high": high})


def is_sampled(frame: pd.DataFrame) -> bool:
    return "chance low" in frame
