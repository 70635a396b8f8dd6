"""A game's figures at every point of a grid of its parameters, solved or played."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autotune.answers.answers import Answers, answers_of
from autotune.core import limits
from autotune.core.activity import part_of_the_work
from autotune.core.errors import InputError
from autotune.core.files import Document, Value, is_table, parse_toml, read_text
from autotune.core.section import Section, shown
from autotune.formats.across import Setting
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, measure, narrowed
from autotune.metrics.evaluator import seeing
from autotune.metrics.goals import (
    GOAL_FILE_KEYS,
    Objective,
    goals_of,
    metrics_of,
    read_objective,
    settings_of,
    spelt_out,
)
from autotune.metrics.registry import Metric
from autotune.metrics.sampled import model_analysis
from autotune.metrics.stars import find_metrics
from autotune.metrics.usual import is_listing, usual_metrics
from autotune.process.names import CHANGE
from autotune.process.queries import Seen
from autotune.search.checking import joined
from autotune.search.cluster import Cores
from autotune.search.model_problem import read_timeout
from autotune.search.reading import named_game, read_space
from autotune.search.spaces.model_space import grid_of, read_ranges
from autotune.search.spaces.one_player import (
    needs_learning,
    own_games,
    played_like,
    read_candidate,
    version_in,
)
from autotune.search.spaces.ranges import Range
from autotune.search.spaces.shape import Candidate
from autotune.search.spaces.vary import entries
from autotune.search.strategies.racing import workers_for
from autotune.search.strong.players import Practice
from autotune.search.strong.school import Course, School
from autotune.search.strong.versions import Evidence, InSetting, Version, evidence_of, point_figures
from autotune.simulator.python.game import read_model_game
from autotune.simulator.python.sampling import LOOKING, Sample, bring_to, warm_up

PRACTICE = 0.1  # of the file's effort, at each point
_NEEDS_A_NEW_PLAYER = {
    *(("play", key) for key in ("effort", "seed", "aim")),
    *(("players", key) for key in ("count", "teams")),
}


class Point(NamedTuple):
    values: Document
    analysis: Analysis
    fault: str = ""
    warnings: Sequence[str] = ()  # of strong play that learned this point afresh


@dataclass(frozen=True)
class SweepGames:
    games: int
    seed: int
    cores: Cores


def _toml_value(text: str) -> Value:
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text.strip()


def _flag_range(flag: str, file: Path) -> tuple[str, Value]:
    path, _, text = (part.strip() for part in flag.partition("="))
    if not (path and text):
        fix = "Write money.start=100,200,300, or a range as in [vary]: money.start=[100,300]."
        raise InputError(file, "--vary", f"{shown(flag)} gives no values.", fix)
    if text[0] in "[{":
        return path, _toml_value(text)
    return path, {"choices": list(map(_toml_value, text.split(",")))}


class Sweep:
    def __init__(self, file: Path, vary: Sequence[str], names: Sequence[str]) -> None:
        """`file` is a game, or a goal, whose [goals] are then the figures to show."""
        document = {} if is_table(file) else parse_toml(read_text(file), file)
        if "model" not in document and "game" not in document:
            document = {"game": file.name}
        top = Section(document, str(file)).only(*GOAL_FILE_KEYS)
        for key in ("place", "repair"):
            if top.table(key):
                top.fail(key, "a sweep moves no pieces.", "Sweep a finished board, with --vary.")
        for key in (key for key in ("across", "start_from", "lock") if key in top):
            top.fail(key, "a sweep doesn't take this.", "Remove it, and give the values to --vary.")
        given = {path: table.value(key) for path, table, key in entries(top.table("vary"))}
        flags = dict(_flag_range(flag, file) for flag in vary)
        self.top = top = Section(document | {"vary": flags | given | flags}, str(file))
        self.wanted = dict.fromkeys(names, "--metric")
        self.objective: Objective | None = None
        if not names and (top.table("goals") or top.table("cases")):
            self.objective = read_objective(top)
        self.ranges: dict[str, Range]
        if "model" in top:
            if "cases" in top:
                top.fail("cases", "this is for a game in TOML, and not for a model.", "Remove it.")
            self.played = read_model_game(top)
            self.ranges = read_ranges(top.table("vary"), self.played)
        else:
            self.game = game = named_game(top)
            self.objective = self.objective and spelt_out(self.objective, game)
            self.space = read_space(top, game)
            self.ranges = self.space.scope.ranges
        if self.objective:
            self.wanted = {goal.name: goal.key for goal in goals_of(self.objective)}
        self.has_played = False  # some point so far was too large to solve
        self.evidence = Evidence([], [])  # of the strong play that each point started from
        self.size = math.prod(map(len, self.ranges.values()))
        if self.size > limits.SWEEP_POINTS:
            problem = f"the grid has {self.size:,} points, and {limits.SWEEP_POINTS:,} is the most."
            top.fail("vary", problem, "Narrow a range, or give it a larger `step`.")

    def points(self, sampling: SweepGames) -> Iterator[Point]:
        if "model" in self.top:
            return self._played(sampling)
        return self._learned(sampling) if self.learns else self._solved()

    @property
    def _settings(self) -> Sequence[Setting]:
        return settings_of(self.objective) if self.objective else [Setting()]

    @cached_property
    def _own_games(self) -> list[Game]:
        return own_games(self.game, self._settings, self.top.file)

    @cached_property
    def learns(self) -> bool:
        """Whether strong play has to learn each point."""
        return "model" not in self.top and any(
            needs_learning(game, partial(self._metrics, game, answers_of(game), setting))
            for setting, game in enumerate(self._own_games)
        )

    @property
    def learns_afresh(self) -> bool:
        """Or else the player of the designer's own game practises each point."""
        return any(knob.steps[:2] in _NEEDS_A_NEW_PLAYER for knob in self.space.scope.knobs)

    def _games_at(self, indices: Sequence[int]) -> list[Game]:
        """By setting."""
        if broken := self.space.scope.conditions.broken(tuple(indices)):
            self.top.fail("require", f"it doesn't obey {shown(broken.words)}.", "Loosen that.")
        document = self.space.scope.varied(indices)
        each = zip(self._settings, self._own_games, strict=True)
        return [version_in(setting, own, document, self.top.file) for setting, own in each]

    def _version(self, games: Sequence[Game], indices: Sequence[int]) -> Version:
        seen = partial(self._seen, Candidate(tuple(indices), ()))
        version = []
        for number, (setting, game) in enumerate(zip(self._settings, games, strict=True)):
            metrics = seeing(self._metrics(game, answers_of(game), number), seen)
            version.append(InSetting(game.document, game.file, metrics, setting.words))
        return version

    def _practice(self, school: School) -> Practice:
        """Every point starts from the same player, so none gains by its place in the sweep."""
        own = [played_like(game, game.document) for game in self._own_games]
        games = [read_candidate(document, self.game.file) for document in own]
        version = self._version(games, self.space.scope.own_indices)
        with part_of_the_work("the game as it is"):
            [(found, players)] = school.outcomes([Course(partial(evidence_of, version))])
        if isinstance(found, InputError):
            raise found
        self.evidence = found
        return Practice(players, PRACTICE)

    def _learned(self, sampling: SweepGames) -> Iterator[Point]:
        school = School(sampling.cores)
        grid = list(grid_of(self.ranges))
        works = {}
        faults = {}
        for number, (indices, _) in enumerate(grid):
            try:
                games = self._games_at(indices)
            except InputError as error:
                faults[number] = error
            else:
                works[number] = partial(point_figures, self._version(games, indices), sampling.seed)
        practice = None if self.learns_afresh or not works else self._practice(school)
        self.has_played = True
        with closing(school.outcomes([Course(work, practice) for work in works.values()])) as each:
            for number, (_, values) in enumerate(grid):
                with part_of_the_work(f"point {number + 1} of {len(grid)}"):
                    found = faults.get(number) or next(each).found
                if isinstance(found, InputError):
                    yield Point(values, Analysis(), found.problem)
                else:
                    figures, warnings = found
                    yield Point(values, figures, warnings=warnings)

    def _solved(self) -> Iterator[Point]:
        for indices, values in grid_of(self.ranges):
            try:
                games = self._games_at(indices)
                answers = list(map(answers_of, games))
            except InputError as error:
                yield Point(values, Analysis(), error.problem)
                continue
            self.has_played |= any(one.why_too_large for one in answers)
            seen = partial(self._seen, Candidate(tuple(indices), ()))
            parts = (
                measure(own, seeing(self._metrics(games[setting], own, setting), seen))
                for setting, own in enumerate(answers)
            )
            yield Point(values, joined(parts))

    def _metrics(self, game: Game, answers: Answers, setting: int) -> list[Metric]:
        if self.objective:
            return metrics_of(self.objective, game, False, setting)
        metrics = find_metrics(self.wanted, game, self.top.file, "--metric", strict=False)
        usual = [] if metrics else usual_metrics(game, answers)
        return metrics + [metric for metric in usual if not is_listing(metric.name, game)]

    def _seen(self, candidate: Candidate, query: Seen) -> float | None:
        return self.space.seen(candidate, CHANGE) if query.what == CHANGE else query.value

    def _played(self, sampling: SweepGames) -> Iterator[Point]:
        """Every point is played on the same random numbers, which smooths the curves."""
        game = self.played
        grid = grid_of(self.ranges)
        timeout = read_timeout(self.top.table("run"))
        with workers_for(game.source, sampling.cores) as workers:
            while some := [values for _, values in islice(grid, workers.count)]:
                samples = [
                    Sample(game.source, game.params | v, (sampling.seed, LOOKING)) for v in some
                ]
                for values, sample in zip(some, samples, strict=True):
                    try:
                        game.check(values)
                    except InputError as error:
                        sample.failure = error.problem
                if not workers.start_up:
                    warm_up(workers, samples[0].first_game(timeout))
                bring_to(sampling.games, samples, workers, timeout)
                for values, sample in zip(some, samples, strict=True):
                    analysis = model_analysis(sample, self.wanted, self.top.file)
                    yield Point(values, narrowed(analysis, self.wanted), sample.failure)
