"""The settings of a game that a goal file has goals for. Both `across` and [cases] are read here.

`across` asks the same goals of each of some values. A case has values and goals of its own.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from autotune.core import limits
from autotune.core.errors import InputError, suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.formats.load import read_game
from autotune.formats.table_paths import Refuse, as_in_its_column, refuse_unread
from autotune.games.game import Game


@dataclass(frozen=True)
class Setting:
    """The game with some values replaced. Each table has values by their paths."""

    across: Document = field(default_factory=dict)
    case: str = ""
    of_the_case: Document = field(default_factory=dict)

    @property
    def values(self) -> Document:
        return self.across | self.of_the_case

    @property
    def words(self) -> str:
        """To follow a metric's name."""
        parts = [self.case] if self.case else []
        parts += [f"{path} = {shown(value)}" for path, value in self.across.items()]
        return f" ({', '.join(parts)})" if parts else ""

    def key_of(self, path: str = "") -> str:
        """Where the goal file gives this path, or else the setting as a whole."""
        return f"cases.{self.case}.set" if self.case and path not in self.across else "across"

    def goals_in(self, top: Section) -> Section:
        owner = top.table("cases").table(self.case) if self.case else top
        return owner.table("goals")


def each_path(table: Section, prefix: str = "") -> Iterator[tuple[str, Section, str]]:
    """Each path, with the table and key of its value. Unquoted, a path is tables within tables."""
    for key, value in table.data.items():
        if isinstance(value, dict) and value:
            yield from each_path(table.table(key), f"{prefix}{key}.")
        else:
            yield prefix + key, table, key


def _read_across(across: Section) -> list[Document]:
    lists: dict[str, list[Value]] = {}
    for path, table, key in each_path(across):
        lists[path] = values = table.value(key)
        if not isinstance(values, list) or not values:
            table.fail(key, f"{shown(values)} lists no values.", "Write them as [2, 3, 4].")
        if len({shown(value) for value in values}) < len(values):
            table.fail(key, "two of the values read the same.", "Keep one of them.")
    if (count := math.prod(map(len, lists.values()))) > limits.SETTINGS:
        across.fail("", f"these make {count:,} settings.", f"Keep to {limits.SETTINGS}.")
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def _read_case(cases: Section, name: str, across: Document) -> Document:
    if not name.strip():
        cases.fail("", "a case has no name.", "Give it one, as in [cases.careless].")
    replaced = cases.table(name).only("set", "goals").table("set")
    values = {path: table.value(key) for path, table, key in each_path(replaced)}
    for path in values:
        if path in across:
            replaced.fail(path, "`across` sets this too.", "Keep one of the two.")
    return values


def settings_in(top: Section) -> list[Setting]:
    """Those of [goals] come first, and then each case's. Each is in every setting of `across`."""
    across = _read_across(top.table("across"))
    cases = top.table("cases")
    settings = [Setting(one) for one in across] if top.table("goals") or not cases else []
    for name in cases:
        values = _read_case(cases, name, across[0])
        settings += [Setting(one, name, values) for one in across]
    if len(settings) > limits.SETTINGS:
        problem = f"the goals are for {len(settings):,} settings of the game."
        cases.fail("", problem, f"Keep to {limits.SETTINGS}, with those of `across`.")
    return settings


def steps_of(document: Document, setting: Setting, path: str, goal: str) -> list[paths.Steps]:
    """`document` is editable, and gains any tables that the path needs."""
    paths.prepare(document, path)
    return paths.find_all(document, path, _refusal(setting, path, goal))


def _refusal(setting: Setting, path: str, goal: str) -> Refuse:
    return partial(Section({}, goal, setting.key_of(path)).fail, path)


def with_setting(document: Document, setting: Setting, goal: str) -> Document:
    """The tables stay in their order, if the document was prepared for these paths."""
    document = paths.editable(document)
    values = setting.values
    # A column comes before its cells, so that a cell's own value stays.
    for path in sorted(values, key=lambda path: -len(steps_of(document, setting, path, goal))):
        for steps in steps_of(document, setting, path, goal):
            value = as_in_its_column(document, steps, values[path])
            document = paths.with_value(document, steps, value)
    return document


def game_in(game: Game, setting: Setting, goal: str) -> Game:
    """A value that nothing reads is refused only here, so a stored study that has one opens."""
    if not setting.values:
        return game
    if not game.document:
        fix = "Write it as a flowchart."
        raise InputError(goal, setting.key_of(), "a matrix has no settings.", fix)
    document = with_setting(game.document, setting, goal)
    own = paths.editable(game.document)
    targets = [
        (steps, _refusal(setting, path, goal))
        for path in setting.values
        for steps in steps_of(own, setting, path, goal)
    ]
    for steps, refuse in targets:
        _refuse_unknown(own, steps, refuse)
    try:
        changed = read_game(document, game.file)
    except InputError as error:
        problem = f"in the game{setting.words}, {error.key}: {error.problem}"
        raise type(error)(goal, setting.key_of(), problem, error.fix) from None
    for steps, refuse in targets:
        refuse_unread(changed, steps, refuse)
    return changed


def _refuse_unknown(document: Document, steps: paths.Steps, refuse: Refuse) -> None:
    match steps:
        case (*owner, "numbers" | "counters" as table, str(name)):
            known = paths.value_at(document, (*owner, table))
            if name not in known:
                refuse(f"the game has no `{name}` there.", suggest(name, known))
