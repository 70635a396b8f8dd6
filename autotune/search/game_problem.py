"""A goal file whose game is solved, and how its candidates are scored."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Protocol, TypeVar, cast

import tomlkit

from autotune.answers.answers import answers_for, answers_of
from autotune.core.clock import OutOfTime
from autotune.core.cores import usable_cores
from autotune.core.errors import InputError
from autotune.core.files import Document, in_lines, text_of, to_toml
from autotune.formats.across import game_in
from autotune.formats.load import read_game
from autotune.formats.table_sheets.linking import files_of
from autotune.games.game import Game
from autotune.metrics.evaluator import (
    Estimates,
    Evaluation,
    Posed,
    estimates_of,
    queries_of,
    seeing,
)
from autotune.metrics.goals import metrics_of, settings_of
from autotune.metrics.registry import Metric
from autotune.process.chain import Chain
from autotune.process.positions import TooLarge
from autotune.process.queries import Seen
from autotune.search.confirming import confirmed, on_fresh_games
from autotune.search.problem import LARGEST_SEED, Problem
from autotune.search.screening import screened
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.one_player import needs_learning, own_games, version_in
from autotune.search.spaces.space import Coverage, Space
from autotune.search.strong.players import Classroom
from autotune.search.strong.versions import InSetting, Version, confirmation
from autotune.study.folder import GAME, GOAL, START

Candidate = TypeVar("Candidate")
_DEAR_TABLE = 100_000  # positions of all the pawns, which take as long as playing does
_DEAR_ROWS = 20_000  # a few milliseconds even for the compiled scorer


class SolvedSpace(Space[Candidate], Protocol):
    @property
    def coverage(self) -> Coverage: ...

    def finer(self, times: int) -> "SolvedSpace[Candidate]":
        """With more steps in each range that was given none."""

    def chain(self, candidate: Candidate) -> Chain:
        """From the values in its slots. Raises InputError if it is illegal."""

    def game(self, candidate: Candidate) -> Game:
        """Whose places and players the metrics are about."""

    def seen(self, candidate: Candidate, what: int) -> float | None:
        """The answer to a query that is `Seen`."""

    def blemishes_of(self, candidate: Candidate) -> tuple[float, ...]:
        """Among those that meet the goal, the lowest is the best."""


def _whole_text(game: Game) -> str:
    """A game's own file lacks the rows of its sheets."""
    return to_toml(in_lines(game.document)) if game.sheets else text_of(game.file, game.document)


