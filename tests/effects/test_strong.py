"""Strong play on boards, beside best play and random play, which are solved."""

import tomllib

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.learner.keeping import name_of
from autotune.learner.teaching import taught_by
from autotune.metrics.analysis import describe
from autotune.metrics.stars import find_metrics
from tests.helpers import GAMES, REFERENCE, game, metrics, write

CASTLE = (REFERENCE / "effects" / "castle.toml").read_text()
FORK = (GAMES / "fork.toml").read_text()
# The short way all but wins, and it is the second option.
DUEL = """
board.squares = 8
die.faces = [1, 2]
players = { count = 2, meet = "send_back" }
square = [{ at = 1, next = [2, 7] }]
"""
SHOVE = """
board.squares = 12
die.faces = [1, 2]
players.count = 3
square = [{ at = [3, 4], effect = "shove" }]
effects.shove.do = "if choose('hit', 'run') == 'hit': opponent.square = 3\\nelse: move(2)"
"""
GEMS = """
board.squares = 6
die.faces = [1]
square = [{ at = 1, next = [2, 3] }, { at = 2, name = "Gem" }]
"""
MINT = """
board.squares = 4
die.faces = [1]
money = { start = 1, square_cost = 0 }
square = [{ at = 2, effect = "mint" }]
effects.mint.do = '''
tally(choose("heads", "tails"))
if chance(0.9):
    money += money
    square = 1
'''
"""


def played(text, style=None, effort=0.005, **more):
    styles = {"style": style} if style else {}
    return tomllib.loads(text) | {"play": {"effort": effort, **styles, **more}}


def sampled(document, *names):
    loaded = autotune.load_game(document)
    answers = answers_of(loaded, games=40_000)
    wanted = find_metrics(names, loaded, "", "")
    return describe(loaded, answers, wanted)


def never_taught(lesson, jobs):
    raise AssertionError("it began to learn")


def solved(text, style, name):
    return autotune.analyze(played(text, style), [name]).metrics[name]


@pytest.mark.parametrize(
    ("text", "name", "effort", "share"),
    [(FORK, "turns", 0.05, 0.9), (CASTLE, "finish", 0.05, 0.7)],
    ids=["a pawn that is sure to finish hurries", "castle"],
)
def test_it_gains_much_of_what_best_play_gains(text, name, effort, share):
    best = solved(text, "best", name)
    random = solved(text, "random", name)
    analysis = sampled(played(text, "strong", effort), name)
    gains = sorted((end - random) / (best - random) for end in analysis.intervals[name])
    assert gains[1] > share and gains[0] < 1.1


def test_at_a_table_it_beats_random_play_as_best_play_does():
    best = solved(DUEL, ["best", "random"], "first_player_wins")
    assert best > solved(DUEL, "random", "first_player_wins") + 0.2
    analysis = sampled(played(DUEL, ["strong", "random"]), "first_player_wins")
    assert analysis.metrics["first_player_wins"] == pytest.approx(best, abs=0.01)


def test_it_aims_at_squares_that_only_have_a_name():
    for aim, gems in [("maximize", 1), ("minimize", 0)]:
        document = played(GEMS, "strong", aim={aim: "total.Gem"})
        assert sampled(document, "total.Gem").metrics == {"total.Gem": gems}


def test_three_tied_pawns_get_it_and_the_notes_say_who_plays():
    analysis = sampled(played(SHOVE), "moves", "rounds")
    notes = " ".join(analysis.notes)
    assert "strong play, because with three sides or more" in notes
    assert "one pawn alone, which plays its best" in notes
    assert list(analysis.intervals) == ["rounds"]


def test_a_figure_of_the_lone_pawn_needs_no_learning():
    with taught_by(never_taught):
        assert metrics(DUEL + 'play.style = "strong"', "moves") == metrics(DUEL, "moves")


def test_alone_stays_the_default_wherever_it_works():
    assert not answers_of(game(DUEL.replace("count = 2", "count = 4"))).strong


def test_a_table_of_two_that_is_too_large_gets_it(monkeypatch):
    two = SHOVE.replace("count = 3", "count = 2").replace("square = 3", "square = seat")
    monkeypatch.setattr("autotune.core.limits.STATES", 100)
    notes = " ".join(sampled(played(two), "rounds").notes)
    assert "because it has too many positions" in notes and "which plays its best" in notes
    with pytest.raises(autotune.InputError, match="too many positions for best play"):
        sampled(played(two, "best"), "rounds")


def test_a_plain_pawn_with_too_many_positions_gets_it_at_the_table_too(monkeypatch):
    text = DUEL + "money = { start = 40, square_cost = 1 }"
    monkeypatch.setattr("autotune.solver.pawn_play.limits.ROWS", 60)
    notes = " ".join(sampled(played(text), "moves", "rounds").notes)
    assert "because it has too many positions" in notes and "a strong player of its own" in notes
    assert "For the pawn alone: Strong play learned from" in notes
    with pytest.raises(autotune.InputError, match="out of reach"):
        sampled(played(text, "alone"), "moves")


def test_money_without_end_gets_it():
    assert "money can grow without end" in answers_of(game(MINT)).strong.why
    with pytest.raises(autotune.InputError, match="can grow without end"):
        game(MINT + "play.style = 'best'").chain  # noqa: B018


def test_a_player_is_kept_by_the_boards_own_rules():
    def name(text):
        return name_of(answers_of(game(text + '\nplay.style = "strong"')).strong.lesson)

    others = [
        DUEL.replace("squares = 8", "squares = 9"),
        DUEL.replace("[1, 2]", "[1, 3]"),
        DUEL.replace("[1, 2]", "[1, 2, 2]"),
        DUEL.replace("send_back", "swap"),
        DUEL.replace('"send_back"', '"send_back", safe = "1, 3"'),
        DUEL + "portal = [{ from = 3, to = 5 }]",
        DUEL + "portal = [{ from = 3, to = 6 }]",
        DUEL + "money = { start = 5, square_cost = 1 }",
        DUEL + "money = { start = 6, square_cost = 1 }",
    ]
    assert len({name(text) for text in [DUEL, *others]}) == 1 + len(others)
    assert name(DUEL + "name = 'Other'") == name(DUEL)


def test_a_candidates_values_are_part_of_its_lesson():
    text = GEMS + "play.style = 'strong'\nportal = [{ from = 3, to = 4 }]"
    slot = ("portal", 3, 0, "to")
    template = game(text).template([slot])
    names = []
    for to in (4, 5):
        with pytest.raises(autotune.InputError) as strongly:
            template.chain([(slot, to)])
        names.append(name_of(strongly.value.playable.strong.lesson))
    assert names[0] != names[1]


def test_alone_beside_it_is_refused():
    with pytest.raises(autotune.InputError, match="beside strong play"):
        game(DUEL + "play.style = ['strong', 'alone']")


def test_pictures_and_exports_learn_nothing(cli):
    file = write("gems.toml", GEMS + "play.style = 'strong'")
    with taught_by(never_taught):
        assert cli("draw", file, "--out", "gems.svg").status == 0
        assert cli("print", file, "--out", "gems.pdf").status == 0
        assert cli("export", file, "--to", "json").status == 0
        refused = cli("export", file, "--to", "prism")
    assert refused.status == 2 and "gems.toml" in refused.err and "strong play" in refused.err
