"""What each row of a Chain adds to a tally, and which places it touches on its way."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from autotune.core.arrays import Flags, Ints, Numbers
from autotune.core.estimate import Unknown
from autotune.process import names
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.queries import PAYOUT, ROUNDS, Tally, Target
from autotune.process.reach import moves_from_start

_MANY_ROWS = 250_000  # past which it pays to save memory


def _rounds(chain: Chain) -> Ints:
    """Each turn of the first seat is a round begun."""
    assert chain.seating
    seats = chain.players.count if chain.players else 1
    waits = -chain.seating.seat.astype(np.int64) % seats
    return np.asarray((chain.turns + (seats - 1 - waits)[chain.source]) // seats)


def _added(chain: Chain, tally: Tally) -> tuple[Numbers, int | None]:
    if type(tally) is Tally and tally.name in names.TALLIES:
        amounts = chain.amounts[names.TALLIES.index(tally.name)]
        return amounts * chain.at(tally.where)[chain.source] if tally.where else amounts, 1
    if tally in (PAYOUT, ROUNDS):
        return -chain.cost if tally == PAYOUT else _rounds(chain), 1
    amounts, unit, _ = chain.routes.added(tally)
    if unit and len(chain.route) > _MANY_ROWS:
        amounts = amounts.astype(np.min_scalar_type(-1 - np.abs(amounts).max()))
    return amounts[chain.route], unit


def per_row(chain: Chain, tally: Tally) -> Numbers:
    """Whole numbers if they all are, of whatever size will do; else as the chain's chances are."""
    amounts, unit = _added(chain, tally)
    if not chain.exact:
        return amounts if unit == 1 else (amounts / (unit or 1)).astype(float)
    if not unit and amounts.dtype != object:
        raise Unknown("has no fraction within reach.")
    return np.asarray(amounts.astype(object) * (Fraction(1, unit) if unit and unit > 1 else 1))


def true_per_row(chain: Chain, tally: Tally) -> Numbers:
    """For a spread, to which a mean in place of a count would not do."""
    if _added(chain, tally)[0].dtype == object:
        raise Unknown("is out of reach: the game has a loop of portals.")
    return per_row(chain, tally)


def in_units(chain: Chain, tally: Tally) -> tuple[Ints, Fraction]:
    """For a distribution: whole numbers, and what each stands for."""
    true_per_row(chain, tally)
    amounts, unit = _added(chain, tally)
    if not unit:
        raise Unknown("is out of reach: its amounts have too many digits.")
    return amounts.astype(np.int64), Fraction(1, unit)


def touched(chain: Chain, reachable: Flags) -> Flags:
    """The places that a pawn can start on, land on or be carried to."""
    places = np.zeros(chain.places.numbers.stop, np.bool_)
    places[chain.place[reachable]] = True
    played = np.zeros(len(chain.routes), np.bool_)
    played[chain.route[reachable[chain.source]]] = True
    happenings = chain.routes.happenings
    places[happenings.place[played[happenings.route]]] = True
    return places


def stopped_at(chain: Chain, hits: Flags, turn: Ints | int = 1) -> Chain:
    """The same game, but some rows lead to a new last state, which is its only finish.

    Such a row counts its turns up to the `turn` in which it gets there.
    """
    ending = np.append(np.where(chain.ending != 0, Ending.HOLE, 0), Ending.FINISH)
    amounts = chain.amounts.copy()
    amounts[names.TURNS] = np.where(hits, turn, chain.turns)
    return replace(
        chain,
        first=np.append(chain.first, chain.first[-1]),
        target=np.where(hits, chain.size, chain.target).astype(chain.target.dtype),
        amounts=amounts,
        ending=ending.astype(np.int64),
        place=np.append(chain.place, chain.place[0]),
        progress=np.append(chain.progress, 0),
    )


def until(chain: Chain, where: Target) -> Chain:
    """The game, finished as soon as the pawn touches one of some places, or a tally is added to."""
    if where == PAYOUT:
        return stopped_at(chain, chain.cost < 0)
    if isinstance(where, Tally):
        true_per_row(chain, where)
        turn = chain.routes.added(where).turn[chain.route]
        return stopped_at(chain, turn > 0, turn)
    route, place, events, _ = chain.routes.happenings
    on_the_way = chain.among(where)[place] & (events & names.ANY_PIECE != 0)
    surely, perhaps = np.zeros((2, len(chain.routes)), np.bool_)
    surely[route[on_the_way & (events & names.LOOPED == 0)]] = True
    perhaps[route[on_the_way]] = True
    there = chain.at(where)
    hits = there[chain.target] | surely[chain.route]
    stopped = stopped_at(chain, hits, np.where(chain.ending[chain.target], chain.turns, 1))
    # Only a pawn that has not been there yet can be in doubt.
    if (perhaps[chain.route] & ~hits & (moves_from_start(stopped) >= 0)[chain.source]).any():
        raise Unknown("is out of reach: the square is inside a loop of portals.")
    # A start that is also an ending is reached by coming back to it.
    if there[chain.start] and (chain.ending[chain.start] or not chain.ending[there].any()):
        return replace(stopped, start=chain.size)
    return stopped


def first_unreached(chain: Chain, places: Sequence[int]) -> int | None:
    """The first of these places that no pawn can get to."""
    if not places:
        return None
    reached = touched(chain, moves_from_start(chain) >= 0)
    return next((place for place in places if not reached[place]), None)
