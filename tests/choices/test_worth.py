"""What each option is worth, beside plain recursions and closed forms."""

import json
from functools import cache
from random import Random
from statistics import mean

import pytest

import autotune
from autotune.answers.answers import answers_of
from autotune.solver import rules_play
from autotune.solver import worth as barring
from tests.helpers import GAMES, REFERENCE, close, game, metrics

LABELS = ["a", "b", "c", "d"]
SPOTS = 6
SWEEPS = 90  # each leaves at most 2/3 of the error
ENDINGS = {
    "solo": ["win", "lose"],
    "race": ["win"],
    "most": ["end"],
    "least": ["end"],
    "mirrored": ["win", "lose", "end"],
    "seated": ["win", "lose", "end"],
}
PLAY = {
    "most": {"aim": {"maximize": "total.points"}},
    "least": {"aim": {"minimize": "total.points"}},
}


def random_maze(random, kind, has_loops):
    """By spot and option: three rolls' points, and where each leads. One of them ends the game."""

    def rolls(spot):
        endings = ENDINGS[kind]
        onward = [*range(0 if has_loops else spot + 1, SPOTS)] * 2 + endings
        leads = [random.choice(endings), random.choice(onward), random.choice(onward)]
        return [(random.randint(-2, 5), to) for to in leads]

    return [
        {label: rolls(spot) for label in random.sample(LABELS, random.randint(1, 3) if spot else 4)}
        for spot in range(SPOTS)
    ]


def as_rules(maze, kind):
    lines = ["if seat == 3:", "    spot = 0"] if kind == "seated" else []
    for spot, options in enumerate(maze):
        lines += [f"if spot == {spot}:", f"    pick = choose({list(options)})"]
        lines += ['    face = roll("d3")']
        for label, rolls in options.items():
            for face, (points, to) in enumerate(rolls, 1):
                then = f"{to}()" if isinstance(to, str) else f"spot = {to}; end_turn()"
                lines += [f"    if pick == {label!r} and face == {face}:"]
                lines += [f'        tally("points", {points}); {then}']
    document = {"counters": {"spot": 0}, "rules": {"turn": "\n".join(lines)}}
    players = {"players": {"count": 2}} if kind in ("mirrored", "seated") else {}
    return document | players | {"play": PLAY.get(kind, {})}


def open_to(options, barred):
    return [rolls for label, rolls in options.items() if label != barred or len(options) == 1]


def plain_solo(maze, kind, barred):
    def gain(points, to):
        return {"solo": to == "win", "race": -1, "most": points, "least": -points}[kind]

    value = {}
    for _ in range(SWEEPS):
        for spot, options in enumerate(maze):
            value[spot] = max(
                sum(gain(*roll) + value.get(roll[1], 0) for roll in rolls) / 3
                for rolls in open_to(options, barred)
            )
    return value[0]


def plain_duel(maze, barred):
    """The barred player's chance, with a draw as half, in the mean over who starts."""
    own = {"win": 1, "lose": 0, "end": 0.5}  # after their turn
    other = {"win": 0, "lose": 1, "end": 0.5}
    for _ in range(SWEEPS):
        for spot, options in enumerate(maze):
            other[spot] = max(
                sum(own.get(to, 0) for _, to in rolls) / 3 for rolls in open_to(options, barred)
            )
            own[spot] = min(
                sum(other.get(to, 0) for _, to in rolls) / 3 for rolls in options.values()
            )
    return (own[0] + other[0]) / 2


def can_be_lost(maze):
    seen = {0}
    for _ in maze:
        options = [maze[spot] for spot in seen if isinstance(spot, int)]
        seen |= {to for one in options for rolls in one.values() for _, to in rolls}
    return "lose" in seen


@pytest.mark.parametrize("has_loops", [False, True])
@pytest.mark.parametrize("kind", ENDINGS)
def test_random_games_beside_a_plain_recursion(kind, has_loops):
    needed = 0
    for seed in range(6):
        maze = random_maze(Random(seed), kind, has_loops)
        counted_as = "race" if kind == "solo" and not can_be_lost(maze) else kind
        values = [
            plain_duel(maze, barred)
            if kind in ("mirrored", "seated")
            else plain_solo(maze, counted_as, barred)
            for barred in [None, *LABELS]
        ]
        worths = [values[0] - value for value in values[1:]]
        names = [*(f"worth.{label}" for label in LABELS), "worth_min", "worth_max"]
        found = metrics(as_rules(maze, kind), *names)
        assert found == close([*worths, min(worths), max(worths)], abs=1e-12)
        assert [one == 0 for one in found[:4]] == [one < 1e-12 for one in worths]
        needed += sum(one > 0 for one in found[:4])
    assert needed >= 4


def rules(turn, **tables):
    return {"rules": {"turn": turn}, **tables}


