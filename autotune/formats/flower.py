"""Read a hex flower: its hexes, one rule for the direction, and the exceptions to it."""

from autotune.core.section import Section, parts_of
from autotune.formats.dice import read_die
from autotune.formats.flowchart import chance_of, horizon_of, rolls_by_key
from autotune.formats.numbers import TABLES
from autotune.games.game import find_places
from autotune.games.graph import DIRECTIONS, STEPS, Arrow, Flower, HexCell
from autotune.process.names import Ending
from autotune.process.places import Places


def _read_hexes(flower: Section) -> tuple[list[HexCell], list[str]]:
    columns = flower.value("hexes")
    shaped = isinstance(columns, list) and all(isinstance(column, list) for column in columns)
    radius = len(columns) // 2 if shaped else 0
    heights = [2 * radius + 1 - abs(x) for x in range(-radius, radius + 1)]
    if (
        not shaped
        or [len(column) for column in columns] != heights
        or not all(isinstance(name, str) for column in columns for name in column)
    ):
        fix = "List the columns from west to east, each from north to south: 3, 4, 5, 4, 3 names."
        flower.fail("hexes", "the hexes don't make a flower.", fix)
    cells = [(x, y) for x, high in enumerate(heights, -radius) for y in range(1 - high, high, 2)]
    return cells, [name for column in columns for name in column]


def _neighbour(numbers: dict[HexCell, int], cell: HexCell, direction: str) -> int:
    """A step off the edge comes back at the far end of the same line of hexes."""
    (x, y) = cell
    (dx, dy) = STEPS.get(direction, (0, 0))
    if (x + dx, y + dy) in numbers:
        return numbers[x + dx, y + dy]
    while (x - dx, y - dy) in numbers:
        x = x - dx
        y = y - dy
    return numbers[x, y]


def read_flower(top: Section, name: str) -> Flower:
    top.only("name", "flower", "rules", *TABLES)
    flower = top.table("flower").only("die", "start", "hexes", "directions", "exception", "endings")
    cells, names = _read_hexes(flower)
    numbers = {cell: number for number, cell in enumerate(cells, 1)}
    groups: dict[str, list[int]] = {}
    for number, label in enumerate(names, 1):
        groups.setdefault(label, []).append(number)
    places = Places("hex", range(1, len(cells) + 1), groups=groups)

    def hexes(table: Section, key: str) -> list[int]:
        given = parts_of(table.value(key))
        return [
            n for part in given for n in find_places(places, part, top.file, table.path_of(key))
        ]

    def one_hex(table: Section, key: str) -> int:
        found = hexes(table, key)
        if len(found) != 1:
            table.fail(key, f"this names {len(found)} hexes.", "Give one, by its number.")
        return found[0]

    exceptions: dict[tuple[int, str], int] = {}
    for rule in flower.tables("exception"):
        rule.only("hex", "direction", "to")
        for at in hexes(rule, "hex"):
            for part in parts_of(rule.value("direction")):
                way = Section({"direction": part}, top.file, rule.path).choice("direction", STEPS)
                if (at, way) in exceptions:
                    rule.fail("", f"hex {at} has two exceptions for {way}.", "Keep one.")
                exceptions[at, way] = at if rule.value("to") == "stay" else one_hex(rule, "to")
    notes: list[str] = []
    directions = flower.table("directions")
    die = read_die(flower, notes, horizon=horizon_of(directions))
    rolls = rolls_by_key(directions, directions, die)
    chances = {key: chance_of(results) for key, results in rolls.items()}
    ways = {key: directions.choice(key, DIRECTIONS) for key in directions}
    neighbours = {
        at: [exceptions.get((at, way)) or _neighbour(numbers, cell, way) for way in DIRECTIONS]
        for cell, at in numbers.items()
    }
    arrows = {
        at: [
            Arrow(around[DIRECTIONS.index(way)], chances[key], key, rolls=rolls[key])
            for key, way in ways.items()
        ]
        for at, around in neighbours.items()
    }
    return Flower(
        name=name,
        file=top.file,
        document=top.data,
        notes=tuple(notes),
        places=places,
        start=one_hex(flower, "start") if "start" in flower else numbers[0, 0],
        arrows=arrows,
        endings=dict.fromkeys(
            hexes(flower, "endings") if "endings" in flower else [], Ending.FINISH
        ),
        cells=cells,
        names=names,
        die=die,
        ways=ways,
        way_of={result.value: way for key, way in ways.items() for result in rolls[key]},
        neighbours=neighbours,
        exceptions=exceptions,
    )
