"""What a designer is told about teams and roles: tables, the hint, and refusals."""

import tomllib

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.core.errors import InputError
from autotune.formats.shared_aim import NOTE
from autotune.report.page import game_page
from autotune.report.roles import role_tables
from autotune.studio.words import DesignersWords, without_bounds
from tests.helpers import GAMES, REFERENCE, close, game, metrics, write
from tests.teams.test_figures import HEROES, LIGHTHOUSE, coin_toss

MAGE_BEATS_KNIGHT = 0.677001953125
TWO_AGAINST_TWO = """
players = { count = 4, teams = [[1, 2], [3, 4]] }
rules.turn = '''
if chance(0.5):
    lose()
'''
"""


def lighthouse(**players):
    """Without its `teams`."""
    document = tomllib.loads(LIGHTHOUSE.read_text())
    del document["players"]["teams"]
    document["players"] |= players
    return document


def refusal(source, *names):
    with pytest.raises(InputError) as raised:
        metrics(source, *names or ["turns"])
    return str(raised.value)


def test_a_team_loses_to_the_other_and_not_to_the_next_seat():
    """Seats 3 and 4 lose 2 + 1 games in 15."""
    names = [f"seat_wins.{seat}" for seat in (1, 2, 3, 4)]
    assert metrics(TWO_AGAINST_TWO, *names) == close([1 / 5, 1 / 5, 4 / 5, 4 / 5])


def test_each_team_is_listed_once(cli):
    out = cli("analyze", write("game.toml", TWO_AGAINST_TWO)).out
    assert "chance that seat 3's team wins" in out
    assert "seat_wins.2" not in out and "seat_wins.4" not in out
    assert "seats 3 and 4" in game_page(game(TWO_AGAINST_TWO), None, None)


def test_a_co_operative_game_is_no_duel():
    loaded = game(lighthouse(count=2, teams="together"))
    figures = autotune.analyze(loaded).metrics
    assert {"wins", "skill", "rounds"} <= figures.keys()
    assert not {"first_player_wins", "seat_wins.2", "nobody_wins"} & figures.keys()
    page = game_page(loaded, None, None)
    for words in ("Who wins", "first_player_wins", "another player errs", "other player wins"):
        assert words not in page


def test_analyze_prints_the_match_ups(cli):
    rows = [line.split() for line in cli("analyze", HEROES).out.splitlines()]
    assert ["Mage", "0.677002"] in [row[:2] for row in rows]
    found = cli("analyze", HEROES, "--json").json["metrics"]
    assert found["matchup.Mage.Knight"] == close(MAGE_BEATS_KNIGHT)


def test_the_tables():
    matchups = autotune.table(HEROES, "matchups")
    assert matchups.loc["Mage", "Knight"] == close(MAGE_BEATS_KNIGHT)
    assert matchups.loc["Knight", "Mage"] == close(1 - MAGE_BEATS_KNIGHT)
    roles = autotune.table(HEROES, "roles").set_index("role")
    assert roles.loc["Rogue"].to_dict() == close({"chance": 0.514320214844, "fair_share": 0.5})


def test_the_report_has_the_match_ups_and_names_stay_text():
    text = HEROES.read_text().replace("Mage", "<i>Mage</i>")
    page = game_page(game(text), None, None)
    mage = "&lt;i&gt;Mage&lt;/i&gt;"
    assert f"is {mage} against Knight: {mage} wins 67.7% of their games, and Knight 32.3%." in page
    assert f"against {mage}</th>" in page and "<i>Mage" not in page


def test_three_players_get_a_table_of_roles():
    """The first seat wins with its luck, and otherwise the second. The third never does."""
    loaded = coin_toss([0.9, 0.5, 0.1], seats=3)
    tables = role_tables(loaded, answers_of(loaded))
    assert not tables.against and tables.fair_share == close(1 / 3)
    assert tables.summary == "R0 wins most often, with 53.3%, and R2 least often, with 13.3%."


def test_roles_that_never_met_in_the_games_played_are_not_made_up():
    loaded = coin_toss([0.5] * 12)
    tables = role_tables(loaded, answers_of(loaded).played(40, 1))
    assert tables.is_sampled
    assert "not played" in {cell.words for cell in tables.against.values()}


def test_luck_among_many_match_ups_is_no_imbalance():
    same = coin_toss([0.5] * 10)
    tables = role_tables(same, answers_of(same).played(20_000, 1))
    assert any(abs(cell.chance - 0.5) > cell.margin for cell in tables.against.values())
    assert not any(cell.shade for cell in tables.against.values())
    assert tables.summary == "No role stands out in the games played."
    uneven = coin_toss([0.9] + [0.5] * 9)
    tables = role_tables(uneven, answers_of(uneven).played(20_000, 1))
    assert tables.summary.startswith("The most uneven match-up in the games played is R0 against")