def note_on(source, name, **options):
    analysis = autotune.analyze(game(source), [name], **options)
    assert analysis.metrics[name] is None
    return analysis.notes[-1]


@pytest.mark.parametrize("name", ["castle", "lighthouse", "village"])
def test_the_reference_games(name):
    entries = json.loads((REFERENCE / "expected_real_games.json").read_text())
    worths = {
        metric: value
        for entry in entries
        for metric, value in entry["metrics"].items()
        if entry["game"].endswith(f"/{name}.toml") and metric.startswith("worth.")
    }
    file = (GAMES if name == "castle" else REFERENCE / "cards") / f"{name}.toml"
    assert worths and autotune.analyze(file, worths).metrics == close(worths)


def test_two_teams():
    """Each side shoots once, by whichever of its players comes first, and the first hit wins."""
    turn = """
if seat > 2:
    end()
if chance(0.6 if choose("aim", "snap") == "aim" else 0.2):
    win()
"""

    def first_side(own, other):
        return own + (1 - own) * (1 - other) / 2

    lost = (first_side(0.6, 0.2) - first_side(0.2, 0.6)) / 2
    teams = rules(turn, players={"count": 4, "teams": [[1, 3], [2, 4]]})
    assert metrics(teams, "worth.aim", "worth.snap") == close([lost, 0])


def test_an_option_that_is_never_taken_can_be_a_threat():
    """The second player keeps the peace only because the first could strike back."""
    turn = """
if seat == 1 and provoked:
    if choose("strike", "yield") == "strike":
        win()
    lose()
if seat == 2:
    if choose("provoke", "peace") == "peace":
        end()
    provoked = 1
"""
    threat = rules(turn, players={"count": 2}, counters={"provoked": 0})
    assert metrics(threat, "worth.strike", "worth.yield", "chosen.provoke") == [0.25, 0, 0]


WAITING = """
job = choose("walk", "run", "wait")
if job == "run" and chance(0.5) or job == "walk" and chance(0.2):
    win()
"""


def test_a_race_that_cannot_be_lost_is_counted_in_turns():
    assert metrics(rules(WAITING), "worth.run", "worth.walk", "worth.wait") == close([3, 0, 0])
    assert metrics(rules(WAITING.replace("win()", "end()")), "worth.run") == close(3)


@pytest.mark.parametrize("play", [{}, {"aim": {"minimize": "turns"}}])
def test_an_option_without_which_the_game_cannot_end(play):
    stuck = rules(WAITING.replace('"walk", ', "", 1).replace('"walk"', '"run"'), play=play)
    assert "is infinite" in note_on(stuck, "worth.run")
    assert "is infinite" in note_on(stuck, "worth_max")
    assert metrics(stuck, "worth_min") == 0


def test_where_the_game_can_be_lost_waiting_for_ever_loses_the_whole_chance():
    turn = 'if choose("try", "wait") == "try":\n    if chance(0.3):\n        win()\n    lose()'
    assert metrics(rules(turn), "worth.try", "worth.wait") == close([0.3, 0])


@pytest.mark.parametrize(
    "play",
    [{"style": "random"}, {"mistakes": 0.3}, {"style": "slow", "styles": {"slow": '"walk"'}}],
)
def test_it_is_of_best_play_whatever_the_style(play):
    assert metrics(rules(WAITING, play=play), "worth.run", "worth.walk") == close([3, 0])


def test_where_there_is_no_best_play_it_is_unknown():
    three = rules(WAITING, players={"count": 3}, play={"style": "random"})
    assert "three sides or more" in note_on(three, "worth.run")
    growing = rules(f"age += 1\n{WAITING}", counters={"age": 0}, play={"style": "slow"})
    growing["play"]["styles"] = {"slow": '"walk"'}
    small = autotune.load_game(growing)
    object.__setattr__(small, "most_positions", 500)
    analysis = autotune.analyze(small, ["worth_min"])
    assert analysis.metrics == {"worth_min": None}
    assert "the game is too large" in analysis.notes[-1]


def test_a_figure_of_the_same_name_keeps_its_meaning():
    own = rules(WAITING, figures={"worth": "turns", "worth_min": "2 * worth.run"})
    assert metrics(own, "worth", "worth_min") == close([2, 6])


def calls_of(module, name, monkeypatch):
    calls = []
    function = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(1) or function(*a, **k))
    return calls


def test_a_game_that_best_play_has_solved_is_not_solved_again(monkeypatch):
    solves = calls_of(rules_play, "fix_choices", monkeypatch)
    assert metrics(rules(WAITING), "worth.run") == close(3)
    assert len(solves) == 1


def test_an_option_that_best_play_never_takes_is_not_solved_for(monkeypatch):
    solves = calls_of(barring, "optimize", monkeypatch)
    assert metrics(rules(WAITING), "worth.walk", "worth.wait", "worth.run") == close([0, 0, 3])
    assert len(solves) == 1


