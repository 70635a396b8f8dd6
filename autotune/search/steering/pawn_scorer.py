"""The Scorer of a lone pawn's game."""

from functools import cached_property

import numpy as np

from autotune.core import limits
from autotune.core.records import Table, table_of
from autotune.games.kernels.steps import PawnLister, lister_of, new_pawn_process
from autotune.games.kernels.tables import Outcome, Place, arrange, share_out
from autotune.games.pawn_game import PawnTemplate
from autotune.games.tables import START_MONEY, Tables
from autotune.metrics.goals import Goal
from autotune.process import names
from autotune.process.kernels.moves import Rows, new_rows
from autotune.process.kernels.pawn import PawnDeed, PieceRow, new_pieces
from autotune.process.kernels.process import DONE, STUCK, Process, list_nodes
from autotune.process.queries import Formula, Query
from autotune.search.spaces.knobs import as_number
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.shape import Shape
from autotune.search.steering.bare import bare_of, new_update, no_bare
from autotune.search.steering.kernels import slots
from autotune.search.steering.kernels.asks import MOVES_VARIANCE, UNREACHED, Ask
from autotune.search.steering.kernels.full import ANY_WORK
from autotune.search.steering.kernels.low_rank import Bare
from autotune.search.steering.kernels.means import Extras, Means
from autotune.search.steering.kernels.pawn import PawnTables
from autotune.search.steering.pawn_asks import Asker
from autotune.search.steering.scorer import MOST_STEPS, NoAnswer, Size

_FILL = 6  # entries of the factors for each step, to begin with
_NODES_A_PLACE = 4  # one for each phase of a move; a piece may add as many
_STEPS_A_PIECE = 8
_LOW_RANK_CREDIT = 4  # failures of the update at the outset, before it is given up
_NOT_HELD = -1


