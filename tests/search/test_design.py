"""The shape of a design: layouts, `change`, `require`, `across`, and keeping what one likes."""

import re
import tomllib
from fractions import Fraction
from itertools import combinations, pairwise, product
from random import Random

import pytest

import autotune
from autotune.search.reading import load_game_problem
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.kernels.asks import EXACT
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from autotune.study.folder import read_study
from tests.helpers import CONFIGS, GAMES, close, game, goal, metrics, write

LOOKS = ("crossings", "flat_portals", "touching_pieces", "longest_gap", "covered_ends")
SWORD = GAMES / "sword.toml"
FALLING = 'vary."numbers.success" = { min = 0.2, max = 1, step = 0.05, order = "falling" }\n'
PLACE = "[place]\nup_portals = { count = 3, length = [3, 15] }\ndown_portals = 3\nholes = 1\n"


def read(path):
    return tomllib.loads(path.read_text())


def ends(board):
    return {(portal["from"], portal["to"]) for portal in board.get("portal", [])}


def plain_looks(squares, columns, portals, holes):
    def centre(at):
        row, along = divmod(at - 1, columns)
        return (columns - 1 - along if row % 2 else along), row

    def cross(one, other):
        """By solving for where the two lines meet."""
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = map(centre, (*one, *other))
        if not (bottom := (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)):
            return False
        s = Fraction((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx), bottom)
        t = Fraction((cx - ax) * (by - ay) - (cy - ay) * (bx - ax), bottom)
        return 0 < s < 1 and 0 < t < 1

    def runs_over(portal, end):
        """By turning the picture so that the portal lies from 0 to 1."""
        mouth, exit, spot = (complex(*centre(at)) for at in (*portal, end))
        turned = (spot - mouth) / (exit - mouth)
        return (
            end not in portal and 0 < turned.real < 1 and abs(turned.imag * (exit - mouth)) < 0.25
        )

    used = {*holes, *sum(portals, ())}
    track = "".join("x" if at in used else "." for at in range(1, squares + 1))
    return [
        sum(cross(*pair) for pair in combinations(portals, 2)),
        sum(centre(a)[1] == centre(b)[1] for a, b in portals),
        sum(a == b == "x" for a, b in pairwise(track)),
        max(map(len, track.split("x"))),
        sum(runs_over(portal, end) for portal in portals for end in sum(portals, ())),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_measures_of_a_layout(seed):
    random = Random(seed)
    squares, columns = random.randint(20, 60), random.randint(3, 9)
    hole, *spots = random.sample(range(2, squares), 13)
    portals = list(zip(spots[::2], spots[1::2], strict=True))
    board = {
        "board": {"squares": squares, "columns": columns},
        "portal": [{"from": a, "to": b} for a, b in portals],
        "square": [{"at": hole, "hole": True}],
    }
    assert metrics(board, *LOOKS) == plain_looks(squares, columns, portals, [hole])


@pytest.mark.parametrize(
    ("portals", "covered"),
    [
        ([(1, 21), (20, 13)], 1),  # a mouth, under a ladder that goes straight up
        ([(1, 21), (13, 20)], 1),  # an exit
        ([(1, 9), (3, 5)], 2),  # both, in one row
        ([(1, 20), (21, 25)], 0),  # in line, but beyond
        ([(1, 20), (20, 25), (5, 20)], 0),  # shared ends
        ([(1, 16), (2, 7)], 1),  # 1/sqrt(17) of a square away
        ([(1, 17), (2, 7)], 0),  # 1/sqrt(10)
    ],
)
def test_ends_that_a_portal_runs_over(portals, covered):
    board = {"board": {"squares": 100}, "portal": [{"from": a, "to": b} for a, b in portals]}
    assert metrics(board, "covered_ends", "crossings") == [covered, 0]


def test_a_stored_figure_keeps_a_name_that_a_metric_has():
    board = 'board.squares = 2\nnumbers.change = 3\nfigures.crossings = "change * moves"'
    assert metrics(board, "crossings") == close(3)


def test_a_tidy_board_of_a_hundred_squares():
    text = (CONFIGS / "chutes.toml").read_text().replace("games/hundred", "game")
    write("game.toml", (GAMES / "hundred.toml").read_text())
    text = text.replace("[goals]", "[goals]\ncrossings.max = 0\nflat_portals.max = 0")
    result = autotune.tune(write("goal.toml", text))
    assert result.met
    for board in map(read, result.boards):
        assert plain_looks(100, 10, list(ends(board)), [])[:2] == [0, 0]


def test_a_goal_can_keep_portals_off_each_others_ends():
    goals = "goals = { moves = { target = 20, within = 1 }, covered_ends.max = 0 }\n"
    result = autotune.tune(goal(goals + PLACE, "board.squares = 36"))
    assert result.met
    for board in map(read, result.boards):
        assert plain_looks(36, 6, list(ends(board)), [])[-1] == 0


def test_the_best_is_the_tidiest():
    result = autotune.tune(goal(f"goals.moves = {{ target = 20, within = 0.1 }}\n{PLACE}"))

    def untidiness(board):
        crossings, *others, covered_ends = metrics(board, *LOOKS)
        return crossings + covered_ends, *others

    looks = list(map(untidiness, result.boards))
    assert untidiness(result.best) <= min(looks) < max(looks)


def test_the_best_is_the_nearest_of_all():
    board = "board.squares = 30\nportal = [{ from = 4, to = 14 }, { from = 25, to = 9 }]"
    vary = 'vary = { "portal.4.to" = [10, 22], "portal.25.to" = [5, 8] }'
    result = autotune.tune(goal(f"goals.moves.max = 9.9\ngoals.change.max = 1\n{vary}", board))
    changes = {
        (up, down): (abs(up - 14) / 12 + abs(down - 9) / 3) / 2
        for up, down in product(range(10, 23), range(5, 9))
        if metrics(board.replace("14", str(up)).replace("= 9", f"= {down}"), "moves") <= 9.9
    }
    up, down = nearest = min(changes, key=changes.get)
    assert ends(read(result.best)) == {(4, up), (25, down)}
    assert result.metrics["change"] == close(changes[nearest])
    checked = autotune.load_objective("goal.toml").check(result.best)
    assert checked.metrics == close(result.metrics)


def test_a_sword_stays_near_its_own_chances():
    goals = "goals.turns = { target = 60, within = 0.3 }\n"
    result = autotune.tune(goal(goals + FALLING, SWORD))
    own = read(SWORD)["numbers"]["success"]

    def distance(path):
        return sum(abs(a - b) for a, b in zip(read(path)["numbers"]["success"], own, strict=True))

    assert distance(result.best) <= min(map(distance, result.boards)) + 1e-9
    assert distance(result.best) < 0.5


REQUIRED = {
    "price[0] + price[1] == 5": lambda p: p[0] + p[1] == 5,
    "sum(price) <= 22 and price[-1] > 3": lambda p: sum(p) <= 22 and p[-1] > 3,
    "all(price[i] <= price[i + 1] + 1 for i in range(8))": lambda p: all(
        a <= b + 1 for a, b in pairwise(p)
    ),
    "2 < price[4] // 2 + price[3] % 3 < 4": lambda p: p[4] // 2 + p[3] % 3 == 3,
    "sorted(price)[4] == 2": lambda p: sorted(p)[4] == 2,
}


@pytest.mark.parametrize("formula", REQUIRED)
def test_every_candidate_obeys(formula):
    text = f'require = ["{formula}"]\nvary."numbers.price" = [1, 8]\n'
    text += 'goals."total.gold" = { target = 300, within = 6 }\nrun.boards = 3'
    result = autotune.tune(goal(text, SWORD), seconds=20)
    assert result.met
    for trial in read_study(result.study).trials:
        assert REQUIRED[formula](trial.document(read(SWORD))["numbers"]["price"])


@pytest.mark.parametrize("formula", list(REQUIRED)[:-1])
def test_compiled_code_judges_a_requirement_as_python_does(formula):
    text = f'require = ["{formula}"]\nvary."numbers.price" = [1, 4]\ngoals.change.max = 1'
    problem, random = load_game_problem(goal(text, SWORD)), Random(1)
    guide = Bursts(problem, problem.space).guide(Candidate(problem.space.scope.own_indices, ()))
    walker, seen = Walker(guide, []), set()
    assert (walker.aims["stage"] < EXACT).all()
    for _ in range(1500):
        prices = [random.randint(1, 4) for _ in range(9)]
        change, obeyed, *_ = walker.rough(Candidate(tuple(p - 1 for p in prices), ()))
        assert (obeyed == 1) == REQUIRED[formula](prices)
        own = read(SWORD)["numbers"]["price"]
        assert change == close(sum(abs(a - b) for a, b in zip(prices, own, strict=True)) / 27)
        seen.add(obeyed == 1)
    assert seen == {True, False}


def test_the_analyzer_checks_what_is_required(cli):
    ran = cli(
        "analyze", SWORD, "--goal", goal('require = "price[0] > 1"\ngoals.turns.min = 1', SWORD)
    )
    assert ran.status == 1
    assert "price[0] > 1" in ran.out


@pytest.mark.parametrize(
    ("path", "values", "search"),
    [
        ("players.count", [2, 3, 4], f"goals.rounds = {{ min = 5.2, max = 7.5 }}\n{PLACE}"),
        ("die.roll", ["d6", "d8"], f"goals.moves = {{ target = 14, within = 2 }}\n{PLACE}"),
        ("board.squares", [36, 38], f"goals.moves = {{ target = 14, within = 1 }}\n{PLACE}"),
        (
            "die.roll",
            ["d6", "d8"],
            "goals.moves.max = 8\nrepair = { max_changes = 1, keep_clear = '9-28' }",
        ),
    ],
)
def test_every_goal_holds_in_every_setting(path, values, search, cli):
    file = goal(
        f'across = {{ "{path}" = {values} }}\nrun.boards = 2\n{search}', "board.squares = 36"
    )
    result = autotune.tune(file, seconds=30)
    assert result.met
    (table, key), name = path.split("."), result.goals[0].name.split()[0]
    for value, got in zip(values, result.goals, strict=True):
        board = read(result.best)
        board[table] = board.get(table, {}) | {key: value}
        assert got.value == close(metrics(board, name))
    assert cli("analyze", result.best, "--goal", file).status == 0
    assert cli("analyze", "game.toml", "--goal", file).status == 1
    assert cli("explain", result.best, "--goal", file).status == 0


@pytest.mark.parametrize(
    ("node", "bounds"),
    [
        ('die = "d100", "1-20" = "Won", "21-50" = "Lost", "51-100" = "A"', "10, 40, 5"),
        ('die = "d20", "1-4" = "Won", "5-10" = "Lost", "11-20" = "A"', "0.1, 0.4, 0.05"),
        ('"20%" = "Won", "30%" = "Lost", else = "A"', '"10%", "40%", "5%"'),
    ],
)
def test_one_arrow_has_its_own_bounds(node, bounds):
    chart = f'flowchart = {{ endings = ["Won", "Lost"], nodes.A = {{ {node} }} }}'
    own = "min = {}, max = {}, step = {}".format(*bounds.split(", "))
    text = f'goals."ends_at.Won".min = 0.6\nvary."flowchart.nodes.A.Won" = {{ {own} }}'
    result = autotune.tune(goal(text, chart))
    assert len(result.boards) > 3
    for board in result.boards:
        arrow = autotune.load_game(board).arrows[0][0]
        assert arrow.chance in [Fraction(n, 20) for n in range(2, 9)]


def test_a_square_is_found_by_its_name():
    board = 'board.squares = 20\nsquare = [{ at = 7, name = "St. Ives", miss_turns = 1 }]'
    text = 'goals.turns.maximize = true\nvary."square.St. Ives.miss_turns" = [1, 4]'
    assert read(autotune.tune(goal(text, board)).best)["square"][0]["miss_turns"] == 4


def test_a_goal_goes_on_from_a_result():
    first = autotune.tune(goal(f"goals.moves = {{ target = 20, within = 0.1 }}\n{PLACE}"))
    before = read(first.best)
    kept = sorted(ends(before))[:2]
    locks = [f"portal.{mouth}" for mouth, _ in kept]
    text = f'start_from = "studies/goal/best.toml"\nlock = {locks}\n'
    result = autotune.tune(goal(f"{text}goals.moves = {{ target = 22, within = 0.2 }}\n{PLACE}"))
    assert result.met
    for board in map(read, result.boards):
        assert ends(board) >= set(kept)
        assert (len(ends(board)), len(board["square"])) == (6, 1)
    assert len(ends(read(result.best)) & ends(before)) >= 4
    assert read(result.study / "start.toml") == before


def test_a_locked_value_is_the_starts():
    write("start.toml", SWORD.read_text().replace("[1, 1, 2,", "[4, 4, 4,"))
    text = 'start_from = "start.toml"\nlock = ["numbers.price"]\ngoals.turns.max = 70\n'
    result = autotune.tune(goal(f'{text}vary."numbers.price" = [1, 8]\n{FALLING}', SWORD))
    assert result.met
    assert read(result.best)["numbers"]["price"][:3] == [4, 4, 4]


@pytest.mark.parametrize(
    "table", ["[place]\nup_portals = 2\nholes = 1\n", "[repair]\nmax_changes = 1\n"]
)
def test_a_gap_can_count_exits(table):
    board = "board.squares = 32\nportal = [{ from = 10, to = 16 }]"
    text = f"goals.moves.max = 7.9\n{table}min_gap = 3\ngap_counts_exits = true"
    result = autotune.tune(goal(text, board))
    assert len(result.boards) > 2
    for found in map(read, result.boards):
        pieces = [*ends(found), *((square["at"],) for square in found.get("square", []))]
        for one, other in combinations(pieces, 2):
            assert min(abs(a - b) for a, b in product(one, other)) >= 3


def test_there_is_advice_when_every_board_misses_several_goals():
    text = (CONFIGS / "goal.toml").read_text().replace("target = 50, within = 0.5", "target = 5")
    text = text.replace("games/space_race", "game").replace("max = 35", "max = 0.1")
    write("game.toml", (GAMES / "space_race.toml").read_text())
    result = autotune.tune(write("goal.toml", text), seconds=0.5)
    advice = next(note for note in result.notes if "meets every goal." in note and "Let " in note)
    boards = {int(path.stem[6:]): path for path in (result.study / "advice").glob("*.toml")}
    assert boards.keys() == set(map(int, re.findall(r"trial (\d+)", " ".join(result.notes))))
    board = boards[int(re.search(r"trial (\d+)", advice)[1])]
    bound = float(advice.split("et moves_sd go up to ")[1].split()[0])
    assert bound == close(metrics(board, "moves_sd"), 1e-5)
    assert board.with_suffix(".svg").read_text() == autotune.draw(board)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('require = ["prize[0] < 2"]', "Did you mean `price`"),
        ('require = ["price[0] + 3"]', "neither true nor false"),
        ('require = ["price[0] > 9"]\nvary."numbers.price" = [1, 8]', "no values were found"),
        ('across = { "numbers.price.1" = 2 }', "lists no values"),
        ('across = { "numbers.price.1" = [1, 2] }\nvary."numbers.price" = [1, 8]', "Keep one"),
        ('across = { "players.count" = [0] }', "players.count = 0"),
        ('lock = ["portal.4"]', "needs `start_from`"),
        ('start_from = "game.toml"\nlock = ["portal.4"]', "the start has no"),
        ('start_from = "gone.toml"', "there is no file"),
    ],
)
def test_bad_input(text, words, cli):
    ran = cli("run", goal(f"{text}\ngoals.turns.max = 70", SWORD))
    assert ran.status == 2
    assert words in ran.err
    assert "goal.toml" in ran.err


