"""The Chains of a board with rules of its own: the lone pawn's, and the whole table's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from autotune.core import limits
from autotune.core.errors import Clash, TooLargeForBestPlay
from autotune.core.estimate import Infinite
from autotune.games.hosted.kernels.cells import CUT_DOWN, TALLIES
from autotune.games.hosted.program import Hosting, Purpose
from autotune.games.hosted.strong import solved_or_learned_board, with_strong_play
from autotune.games.hosted.whole_moves import in_whole_moves
from autotune.games.rules_game import chain_of_program
from autotune.process.chain import Chain, OwnMoney
from autotune.process.play import ALONE, BEST, Play
from autotune.process.positions import TooLarge
from autotune.process.queries import Named
from autotune.process.tallies import per_row
from autotune.rules.program import Program
from autotune.solver.passage import Passage
from autotune.solver.policy import Unbounded, Unsettled, optimize

_LEAST_ROOM = 16  # above the starting money, to begin with
_MORE_ROOM = 2  # times as much, for the next try
_NEVER_ALL = 10  # times more positions that the pawns could make than they do, at the very most
_NEGLIGIBLE = 1e-11  # the mean times a game that a balance is cut down, times that balance
_CUT_DOWN = Named(TALLIES[CUT_DOWN])


class _EndlessMoney(TooLargeForBestPlay):
    why = "money can grow without end, which is too much for best play"


def lone_chain(hosting: Hosting, play: Play, money: int | None = None) -> Chain:
    """`money` takes the place of the purse's start. Raises TooLarge if it can only be played."""
    hosting = hosting.starting_with(money)
    return with_strong_play(hosting, play, partial(_solved_alone, hosting, play))


def _solved_alone(hosting: Hosting, play: Play) -> Chain:
    plays_best = play.styles[0] == ALONE or 0 in play.strong_seats
    first_style = BEST if plays_best else play.styles[0]
    lone_play = replace(play, styles=(first_style,))
    try:
        steps = _listed(hosting, lone_play, Purpose.ALONE)
    except TooLarge as large:
        if hosting.game.seats > 1:
            large.table = partial(_table_chain, hosting, play, limits.STATES)
        raise
    chain = in_whole_moves(steps, hosting, play, partial(lone_chain, hosting))
    chain = replace(chain, is_cut=steps.is_cut)
    if chain.balance is not None:
        reads_money = hosting.game.script.reach.money is not None
        chain = replace(chain, own_money=OwnMoney(partial(lone_chain, hosting, play), reads_money))
    if not _needs_the_table(hosting, play):
        return chain
    return replace(
        chain, table=partial(_table_chain, hosting, play, int(np.sum(chain.ending == 0)))
    )


def _table_chain(hosting: Hosting, play: Play, lone_positions: int) -> Chain:
    """Raises TooLarge if it can only be played."""
    game = hosting.game
    if ALONE in play.styles and game.chooses:
        problem = (
            'the style "alone" is for pawns that all play it, and have no effect on each other.'
        )
        raise Clash(game.file, "play.style", problem, 'Use "best", "random" or your own.')
    is_hopeless = lone_positions**game.seats > _NEVER_ALL * game.most_positions
    if is_hopeless and not (game.chooses and BEST in play.styles):
        why = f"{game.seats} pawns make too many positions together."
        raise _too_large(hosting, play, Purpose.TABLE, why)
    solve = partial(_listed, hosting, play, Purpose.TABLE)
    return solved_or_learned_board(hosting, play, Purpose.TABLE, solve)


def _needs_the_table(hosting: Hosting, play: Play) -> bool:
    """Or else the race follows from one pawn's game."""
    game = hosting.game
    assert game.board
    seats_differ = game.chooses and (BEST in play.styles or len(set(play.styles)) > 1)
    return game.ties_pawns or (game.seats > 1 and (game.board.meets or seats_differ))


def _listed(hosting: Hosting, play: Play, purpose: Purpose) -> Chain:
    game = hosting.game
    players = game.players if purpose is Purpose.TABLE else None
    replay = partial(_listed, hosting, purpose=purpose)

    def solve(program: Program) -> Chain:
        return chain_of_program(program, play, players, game.most_positions, replay)

    return stepwise_chain(hosting, play, purpose, solve)


def stepwise_chain(
    hosting: Hosting, play: Play, purpose: Purpose, solve: Callable[[Program], Chain]
) -> Chain:
    """Balances are followed as high as any game may take them."""
    game = hosting.game
    purse = hosting.purse
    plays_best = game.chooses and BEST in play.styles
    room = (purse.win_at or max(purse.start or 0, _LEAST_ROOM)) + play.headroom
    trusted = 0  # a room that is well above any sum that the rules name
    while room <= limits.AMOUNT:
        program = hosting.program(play, purpose, (purse.start or 0) + room)
        try:
            chain = solve(program)
        except TooLarge as large:
            raise _too_large(hosting, play, purpose, large.why) from None
        if not chain.routes.added(_CUT_DOWN).amounts.any():
            return chain
        if _times_cut(chain) * room >= _NEGLIGIBLE:
            room *= _MORE_ROOM
        elif not plays_best or 0 < trusted <= room or _most_times_cut(chain) * room < _NEGLIGIBLE:
            return replace(chain, is_cut=True)
        else:  # a player could grow rich, and may see no point in it only because of the ceiling
            room = trusted = _MORE_ROOM * max(room, game.script.largest_number)
    why = "`money` can grow without end."
    if plays_best:
        fix = 'Cap it with min(), or write style = "strong" in [play].'
        problem = f"the game is too large for best play: {why}"
        raise _EndlessMoney(game.file, "play", problem, fix)
    raise _too_large(hosting, play, purpose, why)


def _too_large(hosting: Hosting, play: Play, purpose: Purpose, why: str) -> TooLarge:
    """It is played with no ceiling on its money."""
    return TooLarge(hosting.program(play, purpose), why, float(play.mistakes))


def _times_cut(chain: Chain) -> float:
    """The mean, in a game."""
    try:
        return float(Passage(chain).total(per_row(chain, _CUT_DOWN)))
    except Infinite:
        return float("inf")


def _most_times_cut(chain: Chain) -> float:
    """The same, if the seats that play their best tried for nothing else."""
    assert chain.chooser
    arena = replace(chain.chooser.arena, chance=chain.chooser.arena.chance.copy())
    deeds = chain.chooser.legend.process.deed
    cuts = chain.routes.added(_CUT_DOWN).amounts[deeds].astype(float)
    try:
        return float(optimize(arena.with_aim(cuts)).by_node[0])
    except (Unbounded, Unsettled):
        return float("inf")
