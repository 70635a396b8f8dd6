"""Best play: known values, the ways that such solvers go wrong, and a search of all policies."""

import json
import tomllib
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import autotune
from autotune.core.files import to_toml
from autotune.report.export import export
from tests.helpers import GAMES, REFERENCE, close, game, metrics, peer, write
from tests.shipped import GOALS_WITH_CHOICES

EXPECTED = json.loads((REFERENCE / "expected_choices.json").read_text())


def with_tables(path, **tables):
    document = tomllib.loads(path.read_text())
    return document | {name: document.get(name, {}) | table for name, table in tables.items()}


@pytest.mark.parametrize(
    "case", EXPECTED, ids=lambda case: f"{case['game']} {case.get('with', '')}"
)
def test_the_reference_games(case):
    document = with_tables(REFERENCE / case["game"], **case.get("with", {}))
    analysis = autotune.analyze(game(document), case["metrics"])
    assert analysis.metrics == close(case["metrics"], 1e-9, 1e-11) and not analysis.intervals


def rules(turn, **tables):
    return {"rules": {"turn": turn}, **tables}


@pytest.mark.parametrize("leak", [1e-3, 1e-8, 1e-12])
def test_a_slow_leak(leak):
    """Waiting gains next to nothing in a step, and 0.1 in the end."""
    turn = f"""
waited = choose("go", "wait") == "wait"
if waited and not chance({leak}):
    end_turn()
if chance(0.7 if waited else 0.6):
    win()
lose()
"""
    assert metrics(rules(turn), "wins", "turns") == close([0.7, 1 / leak])


def test_a_long_walk_that_plain_iteration_stops_short_on():
    """After Haddad and Monmege (2014): either end takes twenty steps in a row."""
    turn = """
if at == 0:
    at = 1 if chance(0.7 if choose("lean", "level") == "lean" else 0.5) else -1
else:
    at = at + (1 if at > 0 else -1) if chance(0.5) else 0
if at == 20:
    win()
if at == -20:
    lose()
"""
    assert metrics(rules(turn, counters={"at": 0}), "wins", "chosen.lean") == close([0.7, 1])


def test_a_free_loop_is_left():
    turn = 'while choose("again", "on") == "again":\n    pass\nif chance(0.5):\n    win()\nlose()'
    names = "wins", "turns", "moves", "moves_percentile.99", "never_ends"
    for style in ("best", "random"):
        assert metrics(rules(turn, play={"style": style}), *names) == close([0.5, 1, 1, 1, 0])


def test_the_cheapest_way_is_no_loop_that_costs():
    turn = (
        'tally("cost", 1)\n'
        'if choose("pay", "dawdle") == "pay":\n'
        '    tally("cost", 9)\n'
        "    if chance(0.25):\n"
        "        end()"
    )
    document = rules(turn, play={"aim": {"minimize": "total.cost"}})
    assert metrics(document, "total.cost", "chosen.pay", "skill") == close([40, 1, 4])


def test_negative_payouts():
    turn = (
        "face = roll(6)\n"
        'if choose("keep", "again") == "keep":\n'
        '    tally("gems", face - 10)\n'
        "    end()\n"
        'tally("gems", -1)'
    )
    document = rules(turn, play={"aim": {"maximize": "total.gems"}})
    assert metrics(document, "total.gems", "turns") == close([-6, 1.5])  # 3 is a tie, and is kept


def test_a_loss_that_can_be_put_off_for_ever_is():
    turn = 'roll(2)\nif choose("pay", "stall") == "pay":\n    tally("gems", -1)\n    end()'
    assert metrics(
        rules(turn, play={"aim": {"maximize": "total.gems"}}), "total.gems", "never_ends"
    ) == [0, 1]


def test_an_aim_with_no_bound_is_refused():
    turn = 'tally("gems", roll(2))\nif choose("on", "stop") == "stop":\n    end()'
    with pytest.raises(autotune.InputError, match="for ever"):
        _ = game(rules(turn, play={"aim": {"maximize": "total.gems"}})).chain


def test_a_stake_of_0_is_never_made():
    fair = (GAMES / "roulette.toml").read_text().replace("18 / 38", "0.5").replace("100", "40")
    assert metrics(fair, "wins", "turns", "chosen.0", "chosen.20") == close([0.5, 1, 0, 1])


@pytest.mark.parametrize(("odds", "expected"), [(0.4, [0, 1]), (0.5, [0.5, 0]), (0.6, [0.6, 0])])
def test_stalling_pays_if_whoever_attacks_is_likelier_to_lose(odds, expected):
    turn = (
        'if choose("pass", "attack") == "attack":\n'
        f"    if chance({odds}):\n"
        "        win()\n"
        "    lose()\n"
        "roll(2)"
    )
    assert metrics(rules(turn, players={"count": 2}), "first_player_wins", "nobody_wins") == close(
        expected
    )


