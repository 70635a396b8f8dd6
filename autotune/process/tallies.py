"""What each row of a Chain adds to a tally, and which places it touches on its way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autotune.core.arrays import Flags, Numbers, gather
from autotune.core.estimate import Unknown
from autotune.process import names
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.queries import Tally, Where
from autotune.process.reach import moves_from_start


def per_row(chain: Chain, tally: Tally) -> Numbers:
    """Whole numbers, but for the mean acts of a piece inside a loop of portals."""
    if tally.name in names.TALLIES:
        amounts = chain.amounts[names.TALLIES.index(tally.name)]
        return np.asarray(amounts * chain.at(tally.where)[chain.source] if tally.where else amounts)
    route, place, events, times = chain.routes.happenings
    acts = events & names.events_of(tally.name) != 0
    if tally.where:
        acts &= chain.among(tally.where)[place]
    by_route = gather(route[acts], times[acts], len(chain.routes))
    if times.dtype != object:
        by_route = by_route.astype(np.int64)
    elif not chain.exact:
        by_route = by_route.astype(float)
    return by_route[chain.route]


def whole_per_row(chain: Chain, tally: Tally) -> Numbers:
    """For a distribution, to which a mean in place of a count would not do."""
    amounts = per_row(chain, tally)
    if amounts.dtype != np.int64:
        raise Unknown("is out of reach: the game has a loop of portals.")
    return amounts


def touched(chain: Chain, reachable: Flags) -> Flags:
    """The places that a pawn can start on, land on or be carried to."""
    places = np.zeros(chain.places.numbers.stop, np.bool_)
    places[chain.place[reachable]] = True
    played = np.zeros(len(chain.routes), np.bool_)
    played[chain.route[reachable[chain.source]]] = True
    happenings = chain.routes.happenings
    places[happenings.place[played[happenings.route]]] = True
    return places


def stopped_at(chain: Chain, hits: Flags) -> Chain:
    """The same game, but some rows lead to a new last state, which is its only finish."""
    ending = np.append(np.where(chain.ending != 0, Ending.HOLE, 0), Ending.FINISH)
    return replace(
        chain,
        target=np.where(hits, chain.size, chain.target),
        ending=ending.astype(np.int64),
        place=np.append(chain.place, chain.place[0]),
        progress=np.append(chain.progress, 0),
    )


def until(chain: Chain, where: Where) -> Chain:
    """The game, which is finished as soon as the pawn touches one of some places."""
    route, place, events, _ = chain.routes.happenings
    on_the_way = chain.among(where)[place] & (events & names.ANY_PIECE != 0)
    surely, perhaps = np.zeros((2, len(chain.routes)), np.bool_)
    surely[route[on_the_way & (events & names.LOOPED == 0)]] = True
    perhaps[route[on_the_way]] = True
    there = chain.at(where)
    hits = there[chain.target] | surely[chain.route]
    stopped = stopped_at(chain, hits)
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