class PawnScorer:
    def __init__(self, shape: Shape, low_rank: bool, ignores_effects: bool) -> None:
        assert isinstance(shape.template, PawnTemplate)
        game = shape.template.game
        self._shape = shape
        self._tables = shape.template.tables
        self._start = game.start
        self._places = game.places.numbers.stop
        self._pieces = shape.layout.pieces
        self._feeds, self._writes, self._numbers = _slot_tables(shape, self._tables)
        only_pieces = all(f.slot[0] == "spare" or f.slot == START_MONEY for f in shape.feeds)
        self._low_rank = low_rank and only_pieces and self._pieces > 0
        listed = None if _chooses(self._tables) else self._listed()
        is_layered = (game.purse and game.purse.win_at) or (game.board and game.board.rolls)
        may_steer = game.script.is_empty or ignores_effects
        self._is_steered = bool(listed) and not is_layered and may_steer
        room, self._lying = listed or (new_pawn_process(0, 0), new_pieces(0).in_use)
        process = room.trimmed(int(room.filled["steps"][0]))
        self._process = process
        self.size = Size(
            nodes=len(process.nodes) + _NODES_A_PLACE * self._pieces + 2,
            steps=len(process.target) + _STEPS_A_PIECE * self._pieces + 2,
            fill=_FILL,
        )
        rows = int(np.diff(process.first)[process.nodes["midway"] == 0].sum()) + 1
        has_ending = bool(process.nodes["ending"].any()) or self._pieces > 0
        self._asker = Asker(game, rows, has_ending, self._low_rank)

    def _lister_of(self, tables: Tables) -> PawnLister:
        rules = tables.rules(np.zeros(len(tables.weights)))
        rules.track["placed_on"] = self._start
        return lister_of(rules)

    def _listed(self) -> tuple[Process[PawnDeed], Table[PieceRow]] | None:
        """The game without the pieces to place, with its room. None if it is too large to steer."""
        tables = self._tables.copy()
        lister = self._lister_of(tables)
        rules = lister.rules
        rules.track["open"] = self._low_rank
        arrange(rules, tables.draw)
        share_out(tables.odds(float), rules.chances, 1.0, 0.0)
        nodes = _NODES_A_PLACE * self._places * max(int(rules.track["laps"][0]), 1)
        steps = nodes * (tables.rolls + 1) // _NODES_A_PLACE + len(rules.outcomes)
        while steps <= MOST_STEPS:
            process = new_pawn_process(nodes, steps)
            status = list_nodes(lister, process, ANY_WORK)
            # The update needs half of the room for the nodes that pieces add.
            has_room = not self._low_rank or 2 * process.keys.counted[0] <= nodes + 2
            if status == DONE and has_room:
                return process, lister.pieces.in_use
            if status == STUCK:
                break
            nodes *= 2
            steps *= 2
        return None

    @cached_property
    def _bare(self) -> Bare | None:
        if not (self._low_rank and self._is_steered):
            return None
        squared = MOVES_VARIANCE in self._asker.asked
        return bare_of(self._process, self._lying, self._places, self._pieces, squared)

    def ask(self, query: Query, goal: Goal) -> Ask | Formula:
        if not self._is_steered:
            raise NoAnswer
        return self._asker.answer(query, goal)

    def room(self, size: Size) -> tuple[PawnTables, Process[PawnDeed], Rows]:
        tables = self._tables.copy()
        lister = self._lister_of(tables)
        asked = self._asker.asked
        bare = self._bare or no_bare()
        listed = self._listed() if self._bare else None
        to_update = listed[0] if listed else new_pawn_process(0, 0)
        game = PawnTables(
            slots=slots.Slots(
                feeds=table_of(slots.SlotFeed, self._feeds),
                writes=self._writes,
                numbers=self._numbers,
                cells=tables.cells,
                odds=tables.odds(float),
                shares_mouths=any(f.slot[::3] == ("portal", "from") for f in self._shape.feeds),
            ),
            lister=lister,
            bare=bare,
            update=new_update(bare, to_update, len(lister.pieces.lying), self._pieces),
            credit=np.array([_LOW_RANK_CREDIT if self._bare else 0]),
            means=Means(
                totals=np.zeros(len(names.TALLIES)),
                endings=np.zeros(len(names.Ending)),
                uses=np.zeros((self._places, len(names.PIECES))),
                extras=table_of(
                    Extras, [Extras(MOVES_VARIANCE in asked, UNREACHED in asked, 0, 0)]
                ),
            ),
            scene=self._asker.scene(),
            touched=np.zeros(self._places, np.bool_),
        )
        rows = new_rows(size.nodes, 2 * size.steps, 2 * size.steps + limits.HOPS_IN_A_MOVE)
        return game, new_pawn_process(size.nodes, size.steps), rows


def _chooses(tables: Tables) -> bool:
    outcomes = tables.table(Outcome)
    forks = tables.table(Place)["way_count"] > 1
    return bool(outcomes["optional"].any() or outcomes["pick_count"].any() or forks.any())


def _slot_tables(
    shape: Shape, tables: Tables
) -> tuple[list[slots.SlotFeed], Table[slots.SlotWrite], np.ndarray]:
    feeds: list[slots.SlotFeed] = []
    writes: list[slots.SlotWrite] = []
    numbers: list[float] = []
    listed: dict[tuple[int, object], int] = {}
    for feed in shape.feeds:
        slot = tables.slots[feed.slot]
        options = feed.options
        row = slots.SlotFeed(
            feed.cell,
            _NOT_HELD,
            float(slot.value),
            0,
            1,
            slots.NOT_LISTED,
            len(writes),
            len(slot.writes),
        )
        if isinstance(options, Steps) and options.is_even and feed.number is as_number:
            row.low = float(options.low)
            row.step = float(options.step)
        elif options is not None:
            if (key := (id(options), feed.number)) not in listed:
                listed[key] = len(numbers)
                numbers += [float(feed.value(index)) for index in range(len(options))]
            row.listed = listed[key]
        feeds.append(row)
        writes += [slots.SlotWrite(*write) for write in slot.writes]
    return feeds, table_of(slots.SlotWrite, writes), np.array(numbers, np.float64)
