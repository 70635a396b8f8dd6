"""Finding a value of a game file by its path, and changing it in a copy."""

from copy import deepcopy

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, names_squares_by_formula
from autotune.formats.table_paths import Refuse, cell_path, reached_by
from autotune.formats.table_sheets.headings import field_name

_DEFAULTS: dict[tuple[str, ...], Value] = {
    ("board", "start"): 1,
    ("board", "overshoot"): "finish",
    ("board", "portal_takes_turn"): False,
    ("money", "square_cost"): 0,
    ("money", "pass_start"): 0,
    ("money", "on_bankrupt"): "out",
    ("portal", "cost"): 0,
    ("portal", "chance"): 1,
}
_NOTHING_BY_DEFAULT = ("money", "miss_turns", "move", "pay", "collect", "fine", "cost", "reward")
_NOTHING_INSIDE = (("roll_cost",), ("weights",), ("chances",))
Steps = tuple[str | int, ...]


def value_at(document: Value, steps: Steps) -> Value:
    for key in steps:
        document = document[key]
    return document


def with_value(document: Value, steps: Steps, value: Value) -> Value:
    """A copy that shares all but the tables on the way."""
    key = steps[0]
    copy = document.copy()
    copy[key] = with_value(document[key], steps[1:], value) if steps[1:] else value
    return copy


def editable(document: Document) -> Document:
    """A copy in which the portals, edges, squares and rows are lists, even of one."""
    document = deepcopy(document)
    for key in ("portal", "edge", "square"):
        if isinstance(document.get(key), dict):
            document[key] = [document[key]]
    for name, rows in document.get("tables", {}).items():
        if isinstance(rows, dict):
            document["tables"][name] = [rows]
    return document


def one_table_a_square(document: Document, only: int | None = None) -> None:
    """Merge and split the [[square]] tables, for all squares or `only` one."""
    own: dict[int, Document] = {}
    rest = []
    for table in document.get("square", []):
        given = table["at"] if isinstance(table["at"], list) else [table["at"]]
        if any(map(names_squares_by_formula, given)):
            rest.append(table)
            continue
        squares = Section(table, "").squares("at", limits.SQUARES, 0)
        for at in squares:
            if only in (None, at):
                own[at] = own.get(at, {}) | deepcopy(table) | {"at": at}
        if only is not None and squares != [only]:
            rest.append(
                table | {"at": [at for at in squares if at != only]} if only in squares else table
            )
    if only is not None:
        own.setdefault(only, {"at": only})
    document["square"] = rest + list(own.values())


def by_number(document: Document, path: str) -> str:
    """square.Jail.hold.tries as square.11.hold.tries, if just one square has that name."""
    tables = document.get("square", []) if path.startswith("square.") else []
    if path.split(".")[1:2] and path.split(".")[1].isdecimal():
        return path
    names = {str(t["name"]) for t in tables if path.startswith(f"square.{t.get('name')}.")}
    name = max(names, key=len, default=None)
    found = [str(table["at"]) for table in tables if name and table.get("name") == name]
    is_one = len(found) == 1 and found[0].isdecimal()
    return path.replace(f"square.{name}.", f"square.{found[0]}.", 1) if is_one else path


def prepare(document: Document, path: str) -> None:
    """Spell out what the file leaves to a default or shares, so that the path has its own value."""
    head, *rest = by_number(document, path).split(".")
    if head == "square" and rest and rest[0].isdecimal():
        one_table_a_square(document, int(rest[0]))
    if head == "die" and isinstance(document.get("die"), str) and rest:
        document["die"] = {"roll": document["die"]}
    if path.startswith("money.square_cost.") and type(document.get("board", {}).get("squares")) in (
        int,
        float,
    ):
        money = document.setdefault("money", {})
        if not isinstance(money.get("square_cost"), list):
            money["square_cost"] = [money.get("square_cost", 0)] * int(document["board"]["squares"])


def find_all(document: Document, path: str, refuse: Refuse) -> list[Steps]:
    """As `find`, but the path may be that of a table's cell, or of all the cells of a column."""
    if reached := reached_by(document, path, refuse):
        return [cell.steps for cell in reached.cells]
    return [find(document, path, refuse)]


def is_a_piles_start(steps: Steps) -> bool:
    match steps:
        case ("piles", _, "start") | ("players", "piles", _, "start"):
            return True
    return False


def overlap(steps: Steps, other: Steps) -> bool:
    """Whether one lies within the other, or they are the same."""
    return steps[: len(other)] == other[: len(steps)]


