"""What a metric or a table needs of a game, and what follows the dot in its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, NoReturn

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import InputError, nearest, suggest
from autotune.core.section import shown
from autotune.games.game import Game, find_places
from autotune.process.queries import PAYOUT, Counter, Named, Option, Tally, Target

Argument = Literal[
    "",
    "percent",
    "moves",
    "seat",
    "place",
    "mouth",
    "tally",
    "tally and percent",
    "target",
    "counter",
    "option",
    "role",
    "two roles",
]
Need = Literal[
    "",
    "money",
    "purse",
    "players",
    "seconds",
    "race",
    "board",
    "portals",
    "pieces",
    "pawn",
    "solo",
    "counters",
    "choices",
    "meets",
    "rivals",
    "roles",
    "matchups",
]
Given = Target | Counter | Fraction | int | str

_MAY_BE_PLACED = ("portals", "pieces", "choices")
_MOST_MOVES = 10**18
EXAMPLES = {"percent": "90", "moves": "50", "place": "1", "mouth": "4", "seat": "2", "target": "1"}
EXAMPLES |= {"tally": "gems", "tally and percent": "gems.90", "counter": "score", "option": "hold"}
EXAMPLES |= {"role": "Mage", "two roles": "Mage.Rogue"}
_LACKS = {
    "money": ("the game has no money.", "Add [money] to the game"),
    "purse": ("the game has no starting money.", "Add `start` to the game's [money]"),
    "players": ("the game has no players.", "Add [players] with `count` to the game"),
    "seconds": ("the game has no pace.", "Add `count` and `seconds_per_move` under [players]"),
    "race": ("the game has no pawns that race.", "Use it on a board with [players]"),
    "board": ("the game has no squares.", "Use it on a board"),
    "portals": ("the game has no portals.", "Add one"),
    "pieces": ("the game has no pieces.", "Add one"),
    "pawn": ("a game of rules has no squares or nodes.", "Count it with a tally"),
    "choices": ("the game has no choices.", "Add an optional portal, a fork or `choose`"),
    "meets": ("the game's pawns don't meet.", "Add `meet` under [players]"),
    "solo": (
        "the game has several players, who play against each other.",
        'If they win as one, write teams = "together" in [players]. If not, use `seat_wins.1`',
    ),
    "rivals": ("nobody plays against anybody in this game.", "Use `wins`"),
    "roles": ("the game has no roles.", "Name a table as `roles` in [players]"),
    "matchups": (
        "a match-up is of two players against each other.",
        "Use `role_wins` or `role_gap`",
    ),
    "counters": ("the game has no counters.", "Add [counters] to the game"),
}


@dataclass(frozen=True)
class Signature:
    """What a metric or a table takes as its argument, and needs of a game."""

    argument: Argument = ""
    needs: Need = ""

    @property
    def takes_a_name(self) -> bool:
        return self.argument not in ("", "percent", "moves", "seat")


def has(game: Game, need: Need) -> bool:
    match need:
        case "money":
            return game.purse is not None
        case "purse":
            return game.purse is not None and game.purse.start is not None
        case "players":
            return game.players is not None
        case "seconds":
            return game.players is not None and game.players.seconds_per_move is not None
        case "race":
            return game.players is not None and game.has_pawns
        case "board":
            return game.has_track
        case "portals":
            return bool(game.board and game.board.portals)
        case "pieces":
            return bool(game.board and game.board.pieces)
        case "pawn":
            return game.has_pawns
        case "choices":
            return game.chooses
        case "meets":
            return bool(game.board and game.board.meet)
        case "solo":
            return game.has_pawns or len(game.sides) == 1
        case "rivals":
            return len(game.sides) > 1
        case "roles":
            return bool(game.roles)
        case "matchups":
            return bool(game.roles) and game.seats == len(game.sides) == 2
        case "counters":
            return bool(game.counters or game.label_counters)
    return True


def tallies_of(game: Game) -> dict[str, Tally]:
    own: dict[str, Tally] = {name: Named(name) for name in game.tallies}
    return ({PAYOUT.name: PAYOUT} if game.purse else {}) | own


def _example_of(kind: Argument, game: Game) -> str:
    if game.roles and kind in ("role", "two roles"):
        return game.roles[0] if kind == "role" else ".".join(game.roles[:2])
    return EXAMPLES.get(kind, "")


def split_roles(given: str, roles: Sequence[str]) -> tuple[str, str]:
    """Such as "Mage.Rogue". A name may have dots of its own."""
    firsts = [one for one in roles if given.startswith(f"{one}.")]
    fitting = [one for one in firsts if given[len(one) + 1 :] in roles]
    first = max(fitting or firsts, key=len, default=given.partition(".")[0])
    return first, given[len(first) + 1 :]


def arguments_of(
    signature: Signature, name: str, game: Game, file: str, key: str, strict: bool = True
) -> list[Given]:
    stem, dot, given = name.partition(".")
    need = signature.needs
    kind = signature.argument
    reader = _Reader(game, file, key, f"Write, say, `{stem}.{_example_of(kind, game)}`.")
    may_be_placed = not strict and need in _MAY_BE_PLACED and game.has_pawns
    if not may_be_placed and not has(game, need):
        problem, fix = _LACKS["roles" if need == "matchups" and not game.roles else need]
        if not game.has_pawns and need in ("money", "purse"):
            fix = "Keep the money as a tally or a counter"
        reader.refuse(problem, f"{fix}, or remove `{name}`.")
    if dot and not kind:
        reader.refuse(f"`{stem}` takes no argument.", f"Write `{stem}`.")
    if kind and not given:
        reader.refuse(f"`{stem}` needs an argument.")
    match kind:
        case "":
            return []
        case "place" | "mouth":
            return [reader.places(given, kind == "mouth" and strict)]
        case "target":
            return [reader.target(given)]
        case "tally":
            return [reader.tally(given)]
        case "tally and percent":
            known = [one for one in tallies_of(game) if given.startswith(f"{one}.")]
            tally = reader.tally(max(known, key=len, default=given.partition(".")[0]))
            return [tally, reader.share(given[len(tally.name) + 1 :])]
        case "option":
            return [reader.option(given, strict)]
        case "role":
            return [reader.role(given)]
        case "two roles":
            return [*reader.two_roles(given)]
        case "counter":
            return [reader.counter(given)]
        case "percent":
            return [reader.share(given)]
        case "seat":
            return [reader.whole(given, 1, game.seats)]
    return [reader.whole(given, 0, _MOST_MOVES)]


class _Reader(NamedTuple):
    game: Game
    file: str
    key: str
    example: str

    def refuse(self, problem: str, fix: str = "") -> NoReturn:
        raise InputError(self.file, self.key, problem, fix or self.example)

    def share(self, given: str) -> Fraction:
        number = to_fraction(given.removesuffix("%"))
        if number is None or not 0 < number <= 100:
            self.refuse(f"{shown(given)} is not a percentage above 0 and up to 100.")
        return number / 100

    def whole(self, given: str, low: int, high: int) -> int:
        number = to_fraction(given)
        if number is None or number.denominator != 1 or not low <= number <= high:
            self.refuse(f"{shown(given)} is not a whole number from {low} to {high:,}.")
        return int(number)

    def places(self, given: str, of_a_mouth: bool = False) -> tuple[int, ...]:
        places = tuple(find_places(self.game.places, given, self.file, self.key))
        mouths = list(self.game.board.portals) if self.game.board else []
        if of_a_mouth and not set(places) & set(mouths):
            self.refuse(f"no portal starts on {given}.", suggest(given, map(str, mouths)))
        return places

    def tally(self, given: str) -> Tally:
        if given not in (known := tallies_of(self.game)):
            how = (
                "Give a card or a square that `name`."
                if self.game.has_pawns
                else f'Add tally("{given}") to the turn.'
            )
            if given in self.game.counters:
                known = {}
                how = f"That is a counter: write `final.{given}`."
            self.refuse(
                f"the game has no tally {shown(given)}.", suggest(given, known) if known else how
            )
        return known[given]

    def target(self, given: str) -> Target:
        """A square that has a name is got to, whether it acts or not."""
        game = self.game
        known = tallies_of(self.game)
        if given in known and not (game.has_pawns and game.places.find(given)):
            return known[given]
        if not game.places.find(given) and (not game.has_pawns or nearest(given, known)):
            names = [*known, *game.places.labels[game.places.numbers.start :], *game.places.groups]
            self.refuse(
                f"the game has no tally or {game.places.noun} {shown(given)}.",
                suggest(given, names),
            )
        return self.places(given)

    def option(self, given: str, strict: bool) -> Option:
        """Before its name may come the question, as in `play.Gold`."""
        game = self.game
        known = game.options
        question, dot, rest = given.partition(".")
        if given not in known and dot and question in game.questions:
            given = rest
            known = game.questions[question]
        else:
            question = ""
        number = to_fraction(given)
        may_be = (
            number is not None
            and (game.has_rules_as_text or not strict)
            and abs(number) <= limits.NUMBER
        )
        if given not in known and not may_be:
            self.refuse(
                f"the game has no option {shown(given)}.",
                suggest(given, known) if known else "Give a number.",
            )
        return Option(given if given in known else str(number), question=question)

    def role(self, given: str) -> str:
        if given not in self.game.roles:
            self.refuse(f"the game has no role {shown(given)}.", suggest(given, self.game.roles))
        return given

    def two_roles(self, given: str) -> tuple[str, str]:
        parts = split_roles(given, self.game.roles)
        is_one_role = given in self.game.roles and not set(parts) <= set(self.game.roles)
        if is_one_role or not parts[1]:
            self.refuse("a match-up takes two roles.")
        first, second = map(self.role, parts)
        if first == second:
            self.refuse("two players never have the same role.", "Name two different roles.")
        return first, second

    def counter(self, given: str) -> Counter:
        """After its name may come a seat, if each player has one, and then an entry."""
        game = self.game
        name, *parts = given.split(".")
        if name in game.label_counters:
            fix = f"Add tally({name}) where the game ends, and ask for the `total` of a name."
            self.refuse(f"`{name}` holds a name, and so has no mean.", fix)
        if name not in game.counters:
            fix = (
                f"That is a tally: write `total.{name}`."
                if name in game.tallies
                else suggest(name, game.counters)
            )
            self.refuse(f"the game has no counter {shown(name)}.", fix)
        seat = (
            self.whole(parts.pop(0), 1, game.seats)
            if parts and game.counters[name].is_own
            else None
        )
        return Counter(name, seat, self.whole(".".join(parts), 1, limits.LIST) if parts else None)
