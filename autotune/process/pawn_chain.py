"""The Chain of one pawn: its Process, seen only at the positions."""

from dataclasses import replace

import numpy as np

from autotune.core import limits
from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.process.budget import with_budget
from autotune.process.chain import Chain
from autotune.process.kernels.moves import Rows, follow_moves, new_rows
from autotune.process.kernels.process import DONE, NO_ROOM
from autotune.process.loops import without_loops
from autotune.process.names import Ending
from autotune.process.pawn_legend import PawnLegend, too_large, too_tangled
from autotune.process.routes import Legs, Routes
from autotune.process.standings import by_play_left


def pawn_legend(routes: Routes) -> PawnLegend:
    """Of routes that `chain_of` has made."""
    assert isinstance(routes.legend, PawnLegend)
    return routes.legend


def _rows_of(legend: PawnLegend) -> tuple[Rows, int]:
    process = legend.process
    room = 2 * len(process.target) + limits.HOPS_IN_A_MOVE
    while True:
        checkpoint()
        rows = new_rows(len(process.nodes), min(room, limits.ROWS + limits.DIE_RESULTS), room)
        status = follow_moves(process, len(process.nodes), rows, 0.0)
        if status != NO_ROOM:
            return rows, status
        if room > limits.ROWS:
            raise too_large(legend.file)
        room *= 4


def chain_of(legend: PawnLegend) -> Chain:
    """Raises InputError for a game whose moves can't be followed, as with a loop of portals."""
    rows, status = _rows_of(legend)
    if status != DONE:
        legend = without_loops(legend)
        rows, status = _rows_of(legend)
    process = legend.process
    if status != DONE:
        raise too_tangled(legend.file, process.nodes["place"][rows.counted["node"][0]])
    size = rows.counted["states"][0]
    count = rows.counted["rows"][0]
    if size > limits.STATES or count > limits.ROWS:
        raise too_large(legend.file)
    if not rows.chance[:count].all():
        problem = "a move has a chance too small to compute with."
        raise InputError(legend.file, "", problem, "Keep chances above 1e-300.")
    first = rows.first[: size + 1]
    routes = Routes(
        legend=legend,
        legs=Legs(rows.last_leg[:count], rows.legs, first, rows.first_leg[: size + 1]),
        node=rows.node[:size],
        seat=np.zeros(size, np.int8),
        players=legend.players,
    )
    positions = process.nodes[rows.node[:size]]
    chain = Chain(
        first=first,
        target=rows.target[:count],
        chance=rows.chance[:count],
        fractions=lambda chain: routes.products(legend.fractions)[chain.route],
        amounts=rows.amounts[:, :count],
        route=np.arange(count),
        routes=routes,
        start=int(rows.state[process.filled["start"][0]]),
        ending=positions["ending"].astype(np.int64),
        place=positions["place"].astype(np.int64),
        progress=positions["progress"].astype(np.int64),
        state_name=routes.state_name,
        purse=legend.purse,
    )
    if legend.players and not legend.places.is_track:
        finish = chain.ending == Ending.FINISH
        return replace(
            chain, progress=by_play_left(chain.source, chain.target, chain.chance, finish)
        )
    return with_budget(chain, legend.rolls, legend.file) if legend.rolls else chain