WIN, LOSE, DRAW = 4, 5, 6
TABLES = """
option = choose(0, 1)
at = ways[at][option][roll(2) - 1]
if at == 4: win()
if at == 5: lose()
if at == 6: end()
"""


def plain_value(ways, policies):
    """The first seat's chance to win less the second's, by squaring the matrix."""
    seats = len(policies)
    step, gain = np.zeros((4 * seats, 4 * seats)), np.zeros(4 * seats)
    for seat, at in product(range(seats), range(4)):
        for to in ways[at][policies[seat][at]]:
            if to < WIN:
                step[4 * seat + at, 4 * ((seat + 1) % seats) + to] += 0.5
            else:
                gain[4 * seat + at] += 0.5 * {WIN: 1, LOSE: 1 - seats, DRAW: 0}[to] * (1 - 2 * seat)
    for _ in range(14):
        gain, step = gain + step @ gain, step @ step
    return gain[0]


def random_game(seed, seats):
    random = Random(seed)
    places = [0, 1, 2, 3] * random.randint(1, 3) + [WIN, LOSE, LOSE, DRAW]
    ways = [[random.choices(places, k=2) for _ in range(2)] for _ in range(4)]
    turn = TABLES + "x = seat" * (seed % 2)  # a turn that reads the seat is solved another way
    return ways, rules(turn, numbers={"ways": ways}, counters={"at": 0}, players={"count": seats})


@pytest.mark.parametrize("seats", [1, 2])
@pytest.mark.parametrize("batch", range(4))
def test_random_games_beside_a_search_of_all_policies(seats, batch):
    policies = list(product((0, 1), repeat=4))
    for seed in range(30 * batch, 30 * batch + 30):
        ways, document = random_game(seed, seats)
        replies = [[other] for other in policies] if seats == 2 else [[]]
        value = max(min(plain_value(ways, [own, *reply]) for reply in replies) for own in policies)
        wins = autotune.analyze(
            game(document), [f"seat_wins.{s + 1}" for s in range(seats)]
        ).metrics
        assert np.dot(list(wins.values()), [1, -1][:seats]) == close(value, abs=1e-10), seed


STORMS = 1e-4  # its iteration stops at a change of 1e-6


def by_storm(document, formula):
    stormpy = peer("stormpy")
    program = stormpy.parse_prism_program(str(write("game.pm", export(game(document), "prism"))))
    [asked] = stormpy.parse_properties(formula, program)
    model = stormpy.build_model(program, [asked])
    return stormpy.model_checking(model, asked).get_value(model.initial_states[0])


@pytest.mark.parametrize("seed", range(12))
def test_random_games_beside_storm(seed):
    _, document = random_game(seed, 1)
    assert metrics(document, "wins") == close(
        by_storm(document, 'Pmax=? [F "seat_1_wins"]'), STORMS
    )


def test_boards_and_replies_beside_storm():
    tolls, fork = (with_tables(GAMES / f"{name}.toml") for name in ("tolls", "fork"))
    assert metrics(tolls, "wins") == close(by_storm(tolls, 'Pmax=? [F "finish"]'), STORMS)
    assert metrics(fork, "turns") == close(by_storm(fork, 'R{"turns"}min=? [F "finish"]'), STORMS)
    pig = with_tables(GAMES / "pig.toml", numbers={"goal": 8}, play={"style": ["random", "best"]})
    assert metrics(pig, "seat_wins.2") == close(by_storm(pig, 'Pmax=? [F "seat_2_wins"]'), STORMS)
    both = export(game(with_tables(GAMES / "pig.toml", numbers={"goal": 4})), "prism")
    storm = peer("stormpy")
    model = storm.build_model(storm.parse_prism_program(str(write("both.pm", both))))
    assert "Smg" in type(model).__name__


GUESS = (
    'face = choose("low", "high", "edge")\n'
    'if chance(0.5 if face == "low" else 0.8 if face == "high" else 0.2):\n'
    "    win()\n"
    "lose()"
)


