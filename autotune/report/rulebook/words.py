"""Phrases that every kind of game needs: for dice, chances, money and the players."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal, NamedTuple

from autotune.core.words import capital, counted, figure, runs
from autotune.games.dice import Die
from autotune.games.game import Game

BULLET = "\u2022"
_DICE_AT_HAND = (6, 4, 8, 10, 12, 20, 100)
_STOPS = (".", "!", "?", "\u2026", "\u3002", "\uff01", "\uff1f")
_MARKS = {
    "k(?![hl])": "k keeps the highest",
    "kh": "kh keeps the highest",
    "kl": "kl keeps the lowest",
    "dl": "dl drops the lowest",
    "dh": "dh drops the highest",
    "d%": "a d% is a d100",
    "!": "on its highest face, a die marked ! is rolled again and added",
    "df": "a dF shows -1, 0 or 1",
    r"d66(?!\d)": "a d66 is two d6, read as tens and ones",
    r"d666(?!\d)": "a d666 is three d6, read as hundreds, tens and ones",
}
_AIMS = {
    "turns": "your number of turns",
    "moves": "your number of rolls and draws",
    "cost": "what you pay, less what you collect,",
    "total.payout": "what you collect, less what you pay,",
}


class Line(NamedTuple):
    text: str
    depth: int = 0


class Span(NamedTuple):
    text: str
    is_bold: bool = False
    is_italic: bool = False


PassageKind = Literal["paragraph", "heading", "item", "table"]


def plain_text(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A part of the designer's own words. A Line is always one point of a list."""

    kind: PassageKind
    spans: Sequence[Span] = ()
    depth: int = 0
    marker: str = ""  # of an item that is a numbered step
    rows: Sequence[Sequence[Sequence[Span]]] = ()  # of a table, each with its cells

    @property
    def text(self) -> str:
        """As plain text, which may have several lines."""
        if self.kind == "table":
            return "\n".join(" | ".join(map(plain_text, row)) for row in self.rows)
        marker = f"{self.marker or BULLET} " if self.kind == "item" else ""
        return marker + plain_text(self.spans)


class Chapter(NamedTuple):
    title: str  # the first may have none
    lines: list[Line | Passage]


def chapters(parts: dict[str, Iterable[str | Line | Passage]]) -> list[Chapter]:
    """Those that have anything to say."""
    every = (
        Chapter(title, [Line(one) if isinstance(one, str) else one for one in lines])
        for title, lines in parts.items()
    )
    return [chapter for chapter in every if chapter.lines]


def all_of(items: Iterable[str], word: str = "and") -> str:
    """However many there are."""
    parts = list(items)
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def any_of(results: Iterable[str]) -> str:
    return all_of(sorted(results, key=lambda result: (len(result), result)), "or")


def squares(numbers: Iterable[int], word: str = "and") -> str:
    """Two in a row are no span."""
    parts = [run.split(" to ") for run in runs(numbers)]
    spans = ([" to ".join(run)] if int(run[-1]) - int(run[0]) > 1 else run for run in parts)
    return all_of((part for span in spans for part in span), word)


def with_a_stop(words: str) -> str:
    """A designer's own words may have one already."""
    return words if words.endswith(_STOPS) else f"{words}."


def titled(name: str, what: str) -> str:
    """Such as "Pig: how to play". A name that ends in a mark of its own takes no colon."""
    return f"{name} {capital(what)}" if name.endswith((*_STOPS, ":")) else f"{name}: {what}"


def sentence(words: str) -> str:
    return capital(with_a_stop(words))


def paying(cost: int) -> str:
    return f"{'pay' if cost >= 0 else 'collect'} {abs(cost)}"


def going(steps: int) -> str:
    return f"go {'forward' if steps > 0 else 'back'} {counted(abs(steps), 'square')}"


def notation(roll: str) -> str:
    marks = [words for mark, words in _MARKS.items() if re.search(mark, roll.lower())]
    return f"{roll} ({'; '.join(marks)})" if marks else roll


def number(value: Fraction) -> str:
    return figure(float(value)) if Fraction(figure(float(value))) == value else str(value)


