"""The whole table of any game on the interpreter, with a position between each two turns.

That is where players write down how things stand. Nothing above asks which kind of game it is.
"""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Protocol, cast

from autotune.core import limits
from autotune.core.errors import TooLargeForBestPlay
from autotune.core.estimate import Unknown
from autotune.core.quick import only_if_quick
from autotune.engine.alone import LonePlay
from autotune.engine.setting_up import setup_of
from autotune.engine.solved import against, no_replay
from autotune.games.game import Game
from autotune.games.hosted.kernels import cells
from autotune.games.hosted.program import Hosting, Purpose, board_of
from autotune.games.hosted.solving import stepwise_chain
from autotune.games.hosted.strong import strong_on
from autotune.games.pawn_game import PawnGame
from autotune.games.rules_game import RulesGame, chain_of_program, for_play
from autotune.games.strong_play import played_strongly
from autotune.games.tables import Exact, SlotName
from autotune.process.chain import Chain
from autotune.process.kernels.naming import Naming
from autotune.process.play import ALONE, BEST, RANDOM, STRONG, Play
from autotune.process.positions import Playable, TooLarge
from autotune.process.rules_legend import RulesLegend
from autotune.process.seats import Players
from autotune.rules.compiler import compile_game
from autotune.rules.program import Program
from autotune.solver.best_play import no_best_play
from autotune.solver.policy import Unbounded, Unsettled

SlotValues = Sequence[tuple[SlotName, Exact]]
_STATUS = cells.STATUS // cells.WORDS_A_CELL  # among a seat's counters
_STANDS_IN = "the table has too many positions for it"


class ByTurns(Protocol):
    @property
    def chains(self) -> Sequence[Chain]:
        """The table's; or one for each seat, if no pawn has a bearing on another.

        Empty, if the game can only be played. Each row is a step.
        """

    @property
    def playable(self) -> Playable: ...

    def with_values(self, values: SlotValues) -> "ByTurns | None":
        """None if the game has to be read again for these."""

    def naming(self, tally: str) -> Naming | None:
        """If it is a name of squares and cards."""

    def status_cell(self, program: Program) -> int | None:
        """Of the mover's counter that says whether they are out, if a player can be."""


def by_turns(game: Game, tells: bool) -> ByTurns:
    """If it `tells`, its log has all that happens on a board. That makes it larger."""
    if isinstance(game, PawnGame):
        return _PawnTurns(game, tells)
    assert isinstance(game, RulesGame)
    book = replace(for_play(game.book, game.play, game.styles), pauses_between_turns=True)
    return _RulesTurns(game, compile_game(book))


def legend_of(chain: Chain) -> RulesLegend:
    return cast(RulesLegend, chain.routes.legend)


def _as_solved(chain: Chain) -> Playable:
    legend = legend_of(chain)
    return Playable(legend.program, legend if chain.chooser else None)


class _RulesTurns:
    def __init__(self, game: RulesGame, program: Program, values: SlotValues = ()) -> None:
        self._game = game
        self._program = program
        self._values = values

    @cached_property
    def chains(self) -> Sequence[Chain]:
        game = self._game
        if game.chooses and game.play.strong_seats:
            return []
        program = self._program.with_values(self._values)
        with suppress(TooLarge, TooLargeForBestPlay):
            return [
                chain_of_program(program, game.play, game.players, game.most_positions, no_replay)
            ]
        return []

    @cached_property
    def playable(self) -> Playable:
        """Strong play stays the player that learned the file's own values."""
        game = self._game
        if solved := vars(self).get("chains"):  # only if they are known already
            return _as_solved(solved[0])
        own = game.solvable
        if isinstance(own, TooLarge) and not (self._values and own.playable.policy):
            return own.playable._replace(program=own.playable.program.with_values(self._values))
        try:
            return _as_solved(game.chain_of(game.book, game.play, self._values))
        except TooLarge as large:
            return large.playable

    def with_values(self, values: SlotValues) -> "ByTurns | None":
        names = [name for name, _ in values]
        if len(self._game.template(names).slots) < len(names):
            return None
        return _RulesTurns(self._game, self._program, values)

    def naming(self, tally: str) -> Naming | None:
        return None

    def status_cell(self, program: Program) -> int | None:
        return None