def test_a_match_up_has_a_title_though_its_names_have_dots():
    loaded = game(HEROES.read_text().replace("Mage", "Dr. X"))
    title = DesignersWords(loaded).title(without_bounds("matchup.Dr. X.Rogue"))
    assert title == "Dr. X beats Rogue"


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        (HEROES, "matchup.Mage", "takes two roles.\nWrite, say, `matchup.Knight.Rogue`"),
        (HEROES, "matchup.Mage.Mage", "never have the same role"),
        (HEROES, "matchup.Mage.Rouge", "Did you mean `Rogue`"),
        (HEROES, "role_wins.mage", "Did you mean `Mage`"),
        (HEROES, "wins", 'teams = "together"'),
        (LIGHTHOUSE, "seat_gap", "Use `wins`"),
        (LIGHTHOUSE, "matchup_gap", "no roles"),
        (coin_toss([0.5] * 3, seats=3).document, "matchup_gap", "Use `role_wins`"),
        ("board.squares = 9\nplayers = { count = 4, teams = [[1, 3]] }", "moves", "[figures]"),
        (TWO_AGAINST_TWO.replace("[3, 4]", "[3, 5]"), "turns", "no seat 5"),
        (TWO_AGAINST_TWO.replace("[3, 4]", "[2, 4]"), "turns", "seat 2 is given twice"),
        (TWO_AGAINST_TWO.replace("[[1, 2], [3, 4]]", "[1, 2]"), "turns", "[[1, 3], [2, 4]]"),
        (TWO_AGAINST_TWO + "play.aim = { minimize = 'turns' }", "turns", "the aim is to win"),
        (
            lighthouse(count=4, teams=[[1, 3]]) | {"play": {"style": "best"}},
            "turns",
            '["best", "random", "best", "random"]',
        ),
    ],
)
def test_refusals_have_a_fix(source, name, words):
    assert words in refusal(source, name)


def test_a_figure_keeps_a_name_that_is_now_a_metric():
    race = (
        "board.squares = 9\nplayers.count = 3\nfigures = { seat_gap = '7', matchup = 'seat_gap' }"
    )
    found = autotune.analyze(game(race)).metrics
    assert [found["seat_gap"], found["matchup"]] == [7, 7]


def test_the_lighthouse_without_teams_gets_the_hint():
    hint = 'write teams = "together"'
    assert hint in refusal(lighthouse())
    assert hint in refusal(lighthouse() | {"play": {"style": "random"}})
    assert NOTE in autotune.analyze(game(lighthouse(count=2)), ["turns"]).notes
    assert not game(lighthouse(count=2, teams=[])).notes


HINTED = [
    "heap -= roll('d6') + own\nif heap <= 0:\n win()\nown -= 1\nif own < -3:\n lose()",
    "clock += seat == players\nleft = heap - 1\nif left < 0:\n win('Won')\nelif clock > 3:\n end()",
    "if sum(player(k).own for k in range(players)) > 5:\n win()\nif chance(0.1):\n lose()",
]
NOT_HINTED = [
    "heap -= choose(1, 2)\nif heap <= 0:\n win()",  # Nim
    "heap -= choose(1, 2)\nif heap <= 0:\n lose()",
    "own += roll('d6')\nif own > heap:\n win()\nif chance(0.1):\n lose()",
    "lead = own - opponent.own\nif lead > heap:\n win()\nif chance(0.1):\n end()",
    "heap += 1 if seat == 1 else -1\nif abs(heap) > 9:\n win()\nif chance(0.1):\n end()",
    "row[0] = seat\nif row[0] == row[1]:\n win()\nif chance(0.1):\n end()",  # noughts and crosses
    "heap -= 1\nif heap <= 0:\n win(opponent)\nif chance(0.1):\n end()",
    "if chance(0.3):\n win()\nif heap < 0:\n lose()",
]


@pytest.mark.parametrize("turn", HINTED + NOT_HINTED)
def test_which_games_get_the_hint(turn):
    document = {
        "counters": {"heap": 9, "clock": 0, "row": [0, 0]},
        "players": {"count": 2, "counters": {"own": 0}},
        "rules": {"turn": turn},
    }
    assert (NOTE in game(document).notes) == (turn in HINTED)


def test_no_shipped_game_gets_the_hint():
    paths = [*GAMES.glob("*.toml"), *REFERENCE.glob("*/*.toml")]
    of_rules = [
        path for path in paths if {"rules", "players"} <= tomllib.loads(path.read_text()).keys()
    ]
    of_several = [autotune.load_game(path).document for path in of_rules]
    at_random = {"play": {"style": "random"}}  # which any game may be played in
    checked = [game(one | at_random) for one in of_several if one["players"]["count"] > 1]
    assert len(checked) > 5
    assert not [one.name for one in checked if NOTE in one.notes]
