"""Tests of a player that has learned: against a style, and without an option.

Their results are kept beside the players, so that the next command need not play them again.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from autotune.core.activity import announce
from autotune.learner.keeping import exam_results, name_of
from autotune.learner.learning import Lesson
from autotune.learner.outlook import Bar, Outlook
from autotune.learner.player import Learned, brief, learn_on
from autotune.learner.scoring import Examiner, ExamResults, ExamScore, joined_results
from autotune.learner.strong import Strong
from autotune.process import queries as ask
from autotune.process.play import RANDOM

_LEARNING_ON = 0.08  # of the game's effort, for one option: a dozen then take as long as learning
_MORE_GAMES = 3  # times those of a stage's score: a style may be close, and is tested only once


def against_style(strong: Strong, style: str, jobs: int) -> ExamScore:
    """With several sides, its own score against the style. With one, the style's score."""
    lesson = strong.lesson
    learned = strong.learned(jobs)
    examiner = learned.examiner(lesson.seed, jobs)
    examiner = examiner._replace(games=_MORE_GAMES * examiner.games)
    announce(f"testing strong play against {style}")
    network = learned.network
    sides = lesson.program.sides
    parts = []
    for side in sides:
        # A seat with no style stops at each choice, and so leaves it to the network.
        ours = side if sides[1:] else ()
        styles = [RANDOM if seat in ours else style for seat in range(lesson.program.players)]
        program = strong.program_for(strong.play.by(*styles))
        play = partial(examiner.results, Outlook(program, lesson.aim), ours, network, None)
        parts.append(_kept(replace(lesson, program=program), learned, side, play))
    return joined_results(parts).score


def results_without(strong: Strong, option: ask.Option | None, examiner: Examiner) -> ExamResults:
    """How each side fares against the rest, once all have learned that it may not take the option.

    With no option they learn on as long, and from the same games, but nothing is barred.
    """
    learned = strong.learned(examiner.jobs)
    sides = strong.lesson.program.sides
    lesson = brief(strong.lesson, learned, _LEARNING_ON / len(sides))
    parts = []
    for side in sides:
        own = replace(lesson, bar=Bar(option, tuple(side)) if option else None)
        exam = (side, examiner.games, examiner.seed)
        parts.append(
            _kept(own, learned, exam, partial(_learn_and_test, own, learned, side, examiner))
        )
    return joined_results(parts)


def _learn_and_test(
    lesson: Lesson, learned: Learned, side: Sequence[int], examiner: Examiner
) -> ExamResults:
    network = learn_on(lesson, learned, examiner.jobs)
    announce("testing what it has learned")
    outlook = Outlook(lesson.program, lesson.aim, lesson.bar)
    return examiner.results(outlook, side, network, network)


def _kept(
    lesson: Lesson, learned: Learned, exam: object, play: Callable[[], ExamResults]
) -> ExamResults:
    """`exam` is whatever else decides the results."""
    facts = (name_of(lesson), learned.games, learned.longest_game, exam)
    digest = hashlib.sha256(repr(facts).encode() + learned.network.weights.tobytes())
    return exam_results(digest.hexdigest()[:32], play)
