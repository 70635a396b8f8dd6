"""Who won a game: a seat, a team, a role or nobody."""

import re
from typing import NamedTuple

from autotune.core.errors import InputError, nearest
from autotune.core.section import shown
from autotune.core.words import ORDINALS, listed
from autotune.formats.flags import flag_in
from autotune.formats.table_sheets.headings import field_name
from autotune.games.game import Game
from autotune.playtests.reading.cells import name_in, slip
from autotune.process.sides import Side, side_of

NOBODY = "nobody"
TOGETHER = "team"  # of all the players
_NOBODY = (NOBODY, "draw", "drawn", "tie", "tied", "none", "no_one", "noone", "stalemate")
_BROKEN_OFF = ("unfinished", "not_finished", "broken_off", "abandoned", "dnf")
# These two are for a game of one side.
_WON = (TOGETHER, "won", "win", "player", "players", "us", "we", "me", "all", "together")
_LOST = ("lost", "lose", "loss", "game", "the_game")
WINNER_WORDS = (*_NOBODY, *_BROKEN_OFF, *_WON, *_LOST, *ORDINALS, "yes", "no", "y", "n", "x")
_SEAT = re.compile(r"(?i)(?:p|players?|seats?)?\s*#?\s*(\d{1,3})(?:st|nd|rd|th|\.0+)?(?: player)?")
_TEAM = re.compile(r"(?i)(?:team|t)\s*(\d{1,3}|(?<=\s)[a-z])")
_AND = re.compile(r"(?i)\s*(?:[,&+/]|\band\b)\s*")
_IN_BRACKETS = re.compile(r"([^()\[\]]+?)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")
_MISSPELT_ROLE = 0.8  # the likeness of Rouge to Rogue. A name that is less alike is a person's


class Winner(NamedTuple):
    seats: tuple[int, ...] | None = None
    role: str | None = None
    is_broken_off: bool = False


def seat_in(cell: str) -> int | None:
    """From 1: "2", "P2", "Player 2", "2nd" or "second"."""
    if found := _SEAT.fullmatch(cell):
        return int(found[1])
    word = cell.casefold().removesuffix(" player")
    return ORDINALS.index(word) + 1 if word in ORDINALS else None


def side_words(game: Game) -> list[str]:
    """What to write for each side that may win."""
    if len(game.sides) == 1 and game.has_teams:
        return [TOGETHER]
    return ["+".join(str(seat + 1) for seat in side) for side in game.sides]


def winner_words(game: Game, seat: int | None, role: str = "") -> str:
    """What to write if this seat has won, which counts from 1."""
    if seat is None:
        return NOBODY
    side = side_words(game)[game.sides.index(side_of(game.sides, seat - 1))]
    return f"{role} (seat {side})" if role and not game.has_teams else side


def winner_in(cell: str, game: Game, players: int) -> Winner:
    """`players` sat at that table."""
    if role := name_in(cell, game.roles):
        return Winner(role=role)
    word = field_name(cell)
    if word in _NOBODY:
        return Winner(())
    if word in _BROKEN_OFF:
        return Winner(is_broken_off=True)
    if len(game.sides) == 1:
        if word in _WON or flag_in(cell):
            return Winner(_from_one(_side_of(0, game, players)))
        if word in _LOST or cell == "0" or flag_in(cell) is False:
            return Winner(())
    if both := _IN_BRACKETS.fullmatch(cell):
        one, other = (_unless_a_person(part, game, players) for part in both.groups())
        if one and other and bool(one.role) != bool(other.role):
            return Winner(one.seats or other.seats, one.role or other.role)
        if len(told := {part for part in (one, other) if part}) == 1:
            return told.pop()
    return Winner(_from_one(_team_in(cell, game) or _side_in(cell, game, players)))


def _unless_a_person(part: str, game: Game, players: int) -> Winner | None:
    """Of "Maya (P1)", either part."""
    try:
        return winner_in(part, game, players)
    except InputError:
        if re.search(r"\d", part) or nearest(part, game.roles, _MISSPELT_ROLE):
            raise
        return None


def _from_one(side: Side) -> tuple[int, ...]:
    return tuple(seat + 1 for seat in side)


def _side_of(seat: int, game: Game, players: int) -> Side:
    if len(game.sides) == 1 and game.has_teams:
        return range(players)
    return side_of(game.sides, seat) if seat < game.seats else (seat,)


def _team_in(cell: str, game: Game) -> Side | None:
    """They count in the order of the game's file, with numbers or with letters."""
    found = _TEAM.fullmatch(cell)
    if not (found and game.players and game.has_teams):
        return None
    name = found[1].lower()
    index = int(name) - 1 if name.isdecimal() else ord(name) - ord("a")
    teams = game.players.teams
    return teams[index] if 0 <= index < len(teams) else None


def _side_in(cell: str, game: Game, players: int) -> Side:
    parts = _AND.split(re.sub(r"(?i)^team (?=.*[,&+/ ])", "", cell))
    seats = [seat for seat in map(seat_in, parts) if seat is not None]
    if len(seats) < len(parts):
        raise slip(f"{shown(cell)} doesn't say which seat won.", _fix(cell, game))
    for seat in seats:
        if not 1 <= seat <= players:
            fix = "Seats count from 1. For a game of more players, add a column `players`."
            raise slip(f"there is no seat {seat} in a game of {players}.", fix)
    side = _side_of(seats[0] - 1, game, players)
    if any(seat - 1 not in side for seat in seats):
        raise slip(f"seats {listed(map(str, seats))} don't win together.", _fix(cell, game))
    return side


def _fix(cell: str, game: Game) -> str:
    if role := nearest(cell, game.roles):
        return f"Did you mean `{role}`?"
    values = ", ".join([*side_words(game), *game.roles[:10], NOBODY])
    return (
        f"Write one of: {values}. Seat 1 is whoever took the first turn. "
        "A person's name needs a seat beside it, as in Ann (P1)."
    )
