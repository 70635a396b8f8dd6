"""How each kind of game goes on the interpreter, and is solved there. Nothing above asks which."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Protocol

from autotune.core import limits
from autotune.engine.best import Begin, Best
from autotune.engine.cards import CardReader
from autotune.engine.pawns import PawnReader
from autotune.engine.solved import against, no_replay
from autotune.engine.state import Engine
from autotune.engine.told import compile_told
from autotune.games.game import Game
from autotune.games.hosted.program import Purpose
from autotune.games.hosted.solving import stepwise_chain
from autotune.games.hosted.strong import strong_on
from autotune.games.pawn_game import PawnGame
from autotune.games.rules_game import RulesGame, chain_of_program, for_play
from autotune.games.strong_play import strong_play
from autotune.learner.strong import Strong
from autotune.process.chain import Chain
from autotune.process.play import ALONE, BEST, STRONG, Play
from autotune.rules.compiler import compile_game
from autotune.rules.program import Program
from autotune.rules.stepping import Stepper
from autotune.solver.best_play import no_best_play
from autotune.solver.policy import Unbounded, Unsettled

# Positions of all the pawns, past which each plays as if alone. So many take a few seconds.
_SMALL_TABLE = 200_000


class Setup(Protocol):
    def engine(self, play: Play) -> Engine: ...

    def best(self, play: Play, style: str) -> Best:
        """For the seats that have this style in the `play`: best, or alone."""

    def strong(self) -> Strong:
        """It is the very player that the game's figures have, or would have."""


def setup_of(game: Game) -> Setup:
    if isinstance(game, PawnGame):
        return _PawnSetup(game)
    assert isinstance(game, RulesGame)
    return _RulesSetup(game)


def _at_every_choice(program: Program) -> Program:
    """A style's pick is taken by its player, who may make a mistake."""
    return replace(program, follows_styles=False)


def _stepper(program: Program) -> Stepper:
    program = _at_every_choice(program)
    return Stepper(program, program.machine())


def _chain(play: Play, begin: Begin | None, program: Program) -> Chain:
    program = _at_every_choice(begin(program) if begin else program)
    return chain_of_program(program, play, None, limits.STATES, no_replay)


class _RulesSetup:
    def __init__(self, game: RulesGame) -> None:
        self._game = game

    def _program(self, play: Play) -> Program:
        return compile_game(for_play(self._game.book, play, self._game.styles))

    def engine(self, play: Play) -> Engine:
        told = compile_told(for_play(self._game.book, play, self._game.styles))
        return Engine(CardReader(_stepper(told.program), told))

    def best(self, play: Play, style: str) -> Best:
        return Best(partial(self._solved, play), play.aim)

    def strong(self) -> Strong:
        return strong_play(self._program, self._game.play.by(STRONG))

    def _solved(self, play: Play, begin: Begin | None) -> Chain:
        if play == self._game.play and not begin:
            return self._game.chain  # which the figures may have solved by now
        return _chain(play, begin, self._program(play))


class _PawnSetup:
    def __init__(self, game: PawnGame) -> None:
        self._game = game
        self._hosting = game.template().hosting(())

    def engine(self, play: Play) -> Engine:
        program = self._hosting.program(play, Purpose.TELLING)
        return Engine(PawnReader(_stepper(program), self._hosting))

    def best(self, play: Play, style: str) -> Best:
        if style == ALONE or self._game.seats == 1:
            return self._alone
        if self._game.can_play_alone:
            return Best(partial(self._at_a_small_table, play), None, otherwise=self._alone)
        return Best(partial(self._solved, play, Purpose.CHOOSING), None)

    def strong(self) -> Strong:
        purpose = Purpose.ALONE if self._game.seats == 1 else Purpose.TABLE
        return strong_on(self._hosting, self._game.play.by(STRONG), purpose)

    @cached_property
    def _alone(self) -> Best:
        play = Play((BEST,), aim=self._hosting.aim)
        return Best(partial(self._solved, play, Purpose.ALONE), play.aim)

    def _solved(self, play: Play, purpose: Purpose, begin: Begin | None) -> Chain:
        return stepwise_chain(self._hosting, play, purpose, partial(_chain, play, begin))

    def _at_a_small_table(self, play: Play, begin: Begin | None) -> Chain:
        def solve(program: Program) -> Chain:
            program = _at_every_choice(begin(program) if begin else program)
            try:
                return against(program, play, _SMALL_TABLE, ALONE, self._alone.shares)
            except (Unbounded, Unsettled) as why:
                raise no_best_play(why, self._game.file, play) from None

        return stepwise_chain(self._hosting, play, Purpose.CHOOSING, solve)