@pytest.mark.parametrize(
    ("play", "wins"),
    [
        ({}, "4/5"),
        ({"style": "random"}, "1/2"),
        ({"mistakes": "10%"}, "77/100"),
        ({"style": "timid", "styles": {"timid": "options[2]"}}, "1/5"),
        ({"style": "timid", "styles": {"timid": '"edge"'}, "mistakes": 0.5}, "7/20"),
        ({"aim": {"maximize": "ends_at.lose"}}, "1/5"),
    ],
)
def test_styles_and_mistakes(cli, play, wins):
    assert autotune.analyze(game(rules(GUESS, play=play)), ["wins"], exact=True).exact == {
        "wins": wins
    }
    write("game.toml", to_toml(rules(GUESS, play=play)))
    played = cli("simulate", "game.toml", "--metric", "wins", "--json").json["metrics"]["wins"]
    assert abs(played["value"] - played["exact"]) < played["high"] - played["low"]


def test_best_play_is_played_as_it_was_solved(cli):
    write("pig.toml", (GAMES / "pig.toml").read_text().replace("100", "40"))
    found = cli("simulate", "pig.toml", "--json").json["metrics"]
    assert {"first_player_wins", "chosen.hold", "final.score", "rounds"} <= found.keys()
    for name, one in found.items():
        assert abs(one["value"] - one["exact"]) <= one["high"] - one["low"] + 1e-9, name


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rules.turn = 'choose(1, 2)\nwin()'\nplayers.count = 3\nplay.style = 'best'", "gang up"),
        ("rules.turn = 'choose(x for x in [])'", "no option to choose"),
        (
            "rules.turn = 'choose(1, 2)\nwin()'\nplay = { style = 'odd', styles.odd = '3' }",
            "the style gives 3",
        ),
        ("rules.turn = 'choose(1, 2)\nwin()'\nplay.styles.odd = 'pott'", "play.styles.odd"),
        ("rules.turn = 'choose(1, 2)\nwin()'\nplay.style = 'bset'", "Did you mean `best`?"),
        ("rules.turn = 'choose(1, 2)\nwin()'\nplay.style = ['best', 'best']", "one a seat"),
        ("rules.turn = 'choose(1, 2)\nwin()'\nplay.aim.maximize = 'turns_sd'", "can't aim"),
        (
            "rules.turn = 'win()'\nplayers.count = 2\nplay.aim.minimize = 'turns'",
            "the aim is to win",
        ),
        (
            "rules.turn = 'n += choose(1, 2) + roll(2)'\ncounters.n = 0\nplay.style = 'best'",
            "too large for best play",
        ),
        ("board.squares = 9\nsquare = [{ at = 3, next = [3, 5] }]", "leads to itself"),
        (
            (
                "board.squares = 9\n"
                "portal = [{ from = 3, to = 5, optional = true }, { from = 5, to = 3 }]"
            ),
            "same choice",
        ),
        ("board.squares = 9\nplayers = { count = 2, meet = 'bump' }", "players.meet"),
        ("board.squares = 9\nplayers = { count = 2, safe = 3 }", "needs `meet`"),
        ("board.squares = 9\ndie = 'd100'\nturn.pick_one_of = 3", "smaller die"),
    ],
)
def test_what_is_refused(cli, text, words):
    write("bad.toml", text.replace("'choose(1, 2)\nwin()'", '"choose(1, 2)\\nwin()"'))
    ran = cli("analyze", "bad.toml")
    assert ran.status == 2 and words in ran.err


def test_what_is_told_of_the_choices(cli):
    explained = " ".join(cli("explain", GAMES / "tolls.toml").out.split())
    assert "The portal on 4 is never taken." in explained and "careless (20% mistakes)" in explained
    write("guess.toml", f"rules.turn = '''{GUESS}'''")
    worths = "(low: 50% to win; high: 80% to win; edge: 20% to win)"
    assert worths in cli("simulate", "guess.toml", "--show").out
    assert autotune.table("guess.toml", "choices").to_dict("list") == {
        "option": ["low", "high", "edge"],
        "taken": [0, 1, 0],
        "worth": close([0.5, 0.8, 0.2]),
        "times": [1, 1, 1],
    }
    assert "chooses the way by" in cli("simulate", GAMES / "fork.toml", "--show").out
    assert cli("analyze", GAMES / "tolls.toml", "--report", "tolls.html").status == 0
    assert "Which is taken: the portal on 11 or staying on 11" in Path("tolls.html").read_text()


@pytest.mark.parametrize("name", GOALS_WITH_CHOICES)
def test_the_shipped_goals_are_met(cli, name):
    assert cli("init", name).status == 0
    path = Path(f"configs/{name}.toml")
    write(path, path.read_text().replace("boards = 3", "boards = 1"))
    ran = cli("run", path, "--json")
    result = ran.json
    assert ran.status == 0 and result["met"]
    assert cli("analyze", result["best"], "--goal", path).status == 0
    if name == "fair_pig":
        assert (
            result["metrics"] == close({"first_player_wins": 0.501594743047})
            and result["trials"] < 6
        )
