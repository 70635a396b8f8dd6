"""Every metric. A new one is a function here, and a line in docs/metrics.md."""

import math
from fractions import Fraction

import numpy as np

from autotune.core.chain import Ending, Number
from autotune.core.errors import NoValue
from autotune.objective.figures import Figures
from autotune.objective.registry import metric
from autotune.solver import graph, money, play
from autotune.solver.kernels.play import LEAD_CHANGES, TABLE_MOVES
from autotune.solver.timeline import BROKE, FINISHED, LOST, NEXT_COST, PLACE

Where = tuple[int, ...]


class Root(Fraction):
    """The square root of a fraction, which is seldom a fraction itself."""


# Played as if money never ran out


@metric()
def moves(game: Figures) -> Number:
    """mean moves until the game is over"""
    if not game.passage.ends:
        raise NoValue("is infinite: some games never end.")
    return game.passage.visits.sum()


@metric()
def moves_sd(game: Figures) -> Number:
    """standard deviation of those moves"""
    variance = game.passage.variance
    return Root(variance) if game.chain.exact else math.sqrt(variance)


@metric()
def moves_min(game: Figures) -> Number:
    """fewest moves that reach the finish"""
    distance = game.passage.distance[game.ending(Ending.FINISH) & game.passage.reachable]
    if not len(distance):
        raise NoValue("has no value: the finish can't be reached.")
    return int(distance.min())


@metric()
def moves_to_finish(game: Figures) -> Number:
    """mean moves of the players who finish"""
    return game.passage.total_given(game.passage.each_move, game.ending(Ending.FINISH))


@metric("percent")
def moves_percentile(game: Figures, share: Fraction) -> Number:
    """moves within which {}% of games are over"""
    chain, passage = game.chain, game.passage
    over = 1 if passage.ends else passage.chance(chain.ending != 0)
    if share > over + 1e-12:
        raise NoValue(f"is infinite: only {float(over):.6%} of games ever end.")
    if share < over - 1e-12:
        return game.timeline.percentile(share)
    rows = (
        passage.reachable[chain.source] & graph.leading_to(chain, chain.ending != 0)[chain.target]
    )
    longest = graph.greatest_need(chain, rows, passage.each_move)
    if longest is None:
        raise NoValue("is infinite: there is no limit to how long an unlucky game lasts.")
    return longest


@metric()
def turns(game: Figures) -> Number:
    """mean turns, missed ones too"""
    return game.passage.total(game.chain.turns)


@metric(chance=True)
def finish(game: Figures) -> Number:
    """chance to finish"""
    return game.passage.chance(game.ending(Ending.FINISH))


@metric(chance=True)
def black_hole(game: Figures) -> Number:
    """chance to fall into a hole"""
    return game.passage.chance(game.ending(Ending.HOLE))


@metric(chance=True)
def never_ends(game: Figures) -> Number:
    """chance to go on for ever"""
    return game.passage.chance(game.passage.trapped)


@metric("moves", chance=True)
def finish_within(game: Figures, count: int) -> Number:
    """chance to have finished after {} moves"""
    return game.timeline.after(count)[FINISHED]


@metric("moves", chance=True)
def lost_within(game: Figures, count: int) -> Number:
    """chance to be in a hole after {} moves"""
    return game.timeline.after(count)[LOST]


@metric("moves", "board")
def square_after(game: Figures, count: int) -> Number:
    """mean square after {} moves"""
    return game.timeline.after(count)[PLACE]


@metric(needs="money")
def cost(game: Figures) -> Number:
    """mean net spending in a game"""
    return game.passage.total(-game.chain.money)


@metric("moves", "money")
def cost_after(game: Figures, count: int) -> Number:
    """mean net spending in the first {} moves"""
    return game.timeline.after(count)[NEXT_COST]


@metric("percent", "money", fraction=False)
def cost_percentile(game: Figures, share: Fraction) -> Number:
    """net spending that {}% of games stay within"""
    chain = game.chain
    if share == 1:
        rows = game.passage.reachable[chain.source]
        most = graph.greatest_need(chain, rows, -chain.money, whole_way=True)
        if most is None:
            raise NoValue("is infinite: there is no limit to what an unlucky game costs.")
        return most
    amounts, within = money.spending(game.passage, float(share))
    return int(amounts[(within >= float(share) - money.TIE).argmax()])


@metric("place")
def visits(game: Figures, places: Where) -> Number:
    """mean moves begun on {}"""
    there = game.chain.at(places)
    if (there & game.passage.trapped).any():
        raise NoValue("is infinite: a pawn can come back there for ever.")
    return game.passage.visits[there].sum()


def _uses(game: Figures, kind: str | None = None, places: Where | None = None) -> list[Number]:
    uses = [
        times
        for (piece, at), times in game.uses.items()
        if kind in (None, piece) and (places is None or at in places)
    ]
    if not uses and places is None:
        raise NoValue(f"has no value: the game has no {kind or 'piece'}s.")
    return uses


@metric("mouth", "portals")
def portal_use(game: Figures, places: Where) -> Number:
    """mean rides a game from {}"""
    return sum(_uses(game, "portal", places))


