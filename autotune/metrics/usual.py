"""The metrics that suit a game, for when none are asked for."""

from collections.abc import Iterator, Sequence

from autotune.games.game import Game
from autotune.metrics.evaluator import Answers
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import has
from autotune.process.play import BEST
from autotune.rules.program import Program
from autotune.solver.solution import Solution

_USUAL_ARGUMENTS: dict[str, Sequence[str]] = {
    "moves_percentile": ("50", "90"),
    "money_for": ("75",),
}
_NEED_AN_ENDING = {"moves", "moves_sd", "moves_min", "moves_to_finish", "moves_percentile", "turns"}
_NEED_AN_ENDING |= {"cost", "money_for", "finish", "black_hole", "finish_before_bankruptcy"}
_NEED_AN_ENDING |= {"total", "total_sd", "decisions", "skill"}
_ONLY_IF_ASKED = {"wins", "nobody_wins", "turns_sd"}  # of a pawn, others say as much
_ONLY_IF_ASKED |= {"crossings", "covered_ends", "flat_portals", "touching_pieces", "longest_gap"}
_ONLY_IF_ASKED |= {"change"}
_LISTED_PLACES = 1_000
_SUMMARIZED_PLACES = 12
_LISTED_NAMES = 30  # tallies, counters or options
_MOST_FOR_SKILL = 100_000  # positions; it takes several more solves, of many more


def usual_metrics(game: Game, answers: Answers) -> list[Metric]:
    if game.program:
        names = _of_rules(game, game.program, answers)
    else:
        assert isinstance(answers, Solution)
        names = _of_a_pawn(game, answers)
    return [find_metric(name, game, game.file, "") for name in [*names, *game.figures]]


def _of_a_pawn(game: Game, solution: Solution) -> Iterator[str]:
    chain = solution.rules
    places = game.places
    endless = not chain.ending.any() and not solution.purse.win_at
    each = (
        [places.label(n) for n in places.numbers] if len(places.numbers) <= _LISTED_PLACES else []
    )
    endings = sorted(set(chain.place[chain.ending != 0].tolist()))
    has_budget = bool(game.board and game.board.rolls)
    payout = ["payout"] * (has_budget and has(game, "money"))
    cards = [name for name in game.tallies if has_budget or not places.find(name)][:_LISTED_NAMES]
    arguments = _USUAL_ARGUMENTS | {
        "ends_at": [] if has(game, "board") else list(map(places.label, endings)),
        "visits": [] if endless else each,
        "long_run": [*places.groups, *each] if endless else [],
        "portal_use": [str(at) for at in game.board.portals] if game.board else [],
        "seat_wins": list(map(str, range(2, solution.seats + 1))),
        "total": payout + cards,
        "total_sd": payout,
        "per_turn": cards if endless else [],
        "reach": cards if has_budget else [],
        "chosen": [name for name in game.board.options if not name.startswith("stay")][
            :_LISTED_NAMES
        ]
        if game.board
        else [],
    }
    skipped = set(_ONLY_IF_ASKED)
    skipped -= {"nobody_wins"} if chain.sitting else set()
    skipped |= {"skill"} if solution.seats > 1 else set()  # it follows all the pawns, several times
    skipped |= {"money_for"} if chain.chooser else set()  # each sum has its own best play
    skipped |= {"option_use_min"} if not arguments["chosen"] else set()
    skipped |= {"lead_changes", "refinement"} if chain.sitting and chain.sitting.chooses else set()
    for stem, definition in DEFINITIONS.items():
        counts_uses = definition.needs in ("portals", "pieces")
        if stem in skipped or (endless and (stem in _NEED_AN_ENDING or counts_uses)):
            continue
        if has(game, definition.needs):
            given = [f"{stem}.{argument}" for argument in arguments.get(stem, ())]
            yield from given if definition.argument else [stem]


def _of_rules(game: Game, program: Program, answers: Answers) -> Iterator[str]:
    tallies = program.tallies[:_LISTED_NAMES]
    if not (answers.rules.ending.any() if isinstance(answers, Solution) else program.endings):
        yield from (f"{stem}.{name}" for name in tallies for stem in ("per_turn", "turns_to"))
        yield from ["never_ends"] * (not tallies)
        return
    if program.players > 1:
        yield "first_player_wins"
        yield from (f"seat_wins.{seat}" for seat in range(2, program.players + 1))
        yield from ("nobody_wins", "rounds")
    elif program.endings != ["end"]:
        yield "wins"
    if not set(program.endings) <= {"win", "lose", "end"}:
        yield from (f"ends_at.{name}" for name in program.endings[:_LISTED_NAMES])
    yield from ["never_ends"] * (isinstance(answers, Solution) and not answers.passage.ends)
    yield from ("turns", "turns_sd", "turns_percentile.50", "turns_percentile.90", "moves")
    yield from ["minutes"] * has(game, "seconds")
    if program.chooses:
        yield "decisions"
        yield from (f"chosen.{name}" for name in program.options[:_LISTED_NAMES])
        yield from ["option_use_min"] * bool(program.options)
        is_small = isinstance(answers, Solution) and answers.rules.size <= _MOST_FOR_SKILL
        yield from ["skill"] * (
            is_small
            and BEST in game.play.styles
            and (bool(game.play.aim) or program.endings != ["end"])
        )
    for name in tallies:
        yield from (f"{stem}.{name}" for stem in ("total", "total_sd", "per_turn", "reach"))
    yield from (f"final.{name}" for name in list(program.counters)[:_LISTED_NAMES])


def is_listing(name: str, game: Game) -> bool:
    """Whether a metric is one of a long row, which a summary leaves to the tables."""
    stem, _, given = name.partition(".")
    return (
        stem in ("visits", "long_run")
        and len(game.places.numbers) > _SUMMARIZED_PLACES
        and given not in game.places.groups
    )
