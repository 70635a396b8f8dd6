"""[repair]: the small edits that a finished board allows, and the games that they make."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, permutations
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.core.words import listed
from autotune.formats import paths
from autotune.games.board import Portal, Square
from autotune.games.game import Game
from autotune.games.tables import START_MONEY, SlotName
from autotune.process.chain import Chain
from autotune.process.names import CHANGE, COVERED_ENDS, CROSSINGS, FLAT_PORTALS, PIECES
from autotune.process.tallies import first_unreached
from autotune.search.spaces.layout import free_squares
from autotune.search.spaces.place import GAP_KEYS, read_gap
from autotune.search.spaces.ranges import wholes
from autotune.search.spaces.space import Coverage, Params

_KINDS = ("move", "amount", "add", "remove")
_REVERSE = "reverse"  # lets a move turn a portal round. It is the one kind not allowed by default
_MOST_EDITS = 200_000
_MOST_CHANGES = 10
_FEWEST_AMOUNTS = 5  # to try, in a game that has none or only small ones
_FREE_PORTAL = Portal(0, 0, Fraction(1))
_HOLE = Square(hole=True)
_PAYMENT = Square(money=(0,))
_AMOUNTS = ("cost", "money", "miss_turns", "move", "hold.tries", "hold.fine")
Edits = tuple[int, ...]


class Edit(NamedTuple):
    words: str
    table: str  # "portal", "square" or "money"
    entry: int | None  # None adds one
    values: Mapping[str, int] | None  # None removes it
    spare: Portal | Square | None = None  # the piece that it adds

    @property
    def entry_added(self) -> Document:
        """Its table in the game file."""
        entry: Document = dict(self.values or {})
        if isinstance(self.spare, Square) and self.spare.hole:
            entry["hole"] = True
        if isinstance(self.spare, Square) and self.spare.effect:
            entry["effect"] = self.spare.effect
        return entry

    @property
    def claims(self) -> set[object]:
        """What no other edit may touch: the squares that it takes, and the values that it sets."""
        keys = ("from", "to", "at", *_AMOUNTS) if self.values is None else self.values
        own = set() if self.entry is None else {(self.table, self.entry, key) for key in keys}
        return own | {v for k, v in (self.values or {}).items() if k in ("from", "to", "at")}


class RepairSpace:
    def __init__(self, section: Section, game: Game, nudges: bool = False) -> None:
        """With `nudges`, a piece moves or changes only to the next value on either side."""
        self.nudges = nudges
        section.only("max_changes", "allow", "lock", "keep_clear", "step", *GAP_KEYS)
        self._gap = read_gap(section)
        if not game.board:
            section.fail("", "only a board can be repaired.", "Use [vary] for this game.")
        self.section = section
        self._game = game
        self.board = game.board
        self.max_changes = section.whole("max_changes", 3, 1, _MOST_CHANGES)
        # The edits are made from the numbers, and leave the formulas that they don't touch.
        self.base, self._written = (
            paths.editable(game.worked_out.plain(game.document, keys)) for keys in (None, ["at"])
        )
        for document in (self.base, self._written):
            paths.one_table_a_square(document)
            document.setdefault("portal", [])
        self.locked = section.texts("lock")
        pieces = [f"portal.{portal['from']}" for portal in self.base["portal"]]
        pieces += [f"square.{square['at']}" for square in self.base["square"]] + ["money.start"]
        allowed = section.texts("allow") or _KINDS
        for key, names, known in (
            ("lock", self.locked, pieces),
            ("allow", allowed, (*_KINDS, _REVERSE)),
        ):
            for name in names:
                if name not in known:
                    section.fail(key, f"{shown(name)} is unknown.", suggest(name, known))
        self._may_reverse = nudges or _REVERSE in allowed
        self._allowed = allowed
        self.edits = list(islice(self._edits(allowed), _MOST_EDITS + 1))
        if len(self.edits) > _MOST_EDITS:
            fix = "Lock some pieces, allow fewer kinds of change, or raise `step`."
            section.fail("", f"there are over {_MOST_EDITS:,} single changes to try.", fix)
        self._claims = cache(lambda number: self.edits[number].claims)
        options = wholes(0, len(self.edits)).distribution()
        self.distributions = {f"change_{i + 1}": options for i in range(self.max_changes)}
        effects = (Square(effect=name) for name in self.board.effects)
        # Each edit of a candidate has a set of these, and may add one of them.
        self._spares: list[Portal | Square] = [_FREE_PORTAL, _HOLE, _PAYMENT, *effects]
        spares = self._spares * self.max_changes if "add" in allowed else []
        self._template = game.template(list(self._slot_names(len(spares))), spares)

    def _edits(self, allowed: Sequence[str]) -> Iterator[Edit]:
        """A kind that isn't allowed is never listed, since it could have a billion edits."""
        for kind, edits in self._runs():
            yield from edits if kind in allowed else ()

    def _runs(self) -> Iterator[tuple[str, Iterable[Edit]]]:
        section = self.section
        board = self.board
        purse = self._game.purse
        clear = section.squares("keep_clear", board.squares, 0) if "keep_clear" in section else []
        free = np.flatnonzero(free_squares(board, clear)).tolist()
        amounts = [amount for square in board.special.values() for amount in square.money]
        amounts += [portal.cost for portals in board.portals.values() for portal in portals]
        amounts += [square.hold.fine for square in board.special.values() if square.hold]
        step = section.whole("step", math.gcd(*amounts) or math.gcd(*board.square_cost) or 1, 1)
        top = (
            max(2 * max(map(abs, amounts), default=0), _FEWEST_AMOUNTS * step) // step * step
            if purse
            else 0
        )
        self._sums = sums = range(step, top + 1, step)
        for index, portal in enumerate(self.base["portal"]):
            mouth = portal["from"]
            to = portal["to"]
            cost = portal.get("cost", 0)
            if f"portal.{mouth}" in self.locked:
                continue
            of = f"of the portal from {mouth}"
            removal = Edit(f"remove the portal from {mouth} to {to}", "portal", index, None)
            yield "remove", [removal]
            for kind, words, key, old, options in (
                ("move", f"move the exit of {mouth}", "to", to, free),
                ("move", f"move the mouth of the portal to {to}", "from", mouth, free),
                ("amount", f"change the cost {of}", "cost", cost, range(0, top + 1, step)),
            ):
                yield kind, self._changes(words, "portal", index, key, old, options)
        for index, square in enumerate(self.base["square"]):
            if (
                f"square.{square['at']}" not in self.locked
                and (own := board.special[square["at"]]).pieces
                and not own.next
            ):
                yield from self._square_runs(index, square, free, sums)
        if purse and purse.start is not None and "money.start" not in self.locked:
            highest = min(2 * purse.start, purse.win_at - 1) if purse.win_at else 2 * purse.start
            starts = range(purse.start % step, highest + 1, step)
            words = "change the starting money"
            yield "amount", self._changes(words, "money", 0, "start", purse.start, starts)
        yield "add", _additions(free, sums, board.effects)

    def _square_runs(
        self, index: int, square: Document, free: Sequence[int], sums: range
    ) -> Iterator[tuple[str, Iterable[Edit]]]:
        at = square["at"]
        money = square.get("money")
        noun = "hole" if square.get("hole") else "piece"
        if self.board.special[at].pieces == ["effect"]:
            noun = f"effect {square['effect']}"
        if isinstance(money, int) and money:
            noun = "bonus" if money > 0 else "charge"
            sign = 1 if money > 0 else -1
            words = f"change the {noun} on {at}"
            yield "amount", self._changes(words, "square", index, "money", abs(money), sums, sign)
        hold = square.get("hold", {})
        squares = self.board.squares
        for key, what, old, lowest, most in (
            ("miss_turns", "turns missed", square.get("miss_turns"), 1, limits.WAIT),
            ("move", "move", square.get("move"), -squares, squares),
            ("hold.tries", "tries", hold.get("tries"), 1, limits.WAIT),
        ):
            if old:
                widest = min(max(2 * abs(old), _FEWEST_AMOUNTS), most)
                options = [n for n in range(max(lowest, -widest), widest + 1) if n]
                yield (
                    "amount",
                    self._changes(f"change the {what} on {at}", "square", index, key, old, options),
                )
        if "fine" in hold and sums:
            yield (
                "amount",
                self._changes(
                    f"change the fine on {at}",
                    "square",
                    index,
                    "hold.fine",
                    hold["fine"],
                    range(0, sums.stop, sums.step),
                ),
            )
        yield "remove", [Edit(f"remove the {noun} on {at}", "square", index, None)]
        yield "move", self._changes(f"move the {noun}", "square", index, "at", at, free)

    def _changes(
        self,
        words: str,
        table: str,
        entry: int,
        key: str,
        old: int,
        options: Sequence[int],
        sign: int = 1,
    ) -> Iterator[Edit]:
        for new in self._others(options, old):
            yield Edit(f"{words} from {old} to {new}", table, entry, {key: sign * new})

    def _others(self, options: Sequence[int], old: int) -> Iterator[int]:
        if self.nudges:
            options = options[
                max(bisect_left(options, old) - 1, 0) : bisect_right(options, old) + 1
            ]
        return (new for new in options if new != old)

    def compatible(self, edits: Edits) -> bool:
        return not any(self._claims(a) & self._claims(b) for a, b in combinations(edits, 2))

    def document(self, candidate: Edits, base: Document | None = None) -> Document:
        base = base or self._written
        tables = {key: list(base[key]) for key in ("portal", "square")}
        tables["money"] = [base.get("money")]
        for edit in (self.edits[i] for i in candidate):
            entries = tables[edit.table]
            if edit.entry is None:
                entries.append(edit.entry_added)
            elif edit.values is None:
                entries[edit.entry] = None
            else:
                for key, value in edit.values.items():
                    steps = tuple(key.split("."))
                    entries[edit.entry] = paths.with_value(entries[edit.entry], steps, value)
        document = base | {key: list(filter(None, tables[key])) for key in tables}
        document["money"] = tables["money"][0]
        return {key: value for key, value in document.items() if value not in (None, [])}

    def _slot_names(self, spares: int) -> Iterator[SlotName]:
        yield START_MONEY
        owners: list[SlotName] = [("spare", number) for number in range(spares)]
        for table in ("portal", "square"):
            owners += [paths.slot_name(self.base, (table, i)) for i in range(len(self.base[table]))]
        keys = ("on", "from", "to", "at", *_AMOUNTS)
        yield from ((*owner, *key.split(".")) for owner in owners for key in keys)

    def _slot_values(self, edit: Edit, number: int) -> Iterator[tuple[SlotName, int]]:
        """For the `number`th edit of a candidate, which has spares of its own."""
        values = dict(edit.values or {"on": 0})
        if edit.entry is None:
            assert edit.spare
            spare = self._spares.index(edit.spare)
            owner: SlotName = ("spare", len(self._spares) * number + spare)
            values["on"] = 1
        else:
            entry = () if edit.table == "money" else (edit.entry,)
            owner = paths.slot_name(self.base, (edit.table, *entry))
        return (((*owner, *key.split(".")), value) for key, value in values.items())

    def chain(self, candidate: Edits) -> Chain:
        """Raises InputError unless the game is legal, and the pieces that moved can be reached."""
        edits = [self.edits[number] for number in candidate]
        if self._reversed(edits) and not self._may_reverse:
            self.section.clash("allow", "a portal would turn round.", f'Add "{_REVERSE}".')
        if self._gap.pieces > 1 and self._crowds(candidate):
            self.section.clash("min_gap", "a piece would lie too near another.", "Lower it.")
        played = self._template.chain(self._values(candidate))
        moved = [at for e in edits for key, at in (e.values or {}).items() if key in ("from", "at")]
        if (at := first_unreached(played, moved)) is not None:
            self.section.clash("", f"no pawn can reach {at}.", "Move the piece.")
        return played

    def _values(self, candidate: Edits) -> list[tuple[SlotName, int]]:
        return [
            v for i, edit in enumerate(candidate) for v in self._slot_values(self.edits[edit], i)
        ]

    def _crowds(self, candidate: Edits) -> bool:
        """Whether an end that was moved or added lies too near an end of another piece."""
        document = self.document(candidate, self.base)
        pieces = [{"from": p["from"], "to": p["to"]} for p in document.get("portal", [])]
        pieces += [{"at": s["at"]} for s in document.get("square", []) if s.keys() & set(PIECES)]
        ends = [(n, key, at) for n, piece in enumerate(pieces) for key, at in piece.items()]
        new = [item for edit in candidate for item in (self.edits[edit].values or {}).items()]
        return any(
            abs(at - other) < (self._gap.exits if "to" in (key, theirs) else self._gap.pieces)
            for number, key, at in ends
            if (key, at) in new
            for another, theirs, other in ends
            if another != number
        )

    def seen(self, candidate: Edits, what: int) -> float | None:
        return None if what == CHANGE else self._template.looks(self._values(candidate))[what]

    def blemishes_of(self, candidate: Edits) -> tuple[float, ...]:
        looks = self._template.looks(self._values(candidate))
        return len(candidate), looks[CROSSINGS] + looks[COVERED_ENDS], looks[FLAT_PORTALS]

    def game(self, candidate: Edits) -> Game:
        return self._game

    def own(self) -> Edits:
        return ()

    def params(self, candidate: Edits) -> Params:
        """Each change by its number from 1, and 0 for none."""
        numbers = [index + 1 for index in candidate] + [0] * self.max_changes
        return dict(zip(self.distributions, numbers, strict=False))

    def from_params(self, params: Params) -> Edits | None:
        edits = tuple(sorted({int(params[name]) - 1 for name in self.distributions} - {-1}))
        return edits if self.compatible(edits) else None

    def words(self, candidate: Edits) -> list[str]:
        edits = [self.edits[index] for index in candidate]
        turned = self._reversed(edits)
        return [f"{e.words}, which turns it round" if e in turned else e.words for e in edits]

    def _reversed(self, edits: Sequence[Edit]) -> list[Edit]:
        """The moves after which an up portal leads down, or a down portal up."""
        moves = [e for e in edits if e.table == "portal" and {"from", "to"} & set(e.values or ())]
        found = []
        for edit, entry in ((e, e.entry) for e in moves if e.entry is not None):
            before = self.base["portal"][entry]
            after = before | {
                k: v for e in moves if e.entry == entry for k, v in (e.values or {}).items()
            }
            if (before["to"] > before["from"]) != (after["to"] > after["from"]):
                found.append(edit)
        return found

    def finer(self, times: int) -> "RepairSpace":
        return self

    @property
    def coverage(self) -> Coverage:
        sums = self._sums
        money = f"costs, bonuses, charges and fines in steps of {sums.step} up to {sums.stop - 1}"
        start = "" if "money.start" in self.locked else ", and the starting money"
        turning = "" if self._may_reverse else ", without turning the portal round"
        with_money = ", a bonus or a charge" if sums else ""
        with_effects = ", or one of the game's effects" if self.board.effects else ""
        counts = "missed turns, tries and moves"
        kinds = {
            "move": f"moving a piece or a portal's end to a free square{turning}",
            "amount": f"changing {money}{start}, or {counts}" if sums else f"changing {counts}",
            "add": f"adding a free portal or a hole{with_money}{with_effects}",
            "remove": "removing a piece",
        }
        words = [text for kind, text in kinds.items() if kind in self._allowed]
        if "amount" in self._allowed:
            words.append("counts go up to twice what they are")
        if self._gap.pieces > 1:
            words.append(f"pieces kept {self._gap.pieces} apart")
        if self.locked:
            words.append(f"{listed(self.locked)} locked")
        return Coverage(words)

    def spots(self, candidate: Edits) -> list[str]:
        return []


def _additions(free: Sequence[int], sums: range, effects: Iterable[str]) -> Iterator[Edit]:
    for mouth, to in permutations(free, 2):
        words = f"add a portal from {mouth} to {to}"
        yield Edit(words, "portal", None, {"from": mouth, "to": to}, _FREE_PORTAL)
    for at in free:
        yield Edit(f"add a hole on {at}", "square", None, {"at": at}, _HOLE)
        for new in (sign * amount for amount in sums for sign in (1, -1)):
            words = f"add a {'bonus' if new > 0 else 'charge'} of {abs(new)} on {at}"
            yield Edit(words, "square", None, {"at": at, "money": new}, _PAYMENT)
        for name in effects:
            words = f"add the effect {name} on {at}"
            yield Edit(words, "square", None, {"at": at}, Square(effect=name))