@metric(needs="portals")
def portal_use_min(game: Figures) -> Number:
    """mean rides a game on the least used portal"""
    return min(_uses(game, "portal"))


@metric(needs="portals")
def portal_use_max(game: Figures) -> Number:
    """mean rides a game on the most used portal"""
    return max(_uses(game, "portal"))


@metric(needs="pieces")
def piece_use_min(game: Figures) -> Number:
    """mean times a game that the least used piece acts"""
    return min(_uses(game))


@metric()
def unreachable_squares(game: Figures) -> Number:
    """squares that no pawn can get to"""
    return len(game.chain.places.numbers) - int(game.touched.sum())


@metric(needs="board")
def squares_per_turn(game: Figures) -> Number:
    """mean squares rolled in a turn"""
    chain, passage = game.chain, game.passage
    rolled = np.array([detail.distance for detail in chain.details])[chain.detail]
    flow = passage.flow if passage.ends else passage.long_run[chain.source] * chain.chance
    if not (flow * chain.turns).any():
        raise NoValue("has no value: no turn ever ends.")
    return (flow * rolled).sum() / (flow * chain.turns).sum()


# Getting somewhere


@metric("place", chance=True)
def ends_at(game: Figures, places: Where) -> Number:
    """chance that the game ends at {}"""
    return game.passage.chance(game.chain.at(places) & (game.chain.ending != 0))


@metric("place", chance=True)
def reach(game: Figures, places: Where) -> Number:
    """chance ever to get to {}"""
    passage = game.until(places)
    return passage.chance(passage.chain.ending == Ending.FINISH)


@metric("place")
def moves_to(game: Figures, places: Where) -> Number:
    """mean moves until first getting to {}"""
    passage = game.until(places)
    return passage.total_given(passage.each_move, passage.chain.ending == Ending.FINISH)


@metric("place", "money")
def cost_to(game: Figures, places: Where) -> Number:
    """mean net spending until first getting to {}"""
    passage = game.until(places)
    return passage.total_given(-passage.chain.money, passage.chain.ending == Ending.FINISH)


@metric("place", chance=True)
def long_run(game: Figures, places: Where) -> Number:
    """share of moves that end on {} in the long run"""
    return game.passage.long_run[game.chain.at(places)].sum()


# With the starting money


@metric(needs="purse", chance=True)
def finish_before_bankruptcy(game: Figures) -> Number:
    """share who finish on their first purse"""
    return game.first_purse.reached


@metric(needs="purse", chance=True)
def bankrupt(game: Figures) -> Number:
    """share whose first purse runs out"""
    return game.first_purse.broke


@metric(needs="purse")
def moves_played(game: Figures) -> Number:
    """mean moves really played"""
    purse, restarts = game.first_purse, game.purse.on_bankrupt == "restart"
    if not game.first_purse_ends or (restarts and not purse.reached):
        raise NoValue("is infinite: some players never stop.")
    # Tries are alike, and it takes 1 / reached of them on average.
    return purse.moves / purse.reached if restarts else purse.moves


@metric("percent", "money", fraction=False)
def money_for(game: Figures, share: Fraction) -> Number:
    """least starting money with which {}% finish"""
    return game.money_for(share)


@metric("moves", "purse", chance=True)
def bankrupt_within(game: Figures, count: int) -> Number:
    """chance that the first purse runs out within {} moves"""
    return game.with_money(count, restarts=False).after(count)[BROKE]


@metric("moves", "purse")
def money_after(game: Figures, count: int) -> Number:
    """mean balance after {} moves"""
    return game.with_money(count, game.purse.on_bankrupt == "restart").after(count)[PLACE]


# With several players


@metric(needs="players", fraction=False)
def rounds(game: Figures) -> Number:
    """mean rounds begun"""
    return game.finite_race.rounds


@metric(needs="seconds", fraction=False)
def minutes(game: Figures) -> Number:
    """mean time at the table"""
    assert game.rules.players and game.rules.players.seconds_per_move
    return game.finite_race.moves * game.rules.players.seconds_per_move / 60


@metric(needs="players", chance=True, fraction=False)
def first_player_wins(game: Figures) -> Number:
    """chance that the first seat wins"""
    return seat_wins(game, 1)


@metric("seat", "players", chance=True, fraction=False)
def seat_wins(game: Figures, seat: int) -> Number:
    """chance that seat {} wins"""
    return game.race.wins[seat - 1]


@metric(needs="players", fraction=False)
def lead_changes(game: Figures) -> Number:
    """mean changes of leader"""
    if game.exact_lead_changes is None:
        return play.mean_of(game.sampled_races[:, LEAD_CHANGES])
    return game.exact_lead_changes


@metric(needs="players", fraction=False)
def refinement(game: Figures) -> Number:
    """game refinement: the root of the lead changes, over all moves"""
    if game.exact_lead_changes is None:
        races = game.sampled_races
        return play.refinement_of(races[:, LEAD_CHANGES], races[:, TABLE_MOVES])
    return math.sqrt(game.exact_lead_changes) / game.finite_race.moves
