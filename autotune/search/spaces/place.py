"""Read [place]: the pieces that the search adds to a board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autotune.core import limits
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.core.words import counted
from autotune.formats.effects import effect_named
from autotune.games.board import Board
from autotune.search.spaces.ranges import ListedValues, Range, read_range, values_of

_MOST_VALUES = 100_000
GAP_KEYS = ("min_gap", "gap_counts_exits")


class Species(NamedTuple):
    noun: str
    key: str  # its key in the game file's [[square]], or "" for a portal
    direction: int = 0
    amount: str = ""  # the key of its range, if it has one
    default: int | None = None
    lean: int = 0  # what an amount of 1 does to the balance
    fixed: tuple[str, ...] = ()  # keys that go into the game file as they are

    @property
    def slot(self) -> tuple[str, ...]:
        """The keys of its amount in its table."""
        if self.direction:
            return ("cost",)
        return ("hold", "tries") if self.key == "hold" else (self.key,)


SPECIES = {
    "up_portals": Species("up portal", "", 1, "cost", 0, -1, ("optional",)),
    "down_portals": Species("down portal", "", -1, "cost", 0, -1, ("optional",)),
    "holes": Species("hole", "hole"),
    "bonuses": Species("bonus", "money", amount="amount", lean=1),
    "charges": Species("charge", "money", amount="amount", lean=-1),
    "miss_turns": Species("miss-turns square", "miss_turns", amount="turns", default=1),
    "roll_again": Species("roll-again square", "roll_again"),
    "move_again": Species("move-again square", "move_again"),
    "move_by": Species("move-by square", "move", amount="squares"),
    "holds": Species("hold", "hold", amount="tries", default=3, fixed=("leave_on", "fine")),
    "cards": Species("card square", "deck", fixed=("deck",)),
    "effects": Species("effect", "effect", fixed=("effect",)),
}


def full_name(species: str, effect: str) -> str:
    """Two effects differ as two species do, so each has a name such as effects.thief."""
    return f"{species}.{effect}" if effect else species


@dataclass(frozen=True)
class Kind:
    """One entry of [place]."""

    section: Section
    name: str
    species: Species
    counts: Sequence[int]
    amounts: Range
    chances: Range
    lengths: Sequence[int] | None
    where: Sequence[int] | None
    to: Sequence[int] | None
    fixed: Mapping[str, Value]

    @property
    def effect(self) -> str:
        """The name of the game's effect that it places, if it does."""
        return str(self.fixed.get("effect", ""))

    @property
    def full_name(self) -> str:
        return full_name(self.name, self.effect)

    @property
    def plural(self) -> str:
        """What to call all of its pieces."""
        return f"effect {self.effect}" if self.effect else self.name

    @property
    def table(self) -> str:
        """Of the game file."""
        return "portal" if self.species.direction else "square"

    def setting(self, amount: int) -> int:
        """As the game file has it: a charge is negative money."""
        return amount * self.species.lean if self.species.key == "money" else amount

    def settings(self, amount: int, chance: int) -> Document:
        return self.table_with(self.amounts[amount], self.chances[chance])

    def table_with(self, value: Value, chance: Value) -> Document:
        """The piece's table in a game file, but for its squares."""
        species = self.species
        if species.direction:
            extras = {"cost": (value, 0), "chance": (chance, 1)}
            return {key: given for key, (given, usual) in extras.items() if given != usual} | dict(
                self.fixed
            )
        if species.key == "hold":
            return {"hold": {"tries": value, **self.fixed}}
        setting = self.setting(value) if species.amount else True
        return {species.key: self.fixed.get(species.key, setting)}

    def words(self, at: int, to: int, amount: int, chance: int) -> str:
        species = self.species
        value = self.amounts[amount]
        if species.direction:
            noun = f"optional {species.noun}" if self.fixed.get("optional") else species.noun
            parts = [f"{noun} from {at} to {to}"]
            if value:
                parts.append(f"cost {value}")
            if self.chances[chance] != 1:
                parts.append(f"chance {self.chances[chance]}")
            return ", ".join(parts)
        if self.effect:
            return f"effect {self.effect} on {at}"
        if species.lean:
            return f"{species.noun} of {value} on {at}"
        return f"{species.noun} on {at}" + (f", {species.amount} {value}" if species.amount else "")


class Gap(NamedTuple):
    """The least distance between two pieces or mouths, and between an exit and any of those."""

    pieces: int
    exits: int