@dataclass(frozen=True, eq=False, kw_only=True)
class GameProblem(Problem[Candidate]):
    game: Game
    space: SolvedSpace[Candidate]
    start: Game | None = None  # that `start_from` names
    fineness: int = 1
    texts: Mapping[str, str] = field(default_factory=dict)  # of the copies, if not yet in files

    def finer(self, times: int) -> "GameProblem[Candidate]":
        return replace(self, space=self.space.finer(times), fineness=times) if times > 1 else self

    def copies(self) -> dict[str, str]:
        """With their comments, if they came from files. The copied goal names the copied games."""
        goal = tomlkit.parse(self.texts.get(GOAL) or text_of(self.file, self.document))
        goal["game"] = GAME
        games = {GAME: self.game}
        if self.start:
            goal["start_from"] = START
            games[START] = self.start
        texts = {name: self.texts.get(name) or _whole_text(game) for name, game in games.items()}
        return {GOAL: goal.as_string(), **texts}

    def sources(self) -> list[Path]:
        """But for the start, which is often the result of the very study that moves aside."""
        goal = [Path(self.file)] if self.file else []
        return goal + files_of(self.game)

    def tuned_game(self) -> Game:
        return self.game

    def sheets(self) -> Mapping[str, bytes]:
        return self.game.sheets

    def needs_our_sampler(self, on_a_cluster: bool) -> str:
        return "--scheduler" if on_a_cluster else "[repair]" if "repair" in self.document else ""

    def can_save(self, document: Document) -> bool:
        if not self.game.has_pawns:  # reading rules checks no value that playing them hasn't
            return True
        try:
            game = read_game(document, "")
            for number, setting in enumerate(settings_of(self.objective)):
                metrics_of(self.objective, game_in(game, setting, self.file), False, number)
        except InputError:
            return False
        return True

    @cached_property
    def games(self) -> list[Game]:
        """The designer's own, in each setting."""
        return own_games(self.game, settings_of(self.objective), self.file)

    @cached_property
    def spaces(self) -> list[GameSpace]:
        """By setting. A repair has none: its candidates are read again for each."""
        if not isinstance(space := self.space, GameSpace):
            return []
        return [
            space.under(setting, game, is_better_played(game)) if setting.values else space
            for setting, game in zip(settings_of(self.objective), self.games, strict=True)
        ]

    @cached_property
    def metrics_on(self) -> Callable[..., list[Metric]]:
        """Of a game, and the number of its setting."""
        return lru_cache(maxsize=16 * len(self.games))(
            lambda game, setting=0: metrics_of(self.objective, game, False, setting)
        )

    @cached_property
    def _already_solved(self) -> Candidate | None:
        """The candidate that is the designer's own game, which was solved to choose the strategy.

        A pawn's candidate is never quite that game, since it is always given a purse.
        """
        return None if self.start or self.game.has_pawns else self.space.own()

    def pose(self, candidate: Candidate, setting: int = 0) -> Posed:
        space = cast(SolvedSpace[Candidate], self.spaces[setting]) if self.spaces else self.space
        if candidate == self._already_solved:
            answers = answers_of(self.games[setting])
        else:
            answers = answers_for(lambda: space.chain(candidate))
        game = space.game(candidate)
        if not self.spaces and (one := settings_of(self.objective)[setting]).values:
            game = version_in(one, self.games[setting], space.document(candidate), self.file)
            answers = answers_of(game)
        metrics = self.metrics_on(game, setting)
        return Posed(answers, seeing(metrics, partial(_seen, space, candidate)))

    @cached_property
    def learns(self) -> bool:
        return any(
            needs_learning(game, partial(self.metrics_on, game, setting))
            for setting, game in enumerate(self.games)
        )

    def version(self, candidate: Candidate) -> Version:
        """For strong play to learn. Raises InputError if it is illegal."""
        with suppress(TooLarge):
            self.space.chain(candidate)
        document = self.space.document(candidate)
        version = []
        for number, setting in enumerate(settings_of(self.objective)):
            space = cast(SolvedSpace[Candidate], self.spaces[number])
            game = version_in(setting, self.games[number], document, self.file)
            metrics = metrics_of(self.objective, game, False, number)
            metrics = seeing(metrics, partial(_seen, space, candidate))
            version.append(InSetting(game.document, game.file, metrics, setting.words))
        return version

    def confirming(self, candidate: Candidate) -> Callable[[Classroom], Evaluation]:
        """The work of judging it by strong play, which any machine can do."""
        version = self.version(candidate)
        seed = self.settings.seed
        return partial(confirmation, version, self.objective, seed, self._fresh(candidate))

    def evaluate(self, candidate: Candidate) -> Evaluation:
        """Raises InputError if it is no legal game."""
        try:
            return self._evaluate(candidate)
        except InputError as error:
            self.refusals.add(candidate, error)
            raise

    def _evaluate(self, candidate: Candidate) -> Evaluation:
        if self.learns:
            evaluation = self.confirming(candidate)(Classroom(None, usable_cores()))
            return self.with_blemishes(candidate, evaluation)
        posed = [self.pose(candidate, setting) for setting in range(len(self.games))]

        def estimates(games: int, seed: int) -> Estimates:
            return _estimates([Posed(one.again(games, seed), metrics) for one, metrics in posed])

        seed = self.settings.seed
        if usual := max(one.likely_games(queries_of(metrics)) for one, metrics in posed):
            evaluation = confirmed(self.objective, estimates, usual, seed, self._fresh(candidate))
        elif len(posed) == 1 and (ruled_out := screened(self.objective, posed[0], seed)):
            return Evaluation(ruled_out)
        else:
            evaluation = Evaluation(_estimates(posed))
            is_sampled = any(one.sampled_interval for one in evaluation.estimates.values())
            if is_sampled and self.verdict(evaluation).met:
                usual = max(one.answers.games for one in posed)
                again = on_fresh_games(
                    self.objective, estimates, evaluation.estimates, usual, self._fresh(candidate)
                )
                # If it holds, the first figures stay, since they are those that `analyze` gives.
                evaluation = again if again.provisional else replace(evaluation, fresh=again.fresh)
        return self.with_blemishes(candidate, evaluation)

    def with_blemishes(self, candidate: Candidate, evaluation: Evaluation) -> Evaluation:
        if not self.verdict(evaluation).met:
            return evaluation
        return replace(evaluation, blemishes=self.space.blemishes_of(candidate))

    def _fresh(self, candidate: Candidate) -> int:
        """A seed of its own, which no search begins with."""
        own = zlib.crc32(repr(self.space.params(candidate)).encode())
        return self.settings.seed + own + LARGEST_SEED

    def evaluation(self, candidate: Candidate) -> Evaluation | None:
        """The solver's. None if it is no legal game, or there was no time to find that out."""
        try:
            return self.evaluate(candidate)
        except (InputError, OutOfTime):
            return None


def _seen(space: SolvedSpace[Candidate], candidate: Candidate, query: Seen) -> float | None:
    return space.seen(candidate, query.what)


def _estimates(posed: Sequence[Posed]) -> Estimates:
    return {name: found for one in posed for name, found in estimates_of(*one).items()}


def is_better_played(game: Game) -> bool:
    """Whether its candidates are better played than solved."""
    if not (solution := answers_of(game).solution):
        return True
    sitting = solution.rules.sitting
    return bool(sitting and not sitting.chooses and sitting.positions(rotates=False) > _DEAR_TABLE)


def is_dear(problem: GameProblem[Candidate]) -> bool:
    """Whether scoring a candidate takes far longer than fitting the figures so far."""
    return any(map(_is_dear, problem.games))


def _is_dear(game: Game) -> bool:
    if not (solution := answers_of(game).solution):
        return True
    chain = solution.rules
    is_long = not game.has_pawns and len(chain.target) > _DEAR_ROWS
    has_effects = game.has_pawns and game.has_rules_as_text
    return bool(chain.chooser or chain.sitting or is_long or has_effects)
