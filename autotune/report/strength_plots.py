"""How good strong play is, in two plots."""

from collections.abc import Iterable

import pandas as pd

from autotune.metrics.strength import Showing, Strength, by_player
from autotune.report.plots import Plot, line, plot


def _frame(across: Iterable[object], showings: Iterable[Showing]) -> pd.DataFrame:
    rows = [(x, one.value, *one.interval) for x, one in zip(across, showings, strict=True)]
    return pd.DataFrame(rows, columns=["x", "score", "score low", "score high"])


def strength_plots(strength: Strength) -> list[Plot]:
    stages = _frame(strength.games_learned, strength.stages)
    players = by_player(strength.random, strength.styles, strength.half_trained)
    learning = "Its score as it learned"
    others = "Beside other players"
    if strength.sides > 1:
        learning = "As it learned, against its final self"
        others = "Strong play against other players"
    else:
        players["strong play"] = strength.stages[strength.stage_kept - 1]
    curve = line(stages, "x", "score", mode="lines+markers")
    scores = _frame(players, players.values())
    marks = [line(scores, "x", "score", name=strength.score_is, mode="markers")]
    if strength.sides > 1:
        marks.append(line(scores.assign(even=1 / strength.sides), "x", "even", 2, "an even share"))
    return [
        plot(f"{learning} (sampled)", [curve], "games learned from", strength.score_is),
        plot(f"{others} (sampled)", marks, "", strength.score_is),
    ]
