"""[repair]: the small edits that a finished board allows, and the games that they make."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np

from autotune.core.errors import suggest
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.games.board_file import BoardGame
from autotune.games.game import Game
from autotune.games.load import read_game
from autotune.objective.figures import Figures
from autotune.search import paths
from autotune.search.layout import free_squares
from autotune.search.ranges import wholes

_KINDS = ("move", "amount", "add", "remove")
_MOST_EDITS = 200_000
Edits = tuple[int, ...]


class Edit(NamedTuple):
    words: str
    table: str  # "portal", "square" or "money"
    entry: int | None  # None adds one
    values: Mapping[str, Any] | None  # None removes it

    @property
    def claims(self) -> set[object]:
        """What no other edit may touch: the squares that it takes, and the values that it sets."""
        keys = ("from", "to", "at", "cost", "money") if self.values is None else self.values
        own = set() if self.entry is None else {(self.table, self.entry, key) for key in keys}
        return own | {v for k, v in (self.values or {}).items() if k in ("from", "to", "at")}


class RepairSpace:
    def __init__(self, section: Section, game: Game, nudges: bool = False) -> None:
        """With `nudges`, a piece moves or changes only to the next value on either side."""
        self.nudges = nudges
        section.only("max_changes", "allow", "lock", "keep_clear", "step")
        if not isinstance(game, BoardGame):
            section.fail("", "only a board can be repaired.", "Use [vary] for this game.")
        self.section, self.game, self.board = section, game, game.board
        self.max_changes = section.whole("max_changes", 3, 1, 10)
        self.base = paths.editable(game.document)
        paths.one_table_a_square(self.base)
        self.base.setdefault("portal", [])
        self.locked = section.texts("lock")
        pieces = [f"portal.{portal['from']}" for portal in self.base["portal"]]
        pieces += [f"square.{square['at']}" for square in self.base["square"]] + ["money.start"]
        allowed = section.texts("allow") or _KINDS
        for key, names, known in (("lock", self.locked, pieces), ("allow", allowed, _KINDS)):
            for name in names:
                if name not in known:
                    section.fail(key, f"{shown(name)} is unknown.", suggest(name, known))
        self.edits: list[Edit] = []
        for kind, edit in self._edits(allowed):
            self.edits += [edit] if kind in allowed else []
            if len(self.edits) > _MOST_EDITS:
                fix = "Lock some pieces, allow fewer kinds of change, or raise `step`."
                section.fail("", f"there are over {_MOST_EDITS:,} single changes to try.", fix)
        self.claims = [edit.claims for edit in self.edits]
        options = wholes(0, len(self.edits)).distribution()
        self.distributions = {f"change_{i + 1}": options for i in range(self.max_changes)}
        self.figures = lru_cache(maxsize=4)(self._figures)

    def _edits(self, allowed: Sequence[str]) -> Iterator[tuple[str, Edit]]:
        section, board, purse = self.section, self.board, self.game.purse
        clear = section.squares("keep_clear", board.squares, 0) if "keep_clear" in section else []
        free = np.flatnonzero(free_squares(board, clear)).tolist()
        amounts = [amount for square in board.special.values() for amount in square.money]
        amounts += [portal.cost for portals in board.portals.values() for portal in portals]
        step = section.whole("step", math.gcd(*amounts) or math.gcd(*board.square_cost) or 1, 1)
        top = max(2 * max(map(abs, amounts), default=0), 5 * step) // step * step if purse else 0
        sums = range(step, top + 1, step)
        for index, portal in enumerate(self.base["portal"]):
            mouth, to, cost = portal["from"], portal["to"], portal.get("cost", 0)
            if f"portal.{mouth}" in self.locked:
                continue
            yield "remove", Edit(f"remove the portal from {mouth} to {to}", "portal", index, None)
            for at in self._others(free, to):
                words = f"move the exit of {mouth} from {to} to {at}"
                yield "move", Edit(words, "portal", index, {"to": at})
            for at in self._others(free, mouth):
                words = f"move the mouth of the portal to {to} from {mouth} to {at}"
                yield "move", Edit(words, "portal", index, {"from": at})
            for new in self._others(range(0, top + 1, step), cost):
                words = f"change the cost of the portal from {mouth} from {cost} to {new}"
                yield "amount", Edit(words, "portal", index, {"cost": new})
        for index, square in enumerate(self.base["square"]):
            if f"square.{square['at']}" not in self.locked and board.special[square["at"]].pieces:
                yield from self._square_edits(index, square, free, sums)
        if purse and purse.start is not None and "money.start" not in self.locked:
            starts = range(purse.start % step, 2 * purse.start + 1, step)
            for new in self._others(starts, purse.start):
                words = f"change the starting money from {purse.start} to {new}"
                yield "amount", Edit(words, "money", 0, {"start": new})
        if "add" not in allowed:
            return
        for mouth, to in permutations(free, 2):
            words = f"add a portal from {mouth} to {to}"
            yield "add", Edit(words, "portal", None, {"from": mouth, "to": to})
        for at in free:
            yield "add", Edit(f"add a hole on {at}", "square", None, {"at": at, "hole": True})
            for new in (sign * amount for amount in sums for sign in (1, -1)):
                words = f"add a {'bonus' if new > 0 else 'charge'} of {abs(new)} on {at}"
                yield "add", Edit(words, "square", None, {"at": at, "money": new})

    def _square_edits(
        self, index: int, square: Document, free: Sequence[int], sums: range
    ) -> Iterator[tuple[str, Edit]]:
        at, money = square["at"], square.get("money")
        noun = "hole" if square.get("hole") else "piece"
        if isinstance(money, int) and money:
            noun = "bonus" if money > 0 else "charge"
            for new in self._others(sums, abs(money)):
                words = f"change the {noun} on {at} from {abs(money)} to {new}"
                yield "amount", Edit(words, "square", index, {"money": new if money > 0 else -new})
        yield "remove", Edit(f"remove the {noun} on {at}", "square", index, None)
        for to in self._others(free, at):
            yield "move", Edit(f"move the {noun} from {at} to {to}", "square", index, {"at": to})

    def _others(self, options: Sequence[int], old: int) -> Iterator[int]:
        if self.nudges:
            options = options[
                max(bisect_left(options, old) - 1, 0) : bisect_right(options, old) + 1
            ]
        return (new for new in options if new != old)

    def compatible(self, edits: Edits) -> bool:
        return not any(self.claims[a] & self.claims[b] for a, b in combinations(edits, 2))

    def document(self, candidate: Edits) -> Document:
        tables = {key: list(self.base[key]) for key in ("portal", "square")}
        tables["money"] = [self.base.get("money")]
        for _, table, entry, values in (self.edits[i] for i in candidate):
            if entry is None:
                tables[table].append(values)
            else:
                tables[table][entry] = values and tables[table][entry] | dict(values)
        document = self.base | {key: list(filter(None, tables[key])) for key in tables}
        document["money"] = tables["money"][0]
        return {key: value for key, value in document.items() if value not in (None, [])}

    def _figures(self, candidate: Edits) -> tuple[Game, Figures]:
        game = read_game(self.document(candidate), self.game.file)
        figures = Figures(game.chain)
        for values in (self.edits[i].values or {} for i in candidate):
            at = values.get("from", values.get("at"))
            if at and not figures.touched[at]:
                self.section.clash("", f"no pawn can reach {at}.", "Move the piece.")
        return game, figures

    def params(self, candidate: Edits) -> dict[str, Any]:
        """Each change by its number from 1, and 0 for none."""
        numbers = [index + 1 for index in candidate] + [0] * self.max_changes
        return dict(zip(self.distributions, numbers, strict=False))

    def from_params(self, params: Mapping[str, Any]) -> Edits | None:
        edits = tuple(sorted({params[name] - 1 for name in self.distributions} - {-1}))
        return edits if self.compatible(edits) else None

    def words(self, candidate: Edits) -> list[str]:
        return [self.edits[index].words for index in candidate]

    def spots(self, candidate: Edits) -> list[str]:
        return []
