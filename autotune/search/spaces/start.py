"""`start_from` and `lock`: an earlier result to stay near, and what of it must stay as it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.formats.rule_words import without_words
from autotune.games.board import Board
from autotune.games.game import Game
from autotune.search.spaces.knobs import Knob, Parameter
from autotune.search.spaces.place import Kind, Placing
from autotune.search.spaces.ranges import ListedValues
from autotune.search.spaces.vary import entries, read_vary

PIECE_TABLES = ("portal", "square")
ENDS = ("from", "to", "at")  # the keys that say where a piece lies


class Lifted(NamedTuple):
    """A piece of the start that the search may move."""

    at: int
    to: int
    amount: Value
    chance: Value


class Start(NamedTuple):
    pieces: Sequence[Lifted | None]  # for each piece to place
    values: Mapping[str, Value]  # by parameter
    locks: bool


def piece_name(table: str, entry: Document) -> str:
    return f"{table}.{entry['from' if table == 'portal' else 'at']}"


def varied_pieces(vary: Section) -> list[str]:
    """The names of those that have a path in [vary]."""
    steps = (path.split(".") for path, _, _ in entries(vary))
    return list(dict.fromkeys(".".join(s[:2]) for s in steps if s[0] in PIECE_TABLES))


def piece_by_piece(game: Game) -> Document:
    """An editable copy with a table for each square, and numbers for where the pieces lie."""
    document = paths.editable(game.worked_out.plain(game.document, ENDS))
    if "square" in document:
        paths.one_table_a_square(document)
    return document


def piece_names(game: Game) -> list[str]:
    """With those of squares that only have a name or a die."""
    document = piece_by_piece(game) if game.board else {}
    return [piece_name(table, entry) for table in PIECE_TABLES for entry in document.get(table, [])]


def as_kind(kind: Kind, table: str, entry: Document) -> Lifted | None:
    """If a piece is of this kind. Its squares and its amount may lie outside the kind's ranges."""
    species = kind.species
    own = {k: v for k, v in entry.items() if k not in ENDS}
    if table != kind.table:
        return None
    if species.direction:
        amount = own.pop("cost", 0)
        chance = own.pop("chance", 1)
        is_alike = bool(own.get("optional")) == bool(kind.fixed.get("optional"))
        if (entry["to"] - entry["from"]) * species.direction > 0 and is_alike:
            return Lifted(entry["from"], entry["to"], amount, chance)
        return None
    amount = 0
    with suppress(KeyError):
        amount = paths.value_at(own, species.slot) if species.amount else 0
    if type(amount) is not int or type(entry["at"]) is not int or amount * species.lean < 0:
        return None
    lifted = Lifted(entry["at"], entry["at"], abs(amount) if species.lean else amount, 1)
    return lifted if kind.table_with(lifted.amount, 1) == own else None


def _misfit(kind: Kind, piece: Lifted) -> int:
    ranges = ((piece.at, kind.where), (piece.to, kind.to), (abs(piece.to - piece.at), kind.lengths))
    outside = sum(among is not None and value not in among for value, among in ranges)
    return outside + (kind.amounts.find(piece.amount) is None)


def _stuck(start: Document, locked: Sequence[str], board: Board) -> list[str]:
    """Pieces that lie where a search would put none: on the start, the finish, or one another."""
    loose = [
        (name, at)
        for table in PIECE_TABLES
        for entry in start.get(table, [])
        if (name := piece_name(table, entry)) not in locked and entry.keys() - {"at", "name"}
        for key, at in entry.items()
        if key in ENDS and type(at) is int
    ]
    ends = [0, board.start] if board.ring else [0, board.start, board.squares]
    uses = Counter([*ends, *(at for _, at in loose)])
    return [name for name, at in loose if uses[at] > 1]