def find(document: Document, path: str, refuse: Refuse) -> Steps:
    """The keys and indices that a path stands for. Missing tables on the way are added."""
    parts = by_number(document, path).split(".")
    steps: list[str | int] = []
    if parts[0] in ("portal", "square", "edge") and len(parts) > 1:
        index, rest = _find_entry(document.get(parts[0], []), parts, refuse)
        steps = [parts[0], index]
        parts = rest
    while parts:
        here = value_at(document, tuple(steps))
        if isinstance(here, list):
            if not parts[0].isdecimal() or not 1 <= int(parts[0]) <= len(here):
                refuse(f"the list has no entry {parts[0]}.", f"Count from 1 to {len(here)}.")
            steps.append(int(parts.pop(0)) - 1)
        elif isinstance(here, dict):
            # A node's name may have dots of its own.
            taken = next((n for n in range(len(parts), 1, -1) if ".".join(parts[:n]) in here), 1)
            taken = len(parts) if is_a_piles_start(tuple(steps)) else taken  # and so may a row's
            steps.append(key := ".".join(parts[:taken]))
            parts = parts[taken:]
            if parts:
                here.setdefault(key, {})
        elif is_a_piles_start(tuple(steps)):
            table = value_at(document, tuple(steps[:-1]))["of"]
            fix = f'Write "{cell_path(table, ".".join(parts), here)}".'
            refuse(f"this pile starts as the column `{here}` says.", fix)
        else:
            refuse(f"`{steps[-1]}` is one value, with no `{parts[0]}` in it.", "Shorten the path.")
    return tuple(steps)


def _find_entry(tables: list[Document], parts: list[str], refuse: Refuse) -> tuple[int, list[str]]:
    keys = {"portal": ("from",), "square": ("at",), "edge": ("from", "to")}[parts[0]]
    names = [".".join(str(table[key]) for key in keys) for table in tables]
    name = ".".join(parts[1 : 1 + len(keys)])
    rest = parts[1 + len(keys) :]
    found = [index for index, other in enumerate(names) if other == name]
    labels = [str(table["name"]) for table in tables if "name" in table]
    if not found and name in labels:
        refuse(f"{name} stands for several squares, or a formula.", "Give the square's number.")
    if not found:
        refuse(f"the game has no {parts[0]} {name}.", suggest(name, names + labels))
    if rest and rest[0].isdecimal() and 1 <= int(rest[0]) <= len(found):
        found = [found[int(rest[0]) - 1]]
        rest = rest[1:]
    if len(found) > 1:
        refuse(
            f"{len(found)} portals start on {name}.",
            f"Say which: portal.{name}.1.to is the first's.",
        )
    if not rest:
        refuse("the path names no value.", f"Add the key, as in {'.'.join(parts)}.cost.")
    return found[0], rest


def default_of(steps: Steps) -> Value:
    """What a game plays by if its file doesn't have this value; None if there is no default."""
    if steps[0] == "tables" or is_a_piles_start(steps[:-1]):
        return 0
    keys = tuple(key for key in steps if isinstance(key, str))
    is_nothing = keys[-1] in _NOTHING_BY_DEFAULT and keys[0] != "groups"
    return _DEFAULTS.get(keys, 0 if is_nothing or keys[-2:-1] in _NOTHING_INSIDE else None)


def slot_name(document: Document, steps: Steps) -> Steps:
    """A game names its portals and squares by where they lie, not by their order in the file."""
    match steps:
        case ("portal", int(index), *rest):
            mouths = [portal["from"] for portal in document["portal"][: index + 1]]
            return ("portal", mouths[-1], mouths.count(mouths[-1]) - 1, *rest)
        case ("square", int(index), *rest) if type(document["square"][index]["at"]) is int:
            return ("square", document["square"][index]["at"], *rest)
        case ("tables", table, row, str(heading)):
            return ("tables", table, row, field_name(heading))
    return steps


def depends_on(steps: Steps, other: Steps) -> bool:
    """Whether a change to the shape at `other` can add, take away or reinterpret this slot."""
    if steps[0] == "tables":  # a cell is a value by itself
        return False
    if steps[:2] == other[:2] or (steps[0] == "die" and "faces" in steps):
        return True
    if other[-1] in ("from", "at") and steps[0] == other[0]:  # slots are named by these
        return True
    match other[:2]:
        case ("board", "squares"):
            return (
                steps[-1] in ("from", "to", "at", "go_to", "move", "back") or "square_cost" in steps
            )
        case ("money", "win_at"):
            return steps == ("money", "start")
        case ("flowchart", "die"):
            return steps[1] == "nodes"
    return False
