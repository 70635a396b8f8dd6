"""The figures that a publisher would ask about, and how a player would say each."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from autotune.answers.answers import Answers
from autotune.core.words import ORDINALS, capital
from autotune.games.game import Game
from autotune.metrics.registry import DEFINITIONS
from autotune.metrics.signatures import has
from autotune.metrics.usual import ending_places, tells_roles_apart
from autotune.process import queries as ask
from autotune.process.play import STAY_ON
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes.telling import quoted

MINUTES = "minutes"
_MOST_NAMES = 30  # of options, tallies, endings or roles
_MOST_PLACES = 120  # of a game with no end
_MOST_MATCHUPS = 5  # roles, each against each
_PLAIN_ENDINGS = {"win", "lose", "end"}


class ComparedGame(NamedTuple):
    """One of the two games, with what is known of it."""

    game: Game
    answers: Answers


class Measure(NamedTuple):
    """Its sentence is `lead`, the figure with its `unit`, and `tail`."""

    metric: str
    what: str  # as a subject: "the length of a game"
    lead: str
    unit: str = ""  # in the plural
    tail: str = ""
    is_chance: bool = False  # so many of its units in 100
    is_detail: bool = False  # and not how long the game is, or who wins it
    is_asked_for: bool = False  # by the designer
    times: int = 1  # so that it counts something in 100 moves, and not in one
    if_absent: float | None = None  # its value in a game that has no such thing
    for_one: str = ""  # the metric that stands in for it where one plays alone
    if_negative: "Measure | None" = None  # the same with the other sign, for a figure below 0

    def metric_for(self, game: Game) -> str:
        return self.for_one if self.for_one and game.seats == 1 else self.metric


def _in_games(metric: str, what: str, lead: str, is_detail: bool = False) -> Measure:
    return Measure(metric, what, lead, "games", is_chance=True, is_detail=is_detail)


def ignores_money(one: ComparedGame) -> bool:
    """Whether one pawn's figures are solved as if its money never ran out, although it can."""
    purse = one.game.purse
    solution = one.answers.solution
    can_run_out = purse and (purse.can_run_out or purse.restarts) and not purse.win_at
    return bool(can_run_out and solution and solution.chain.balance is None)


def unit_of_length(games: Sequence[Game]) -> ask.Tally:
    if any(game.seats > 1 for game in games):
        return ask.ROUNDS
    return ask.MOVES if all(has(game, "purse") for game in games) else ask.TURNS


def _lengths(both: Sequence[ComparedGame]) -> Iterator[Measure]:
    games = [one.game for one in both]
    if all(has(game, "seconds") for game in games):
        yield Measure(MINUTES, "the time that a game takes", "a game takes", "minutes")
    unit = unit_of_length(games).name
    metric = "moves_played" if unit == "moves" else unit
    for_one = "turns" if unit == "rounds" else ""
    yield Measure(
        metric, "the length of a game", "a game takes", unit, "on average", for_one=for_one
    )
    if not any(one.game.seats == 1 and ignores_money(one) for one in both):
        lead = "nine games in ten are over within"
        longest = Measure(
            f"{unit}_percentile.90", "the length of the longer games", lead, unit, is_detail=True
        )
        yield longest._replace(for_one=for_one and "turns_percentile.90")


def _seat(seat: int, games: Sequence[Game]) -> str:
    """From 0."""
    player = f"the {ORDINALS[seat]} player" if seat < len(ORDINALS) else f"player {seat + 1}"
    in_a_team = any(seat in side and side[1:] for game in games for side in game.sides)
    return f"{player}'s team" if in_a_team else player


def _has_a_winner(game: Game) -> bool:
    return game.has_pawns or game.can_be_won


def _winners(games: Sequence[Game]) -> Iterator[Measure]:
    if all(has(game, "rivals") for game in games):
        seats = {side[0] for game in games for side in game.sides}
        for seat in sorted(seats):
            who = _seat(seat, games)
            yield _in_games(f"seat_wins.{seat + 1}", f"how often {who} wins", f"{who} wins")
        yield _in_games("nobody_wins", "the games that nobody wins", "nobody wins")
    elif all(len(game.sides) == 1 and _has_a_winner(game) for game in games):
        lead = "the players win" if games[-1].seats > 1 else "the player wins"
        is_a_walk = games[-1].has_pawns and not games[-1].has_track
        yield _in_games(
            "wins", "the chance to win", "the player gets through" if is_a_walk else lead
        )


def _names(*lists: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))[:_MOST_NAMES]


def _roles(games: Sequence[Game]) -> Iterator[Measure]:
    if not all(map(tells_roles_apart, games)):
        return
    roles = _names(games[-1].roles)
    for role in roles:
        yield _in_games(f"role_wins.{role}", f"how often {role} wins", f"{role} wins")
    if 2 < len(roles) <= _MOST_MATCHUPS and all(has(game, "matchups") for game in games):
        for role, other in combinations(roles, 2):
            what = f"{role} against {other}"
            yield _in_games(f"matchup.{role}.{other}", what, f"{role} beats {other} in", True)


def _endings_of(one: ComparedGame) -> Sequence[str]:
    game = one.game
    if game.has_pawns:
        return ending_places(game, one.answers) if game.seats == 1 else ()
    return [name for name in game.places.labels if name not in _PLAIN_ENDINGS]


def _endings(both: Sequence[ComparedGame]) -> Iterator[Measure]:
    for name in _names(*map(_endings_of, both)):
        ending = quoted(f"hex {name}" if both[-1].game.places.noun == "hex" else name)
        measure = _in_games(f"ends_at.{name}", f"the ending {ending}", f"{ending} is the ending of")
        yield measure._replace(if_absent=0)


