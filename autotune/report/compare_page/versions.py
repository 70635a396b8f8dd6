"""Solving or playing each of the two games, for the figures of the page."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from autotune.answers.answers import Answers, answers_of
from autotune.core.errors import InputError
from autotune.core.estimate import Basis, Estimate
from autotune.games.game import Game
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from autotune.report.compare_page.measures import ComparedGame, Measure

Figures = Mapping[Measure, Estimate]  # without those of things that the game doesn't have


class Version(NamedTuple):
    game: Game
    answers: Answers
    figures: Figures
    relearned: Figures  # by a second strong player, who had other luck; or else empty

    def values_of(self, measure: Measure) -> list[float]:
        """By each player who gave one."""
        found = (one[measure].value for one in (self.figures, self.relearned) if measure in one)
        return [float(value) for value in found if value is not None]


def _figures(compared: ComparedGame, measures: Sequence[Measure]) -> Figures:
    game = compared.game
    metrics = {}
    for measure in measures:
        with suppress(InputError):  # such as a card that only the other version has
            metrics[measure] = find_metric(measure.metric_for(game), game, game.file, "")
    estimates = estimates_of(compared.answers, metrics.values())
    absent = {
        measure: Estimate(Basis.EXACT, measure.if_absent)
        for measure in measures
        if measure.if_absent is not None
    }
    return absent | {measure: estimates[metric.name] for measure, metric in metrics.items()}


def version_of(compared: ComparedGame, measures: Sequence[Measure], relearns: bool) -> Version:
    figures = _figures(compared, measures)
    relearned: Figures = {}
    if relearns and compared.answers.strong:
        play = compared.game.play
        again = replace(compared.game, play=replace(play, seed=play.seed + 1))
        relearned = _figures(ComparedGame(again, answers_of(again)), measures)
    return Version(compared.game, compared.answers, figures, relearned)
