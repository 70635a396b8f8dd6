"""Figures that are published, or that came from other implementations."""

import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import autotune
from tests.helpers import GAMES, REFERENCE, close, metrics

EXPECTED = json.loads((REFERENCE / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_reference_games(name, cli):
    flags = [word for metric in EXPECTED[name] for word in ("--metric", metric)]
    result = cli("analyze", REFERENCE / "games" / name, "--json", *flags).json
    assert result["metrics"] == {k: v and close(v) for k, v in EXPECTED[name].items()}
    for metric, value in result["metrics"].items():
        assert value is not None or any(metric in note for note in result["notes"])


def exact(name, metric):
    return Fraction(
        autotune.analyze(autotune.load_game(GAMES / name), [metric], exact=True).exact[metric]
    )


def test_chutes_and_ladders_as_althoen_king_and_schilling_give_it():
    assert exact("chutes_and_ladders.toml", "moves") == Fraction(
        225837582538403273407117496273279920181931269186581786048583,
        5757472998140039232950575874628786131130999406013041613400,
    )


@pytest.mark.parametrize(
    ("seats", "wins", "rounds"), [(2, 0.50791159, 26.33095664), (4, 0.26007884, 19.26697475)]
)
def test_chutes_and_ladders_with_players(seats, wins, rounds):
    text = (GAMES / "chutes_and_ladders.toml").read_text().replace("count = 2", f"count = {seats}")
    assert metrics(text, "first_player_wins", "rounds") == close([wins, rounds], 0, 6e-9)


def test_cherry():
    assert exact("cherry.toml", "moves") == Fraction(494813746, 31313403)
    names = ["moves_min", *(f"moves_percentile.{p}" for p in (25, 50, 75))]
    assert metrics(GAMES / "cherry.toml", *names) == [3, 7, 12, 21]


def test_craps():
    assert exact("craps.toml", "ends_at.Win") == Fraction(244, 495)
    assert exact("craps.toml", "moves") == Fraction(557, 165)


def test_monopoly_as_in_project_euler_84():
    shares = metrics(
        GAMES / "monopoly.toml", "long_run.Jail", "long_run.Illinois Avenue", "long_run.1"
    )
    assert shares == close([0.0624224, 0.0318382, 0.0309524], 0, 6e-8)


def test_monopoly_with_a_jail_against_a_plain_implementation():
    def land(at):  # Go is 0 here, and None is in jail
        stays = [at] * 16
        if at in (2, 17, 33):
            stays[:2] = [0, None]
        if at in (7, 22, 36):
            rail = {7: 15, 22: 25, 36: 5}[at]
            stays[:10] = [0, None, 11, 24, 39, 5, 28 if at == 22 else 12, rail, rail, at - 3]
        for to in [None] * 16 if at == 30 else stays:
            yield from (
                [(to, 1 / 16)] if (at, to) != (36, 33) else [(e, c / 16) for e, c in land(33)]
            )

    step = np.zeros((123, 123))  # 3 counts of doubles for each square, then 3 tries in jail
    for state, a, b in product(range(123), range(1, 7), range(1, 7)):
        jailed = state >= 120
        at, count = (10, state - 120) if jailed else divmod(state, 3)
        if jailed and a != b and count < 2:
            step[state, state + 1] += 1 / 36
        elif not jailed and a == b and count == 2:
            step[state, 120] += 1 / 36
        else:
            for to, chance in land((at + a + b) % 40):
                doubles = count + 1 if a == b and not jailed else 0
                step[state, 120 if to is None else 3 * to + doubles] += chance / 36
    share = np.linalg.matrix_power(step, 4096)[0]
    by_square = share[:120].reshape(40, 3).sum(axis=1)
    by_square[10] += share[120:].sum()
    names = [f"long_run.{n}" for n in range(1, 41)]
    assert metrics(GAMES / "monopoly_jail.toml", *names) == close(list(by_square), abs=1e-15)


def test_goose_against_a_plain_implementation():
    geese = {5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59}
    step, turns = np.zeros((64, 64)), np.zeros(64)
    for at, a, b in product(range(63), range(1, 7), range(1, 7)):
        to, roll = at, a + b
        while True:
            to += roll
            if to > 63:
                to, roll = 126 - to, -roll
            if at == 0 and roll == 9:
                to = 53 if a in (4, 5) else 26
            if to not in geese:
                break
        moved = to != at
        to = {6: 12, 42: 30, 58: 0}.get(to, to) if moved else to
        step[at, to] += 1 / 36
        turns[at] += (1 + moved * {19: 1, 31: 3, 52: 3}.get(to, 0)) / 36
    visits = np.linalg.inv(np.eye(64) - step)[0]
    assert metrics(GAMES / "goose.toml", "moves", "turns") == close(
        [visits[:63].sum(), visits @ turns]
    )


def test_weather_matrix():
    weather = autotune.load_game(REFERENCE / "weather.csv")
    analysis = autotune.analyze(weather, exact=True)
    assert [analysis.exact[f"long_run.{w}"] for w in ("Sunny", "Cloudy", "Rainy")] == [
        "30/41",
        "5/41",
        "6/41",
    ]
    assert "by columns" in analysis.notes[0]
    assert list(autotune.table(weather, "after.2")["chance"]) == close([0.74, 0.12, 0.14])


def test_a_flower_with_no_exceptions_is_even():
    text = (GAMES / "weather_flower.toml").read_text().partition("[[flower.exception]]")[0]
    assert metrics(text, *(f"long_run.{n}" for n in range(1, 20))) == close([1 / 19] * 19)


def test_a_flowers_steps_wrap_along_their_line_or_follow_an_exception():
    matrix = autotune.table(autotune.load_game(GAMES / "weather_flower.toml"), "matrix") * 36
    moves = lambda at: {int(to): round(n) for to, n in matrix.loc[str(at)].items() if n}  # noqa: E731
    assert moves(10) == {9: 1, 14: 3, 15: 7, 11: 11, 6: 9, 5: 5}
    assert moves(1) == {3: 1, 4: 3, 5: 7, 2: 11, 8: 9, 19: 5}
    assert moves(8) == {8: 9, 13: 7, 9: 11, 4: 9}
