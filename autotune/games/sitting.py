"""From a board's open Chain to what is played: the choices are fixed, and the table is laid."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints, gather
from autotune.core.clock import OutOfTime
from autotune.core.errors import Clash, TooLargeForBestPlay
from autotune.core.estimate import Unknown
from autotune.core.jit import in_python
from autotune.core.records import Table, blank_table, cells_of
from autotune.games.board import Board
from autotune.games.game import Game
from autotune.games.hosted.program import Hosting
from autotune.games.hosted.strong import with_strong_play
from autotune.games.kernels.pawn import RESTS, STOPS, pawn_of
from autotune.process import funded, names
from autotune.process.chain import Chain
from autotune.process.kernels.moves import NO_LEG
from autotune.process.kernels.table import Standing, TableRules, Way
from autotune.process.pawn_chain import pawn_legend
from autotune.process.play import ALONE, BEST, RANDOM, Play
from autotune.process.reach import moves_from_start
from autotune.process.seats import Purse
from autotune.process.table import Sitting
from autotune.solver.best_play import no_best_play
from autotune.solver.pawn_play import Trees, chain_with_trees, lone_play
from autotune.solver.policy import Unbounded, Unsettled

_MOVES_A_SPOT = 0.5  # for each seat, in a guess at a game's length


class _Pawns(NamedTuple):
    """What some nodes' keys say."""

    phase: Ints
    lap: Ints
    streak: Ints
    again: Ints
    tries: Ints


def as_played(hosting: Hosting, chain: Chain, play: Play, money: int | None = None) -> Chain:
    """`chain` has every option at chance 1. `money` takes the place of the purse's start."""
    if money is not None and chain.purse:
        chain = replace(chain, purse=replace(chain.purse, start=money))
        hosting = hosting.starting_with(money)
    return with_strong_play(hosting, play, partial(_solved, hosting, chain, play))


def _solved(hosting: Hosting, chain: Chain, play: Play) -> Chain:
    game = hosting.game
    routes = chain.routes
    board = game.board
    assert board
    lone: dict[str, Trees] = {}
    played = chain
    styles = [RANDOM if style == RANDOM else ALONE for style in play.styles]
    if pawn_legend(routes).chooses:
        try:
            lone = {style: lone_play(routes, chain, play, style) for style in dict.fromkeys(styles)}
        except (Unbounded, Unsettled) as why:
            raise no_best_play(why, game.file, play) from None
        except OutOfTime:
            raise
        except Unknown as why:
            problem = f"best play {why}".replace("play has", "play is out of reach: it has").rstrip(
                "."
            )
            fix = 'Use fewer squares or larger steps of money, or write style = "strong" in [play].'
            refusal = TooLargeForBestPlay if ALONE in styles else Clash
            raise refusal(game.file, "play", f"{problem}.", fix) from None
        played = chain_with_trees(lone[styles[0]], play, partial(as_played, hosting, chain))
    differ = bool(lone) and (len(lone) > 1 or BEST in play.styles)
    if len(styles) < 2 or (lone and play.strong_seats) or not (board.meets or differ):
        return played
    return replace(played, sitting=_sitting(game, chain, play, [lone.get(s) for s in styles]))


def _pawns(game: Game, keys: Ints) -> _Pawns:
    distinct, index = np.unique(keys, return_inverse=True)
    bits = (game.board.squares if game.board else game.places.numbers.stop).bit_length()
    pawns = (in_python(pawn_of)(key, bits) for key in distinct.tolist())
    rows = [(p.phase, p.spot.lap, p.turn.streak, p.turn.again, p.turn.tries) for p in pawns]
    return _Pawns(*np.array(rows, np.int64).reshape(-1, len(_Pawns._fields))[index].T)