# Boards

TOLLS = {3: (9, 3), 6: (11, 1), 8: (4, 0)}  # by mouth: where it leads, and its cost
BOARD_OPTIONS = [name for mouth in TOLLS for name in (str(mouth), f"stay on {mouth}")]
AS_RULES = {"play": {"styles": {"first": "options[0]"}}}  # which runs it on the interpreter


def toll_board(**tables):
    portals = [
        {"from": mouth, "to": to, "cost": cost, "optional": True}
        for mouth, (to, cost) in TOLLS.items()
    ]
    return {"board": {"squares": 13}, "die": "d3", "portal": portals, **tables}


def landings(square, barred):
    """Where a pawn may come to rest, and at what cost."""
    ways = {f"stay on {square}": (square, 0)}
    if square in TOLLS:
        ways[str(square)] = TOLLS[square]
    return open_to(ways, barred)


@pytest.mark.parametrize("tables", [{}, AS_RULES])
def test_optional_portals_with_money(tables):
    @cache
    def wins(square, money, barred):
        if money < 0 or square >= 13:
            return money >= 0
        return mean(
            max(wins(to, money - 1 - cost, barred) for to, cost in landings(square + face, barred))
            for face in (1, 2, 3)
        )

    board = toll_board(money={"start": 6, "square_cost": 1}, **tables)
    worths = [wins(1, 6, None) - wins(1, 6, name) for name in BOARD_OPTIONS]
    assert sum(worth > 0 for worth in worths) >= 3
    assert metrics(board, *(f"worth.{name}" for name in BOARD_OPTIONS)) == close(worths, abs=1e-12)


@pytest.mark.parametrize("tables", [{}, AS_RULES])
def test_optional_portals_in_a_race_that_cannot_be_lost(tables):
    def turns(barred):
        left = {}
        for square in [*range(12, -1, -1)] * SWEEPS:
            left[square] = 1 + mean(
                min(left.get(to, 0) for to, _ in landings(square + face, barred))
                for face in (1, 2, 3)
            )
        return left[1]

    worths = [turns(name) - turns(None) for name in BOARD_OPTIONS]
    found = metrics(toll_board(**tables), *(f"worth.{name}" for name in BOARD_OPTIONS))
    assert found == close(worths, abs=1e-12)


@pytest.mark.parametrize("tables", [{}, AS_RULES])
def test_on_a_board_for_two_it_is_in_the_chance_to_win(tables):
    def wins(barred):
        """By the barred pawn's square and the other's: its chance, if it moves next or doesn't."""
        moves = {}
        waits = {}
        pairs = [(own, other) for own in range(12, -1, -1) for other in range(12, -1, -1)]
        for own, other in pairs * 40:
            moves[own, other] = sum(
                max(waits.get((to, other), 1) for to, _ in landings(own + face, barred)) / 3
                for face in (1, 2, 3)
            )
            waits[own, other] = sum(
                min(moves.get((own, to), 0) for to, _ in landings(other + face, None)) / 3
                for face in (1, 2, 3)
            )
        return (moves[1, 1] + waits[1, 1]) / 2

    board = toll_board(players={"count": 2}, **tables)
    names = ["3", "8", "stay on 8"]
    found = metrics(board, *(f"worth.{name}" for name in names))
    assert found == close([0.5 - wins(name) for name in names], abs=1e-12)


@pytest.mark.parametrize("tables", [{}, AS_RULES])
def test_money_is_followed_as_high_as_a_bar_takes_it(tables):
    """The short way is sure. The long one pays 1 a square, and then charges all but for luck."""
    squares = [
        {"at": 1, "next": [2, 32]},
        {"at": "2-29", "money": 1},
        {"at": 30, "money": [-27, -28, -29, -30]},
    ]
    board = {"board": {"squares": 33, "start": 0}, "die": {"faces": [1]}, "money": {"start": 0}}
    assert metrics(board | {"square": squares} | tables, "worth.32") == close(0.5)


@pytest.mark.parametrize("tables", [{}, AS_RULES])
def test_many_small_charges_can_ruin_a_rich_pawn(tables):
    squares = [{"at": 1, "next": [2, 61]}, {"at": "2-29", "money": 1}, {"at": "30-59", "money": -1}]
    board = {"board": {"squares": 62, "start": 0}, "die": {"faces": [1]}, "money": {"start": 0}}
    assert metrics(board | {"square": squares} | tables, "worth.61") == close(1)


def test_all_the_worths_at_once():
    found = answers_of(game(rules(WAITING))).worths.of_all()
    assert {name: one.value for name, one in found.items()} == close(
        {"walk": 0, "run": 3, "wait": 0}
    )