def by_a_die(chances: list[Fraction]) -> tuple[str, list[str]]:
    """How to draw one of several things at a table: what to do, and the result that gives each."""
    whole = lcm(*(chance.denominator for chance in chances))
    if not (sides := next((n for n in _DICE_AT_HAND if n % whole == 0), 0)):
        return "draw lots", [f"with a chance of {number(chance)}" for chance in chances]
    results = []
    low = 1
    for count in (int(chance * sides) for chance in chances):
        results.append(f"on {squares(range(low, low + count))}" if count else "never")
        low += count
    return f"roll a d{sides}", results


def rolling(die: Die) -> str:
    if die.roll:
        return f"roll {notation(die.roll)}"
    if die.notation:
        count, sides, bonus = die.notation
        more = f", and {'add' if bonus > 0 else 'take off'} {abs(bonus)}" if bonus else ""
        return (f"roll a d{sides}" if count == 1 else f"roll {count}d{sides}") + more
    if die.form == "faces":
        return f"roll a die with the faces {all_of(one.label for one in die.written.values())}"
    results = [result for result in die.results if result.chance]
    how, when = by_a_die([result.chance for result in results])
    if how.startswith("roll "):
        meanings = (
            f"{one.removeprefix('on ')} means {r.label}"
            for one, r in zip(when, results, strict=True)
        )
        return f"{how} ({'; '.join(meanings)})"
    whole = lcm(*(result.chance.denominator for result in results))
    tokens = all_of(f"{result.chance * whole} marked {result.label}" for result in results)
    return f"draw a token from a bag ({tokens}), put it back"


def seats(game: Game) -> Iterator[str]:
    if game.players and game.players.count > 1:
        yield f"The game is for {counted(game.players.count, 'player')}, who take turns."
    elif game.players or not game.has_pawns:
        yield "The game is for one player."


def survivors(game: Game, has_holes: bool) -> Iterator[str]:
    purse = game.purse
    can_go_broke = bool(purse and purse.start is not None and not purse.forgives)
    can_be_out = (has_holes or can_go_broke) and not (purse and purse.restarts)
    if can_be_out and game.players and game.players.count > 1:
        yield "Being the last one left doesn't win: play on alone. If all are out, nobody wins."


def aim(game: Game) -> Iterator[str]:
    """What the solver's player goes for, where that is not simply winning."""
    if not (own := game.play.aim):
        return
    kind, _, name = own.name.partition(".")
    named = {
        "wins": "your chance to win",
        "finish": "your chance to win",
        "total": f"the total of \u201c{name}\u201d",
        "final": f"{name.replace('_', ' ')}, at the end of the game,",
        "ends_at": f"the chance of the ending \u201c{name}\u201d",
    }
    is_payout_a_tally = own.name == "total.payout" and "payout" in game.tallies
    what = _AIMS[own.name] if own.name in _AIMS and not is_payout_a_tally else named[kind]
    yield f"Your aim is to make {what} as {'high' if own.sign > 0 else 'low'} as you can."


def restart(game: Game) -> str:
    """What becomes of a player who is lost."""
    if not (game.purse and game.purse.restarts):
        return "you are out of the game"
    money = "" if game.purse.start is None else f", with {game.purse.start} money"
    laps = " of the first lap" if game.board and game.board.laps else ""
    own = [name for name, one in game.counters.items() if one.is_own]
    counters = f", and your {all_of(own).replace('_', ' ')} as at first" if own else ""
    return f"you begin again on your next turn from the start{laps}{money}{counters}"


def purse(game: Game) -> Iterator[str]:
    if not (own := game.purse):
        return
    if own.start is None:
        yield "Keep count of what you pay and collect. You can't run out of money."
        return
    yield f"Start with {own.start} money. Settle all that a move pays and collects as one sum."
    if own.forgives:
        yield "If you can't pay it all, pay what you have, and play on."
    else:
        broke = "If that leaves you with 0 or less" if own.reserve else "If you can't pay"
        yield f"{broke}, {restart(game)}, wherever the move ends."
    if own.win_at:
        yield (
            f"You win as soon as a move leaves you with {own.win_at} money or more, unless that "
            "move puts you out or makes you begin again."
        )