def _of_a_pawn(both: Sequence[ComparedGame]) -> Iterator[Measure]:
    """At a table these are of a pawn that plays alone, and so each says that."""
    games = [one.game for one in both]
    at_a_table = any(game.seats > 1 for game in games)
    who = "playing alone, a player" if at_a_table else "the player"
    if all(has(game, "purse") for game in games):
        yield _in_games("bankrupt", "going broke", f"{who} goes broke in", at_a_table)
    if not any(game.purse and game.purse.restarts for game in games):
        noun = "falls into a hole" if games[-1].has_track else "comes to a losing end"
        what = "falling into a hole" if games[-1].has_track else "the losing ends"
        yield _in_games("black_hole", what, f"{who} {noun} in", True)._replace(
            tail="(if money never ran out)" if any(map(ignores_money, both)) else ""
        )
    if all(has(game, "money") for game in games):
        tail = "on the way to the end"
        pays = Measure("cost", "the money spent", f"{who} spends", "", tail, is_detail=True)
        yield pays._replace(if_negative=pays._replace(what="the money made", lead=f"{who} makes"))


def _of_a_race(games: Sequence[Game]) -> Iterator[Measure]:
    if not all(game.has_track and game.seats > 1 for game in games):
        return
    detail = Measure("", "", "", "times", "in a game", is_detail=True)
    yield detail._replace(metric="lead_changes", what="changes of leader", lead="the lead changes")
    if all(has(game, "meets") for game in games):
        lead = "one pawn lands on another"
        yield detail._replace(metric="meetings", what="pawns that meet", lead=lead)


def _option(game: Game, name: str) -> str:
    board = game.board
    if not board or name not in board.options:
        return quoted(name)
    if name.isdecimal() and int(name) in board.portals:
        return f"the ride from {name}"
    return f"the way by {name.removeprefix('way ')}"


def _choices(games: Sequence[Game]) -> Iterator[Measure]:
    if not any(game.chooses for game in games):
        return
    lead = "a pawn that plays alone faces" if _is_a_table_of_pawns(games) else "a game has"
    what = "the number of choices"
    yield Measure("decisions", what, lead, "choices", is_detail=True, if_absent=0)
    after = games[-1]
    for name in _names([one for one in after.options if not one.startswith(STAY_ON)]):
        option = _option(after, name)
        alone = "by a pawn that plays alone, " if _is_a_table_of_pawns(games) else ""
        lead = f"{alone}when it is on offer, {option} is taken"
        what = f"how often {option} is taken"
        yield Measure(f"chosen.{name}", what, lead, "times", is_chance=True, is_detail=True)


def _is_a_table_of_pawns(games: Sequence[Game]) -> bool:
    return any(game.has_pawns and game.seats > 1 for game in games)


def _totals(games: Sequence[Game], has_end: bool) -> Iterator[Measure]:
    if _is_a_table_of_pawns(games):
        return
    aims = {game.play.aim.name for game in games if game.play.aim}
    stem, tail = ("total", "in a game") if has_end else ("per_turn", "in a turn")
    after = games[-1]
    for name in _names(after.tallies):
        metric = f"{stem}.{name}"
        title = quoted(spaced(name))
        is_detail = has_end and metric not in aims
        if after.board and name in after.board.names:  # of a square or a card
            if has_end:
                what = f"how often {title} comes up"
                yield Measure(metric, what, f"{title} comes up", "times", tail, is_detail=is_detail)
        else:
            what = f"the total of {title}"
            yield Measure(metric, what, f"{what} comes to", "", tail, is_detail=is_detail)
    for aim in sorted(aims):
        if aim.startswith("final."):
            title = quoted(spaced(aim.split(".")[1]))
            yield Measure(aim, f"the final {title}", f"{title} ends at", "", "on average")


def _long_run(game: Game) -> Iterator[Measure]:
    places = game.places
    for name in list(places.groups or map(places.label, places.numbers))[:_MOST_PLACES]:
        place = name if places.groups or places.labels else f"square {name}"
        what = f"how often {place} comes up"
        measure = Measure(f"long_run.{name}", what, f"{place} comes up", "times", "in 100 moves")
        yield measure._replace(times=100)


def asked_for(metric: str, game: Game, is_chance: bool) -> Measure:
    """One that the designer adds, under its title in the studio."""
    stem, _, given = metric.partition(".")
    if metric in game.figures:
        title = capital(spaced(metric))
    else:
        form = DEFINITIONS[stem].title
        parts = given.rsplit(".", 1) if form.count("{}") > 1 else [given]
        title = capital(form.format(*parts))
    return Measure(metric, quoted(title), f"{title}:", is_chance=is_chance)


def measures_for(both: Sequence[ComparedGame], are_versions: bool) -> list[Measure]:
    """Two different games are compared only in their length, and in who wins."""
    games = [one.game for one in both]
    have_ends = [one.answers.has_end for one in both]
    measures = []
    if any(have_ends):
        measures.append(_in_games("never_ends", "the games that never end", "play never ends in"))
    if all(have_ends):
        measures += [*_lengths(both), *_winners(games)]
    if not are_versions:
        return measures
    if all(have_ends):
        measures += [*_roles(games), *_endings(both), *_of_a_race(games), *_choices(games)]
        if games[-1].has_pawns:
            measures += _of_a_pawn(both)
    if len(set(have_ends)) == 1:
        measures += _totals(games, all(have_ends))
    if not any(have_ends) and games[-1].has_pawns:
        measures += _long_run(games[-1])
    return measures
