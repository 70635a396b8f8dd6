"""The tables that steer a search of one shape. Threads share them, and each has its own room."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autotune.core.records import Row, Table, table_of
from autotune.games.kernels.tables import Outcome, Place, Rules, arrange, share_out
from autotune.games.kernels.unfold import unfold
from autotune.games.pawn_game import PawnTemplate
from autotune.games.tables import START_MONEY, Tables
from autotune.metrics.goals import Goal
from autotune.process import names
from autotune.process.kernels.draft import DONE, NO_ROOM, Draft, new_draft
from autotune.process.kernels.moves import new_rows
from autotune.process.queries import Ends, Formula
from autotune.search.spaces.knobs import as_number
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.shape import Shape
from autotune.search.steering.asks import Asker
from autotune.search.steering.bare import bare_of, new_update, no_bare
from autotune.search.steering.kernels import answers, slots
from autotune.search.steering.kernels.full import Full
from autotune.search.steering.kernels.means import Extras, Means
from autotune.search.steering.kernels.score import Status, Steering
from autotune.solver.kernels.elimination import new_factors

MOST_STEPS = 400_000  # of a Process that is steered: some 20 ms for a candidate
_FILL = 6  # entries of the factors for each step, to begin with
_MOST_ENTRIES = 20_000_000
_LOW_RANK_CREDIT = 4
_NOT_HELD = -1


def _copy(table: Table[Row]) -> Table[Row]:
    return table[np.arange(len(table))]


class Guide:
    def __init__(
        self,
        shape: Shape,
        goals: Sequence[Goal],
        formulas: Sequence[Formula],
        low_rank: bool = True,
    ) -> None:
        assert isinstance(shape.template, PawnTemplate)
        self.shape = shape
        self.tables = shape.template.tables
        self._start = shape.template.game.start
        self._feeds, self._writes, self._numbers = _slot_tables(shape, self.tables)
        self.places = shape.game.places.numbers.stop
        self.pieces = shape.layout.pieces
        only_pieces = all(f.slot[0] == "spare" or f.slot == START_MONEY for f in shape.feeds)
        # The update takes a trap for a fault, so it won't do for a goal that asks for one.
        traps = (g for g, f in zip(goals, formulas, strict=True) if f == Ends(names.Ending.NONE))
        wants_traps = any(goal.low > 0 or goal.push > 0 for goal in traps)
        low_rank = low_rank and only_pieces and self.pieces > 0 and not wants_traps
        outcomes = self.tables.table(Outcome)
        chooses = (outcomes["optional"] | outcomes["pick_count"]).any() or self.tables.table(Place)[
            "way_count"
        ].max() > 1
        draft = None if chooses else self._unfolded(is_open=low_rank)
        self._draft = draft or new_draft(1, 1, 1)
        nodes = self._draft.nodes[: self._draft.filled["nodes"][0]]
        self.rows = int(nodes["count"][nodes["rests"] != 0].sum()) + 1
        self._nodes, self._steps = len(nodes), int(self._draft.filled["steps"][0])
        has_ending = bool(nodes["ending"].any()) or self.pieces > 0
        self.asked = Asker(shape.game, self.rows, has_ending, low_rank, not draft).asked(
            goals, formulas
        )
        self.guessed = self.asked.guessed
        hows = self.asked.asks["how"]
        self._extras = Extras(answers.MOVES_VARIANCE in hows, answers.UNREACHED in hows, 0, 0)
        bare = None
        if low_rank and draft:
            bare = bare_of(draft, self.places, self.pieces, bool(self._extras.wants_variance))
        self.bare = bare or no_bare()
        self.is_low_rank = bare is not None

    def _rules(self) -> tuple[Tables, Rules]:
        tables = self.tables.copy()
        rules = tables.rules(np.zeros(len(tables.weights)))
        rules.track["placed_on"] = self._start
        return tables, rules

    def _unfolded(self, is_open: bool) -> Draft | None:
        """The game without its pieces. None if it is too large to steer."""
        tables, rules = self._rules()
        rules.track["open"] = is_open
        arrange(rules, tables.draw)
        share_out(tables.odds(float), rules.chances, 1.0, 0.0)
        nodes = 4 * self.places * max(int(rules.track["laps"][0]), 1)
        steps = nodes * (tables.rolls + 1) // 4 + len(rules.outcomes)
        while steps <= MOST_STEPS:
            draft = new_draft(nodes, steps, len(rules.mouths) + len(rules.specials))
            status = unfold(rules, draft)
            # Half of the room is left for the nodes that pieces add.
            if status == DONE and (not is_open or 2 * draft.filled["nodes"][0] <= nodes + 2):
                return draft
            if status not in (DONE, NO_ROOM):
                break
            nodes = 2 * nodes
            steps = 2 * steps
        return None

    def steering(self) -> Steering:
        tables, rules = self._rules()
        asked = self.asked
        moves_mouths = any(f.slot[::3] == ("portal", "from") for f in self.shape.feeds)
        filling = (
            _copy(self._feeds),
            self._writes,
            self._numbers,
            tables.cells,
            tables.odds(float),
        )
        uses = np.zeros((self.places, len(names.PIECES)))
        totals = np.zeros(len(names.TALLIES))
        endings = np.zeros(len(names.Ending))
        return Steering(
            slots=slots.Slots(*filling, moves_mouths),
            rules=rules,
            bare=self.bare,
            update=new_update(self.bare, self._draft, self.pieces),
            full=self._full(
                self._nodes + 4 * self.pieces + 2, self._steps + 8 * self.pieces + 2, _FILL
            ),
            means=Means(totals, endings, uses, table_of(Extras, [self._extras])),
            house=replace(asked.house, log=asked.house.log.copy()),
            asks=_copy(asked.asks),
            operations=asked.operations,
            stack=np.zeros(len(asked.operations) + 1),
            aims=_copy(asked.aims),
            status=table_of(Status, [Status(_LOW_RANK_CREDIT * self.is_low_rank)]),
        )

    def with_more_room(self, steering: Steering) -> Steering | None:
        """None if the candidate that needs it is too large to steer."""
        full = steering.full
        nodes = len(full.draft.nodes)
        steps = len(full.draft.steps)
        if steps > MOST_STEPS or len(full.factors.value) > _MOST_ENTRIES:
            return None
        return replace(
            steering, full=self._full(2 * nodes, 2 * steps, 2 * len(full.factors.value) // steps)
        )

    def _full(self, nodes: int, steps: int, fill: int) -> Full:
        rows = 2 * steps
        return Full(
            draft=new_draft(nodes, steps, len(self._draft.pieces)),
            rows=new_rows(nodes, rows, rows + names.ANY_PIECE),
            factors=new_factors(nodes, min(fill * steps, nodes * nodes)),
            leak=np.zeros(nodes),
            visits=np.zeros(nodes),
            work=np.zeros((3, nodes)),
            by_row=np.zeros(rows),
            touched=np.zeros(self.places, np.bool_),
        )


def _slot_tables(
    shape: Shape, tables: Tables
) -> tuple[Table[slots.Feed], Table[slots.Write], np.ndarray]:
    feeds: list[slots.Feed] = []
    writes: list[slots.Write] = []
    numbers: list[float] = []
    listed: dict[tuple[int, object], int] = {}
    for feed in shape.feeds:
        slot = tables.slots[feed.slot]
        options = feed.options
        row = slots.Feed(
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
        writes += [slots.Write(*write) for write in slot.writes]
    return table_of(slots.Feed, feeds), table_of(slots.Write, writes), np.array(numbers, np.float64)
