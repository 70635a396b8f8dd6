"""A board of another size. All that lies on it keeps its order, and its share of the way."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from math import isqrt

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section, names_squares_by_formula
from autotune.core.words import runs
from autotune.formats import paths
from autotune.games.board import Board
from autotune.metrics.registry import DEFINITIONS
from autotune.search.spaces.start import ENDS, piece_names
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.effect_squares import move_squares_in_effects, squares_in_effects
from autotune.studio.edits.entries import goals_in
from autotune.studio.pins import ranges, rename


class _Scale:
    def __init__(self, board: Board, last: int, watched: Iterable[int]) -> None:
        """`watched` are the squares that goals and effects are about."""
        self._was = board.squares
        self._last = last
        exits = (portal.to for portals in board.portals.values() for portal in portals)
        taken = {board.start, *board.special, *board.portals, *exits, *watched}
        taken = {at for at in taken if 1 < at < self._was}
        if len(taken) > last - 2:
            problem = f"the pieces and goals need a board of {len(taken) + 2} squares at least."
            raise InputError("", "", problem, "Remove some of them first.")
        # No two of these may fall on one square, so each leaves room for those that follow.
        self._taken: dict[int, int] = {}
        previous = 1
        for rank, at in enumerate(sorted(taken)):
            latest = last - (len(taken) - rank)
            previous = self._taken[at] = min(max(self._plain(at), previous + 1), latest)

    def _plain(self, at: int) -> int:
        return _stretched(at, self._was, self._last)

    def square(self, at: Value) -> Value:
        """A formula, or a square that was off the board, is left as it is."""
        is_on_it = type(at) is int and 0 <= at <= self._was
        return self._taken.get(at, self._plain(at)) if is_on_it else at

    def source(self, at: int) -> int:
        """The old square that a new one stands for."""
        return _stretched(at, self._last, self._was)

    def each(self, squares: Value) -> Value:
        """As many squares as before."""
        return self._listed(squares, lambda old: list(map(self.square, old)))

    def stretch(self, squares: Value) -> Value:
        """The same part of the track, with more squares or fewer."""

        def covering(old: list[int]) -> list[int]:
            among = set(old)
            new = [at for at in range(self._last + 1) if self.source(at) in among]
            return new or list(map(self.square, old))

        return self._listed(squares, covering)

    def _listed(self, squares: Value, change: Callable[[list[int]], list[int]]) -> Value:
        parts = squares if isinstance(squares, list) else [squares]
        if type(squares) is int or any(map(names_squares_by_formula, parts)):
            return self.square(squares)
        new = change(Section({"at": squares}, "").squares("at", limits.SQUARES, 0))
        return sorted(set(new)) if isinstance(squares, list) else ", ".join(runs(new, "-"))


def _stretched(at: int, was: int, last: int) -> int:
    """The start and the finish stay what they are, and no other square becomes one."""
    if at <= 1 or at == was:
        return min(at, 1) if at < was else last
    return max(min(1 + round((at - 1) * (last - 1) / (was - 1)), last - 1), min(2, last - 1))


def _change(table: Value, keys: tuple[str, ...], change: Callable[[Value], Value]) -> None:
    for key in keys:
        if isinstance(table, dict) and key in table:
            table[key] = change(table[key])


def _as_list(tables: Value) -> list[Value]:
    return tables if isinstance(tables, list) else [tables]


def cards_in(game: Document) -> Iterator[Document]:
    yield game.get("turn", {}).get("penalty", {})
    for deck in game.get("decks", {}).values():
        yield from _as_list(deck.get("cards", []))


def _usual_columns(squares: int) -> int:
    return isqrt(squares - 1) + 1


def _resize_game(game: Document, scale: _Scale, was: int, last: int) -> None:
    track = game["board"]
    track["squares"] = last
    if track.get("columns") == _usual_columns(was):
        track["columns"] = _usual_columns(last)
    _change(track, ("start",), scale.square)
    _change(game.get("turn"), ("enter_at",), scale.square)
    _change(game.get("players"), ("safe",), scale.each)
    for table in (*game.get("portal", []), *game.get("edge", [])):
        _change(table, ENDS, scale.square)
    for table in game.get("square", []):
        _change(table, ("at", "next"), scale.each)
        _change(table.get("jumps"), tuple(table.get("jumps", ())), scale.square)
    for card in cards_in(game):
        _change(card, ("go_to", "advance_to", "nearest"), scale.each)
    for group in game.get("groups", {}).values():
        _change(group, ("squares",), scale.stretch)
    move_squares_in_effects(game, scale.square)
    if isinstance(costs := game.get("money", {}).get("square_cost"), list):
        game["money"]["square_cost"] = [costs[scale.source(at) - 1] for at in range(1, last + 1)]


def _square_in(name: str) -> int | None:
    """Of a goal such as visits.17."""
    stem, _, at = name.partition(".")
    argument = DEFINITIONS[stem].argument if stem in DEFINITIONS else ""
    is_a_square = argument in ("place", "mouth", "target") and at.isdecimal()
    return int(at) if is_a_square else None


def _goal_name(name: str, scale: _Scale) -> str:
    at = _square_in(name)
    return name if at is None else f"{name.partition('.')[0]}.{scale.square(at)}"


def _resize_goal(goal: Document, scale: _Scale, names: list[str]) -> None:
    for table in (goal.get("place"), goal.get("repair")):
        _change(table, ("keep_clear",), scale.stretch)
    for wishes in Section(goal, "").table("place").data.values():
        for wish in _as_list(wishes):
            _change(wish, ("where", "to"), scale.stretch)
    goals = goals_in(goal)
    if any(_goal_name(name, scale) != name for name in goals):
        goal["goals"] = {_goal_name(name, scale): own for name, own in goals.items()}
    vary = ranges(goal)
    for path, own in vary.items():
        if path.startswith(("portal.", "square.")) and path.endswith(ENDS):
            if isinstance(own, list):
                own[:] = map(scale.square, own)
            _change(own, ("min", "max"), scale.square)
            _change(own, ("choices",), scale.each)
    moves: dict[str, str | None] = {}
    for name in names:
        table, _, at = name.partition(".")
        moves[name] = f"{table}.{scale.square(int(at))}" if at.isdecimal() else name
    rename(goal, moves)


def resized(draft: Draft, squares: Value) -> Draft:
    board = draft.game.board
    if not board:
        raise InputError("", "", "only a board has squares.", "Edit its numbers or its text.")
    last = Section({"squares": squares}, GAME, "board").whole("squares", low=2, high=limits.SQUARES)
    if last == board.squares:
        return draft
    game = paths.editable(draft.game.document)
    watched = filter(None, map(_square_in, goals_in(draft.goal)))
    scale = _Scale(board, last, [*watched, *squares_in_effects(game)])
    goal = deepcopy(draft.goal)
    _resize_game(game, scale, board.squares, last)
    _resize_goal(goal, scale, piece_names(draft.game))
    return draft.with_game(game).with_goal(goal).checked()
