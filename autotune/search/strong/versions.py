"""The figures of one version with strong play. Any machine can work them out from its file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from autotune.answers.answers import answers_of
from autotune.core.clock import checkpoint
from autotune.core.estimate import Basis, Estimate
from autotune.core.files import Document
from autotune.metrics.analysis import Analysis, analysis_of
from autotune.metrics.evaluator import Estimates, Evaluation, Posed, estimates_of, queries_of
from autotune.metrics.goals import Objective
from autotune.metrics.registry import Metric
from autotune.metrics.strength import strength_of
from autotune.search.confirming import confirmed
from autotune.search.spaces.one_player import read_candidate
from autotune.search.strong.players import Classroom

_ROUGH_GAMES = 0.5  # of the usual: a carried player errs by more than their luck does


class InSetting(NamedTuple):
    """A version's file, as one setting has it. So its lesson is the one that `analyze` finds."""

    document: Document
    file: str
    metrics: Sequence[Metric]
    where: str = ""  # the setting, in words


Version = Sequence[InSetting]


class Evidence(NamedTuple):
    """Of how strong its players are, in sentences."""

    warnings: list[str]
    rest: list[str]


class _AtPlay:
    """A version whose players have learned it."""

    def __init__(self, version: Version, room: Classroom) -> None:
        self._version = version
        self._room = room
        self._posed: list[Posed] = []
        self.usual_games = 0
        for setting, own in enumerate(version):
            with room.for_setting(setting):
                answers = answers_of(read_candidate(own.document, own.file))
                games = answers.likely_games(queries_of(own.metrics))
            self._posed.append(Posed(answers, own.metrics))
            self.usual_games = max(self.usual_games, games)

    def look(self, games: int, seed: int) -> Estimates:
        found: dict[str, Estimate] = {}
        for setting, (answers, metrics) in enumerate(self._posed):
            with self._room.for_setting(setting):
                found |= estimates_of(answers.again(games, seed), metrics)
        return found

    def evidence(self) -> Evidence:
        warnings = []
        rest = []
        for setting, (own, posed) in enumerate(zip(self._version, self._posed, strict=True)):
            with self._room.for_setting(setting):
                strength = strength_of(posed.answers)
            if strength:
                opening = f"In the setting{own.where}: " if own.where else ""
                warnings += [opening + words for words in strength.warnings]
                rest += [opening + words for words in strength.evidence]
        return Evidence(warnings, rest)


def rough_figures(version: Version, seed: int, room: Classroom) -> Evaluation:
    """To steer by. They are never reported."""
    at_play = _AtPlay(version, room)
    estimates = at_play.look(int(_ROUGH_GAMES * at_play.usual_games), seed)
    checkpoint()
    return Evaluation(estimates)


def confirmation(
    version: Version, objective: Objective, seed: int, fresh: int, room: Classroom
) -> Evaluation:
    """Learning was dear, so it is not ruled out on a few games, as a played candidate may be."""
    at_play = _AtPlay(version, room)
    evidence = at_play.evidence()
    games = at_play.usual_games
    evaluation = confirmed(objective, at_play.look, games, seed, fresh, first=games)
    if any(one.basis is Basis.UNKNOWN for one in evaluation.estimates.values()):
        checkpoint()
    return replace(evaluation, strength=(*evidence.warnings, *evidence.rest))


def point_figures(version: Version, seed: int, room: Classroom) -> tuple[Analysis, list[str]]:
    """For a sweep. Players that learned afresh bring their warnings."""
    at_play = _AtPlay(version, room)
    warnings = at_play.evidence().warnings if room.is_afresh else []
    found = analysis_of(at_play.look(at_play.usual_games, seed), notes_each_interval=False)
    return found, warnings


def evidence_of(version: Version, room: Classroom) -> Evidence:
    return _AtPlay(version, room).evidence()