def _lift(
    base: Document, start: Document, place: Placing, locked: Sequence[str], is_own: bool
) -> tuple[Placing, list[Lifted | None]]:
    """Each of the start's pieces counts toward its kind. Only those that aren't locked can move."""
    lifted: list[list[Lifted]] = [[] for _ in place.kinds]
    kept = [0] * len(place.kinds)
    pairs = [(table, entry) for table in PIECE_TABLES for entry in start.get(table, [])]
    for table, entry in sorted(pairs, key=lambda pair: piece_name(*pair) not in locked):
        if not is_own and entry in base.get(table, []):
            continue
        fitting = [
            (_misfit(kind, piece), row, piece)
            for row, kind in enumerate(place.kinds)
            if kept[row] + len(lifted[row]) < kind.counts[-1]
            and (piece := as_kind(kind, table, entry))
        ]
        _, row, piece = min(fitting, key=lambda one: one[:2], default=(0, 0, None))
        if piece_name(table, entry) in locked:
            if not is_own:
                base[table] = [*base.get(table, []), entry]
            if piece:
                kept[row] += 1
        elif piece:
            lifted[row].append(piece)
            if is_own:
                base[table].remove(entry)
        elif is_own and any(as_kind(k, table, entry) for k in (*place.kinds, *place.unwanted)):
            base[table].remove(entry)  # there are more of its kind than the count
    kinds = []
    pieces = list[Lifted | None]()
    for kind, own, taken in zip(place.kinds, lifted, kept, strict=True):
        counts = [count - taken for count in kind.counts if count >= taken]
        if counts[-1]:
            kinds.append(replace(kind, counts=counts))
        pieces += own + [None] * (counts[-1] - len(own))
    return replace(place, kinds=kinds), pieces


def can_lock_alone(knob: Knob) -> bool:
    """Whether one of its values, such as an entry of a list, can stay while the others vary."""
    is_a_node = knob.steps[:2] == ("flowchart", "nodes")
    return not is_a_node and not any(parameter.follows for parameter in knob.parameters)


def lockable(knobs: Sequence[Knob]) -> list[str]:
    """The paths of [vary] that `lock` may name."""
    parts = (one.name for knob in knobs if can_lock_alone(knob) for one in knob.parameters)
    return list(dict.fromkeys([*(knob.path for knob in knobs), *parts]))


def unlocked(knobs: Sequence[Knob], locked: Sequence[str], start: Start | None) -> list[Knob]:
    """Without the locked knobs, and with no choice left for a locked part of one."""

    def held(parameter: Parameter) -> Parameter:
        if not start or parameter.name not in locked:
            return parameter
        value = start.values[parameter.name]
        own = 0 if value == parameter.given else None
        return replace(parameter, options=ListedValues((value,)), own=own, start=0)

    return [
        replace(knob, parameters=list(map(held, knob.parameters)))
        for knob in knobs
        if knob.path not in locked
    ]


def _put_formulas_back(base: Document, game: Game) -> None:
    """Where no piece can move, one that lies on a varied number goes on following it."""
    plain = piece_by_piece(game)
    written = paths.editable(game.document)
    for table in PIECE_TABLES:
        if table in written and base.get(table) == plain.get(table):
            base[table] = written[table]


def read_start(
    top: Section, game: Game, start: Game, place: Placing
) -> tuple[Document, Placing, Start]:
    """Gives the game to add to, which has what is locked, and the pieces that are left to place."""
    if type(start) is not type(game) or start.places.numbers[0] != game.places.numbers[0]:
        top.fail("start_from", "this is another kind of game.", "Give a result of this game.")
    base = piece_by_piece(game)
    theirs = piece_by_piece(start)
    locked = top.texts("lock")
    staying = locked + (_stuck(theirs, locked, start.board) if start.board else [])
    is_own = without_words(start.document) == without_words(game.document)
    varied = varied_pieces(top.table("vary")) if is_own else []  # only [vary] moves these
    place, pieces = _lift(base, theirs, place, staying + varied, is_own)
    _put_formulas_back(base, game)
    knobs = read_vary(top.table("vary"), theirs, start.worked_out)
    for name in locked:
        if name not in (known := piece_names(start) + lockable(knobs)):
            top.fail("lock", f"the start has no {shown(name)}.", suggest(name, known))
    for knob in read_vary(top.table("vary"), base, game.worked_out):
        for other in (k for k in knobs if k.path == knob.path and k.in_file and k.path in locked):
            base = knob.as_in(base, theirs, other)
    values = {p.name: p.given for knob in knobs for p in knob.parameters}
    return {k: v for k, v in base.items() if v != []}, place, Start(pieces, values, bool(staying))
