"""The tables of the bare board that the low-rank update reads, and room for it to work in."""

import numpy as np

from autotune.core.arrays import Floats, gather
from autotune.core.records import Table, blank_table, table_of
from autotune.process.kernels.pawn import PawnDeed, PieceRow
from autotune.process.kernels.process import Process
from autotune.process.names import MOVES, PIECES, TALLIES, Ending
from autotune.search.steering.kernels.low_rank import Act, Bare, OwnPiece, Portion, Swap, Update
from autotune.solver.factor import Factor, Matrix
from autotune.solver.kernels.elimination import solve_right_abreast

_MOST_CELLS = 20_000_000  # of each table: 160 MB
_LONGEST = 1e6  # mean moves of the bare game; the update subtracts such figures
# The matrix of k nodes takes about k^3 / 3 multiplications, four at a go; a full solve takes some
# 50 for each step of the Process.
_WORK_A_STEP = 3 * 4 * 50 / 4
_PIECES_A_SWAP = 1.5  # as only those that move the pawn count, and the others are often a third
_LEGS_A_SWAP = 4  # room for a portal with a chance that leads onto another
_LEAST_LEAK = 1e-100  # keeps a trap solvable, and shows it as a very long game
_GAINS = len(TALLIES) + len(Ending)


def no_bare() -> Bare:
    floats = np.zeros((0, 0))
    ints = np.zeros(0, np.int64)
    return Bare(floats, floats, ints, ints, ints, blank_table(OwnPiece, 0), 0)


def most_swaps(process: Process[PawnDeed]) -> int:
    """Past which the full solve is quicker."""
    return int((_WORK_A_STEP * process.filled["steps"][0]) ** (1 / 3))


def bare_of(
    process: Process[PawnDeed], lying: Table[PieceRow], places: int, pieces: int, squared: bool
) -> Bare | None:
    """Of the open board, on which only its own pieces are `lying`. None if it wouldn't pay."""
    nodes = process.nodes
    deeds = process.deeds
    size = len(nodes)
    swappable = np.flatnonzero(nodes["swappable"])
    swappable = swappable[np.argsort(nodes["place"][swappable], kind="stable")]
    columns = len(swappable)
    if size * columns > _MOST_CELLS or pieces * columns / places > _PIECES_A_SWAP * most_swaps(
        process
    ):
        return None
    source = process.source
    target = process.target.astype(np.int64)
    chance = process.chance.copy()
    ending = nodes["ending"].astype(np.int64)
    factors = Factor(Matrix(source, target, chance, np.where(ending, 1, _LEAST_LEAK))).factors
    own = [
        OwnPiece(place, kind)
        for place, events, _ in np.asarray(lying).tolist()
        for kind in range(len(PIECES))
        if events >> kind & 1
    ]
    counts = np.zeros((size, columns + _GAINS + len(own)))
    counts[swappable, np.arange(columns)] = 1
    for tally in range(len(TALLIES)):
        counts[:, columns + tally] = gather(source, chance * process.amounts[:, tally], size)
    counts[np.arange(size), columns + len(TALLIES) + ending] = ending != 0
    for column, piece in enumerate(own, columns + _GAINS):
        acts = (deeds["place"] == piece.place) & (deeds["events"] >> piece.kind & 1 != 0)
        counts[:, column] = gather(source, chance * acts, size)
    solve_right_abreast(factors, counts)
    if not counts[:, columns + MOVES].max() < _LONGEST:
        return None
    again: Floats = np.zeros((0, 0))
    if squared:
        again = counts[:, : columns + MOVES + 1] * ((nodes["midway"] == 0) & (ending == 0))[:, None]
        solve_right_abreast(factors, again)
    return Bare(
        counts=counts,
        squared=again,
        swappable=swappable,
        onward=target[process.first[swappable]],
        first_on=np.searchsorted(nodes["place"][swappable], np.arange(places + 1)),
        own_pieces=table_of(OwnPiece, own),
        start=int(process.filled["start"][0]),
    )


def new_update(bare: Bare, process: Process[PawnDeed], all_pieces: int, pieces: int) -> Update:
    """`process` becomes its own. The nodes that pieces add are kept there, so it needs room."""
    rows = min(most_swaps(process), len(bare.swappable))
    swaps = pieces * int(np.diff(bare.first_on).max(initial=0))
    legs = _LEGS_A_SWAP * swaps + all_pieces
    return Update(
        process=process,
        swaps=blank_table(Swap, swaps),
        gains=np.zeros((swaps, _GAINS)),
        legs=blank_table(Portion, legs),
        waiting=blank_table(Portion, legs),
        acts=blank_table(Act, legs),
        shares=blank_table(Portion, 1 + swaps + legs),
        moved=np.zeros(rows, np.int64),
        watched=np.zeros(rows, np.int64),
        matrix=np.zeros((rows, rows)),
        vector=np.zeros(rows),
        visits=np.zeros(len(bare.swappable)),
    )
