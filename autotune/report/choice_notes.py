"""What a designer should know of a game's choices, in sentences."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers
from autotune.core.words import capital, listed
from autotune.games.game import Game
from autotune.process.chooser import Chooser
from autotune.report.choice_rules import rule_of_thumb
from autotune.report.choices import NAMED, Survey, options, survey_of
from autotune.report.stakes import aim_in_words, is_of_a_pawn
from autotune.solver.solution import Solution

_OF_ONE_PAWN = (
    "These choices are those of one pawn, whose rivals never move. "
    "At the table, a player may well choose otherwise."
)
_NOTICED = 0.001  # of the choices: a rarer hopeless one is not worth a sentence


def notes_on_choices(written: Game, answers: Answers, survey: Survey | None = None) -> list[str]:
    """`survey` saves making one again."""
    game = answers.solution
    if answers.strong or not game or not (chooser := game.rules.chooser):
        return []
    frame = options(game)
    never_taken = frame["option"][frame["taken"] == 0].tolist()
    never_offered = frame["option"][frame["offered"] == 0].tolist()
    survey = survey or survey_of(game)
    sitting = game.rules.sitting
    minds_the_others = game.rules.table or (sitting and sitting.chooses)
    never = "never taken by choice." if written.chooses_from_piles else "never taken."
    has_stakes = written.has_pawns or written.can_be_won or written.play.aim
    return [
        *([_OF_ONE_PAWN] if minds_the_others else []),
        *_of_options(
            chooser,
            never_taken,
            "never taken by a lone pawn." if minds_the_others else never,
        ),
        *_of_options(chooser, never_offered, "never offered beside another option."),
        *(_on_idle_options(game, chooser, survey) if has_stakes else []),
        *(_on_hopeless_choices(game, chooser, survey) if has_stakes else []),
        *_on_a_rule(written, game, survey),
    ]


def _of_options(chooser: Chooser, names: Sequence[str], what: str) -> list[str]:
    if not names:
        return []
    words = listed(map(chooser.words, names), NAMED)
    return [f"{capital(words)} {'are' if names[1:] else 'is'} {what}"]


def _on_idle_options(game: Solution, chooser: Chooser, survey: Survey) -> list[str]:
    """These say "never" and "only", and so need every choice of the game."""
    found = survey.decisions
    stakes = survey.stakes
    if not survey.is_whole or not stakes.is_idle.any():
        return []
    aim = aim_in_words(game, chooser)
    if stakes.is_idle.all():
        return [f"No choice makes a difference to {aim}. Best play takes what ends a game soonest."]
    names = np.array(found.option, object)
    # Mistakes take every option now and then, but only best play counts here.
    top_share = pd.Series(found.share).groupby(found.choice).transform("max").to_numpy()
    is_taken = np.isclose(found.share, top_share)
    taken = set(names[is_taken])
    with_hope = set(names[is_taken & ~stakes.is_hopeless])
    with_effect = set(names[is_taken & ~stakes.is_idle])
    hopeless = [name for name in chooser.options if name in taken - with_hope]
    idle = [name for name in chooser.options if name in with_hope - with_effect]
    useless = f"no help to {aim}, and taken by best play only where"
    return [
        *_of_options(chooser, hopeless, f"{useless} the game is hopeless."),
        *_of_options(chooser, idle, f"{useless} no option changes that."),
    ]


def _on_hopeless_choices(game: Solution, chooser: Chooser, survey: Survey) -> list[str]:
    found = survey.decisions
    is_hopeless = survey.stakes.is_hopeless
    is_first = np.diff(found.choice, prepend=-1) != 0
    if not survey.is_whole or not is_hopeless.any() or not np.isfinite(found.times).all():
        return []
    share = found.times[is_first & is_hopeless].sum() / found.times[is_first].sum()
    aim = aim_in_words(game, chooser)
    if share < _NOTICED:
        return []
    has_rivals = len(game.sides) > 1 and not is_of_a_pawn(game)
    unless = ", unless another player errs" if has_rivals else ""
    hopeless = f"{100 * share:.3g}% of the choices are hopeless"
    return [f"{hopeless}: whatever is taken, {aim} is 0{unless}."]


def _on_a_rule(written: Game, game: Solution, survey: Survey) -> list[str]:
    if not (rule := rule_of_thumb(written, game, survey.decisions, survey.stakes)):
        return []
    among = "" if rule.covers.all() and rule.among == "numbers" else f"among {rule.among}, "
    if rule.is_always_right and survey.is_whole:
        return [f"One rule is right in every choice that comes up: {among}choose {rule.words}."]
    share = min(math.floor(100 * rule.right), 99) if not rule.is_always_right else 100
    which = "choices" if survey.is_whole else "most frequent choices"
    return [
        f"One rule is right in {share}% of the {which} that matter: {among}choose {rule.words}."
    ]