class _PawnTurns:
    def __init__(self, game: PawnGame, tells: bool) -> None:
        self._game = game
        self._play = game.play if game.chooses else Play((RANDOM,) * game.seats)
        self._purpose = Purpose.TELLING if tells else Purpose.CHOOSING
        self._own = game.template().hosting(())
        book = replace(game.script.book, pauses_between_turns=True)
        pausing = replace(game, script=replace(game.script, book=book, _compiled={}))
        self._table = replace(self._own, game=pausing)
        one_player = game.players and replace(game.players, count=1)
        self._lone = replace(self._own, game=replace(pausing, players=one_player))
        self._lone_chains: dict[str, Chain] = {}

    @property
    def _may_grow_rich(self) -> bool:
        """Without end. To find that out by raising the ceiling on its money takes a minute."""
        board = self._game.board
        purse = self._own.purse
        is_endless = board and board.ring and not board.laps and not purse.win_at
        return bool(is_endless) and purse.start is not None

    @property
    def _are_apart(self) -> bool:
        game = self._game
        meet = game.ties_pawns or bool(game.board and game.board.meets)
        return game.seats == 1 or not (meet or BEST in self._play.styles)

    @cached_property
    def chains(self) -> Sequence[Chain]:
        game = self._game
        if self._play.strong_seats:
            return []
        effort = only_if_quick() if self._may_grow_rich else nullcontext()
        with effort, suppress(TooLarge, TooLargeForBestPlay, Unknown):
            if self._are_apart:
                return list(map(self._lone_chain, self._play.styles))
            if len(game.places.numbers) ** game.seats <= game.most_positions:
                return [self._chain(self._table, self._play)]
        return []

    def _lone_chain(self, style: str) -> Chain:
        """To finish is best play's aim at a table too, unless a pawn can have a second try."""
        if style not in self._lone_chains:
            own_style = style
            if style in (BEST, ALONE):
                own_style = ALONE if self._play.aim or self._own.purse.restarts else BEST
            play = replace(self._play, styles=(own_style,), aim=None)
            self._lone_chains[style] = self._chain(self._lone, play)
        return self._lone_chains[style]

    def _chain(self, hosting: Hosting, play: Play) -> Chain:
        """Only a game that isn't told shows how high its money has to be followed."""
        solve = partial(self._solved, play, hosting.game.players)
        richest = limits.NUMBER
        if hosting.follows_money(self._purpose):
            chain = stepwise_chain(hosting, play, Purpose.CHOOSING, solve)
            if self._purpose is Purpose.CHOOSING:
                return chain
            richest = int(board_of(legend_of(chain).machine).house["richest"][0])
        return solve(hosting.program(play, self._purpose, richest))

    def _solved(self, play: Play, players: Players | None, program: Program) -> Chain:
        game = self._game
        if ALONE not in play.styles:
            return chain_of_program(program, play, players, game.most_positions, no_replay)
        shares = setup_of(game).best(play, ALONE).shares
        try:
            return against(program, play, game.most_positions, ALONE, shares, players)
        except (Unbounded, Unsettled) as why:
            raise no_best_play(why, game.file, play) from None

    @cached_property
    def playable(self) -> Playable:
        play = self._play
        if play.strong_seats:
            return self._with_strong_play(play)
        program = self._table.program(play, self._purpose)
        if not {BEST, ALONE} & {*play.styles}:
            return Playable(program, None, float(play.mistakes))
        if len(self.chains) == 1:
            return _as_solved(self.chains[0])
        with suppress(TooLarge, TooLargeForBestPlay):
            if BEST not in play.styles and self._game.seats > 1:
                seats = [seat for seat, style in enumerate(play.styles) if style == ALONE]
                alone = LonePlay(program, self._lone_policy(), seats)
                return Playable(program, None, float(play.mistakes), alone)
        styles = tuple(STRONG if style in (BEST, ALONE) else style for style in play.styles)
        return self._with_strong_play(replace(play, styles=styles, why_strong=_STANDS_IN))

    def _lone_policy(self) -> RulesLegend:
        play = Play((BEST,), aim=self._own.aim)
        solve = partial(self._solved, play, None)
        return legend_of(stepwise_chain(self._own, play, Purpose.ALONE, solve))

    def _with_strong_play(self, play: Play) -> Playable:
        """It looks ahead, and a pause would cut that short."""
        purpose = Purpose.ALONE if self._game.seats == 1 else Purpose.TABLE
        strong = strong_on(self._own, play, purpose)
        program = self._own.program(play, self._purpose)
        return played_strongly(replace(strong, program=program)).playable

    def with_values(self, values: SlotValues) -> "ByTurns | None":
        return None

    def naming(self, tally: str) -> Naming | None:
        board = self._game.board
        return self._own.plain.naming(tally) if board and tally in board.names else None

    def status_cell(self, program: Program) -> int | None:
        return program.own + _STATUS
