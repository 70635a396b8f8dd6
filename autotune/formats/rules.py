"""Read a game that is written as rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from autotune.core import limits
from autotune.core.section import Section
from autotune.core.words import listed
from autotune.formats.numbers import TABLES, read_named
from autotune.formats.play import check_best, read_aim, read_play, read_styles
from autotune.formats.rolls import read_roll
from autotune.formats.seats import read_players
from autotune.games.rules_game import RulesGame, for_play
from autotune.process import queries as ask
from autotune.process.play import BEST
from autotune.process.rules_chain import places_of
from autotune.rules.book import Book, Chances, Given, formulas_in, leaves
from autotune.rules.compiler import compile_game
from autotune.rules.program import Program
from autotune.rules.source import Source
from autotune.rules.turn import GIVEN_NAMES

RULES_TABLES = ("rules", "counters", "play")
_UNSEEN = 17  # an exploding die is followed until a chance of 1e-17 is left


class _Dice:
    """Some rolls take a second to work out, so the dice of a game share that time."""

    def __init__(self, top: Section, texts: Iterable[str]) -> None:
        self.top = top
        self.exploding = list[str]()
        self.count = len(
            {die for text in texts for die in re.findall(r"[\"'][^\"'\n]*?d[\d%fF][^\"'\n]*", text)}
        )
        self.chances_of = cache(self._chances_of)
        self._results = 0

    def _chances_of(self, notation: str) -> Chances:
        section = Section({"die": notation}, self.top.file)
        die = read_roll(section, "die", rolls=self.count or 1, rarity=10**_UNSEEN)
        self._results += len(die.results)
        if self._results > limits.VALUES:
            self.top.fail("rules", f"the dice have over {limits.VALUES:,} results.", "Use fewer.")
        self.exploding += [notation] * bool(die.open_from)
        return {result.value: result.chance for result in die.results}


def _read_counters(table: Section, taken: Mapping[str, str]) -> dict[str, Given]:
    counters = read_named(table)
    for name in counters:
        if name in taken:
            table.fail(name, f"this name is taken, by {taken[name]}.", "Use another.")
        if isinstance(start := table.data[name], dict | float) and not float.is_integer(
            start if isinstance(start, float) else 0.5
        ):
            fix = "Start it with a whole number, a list of them, or a formula in quotes."
            table.fail(name, "a counter can't hold this.", fix)
    return counters


def read_turn(top: Section) -> Source:
    turn = Source(top.table("rules").only("turn").text("turn"), top.file, "rules.turn")
    if not turn.statements:
        top.table("rules").fail("turn", "the turn is empty.", "Say what happens in one turn.")
    return turn


def read_rules(top: Section, name: str, numbers: Mapping[str, Given]) -> RulesGame:
    top.only("name", "players", *RULES_TABLES, *TABLES)
    turn = read_turn(top)
    players = read_players(top, "counters")
    seats = players.count if players else 1
    taken = dict.fromkeys(GIVEN_NAMES, "the language")
    for number in taken.keys() & numbers.keys():
        top.table("numbers").fail(number, "this name is taken, by the language.", "Use another.")
    taken |= dict.fromkeys(numbers, "[numbers]")
    counters = _read_counters(top.table("counters"), taken)
    own = _read_counters(
        top.table("players").table("counters"), taken | dict.fromkeys(counters, "[counters]")
    )
    if len(counters) + seats * len(own) > limits.LIST:
        top.fail("counters", f"there are over {limits.LIST:,} counters.", "Use fewer.")
    texts = (
        f'"{leaf}"' if isinstance(leaf, str) else getattr(leaf, "text", "")
        for leaf in leaves(list(numbers.values()))
    )
    dice = _Dice(top, [turn.text, *texts])
    book = Book(
        numbers=numbers,
        turn=turn,
        counters=counters,
        own_counters=own,
        players=seats,
        chances_of=dice.chances_of,
    )
    styles = read_styles(top)
    play = read_play(top, seats, BEST, styles)
    program = compile_game(for_play(book, play, styles))
    for unused in styles.keys() - set(play.styles):  # so that a slip shows now
        compile_game(for_play(book, play.by(unused), styles))
    if program.chooses:
        check_best(top, play)
    notes = [
        f"{listed(dice.exploding)} can explode for ever. The results that have less than "
        f"1e-{_UNSEEN} of the chance are played as their mean."
    ]
    outside = [*top.table("figures").data.values(), *top.table("players").data.values()]
    return RulesGame(
        name=name,
        file=top.file,
        document=top.data,
        notes=tuple(notes if dice.exploding else ()),
        places=places_of(program),
        players=players,
        play=replace(play, aim=read_aim(top, seats, _aims(program))),
        styles=styles,
        book=book,
        program=program,
        used_outside=_used_by([text for text in outside if isinstance(text, str)], numbers),
    )


def _aims(program: Program) -> dict[str, ask.Query]:
    aims: dict[str, ask.Query] = {
        "wins": ask.SeatWins(1),
        "turns": ask.Total(ask.TURNS),
        "moves": ask.Total(ask.MOVES),
    }
    aims |= {f"total.{name}": ask.Total(ask.Named(name)) for name in program.tallies}
    aims |= {f"final.{name}": ask.Final(ask.Counter(name)) for name in program.counters}
    return aims | {
        f"ends_at.{name}": ask.EndsAt((at,)) for at, name in enumerate(program.endings, 1)
    }


def _used_by(texts: list[str], numbers: Mapping[str, Given]) -> set[str]:
    """The numbers that these formulas may depend on."""
    used: set[str] = set()
    for text in texts:
        for name in numbers.keys() & set(re.findall(r"\w+", text)) - used:
            used.add(name)
            texts += (formula.text for formula in formulas_in(numbers[name]))
    return used