def _ways(game: Game, chain: Chain, streaks: Ints) -> Table[Way]:
    legend = pawn_legend(chain.routes)
    process = legend.process
    legs = chain.routes.legs
    last = legs.last
    ways = blank_table(Way, len(last))
    ways["target"] = chain.target
    ways["turns"] = chain.turns
    ways["cost"] = chain.cost
    ways["arrives"] = process.deeds["events"][last["deed"]] & names.STAYS == 0
    # The last step is the square's own, if it begins at a node where a pawn stops.
    before = process.target[legs.earlier["deed"][np.maximum(last["after"], 0)]]
    pawn = _pawns(game, legend.keys[before])
    acts = (last["after"] != NO_LEG) & (pawn.phase == STOPS)
    again = np.where(acts, pawn.again, chain.turns == 0)
    ways["blocked_cost"] = chain.cost - acts * process.amounts[last["deed"], names.COST]
    ways["blocked_turns"] = 1 - again
    ways["blocked_streak"] = again * np.where(acts, pawn.streak, streaks[chain.target])
    return ways


def _chances(
    chain: Chain, ways: Table[Way], trees: Trees | None, levels: int, is_open: bool
) -> Floats:
    """By level of money and way. A balance above the highest level plays as that does."""
    by_level = (trees.chances if trees else chain.chance).reshape(-1, len(chain.target))
    if not is_open:  # ways that come to the same, such as 4+5 and 3+6, are played as the first
        alike = np.column_stack([chain.source, cells_of(ways).reshape(len(ways), -1)])
        _, firsts, kind = np.unique(alike, axis=0, return_index=True, return_inverse=True)
        by_level = np.array([gather(firsts[kind.ravel()], level, len(ways)) for level in by_level])
    return by_level.take(np.arange(levels).clip(max=len(by_level) - 1), axis=0)


def table_rules(game: Game, chain: Chain, seats: Sequence[Trees | None]) -> TableRules:
    """`seats` has how each one chooses; None where that is open."""
    routes = chain.routes
    purse = chain.purse or Purse()
    board = game.board
    legend = pawn_legend(routes)
    pawn = _pawns(game, legend.keys[routes.nodes(np.arange(chain.size))])
    states = blank_table(Standing, chain.size)
    states["place"] = chain.place
    states["progress"] = chain.progress
    states["ending"] = chain.ending
    states["lap"] = pawn.lap
    states["streak"] = pawn.streak
    resting = np.full(
        (max(board.laps if board else 1, 1), int(pawn.streak.max()) + 1, game.places.numbers.stop),
        chain.start,
    )
    free = np.flatnonzero((pawn.phase == RESTS) & (pawn.tries == 0) & (chain.ending == 0))
    resting[pawn.lap[free], pawn.streak[free], chain.place[free]] = free
    kinds = list(dict.fromkeys(seats))
    levels = max(len(trees.chain.target) // len(chain.target) if trees else 1 for trees in kinds)
    ways = _ways(game, chain, pawn.streak)
    is_open = [legend.chooses and trees is None for trees in kinds]
    return TableRules(
        first=chain.first,
        ways=ways,
        chance=np.array(
            [
                _chances(chain, ways, trees, levels, one)
                for trees, one in zip(kinds, is_open, strict=True)
            ]
        ),
        style=np.array(list(map(kinds.index, seats))),
        is_open=np.array(is_open),
        unit=funded.unit_for(chain, purse),
        states=states,
        resting=resting,
        safe=chain.among([*board.safe, *_wells(board)] if board else []),
        meet=names.MEETS.index(board.meet if board else ""),
        start=chain.start,
        has_purse=int(purse.start is not None),
        purse=purse.start or 0,
        win_at=purse.win_at or 0,
        forgives=int(purse.forgives),
        restarts=int(purse.restarts),
    )


def _wells(board: Board) -> list[int]:
    return [
        at for at, square in board.special.items() if square.hold and square.hold.until_replaced
    ]


def _sitting(game: Game, chain: Chain, play: Play, lone: list[Trees | None]) -> Sitting:
    routes = chain.routes
    purse = chain.purse or Purse()
    players = game.players
    assert players and game.board
    each = zip(play.styles, lone, strict=True)
    rules = table_rules(game, chain, [None if style == BEST else trees for style, trees in each])
    spots = int(((moves_from_start(chain) >= 0) & (chain.ending == 0)).sum()) + len(
        _wells(game.board)
    )
    moves = _MOVES_A_SPOT * spots * players.count
    if purse.start is not None and chain.cost.any():
        spots *= 1 + purse.start // rules.unit // 4  # a square is reached with only some balances
    return Sitting(rules, routes, spots, moves, game.most_positions, play.mistakes)
