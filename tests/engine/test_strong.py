"""Strong play, a step at a time: it chooses as it does in sampled games, and never peeks."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from autotune.answers.answers import answers_of
from autotune.engine.match import Lineup, Match, styles_of, usual_seats
from autotune.engine.state import CHANCE, NOBODY
from autotune.learner.keeping import name_of
from autotune.learner.kernels.choosing import choose
from autotune.learner.strong import Strong
from autotune.process.positions import at_the_start
from autotune.report.advising import worth_words
from autotune.report.one_game import told
from autotune.rules.kernels import codes
from autotune.rules.stepping import Stepper
from tests.engine.kinds import FORK, PIG, SPIES, TOO_LARGE, loaded
from tests.helpers import REFERENCE, close, game
from tests.learner.weighing import sensitive_network

CHOOSING = [
    "choices for the fewest turns",
    "choices for the squares and cards with a name",
    "choices, as if alone",
    "effects",
    "effects on a rival",
    "rules",
    "rules for two",
    "piles, and cards that are played",
    "teams, and a tie by lot",
    "hidden hands",
]
GUESS = (REFERENCE / "cards" / "guess.toml").read_text()


@pytest.fixture
def untaught(monkeypatch):
    """Its values change with anything that it is shown."""
    player = SimpleNamespace(network=sensitive_network(), stalls=False)
    monkeypatch.setattr(Strong, "learned", lambda self, jobs: player)


def _choices_on_the_way(match):
    """Each draw and choice of one game, and the advice at each choice."""
    while (state := match.state).actor != NOBODY:
        advice = None if state.actor == CHANCE else match.lineup.advice(state.seen_by(state.actor))
        outcome = match._outcome(None)
        stepper = state.visit()
        stepper.open()
        if stepper.op != codes.PAUSE and not _is_certain(stepper):
            yield match.lineup.engine.reader.sides(outcome), advice
        match.state = state.after(outcome).state


def _is_certain(stepper):
    return len(list(stepper.dice().outcomes())) == 1


def _to_a_real_draw(stepper):
    while stepper.op != codes.OVER:
        stepper.open()
        if stepper.op != codes.PAUSE and not _is_certain(stepper):
            return
        stepper.take(next(stepper.dice().outcomes())[0])
        stepper.run_to_a_stop()


@pytest.mark.parametrize("kind", CHOOSING)
def test_it_weighs_each_choice_as_it_does_in_a_sampled_game(kind, request):
    """The same draws are taken on the Program that the figures are sampled from."""
    own = loaded(kind)
    own = replace(own, play=replace(own.play.by("strong"), effort=0.002))
    if not (own.has_pawns and own.seats > 1):  # a table also counts leads, which no pupil sees
        request.getfixturevalue("untaught")
    strong = answers_of(own).strong
    lineup = Lineup(own, ["strong"] * own.seats)
    assert name_of(lineup.strong._learner.lesson) == name_of(strong.lesson)
    compared = 0
    for seed in range(8):
        stepper = Stepper(strong.program, at_the_start(strong.program))
        weigher = strong.outlook.weigher(stepper.machine, strong.learned(1).network)
        for sides, advice in _choices_on_the_way(Match(lineup, seed)):
            _to_a_real_draw(stepper)
            if advice:
                option, _ = choose(weigher, 0, (0, 0))
                values = strong.outlook.in_the_aim(weigher.values[: len(advice.worths)])
                assert advice.worths == close(values.tolist(), rel=1e-4, abs=1e-4)
                assert [option] == advice.best == list(sides)
                compared += 1
            stepper.take(sides)
            stepper.run_to_a_stop()
    assert compared


def _all_choices(state):
    if state.actor == NOBODY:
        return
    outcomes = [outcome for outcome, _ in state.outcomes()]
    if state.actor != CHANCE:
        yield state
    for outcome in outcomes:
        yield from _all_choices(state.after(outcome).state)


@pytest.mark.parametrize("text", [GUESS, SPIES], ids=["guess", "spies"])
def test_its_advice_gives_no_hidden_card_away(text, untaught):
    lineup = Lineup(game(text), [None, None])
    states = dict.fromkeys(_all_choices(lineup.engine.set_up))
    by_sight = {}
    for state in states:
        sight = state.seen_by(state.actor)
        advice = lineup.advice(sight)
        assert by_sight.setdefault(repr(sight), advice) == advice
    assert len(by_sight) < len(states)


def test_its_advice_is_near_the_true_chances():
    match = Match(Lineup(game("play.effort = 0.05\n" + GUESS), [None, None]), 0)
    while match.state.actor == CHANCE:
        match.step()
    advice = match.lineup.advice(match.state.seen_by(2))
    assert advice.is_estimate and advice.best == [0]
    assert advice.wins == close([2 / 3, 1 / 3], abs=0.08)
    sure = advice._replace(worths=[1.03, 0.5012, 0.5034, -0.01])
    assert worth_words(sure) == ["over 99% to win", "50% to win", "50% to win", "under 1% to win"]


@pytest.mark.parametrize(
    ("text", "seats"),
    [
        (GUESS, [None, "strong"]),
        (PIG.replace("count = 2", "count = 3"), [None, "strong", "strong"]),
        (PIG, [None, "best"]),
        (FORK + "players.count = 3", [None, "alone", "alone"]),
    ],
    ids=["hidden", "three sides", "solved", "alone"],
)
def test_it_is_the_usual_opponent_only_where_best_play_is_out_of_reach(text, seats):
    assert usual_seats(game(text)) == seats
    assert "strong" in styles_of(game(text))


def test_it_takes_over_a_seat_that_best_play_cannot_fill(untaught):
    match = Match(Lineup(game(TOO_LARGE), ["best", None]), 0)
    match.step()
    assert match.lineup.seats == ["strong", None]
    lines = told(game(TOO_LARGE), seed=0, most=1)
    assert "(strong play's estimates, high: " in lines[0] and "best" not in "".join(lines)


def test_a_designers_own_style_keeps_that_name():
    own = game(PIG.replace("styles.cautious", "styles.strong"))
    lineup = Lineup(own, ["strong", "strong"])
    assert styles_of(own).count("strong") == 1 and not lineup.is_strong(1)