def read_gap(section: Section) -> Gap:
    gap = max(section.whole("min_gap", 1, 0, limits.SQUARES), 1)
    if "gap_counts_exits" in section and "min_gap" not in section:
        section.fail("gap_counts_exits", "this needs `min_gap`.", "Add, say, min_gap = 2.")
    return Gap(gap, gap if section.flag("gap_counts_exits") else 1)


@dataclass(frozen=True)
class Placing:
    section: Section
    kinds: Sequence[Kind]
    keep_clear: Sequence[int]
    gap: Gap
    unwanted: Sequence[Kind] = ()  # those whose count is 0

    def check_effects(self, board: Board) -> None:
        for kind in (*self.kinds, *self.unwanted):
            if kind.species.key == "effect":
                effect_named(kind.section, board.effects)


def read_place(place: Section, last: int) -> Placing:
    place.only(*SPECIES, "keep_clear", *GAP_KEYS)
    kinds = []
    for name in SPECIES:
        given = place.data.get(name, [])
        tables = isinstance(given, list) and all(isinstance(item, dict) for item in given)
        if tables or isinstance(given, dict):
            sections = place.tables(name)
        else:
            sections = [Section({"count": given}, place.file, place.path_of(name))]
        kinds += [_read_kind(section, name, last) for section in sections]
    unwanted = [kind for kind in kinds if not kind.counts[-1]]
    kinds = [kind for kind in kinds if kind.counts[-1]]
    if (total := sum(kind.counts[-1] for kind in kinds)) > limits.PLACED_PIECES:
        fix = f"Place up to {limits.PLACED_PIECES}, and no more than there are free squares."
        place.fail("", f"{counted(total, 'piece')} are too many.", fix)
    clear = place.squares("keep_clear", last, 0) if "keep_clear" in place else []
    return Placing(place, kinds, clear, read_gap(place), unwanted)


def _read_wholes(section: Section, key: str, low: int, high: int = limits.AMOUNT) -> Range:
    options = read_range(section, key)
    if len(options) > _MOST_VALUES:
        fix = f"Give it a `step`, or narrow it, to leave {_MOST_VALUES:,} at most."
        section.fail(key, f"the range has {len(options):,} values.", fix)
    values = [section.as_whole(key, value, low, high) for value in values_of(options)]
    return ListedValues(tuple(sorted(values))) if isinstance(options, ListedValues) else options


def _read_kind(section: Section, name: str, last: int) -> Kind:
    species = SPECIES[name]
    portal_keys = ("length", "to", "chance") if species.direction else ()
    section.only("count", "where", *filter(None, [species.amount]), *portal_keys, *species.fixed)
    amounts: Range = ListedValues((species.default or 0,))
    if species.amount in section or (species.amount and species.default is None):
        signed = species.direction or species.key == "move"
        amounts = _read_wholes(section, species.amount, -limits.AMOUNT if signed else 0)
    if species.key in ("move", "miss_turns", "hold") and 0 in values_of(amounts):
        amounts = ListedValues(tuple(value for value in values_of(amounts) if value) or (0,))
    chances = (
        read_range(section, "chance", fine=True) if "chance" in section else ListedValues((1,))
    )
    if len(chances) > _MOST_VALUES:
        section.fail("chance", "the range has too many values.", "Give it a larger `step`.")
    cells = [
        Section({"chance": chance}, section.file, section.path) for chance in values_of(chances)
    ]
    if not min(cell.chance("chance") for cell in cells):
        chances = ListedValues(tuple(c.value("chance") for c in cells if c.chance("chance")))
        if not chances:
            section.fail("chance", "a portal with no chance is never ridden.", "Raise it.")
    section.flag("optional")
    if species.key == "deck":
        section.text("deck")
    if species.key == "effect" and "effect" not in section:
        fix = 'Name one of the game\'s, as in effects = [{ effect = "thief", count = 2 }].'
        section.fail("", "this doesn't say which effect to place.", fix)
    if species.key == "effect":
        section.text("effect")
    counts = values_of(_read_wholes(section, "count", 0)) if "count" in section else [1]
    if counts != list(range(counts[0], counts[-1] + 1)):
        section.fail("count", "a range of counts can't skip any.", "Write it as [low, high].")
    return Kind(
        section=section,
        name=name,
        species=species,
        counts=counts,
        amounts=amounts,
        chances=chances,
        lengths=values_of(_read_wholes(section, "length", 1)) if "length" in section else None,
        where=section.squares("where", last, 0) if "where" in section else None,
        to=section.squares("to", last, 0) if "to" in section else None,
        fixed={key: section.data[key] for key in species.fixed if key in section},
    )
