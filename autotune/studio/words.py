"""A designer's words for goals, figures and values: "Finish before going broke: 74.8%"."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

from autotune.core.words import capital, figure
from autotune.formats.table_paths import column_path
from autotune.games.game import Game
from autotune.metrics.goals import Goal
from autotune.metrics.registry import DEFINITIONS, Definition
from autotune.metrics.signatures import split_roles
from autotune.study.wording import Wording, rounded_outward

_USUAL_DIGITS = 3  # significant ones, of a figure whose goal doesn't say how close is close
_FEWEST_DIGITS = 2
_MOST_DIGITS = 12  # past these, a figure is rounding error
_PARTS_OF_A_BAND = 10  # that the digits must tell apart, between a goal's bounds
_SMALLEST_IN_FULL = 1e-6
_STARS_IN_WORDS = {"option": "each option", "role": "each role", "two roles": "each role"}
_LABELS = {
    "board.squares": "Squares",
    "board.layout": "Layout",
    "board.columns": "Columns",
    "board.theme": "Theme",
    "board.laps": "Laps",
    "board.rolls": "Rolls in a game",
    "board.overshoot": "A roll past the end",
    "die": "Die: d6, 2d6, or its faces",
    "players.meet": "Landing on another pawn",
    "play.style": "How the players choose",
    "money.start": "Starting money",
    "money.square_cost": "Cost of a roll",
    "money.pass_start": "Money for passing the start",
    "money.win_at": "Money that wins",
    "players.count": "Players",
    "players.seconds_per_move": "Seconds for a move",
    "flowchart.nodes": "The arrows of every place",
    "flower.directions": "The directions",
}
_PATTERNS = (
    (r"die\.faces\.(\d+)", r"Face \1 of the die"),
    (r"die\.chances\.(.+)", r"Chance to roll \1"),
    (r"die\.weights\.(.+)", r"Weight of rolling \1"),
    (r"money\.roll_cost\.(.+)", r"Cost of rolling \1"),
    (r"money\.square_cost\.(\d+)", r"Cost of a roll from \1"),
    (r"flower\.directions\.(.+)", r"On a roll of \1"),
    (r"flowchart\.nodes\.([^.]+)", r"The arrows from \1"),
    (r"(?:players\.)?counters\.(.+)", r"\1 at the start"),
    (r"(?:players\.)?piles\.(\w+)\.start\.(.+)", r"\2 in \1 at the start"),
    (r"(?:numbers|flowchart\.nodes)\.(.+)", r"\1"),
)


def _label_in_a_table(path: str, game: Game) -> str:
    """Empty if the path leads elsewhere."""
    table, _, rest = path.removeprefix("tables.").partition(".")
    row, _, field = rest.rpartition(".")
    if table not in game.tables or path not in (column_path(table, rest), f"tables.{table}.{rest}"):
        return ""
    field = field.replace("_", " ")
    return f"{row}: {field}" if row else f"The column “{field}” of {table}"


def label_of(path: str, game: Game | None = None) -> str:
    """Of a value of the game. Only with the game can a table's be told."""
    if label := game and _label_in_a_table(path, game):
        return label
    if path in _LABELS:
        return _LABELS[path]
    for pattern, words in _PATTERNS:
        if found := re.fullmatch(pattern, path):
            path = found.expand(words)
            break
    return capital(re.sub(r"[._]", " ", path))


def value_in_words(change: str) -> str:
    """One of a trial's changes, such as "numbers.goal = 30". Nothing for a placed piece."""
    found = re.match(r"([a-z]+\.[^=:]+?)(?: =|:) ", change)
    return f"{label_of(found[1])}: {change[found.end() :]}" if found else ""


def _digits(value: float, goal: Goal) -> int:
    """Significant ones. A whole number's own are all kept."""
    before_the_point = math.floor(math.log10(abs(value))) + 1
    if not 0 < (band := goal.high - goal.low) < math.inf:
        return max(_USUAL_DIGITS, before_the_point)
    last = math.floor(math.log10(band / _PARTS_OF_A_BAND) + 1e-9)  # as a power of ten
    return max(before_the_point - last, before_the_point, _FEWEST_DIGITS)


def _misleads(rounded: float, value: float, goal: Goal, is_chance: bool) -> bool:
    """Whether it seems to meet a goal that it misses, or the reverse, or seems to be certain."""
    seems_certain = is_chance and rounded == 1
    return bool(goal.gap(rounded)) != bool(goal.gap(value)) or seems_certain


