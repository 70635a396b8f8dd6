"""The rules of thumb for the choices that a game has most often."""

from collections.abc import Sequence
from functools import cache, partial

from autotune.answers.answers import Answers
from autotune.games.game import Game
from autotune.report.choices import words_for
from autotune.report.habits.in_order import rules_in_order
from autotune.report.habits.likings import best_likings, likings_among_cards, likings_among_numbers
from autotune.rules.program import Program
from autotune.simulator.watching import SeenChoice

_MOST_PLACES = 4  # in the rules, whose choices are told of. The most frequent come first
_NO_RULE = "No simple rule was found that tells how strong play chooses."


def habits_of(game: Game, answers: Answers) -> list[str]:
    """Of a game with strong play, in sentences."""
    assert answers.strong
    program = answers.strong.lesson.program
    by_stop: dict[int, list[SeenChoice]] = {}
    for choice in answers.choices_made():
        by_stop.setdefault(choice.stop, []).append(choice)
    frequent = sorted(by_stop, key=lambda stop: -len(by_stop[stop]))[:_MOST_PLACES]
    named = [stop for stop in frequent if _has_names(by_stop[stop])]
    sentences: list[str] = []
    for stop in sorted(frequent):
        choices = by_stop[stop]
        if stop in named:
            opening = _opening(program, stop) if named[1:] else "It"
            sentences += rules_in_order(choices, opening, cache(partial(words_for, answers)))
            likings = likings_among_cards(game, choices)
        else:
            likings = likings_among_numbers(choices, _name_of(program, stop))
        sentences += best_likings(choices, likings)
    return sentences or [_NO_RULE]


def _has_names(choices: Sequence[SeenChoice]) -> bool:
    return any(isinstance(one, str | list) for choice in choices for one in choice.options)


def _opening(program: Program, stop: int) -> str:
    site = program.sites[stop]
    if question := program.questions.get(stop):
        return f'Asked "{question}", it'
    return f"On {site.source.where(site.node.lineno)}, it" if site.is_written else "It"


def _name_of(program: Program, stop: int) -> str:
    name = program.names.get(int(program.code["to"][stop]), "")
    return f"`{name}`" if name.isidentifier() else "option"
