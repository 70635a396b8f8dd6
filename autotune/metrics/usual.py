"""The metrics that suit a game, for when none are asked for."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from autotune.answers.answers import Answers
from autotune.games.game import Game
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import has
from autotune.process.play import BEST, STAY_ON

_USUAL_ARGUMENTS: dict[str, Sequence[str]] = {
    "moves_percentile": ("50", "90"),
    "money_for": ("75",),
}
_NEED_AN_ENDING = {"moves", "moves_sd", "moves_min", "moves_to_finish", "moves_percentile", "turns"}
_NEED_AN_ENDING |= {"cost", "money_for", "finish", "black_hole", "finish_before_bankruptcy"}
_NEED_AN_ENDING |= {"total", "total_sd", "decisions", "skill", "final"}
_NEED_SOLVING = {"moves_min", "unreachable_squares", "money_for", "skill", "visits", "long_run"}
_OF_USES = {stem for stem, one in DEFINITIONS.items() if one.needs in ("portals", "pieces")}
_ONLY_IF_ASKED = {"wins", "nobody_wins", "turns_sd"}  # of a pawn, others say as much
_ONLY_IF_ASKED |= {"crossings", "covered_ends", "flat_portals", "touching_pieces", "longest_gap"}
_ONLY_IF_ASKED |= {"change", "worth_min", "worth_max"}
_LISTED_PLACES = 1_000
_SUMMARIZED_PLACES = 12
_LISTED_NAMES = 30  # tallies, counters, options or roles
LISTED_MATCHUPS = 10  # roles, each against each. A wider table fits no terminal
_MOST_FOR_SKILL = 100_000  # positions; it takes several more solves, of many more


def usual_metrics(game: Game, answers: Answers) -> list[Metric]:
    usual = _of_a_pawn(game, answers) if game.has_pawns else _of_the_table(game, answers)
    names = dict.fromkeys([*usual, *game.figures])  # a figure may have a newer metric's name
    return [find_metric(name, game, game.file, "") for name in names]


def _of_a_pawn(game: Game, answers: Answers) -> Iterator[str]:
    arguments = _USUAL_ARGUMENTS | _arguments_for_a_pawn(game, answers)
    skipped = _skipped_for_a_pawn(game, answers)
    if not arguments["chosen"]:
        skipped.add("option_use_min")
    for stem, definition in DEFINITIONS.items():
        if stem in skipped or not has(game, definition.needs):
            continue
        if definition.argument:
            yield from (f"{stem}.{argument}" for argument in arguments.get(stem, ()))
        else:
            yield stem


def _arguments_for_a_pawn(game: Game, answers: Answers) -> dict[str, Sequence[str]]:
    places = game.places
    endless = not answers.has_end
    each = list(map(places.label, places.numbers)) if len(places.numbers) <= _LISTED_PLACES else []
    has_budget = bool(game.board and game.board.rolls)
    payout = ["payout"] if has_budget and has(game, "money") else []
    cards = [name for name in game.tallies if has_budget or not places.find(name)][:_LISTED_NAMES]
    return {
        "ends_at": ending_places(game, answers),
        "visits": [] if endless else each,
        "long_run": [*places.groups, *each] if endless else [],
        "portal_use": [str(at) for at in game.board.portals] if game.board else [],
        "seat_wins": list(map(str, range(2, game.seats + 1))),
        "total": payout + cards,
        "total_sd": payout,
        "per_turn": cards if endless else [],
        "reach": cards if has_budget else [],
        "final": list(game.counters)[:_LISTED_NAMES],
        "chosen": [one for one in game.options if not one.startswith(STAY_ON)][:_LISTED_NAMES],
    }


def ending_places(game: Game, answers: Answers) -> list[str]:
    """Those worth naming: a track has only its finish and its holes."""
    if game.has_track or not answers.solution:
        return []
    chain = answers.solution.rules
    return [game.places.label(at) for at in sorted(set(chain.place[chain.ending != 0].tolist()))]


def _skipped_for_a_pawn(game: Game, answers: Answers) -> set[str]:
    skipped = set(_ONLY_IF_ASKED)
    chain = answers.solution.rules if answers.solution else None
    if not chain:
        skipped |= _NEED_SOLVING | _OF_USES
    if game.ties_pawns or (chain and (chain.sitting or chain.table)):
        skipped.remove("nobody_wins")
    if chain and chain.sitting and chain.sitting.chooses:
        skipped |= {"lead_changes", "refinement"}
    if answers.strong:
        skipped.discard("skill")
    if not _has_many_sides(game):
        skipped.add("seat_gap")
    if game.seats > 1:
        skipped.add("skill")  # it follows all the pawns, several times
    if game.chooses or (chain and chain.balance is not None):
        skipped.add("money_for")  # each sum makes another game
    if not answers.has_end:
        skipped |= _NEED_AN_ENDING | _OF_USES
    return skipped


def _of_the_table(game: Game, answers: Answers) -> Iterator[str]:
    """Of a game with no pawns, whose places are its endings."""
    tallies = game.tallies[:_LISTED_NAMES]
    if not answers.has_end:
        yield from (f"{stem}.{name}" for name in tallies for stem in ("per_turn", "turns_to"))
        if not tallies:
            yield "never_ends"
        return
    endings = list(map(game.places.label, game.places.numbers))
    has_a_winner = endings != ["end"]
    solution = answers.solution
    if has(game, "rivals"):
        yield "first_player_wins"
        yield from (f"seat_wins.{side[0] + 1}" for side in game.sides[1:])
        if _has_many_sides(game):
            yield "seat_gap"
        yield "nobody_wins"
    elif has_a_winner:
        yield "wins"
    if has_a_winner and tells_roles_apart(game):
        yield from _of_roles(game)
    if game.seats > 1:
        yield "rounds"
    if not set(endings) <= {"win", "lose", "end"}:
        yield from (f"ends_at.{name}" for name in endings[:_LISTED_NAMES])
    if solution and not solution.passage.ends:
        yield "never_ends"
    yield from ("turns", "turns_sd", "turns_percentile.50", "turns_percentile.90", "moves")
    if has(game, "seconds"):
        yield "minutes"
    if game.chooses:
        yield "decisions"
        yield from (f"chosen.{name}" for name in game.options[:_LISTED_NAMES])
        if game.options:
            yield "option_use_min"
        is_small = solution and solution.rules.size <= _MOST_FOR_SKILL
        if answers.strong and (game.play.aim or has_a_winner):
            yield "skill"  # but no worth, since each takes more learning
        elif is_small and BEST in game.play.styles and (game.play.aim or has_a_winner):
            yield "skill"
            if game.options and set(game.play.styles) == {BEST}:
                yield from (f"worth.{name}" for name in game.options[:_LISTED_NAMES])
                yield from ("worth_min", "worth_max")
    for name in tallies:
        yield from (f"{stem}.{name}" for stem in ("total", "total_sd", "per_turn", "reach"))
    yield from (f"final.{name}" for name in list(game.counters)[:_LISTED_NAMES])


def _has_many_sides(game: Game) -> bool:
    """Of two, the first one's chance says how fair the seats are."""
    return len(game.sides) > 2


def tells_roles_apart(game: Game) -> bool:
    """Not if all the roles are in every game, and all win together."""
    return len(game.roles) > game.seats or (has(game, "roles") and has(game, "rivals"))


def _of_roles(game: Game) -> Iterator[str]:
    yield from (f"role_wins.{role}" for role in game.roles[:_LISTED_NAMES])
    yield "role_gap"
    if has(game, "matchups"):
        if len(game.roles) <= LISTED_MATCHUPS:
            yield from (f"matchup.{role}.{other}" for role, other in permutations(game.roles, 2))
        yield "matchup_gap"


def is_listing(name: str, game: Game) -> bool:
    """Whether a metric is one of a long row, which a summary leaves to the tables."""
    stem, _, given = name.partition(".")
    if stem == "matchup" and given:
        return True
    return (
        stem in ("visits", "long_run")
        and len(game.places.numbers) > _SUMMARIZED_PLACES
        and given not in game.places.groups
    )
