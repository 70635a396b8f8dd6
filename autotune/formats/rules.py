"""Read a game that is written as rules."""

import re
from collections.abc import Mapping
from dataclasses import replace

from autotune.core.section import Section
from autotune.formats.counters import QuotedDice, read_counters, with_rows_quoted
from autotune.formats.loose_ends import loose_ends
from autotune.formats.numbers import TABLES
from autotune.formats.piles import read_piles
from autotune.formats.play import (
    check_best,
    check_questions,
    read_aim,
    read_play,
    read_styles,
    within_reach,
)
from autotune.formats.rule_words import WORDS_KEYS
from autotune.formats.seats import read_players
from autotune.formats.shared_aim import HINT, NOTE, seems_shared
from autotune.formats.strict import check_texts
from autotune.formats.tables import read_tables
from autotune.games.rules_game import RulesGame, for_play, no_peeking
from autotune.process import queries as ask
from autotune.process.play import BEST
from autotune.process.rules_legend import places_of
from autotune.rules.book import ROLE, Book, Given, formulas_in
from autotune.rules.compiler import compile_game
from autotune.rules.program import Program
from autotune.rules.rows import RowTable
from autotune.rules.source import Source
from autotune.rules.turn import GIVEN_NAMES

RULES_TABLES = ("rules", "counters", "play", "tables", "piles")


def _read_turn(top: Section) -> Source:
    rules = top.table("rules").only("turn", *WORDS_KEYS)
    turn = Source(rules.text("turn"), top.file, "rules.turn")
    if not turn.statements:
        rules.fail("turn", "the turn is empty.", "Say what happens in one turn.")
    return turn


def read_rules(
    top: Section, name: str, numbers: Mapping[str, Given], strict: bool = False
) -> RulesGame:
    top.only("name", "players", "sheets", *RULES_TABLES, *TABLES)
    turn = _read_turn(top)
    players = read_players(top, "counters", "piles", "teams", "roles")
    seats = players.count if players else 1
    tables = read_tables(top)
    roles = _read_roles(top, seats, tables)
    counters = read_counters(top, seats, numbers, [*GIVEN_NAMES, ROLE] if roles else GIVEN_NAMES)
    piles = read_piles(top, tables, counters.taken)
    rows_rules = [row.do for table in tables.values() for row in table.rows if row.do]
    dice = QuotedDice(top, "rules", [turn, *rows_rules], numbers)
    book = Book(
        numbers=numbers,
        turn=turn,
        counters=with_rows_quoted(counters.shared, tables, counters.taken),
        own_counters=with_rows_quoted(counters.own, tables, counters.taken),
        players=seats,
        tables=tables,
        piles=piles.shared,
        own_piles=piles.own,
        roles=roles,
        teams=players.sides if players else (),
        chances_of=dice.chances_of,
    )
    styles = read_styles(top)
    if strict:
        check_texts(book, styles)
    play = read_play(top, seats, BEST, styles)
    program = compile_game(for_play(book, play, styles))
    check_questions(styles, program.asked)
    for unused in styles.keys() - set(play.styles):  # so that a slip shows now
        compile_game(for_play(book, play.by(unused), styles))
    lacks_teams = seats > 1 and "teams" not in top.table("players") and seems_shared(book)
    if program.chooses:
        play = within_reach(play, book.sides, program.hides_cards)
        check_best(top, play, book.sides, HINT if lacks_teams else "")
        if BEST in play.styles and program.hides_cards:
            raise no_peeking(top.file)
    outside = [*top.table("figures").data.values(), *top.table("players").data.values()]
    outside.append(top.table("play").data.get("mistakes"))
    tries = BEST in play.styles or bool(play.strong_seats)
    lacks_aim = tries and "aim" not in top.table("play")
    notes = [*dice.notes, *loose_ends(book, lacks_aim)]
    return RulesGame(
        name=name,
        file=top.file,
        document=top.data,
        notes=(*notes, NOTE) if lacks_teams else tuple(notes),
        places=places_of(program),
        players=players,
        play=replace(play, aim=read_aim(top, book.sides, _aims(program))),
        styles=styles,
        tables=tables,
        piles=piles.shared,
        own_piles=piles.own,
        book=book,
        program=program,
        used_outside=_used_by([text for text in outside if isinstance(text, str)], numbers),
    )


def _read_roles(top: Section, seats: int, tables: Mapping[str, RowTable]) -> str | None:
    players = top.table("players")
    if "roles" not in players:
        return None
    if not tables:
        players.fail("roles", "the game has no table.", "Add [tables], with a row for each role.")
    name = players.choice("roles", tables)
    if len(tables[name].rows) < seats:
        problem = f"`{name}` has too few rows to give each of {seats} players a different one."
        players.clash("roles", problem, "Add rows, or seat fewer players.")
    return name


def _aims(program: Program) -> dict[str, ask.Query]:
    aims: dict[str, ask.Query] = {
        "wins": ask.SeatWins(1),
        "turns": ask.Total(ask.TURNS),
        "moves": ask.Total(ask.MOVES),
    }
    aims |= {f"total.{name}": ask.Total(ask.Named(name)) for name in program.tallies}
    numbered = [name for name in program.counters if name not in program.label_counters]
    aims |= {f"final.{name}": ask.Final(ask.Counter(name)) for name in numbered}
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
