"""Played games beside the exact figures."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from autotune.answers.answers import Answers, answers_of
from autotune.core.estimate import Estimate, NoValue
from autotune.games.game import Game
from autotune.metrics.analysis import describe, notes_on_playing
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import DEFINITIONS, Metric
from autotune.metrics.signatures import has
from autotune.metrics.stars import find_metrics
from autotune.metrics.strength import Strength, strength_of
from autotune.metrics.usual import ending_places, usual_metrics
from autotune.process import queries as ask

_LONG = 10_000  # mean moves, past which games are cut short
_CUT = 100
_CUT_NOTE = f"Games can be endless or very long, so each was cut at {_CUT} moves (--moves)."
_LISTED_PLACES = 100
_OF_WHOLE_GAMES = ("moves", "moves_sd", "turns", "finish", "black_hole")
_OF_MONEY = ("cost", "finish_before_bankruptcy", "bankrupt", "moves_played")
_OF_THE_TABLE = ("rounds", "first_player_wins", "lead_changes", "refinement", "minutes", "meetings")
_OF_ENDINGS = ("finish_within", "lost_within")
_OF_FIRST_MOVES = ("square_after", "cost_after", "bankrupt_within")


@dataclass(frozen=True)
class SideBySide:
    sampled: dict[str, Estimate]
    exact: dict[str, float | None]
    notes: list[str]
    strength: Strength | None = None  # whose sentences are among the notes


def simulate(
    game: Game, games: int, seed: int, moves: int | None, asked: Sequence[str] = ()
) -> SideBySide:
    """The metrics that are `asked` for, or else the usual ones."""
    answers = answers_of(game)
    notes = []
    if not (moves or asked) and _is_too_long(game, answers):
        moves = _CUT
        notes.append(_CUT_NOTE)
    if asked:
        metrics = _named(game, asked)
    elif moves:
        metrics = _of_first_moves(game, answers, moves)
    elif game.has_pawns:
        metrics = _named(game, _of_whole_games(game, answers))
    else:
        usual = usual_metrics(game, answers)
        metrics = [one for one in usual if not isinstance(one.formula, ask.Worth | ask.WorthOfAll)]
    played = answers.played(games, seed)
    found = estimates_of(played, metrics)
    notes += notes_on_playing(played)
    notes += [f"{name} {estimate.why}" for name, estimate in found.items() if estimate.why]
    sampled = {name: estimate for name, estimate in found.items() if estimate.value is not None}
    strength = strength_of(answers)
    notes = strength.around(notes) if strength else notes
    if answers.why_too_large:
        return SideBySide(sampled, dict.fromkeys(sampled), notes, strength)
    analysis = describe(game, answers, [metric for metric in metrics if metric.name in sampled])
    exact = {n: None if n in analysis.intervals else v for n, v in analysis.metrics.items()}
    return SideBySide(sampled, exact, list(dict.fromkeys(notes + analysis.notes)), strength)


def _named(game: Game, names: Iterable[str]) -> list[Metric]:
    return find_metrics(names, game, game.file, "--metric")


def _is_too_long(game: Game, answers: Answers) -> bool:
    """A game of rules that has no end is played for its long run instead."""
    if not answers.has_end:
        return game.has_pawns
    if not answers.solution:
        return False
    passage = answers.solution.passage
    return not passage.ends or bool(passage.visits.sum() > _LONG)


def _that_apply(game: Game, stems: Sequence[str]) -> list[str]:
    return [stem for stem in stems if has(game, DEFINITIONS[stem].needs)]


def _of_whole_games(game: Game, answers: Answers) -> Iterator[str]:
    yield from _OF_WHOLE_GAMES
    yield from (f"ends_at.{name}" for name in ending_places(game, answers))
    for stem in _that_apply(game, _OF_MONEY):
        if stem != "moves_played" or _restarts_soon_end(game, answers):
            yield stem
    yield from _that_apply(game, ["decisions"])
    if game.players and _can_play_the_table(answers):
        yield from _that_apply(game, _OF_THE_TABLE)


def _restarts_soon_end(game: Game, answers: Answers) -> bool:
    """They can make a short game very long."""
    if not (game.purse and game.purse.restarts):
        return True
    return _is_short(answers, ask.PurseMoves())


def _can_play_the_table(answers: Answers) -> bool:
    sitting = answers.solution.rules.sitting if answers.solution else None
    return not sitting.chooses if sitting else _is_short(answers, ask.TableTotal("rounds"))


def _is_short(answers: Answers, length: ask.Query) -> bool:
    with suppress(NoValue):
        return float(answers.answer(length).value or 0) <= _LONG
    return False


def _of_first_moves(game: Game, answers: Answers, moves: int) -> list[Metric]:
    can_end = answers.has_end or not game.has_pawns
    stems = [*(_OF_ENDINGS if can_end else ()), *_OF_FIRST_MOVES]
    metrics = _named(game, (f"{stem}.{moves}" for stem in _that_apply(game, stems)))
    if game.has_pawns and not game.has_track:  # where a mean of the places would say nothing
        places = game.places
        for name in list(places.groups or places.labels)[:_LISTED_PLACES]:
            query = ask.LiesOn(tuple(places.find(name)), moves)
            metrics.append(Metric(f"on {name} after {moves} moves", query, "", is_chance=True))
    return metrics