def test_change_alone_has_no_value():
    assert autotune.analyze(game("board.squares = 5"), ["change"]).metrics == {"change": None}


@pytest.mark.parametrize(
    "goals", ["goals.crossings.max = 0", "goals.change.max = 0.1\ngoals.moves.max = 9"]
)
def test_what_is_seen_steers_a_board_with_choices(goals):
    board = "board.squares = 30\nmoney.start = 9\nsquare = [{ at = 4, next = [5, 9] }]"
    text = f'{goals}\nplace.up_portals = 3\nvary."money.start" = [1, 40]\nrun.boards = 2'
    assert autotune.tune(goal(text, board)).met


def test_a_value_that_need_not_change_stays():
    board = "board.squares = 30\nmoney.start = 9\nsquare = [{ at = 4, next = [5, 9] }]"
    text = 'goals.moves.max = 6\nplace.up_portals = 3\nvary."money.start" = [1, 40]\nrun.boards = 3'
    boards = autotune.tune(goal(text, board)).boards
    assert [read(one)["money"]["start"] for one in boards] == [9, 9, 9]


def test_a_layout_alone_can_be_the_goal():
    text = (
        "goals.crossings.max = 0\ngoals.longest_gap.max = 4\nplace.up_portals = 6\nrun.boards = 2"
    )
    board = read(autotune.tune(goal(text, "board.squares = 36")).best)
    crossings, _, _, gap, _ = plain_looks(36, 6, list(ends(board)), [])
    assert (crossings, gap <= 4) == (0, True)