def _written(number: Decimal, is_chance: bool) -> str:
    number = number.scaleb(2) if is_chance else number
    text = f"{number:.2g}" if 0 < abs(number) < _SMALLEST_IN_FULL else f"{number:,f}"
    return f"{text}%" if is_chance else text


def without_bounds(name: str) -> Goal:
    """For a figure that is only looked at."""
    return Goal(name, -math.inf, math.inf, 0, "")


class DesignersWords(Wording):
    def __init__(self, game: Game | None) -> None:
        """A model has no game, and its figures have only the names that it gives them."""
        self._game = game

    def _definition(self, metric: str) -> Definition | None:
        if not self._game or metric in self._game.figures:
            return None
        return DEFINITIONS.get(metric.partition(".")[0])

    def is_chance(self, metric: str) -> bool:
        definition = self._definition(metric)
        return bool(definition and definition.is_chance)

    def themed(self, words: str) -> str:
        if not (self._game and self._game.board and self._game.board.theme == "ladders"):
            return words
        words = words.replace("Portals", "Ladders and snakes")
        return words.replace("portals", "ladders and snakes").replace("portal", "ladder or snake")

    def title(self, goal: Goal) -> str:
        definition = self._definition(goal.metric)
        each = _STARS_IN_WORDS.get(definition.argument, "each") if definition else ""
        given = goal.metric.partition(".")[2].replace("*", each)
        if not definition or not definition.title:
            title = goal.metric
        elif definition.argument == "tally and percent":
            title = definition.title.format(*given.partition(".")[::2])
        elif definition.argument == "two roles":
            title = definition.title.format(
                *split_roles(given, self._game.roles if self._game else ())
            )
        else:
            is_a_square = definition.argument in ("place", "target") and given.isdecimal()
            noun = f"{self._game.places.noun} " if self._game and is_a_square else ""
            title = self.themed(definition.title).replace("{}", noun + given)
            title = title.replace(" 1 moves", " 1 move")
        setting = re.sub(r"([\w.]+) =", lambda path: f"{label_of(path[1]).lower()}:", goal.where)
        return capital(title.replace("_", " ")) + setting

    def name(self, goal: Goal) -> str:
        return f"“{self.title(goal)}”"

    def _as_typed(self, goal: Goal, bound: float) -> str:
        return _written(Decimal(figure(bound)), self.is_chance(goal.metric))

    def wanted(self, goal: Goal) -> str:
        low = goal.low
        high = goal.high
        words = []
        if "±" in goal.wanted:
            middle, within = (self._as_typed(goal, n / 2) for n in (high + low, high - low))
            words.append(f"{middle} ± {within}")
        elif math.isfinite(low) and math.isfinite(high):
            words.append(f"{self._as_typed(goal, low)} to {self._as_typed(goal, high)}")
        elif goal.has_bounds:
            side, bound = ("least", low) if math.isfinite(low) else ("most", high)
            words.append(f"at {side} {self._as_typed(goal, bound)}")
        if goal.push:
            words.append(f"as {'high' if goal.push > 0 else 'low'} as it goes")
        return ", ".join(words)

    def reworded(self, sentence: str, goals: Iterable[Goal]) -> str:
        """One that quotes goals as their file has them."""
        for goal in goals:
            own = f"{self.name(goal)} {self.wanted(goal)}"
            sentence = sentence.replace(f"`{goal.metric}` {goal.wanted}", own)
        return sentence

    def figure(self, goal: Goal, value: float | None) -> str:
        """With only the digits that its goal needs."""
        if value is None or not math.isfinite(value):
            return "none"
        is_chance = self.is_chance(goal.metric)
        value = float(f"{value:.{_MOST_DIGITS}g}")
        if value.is_integer():
            return _written(Decimal(int(value)), is_chance)
        for digits in range(min(_digits(value, goal), _MOST_DIGITS), _MOST_DIGITS + 1):
            rounded = Decimal(f"{value:.{digits - 1}e}")
            if not _misleads(float(rounded), value, goal, is_chance):
                break
        return _written(rounded, is_chance)

    def bound(self, goal: Goal, value: float) -> str:
        digits = max(_digits(value, goal), _USUAL_DIGITS) if value else 1
        return _written(rounded_outward(goal, value, digits), self.is_chance(goal.metric))
