"""Every input gives a result or a clear error. At length: pytest --hypothesis-profile long."""

import copy
import math
import tomllib
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import autotune
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.formats.rolls import read_roll
from autotune.metrics.registry import DEFINITIONS
from autotune.search.reading import read_problem
from autotune.search.spaces.ranges import read_range
from tests.formats.test_matrix import FORMS
from tests.helpers import CONFIGS, GAMES, REFERENCE


def read(path):
    return tomllib.loads(path.read_text())


SOURCES = [
    read(p) for p in [*sorted(GAMES.glob("*.toml")), *sorted((REFERENCE / "games").glob("small*"))]
]
GOALS = [goal for goal in map(read, sorted(CONFIGS.glob("*.toml"))) if "game" in goal]
WORDS = [
    "",
    "d6",
    "2d6",
    "1-3",
    "9-2",
    "1/2",
    "1/0",
    "50%",
    "1e999",
    "doubles",
    "4+5",
    "wrap",
    "stay",
    "red",
    "Start",
    "any",
    "ranges",
    "\0",
    "²",
]
KEYS = [
    "at",
    "to",
    "from",
    "min",
    "max",
    "step",
    "choices",
    "cost",
    "chance",
    "count",
    "die",
    "money",
    "move",
    "move_again",
    "hold",
    "tries",
    "laps",
    "start",
    "win_at",
    "overshoot",
    "jumps",
    "hole",
    "1",
    "board.squares",
    "portal.4.to",
    "die.faces.1",
]
LEAVES = st.one_of(
    st.integers(-3, 40),
    st.sampled_from([*WORDS, 10**9, -(10**30), 0.5, math.inf, math.nan, True, False]),
    st.text(max_size=4),
    st.dates(),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=4,
)


@st.composite
def mutated(draw, documents):
    document = copy.deepcopy(draw(st.sampled_from(documents)))
    original = document.get("game")
    for _ in range(draw(st.integers(1, 2))):
        table = document
        while table:
            key = draw(
                st.sampled_from(list(table) if isinstance(table, dict) else range(len(table)))
            )
            if isinstance(table[key], dict | list) and table[key] and draw(st.integers(0, 5)):
                table = table[key]
                continue
            action = draw(st.sampled_from(["set", "set", "add", "drop", "nudge"]))
            if action == "drop":
                del table[key]
            elif action == "nudge" and type(table[key]) is int:
                table[key] += draw(st.integers(-2, 2))
            else:
                table[
                    draw(st.sampled_from(KEYS))
                    if action == "add" and isinstance(table, dict)
                    else key
                ] = draw(VALUES)
            break
    return document, original


def fuzz(*strategies, accepts):
    """A refusal passes, but a reader that accepts less than this share of the cases fails."""

    def decorate(check):
        def test():
            accepted = []

            @given(st.tuples(*strategies))
            def each(case):
                accepted.append(False)
                with suppress(autotune.InputError):
                    check(*case)
                    accepted[-1] = True

            each()
            assert accepts * len(accepted) <= sum(accepted) < len(accepted)

        return test

    return decorate


def sound(
    game, names=("moves", "finish", "black_hole", "never_ends", "moves_sd", "unreachable_squares")
):
    analysis = autotune.analyze(game, names)
    for name, value in analysis.metrics.items():
        if value is None:
            assert any(name in note for note in analysis.notes)
        else:
            assert math.isfinite(value)
            assert 0 <= value <= 1 or not DEFINITIONS[name.partition(".")[0]].is_chance


@fuzz(mutated(SOURCES), accepts=0.05)
def test_games(case):
    game = read_game(case[0], "game.toml")
    sound(game)
    autotune.draw(game)


@fuzz(mutated(GOALS), accepts=0.05)
def test_goals(case):
    assert (
        read_problem(case[0], "goal.toml", autotune.load_game(CONFIGS / case[1])).settings.seconds
        > 0
    )


@fuzz(
    st.sampled_from(list(FORMS.values())),
    st.integers(0, 60),
    st.integers(0, 9),
    st.text(',;"\n\t01./%-eA ', max_size=8),
    accepts=0.05,
)
def test_matrices(text, at, cut, new):
    Path("m.csv").write_text(text[:at] + new + text[at + cut :])
    sound(autotune.load_game("m.csv"))


@fuzz(
    st.binary(max_size=40) | st.sampled_from([b"1", b"board.squares = 3"]),
    st.sampled_from(["g.toml", "g.csv", "g.xlsx"]),
    accepts=0.005,
)
def test_bytes(data, name):
    Path(name).write_bytes(data)
    sound(autotune.load_game(name))


@fuzz(
    st.from_regex(
        r"[1-4]? ?[dD]([1-9][0-9]{0,2}|[%F0])(!|[kd][hl][0-9]?)?([-+][0-9]{0,8}(d4)?)?",
        fullmatch=True,
    )
    | st.text(max_size=6),
    accepts=0.05,
)
def test_dice(text):
    assert (
        sum(result.chance for result in read_roll(Section({"roll": text}, ""), "roll").results) == 1
    )


@fuzz(VALUES, st.booleans(), accepts=0.05)
def test_ranges(value, fine):
    options = read_range(Section({"range": value}, ""), "range", fine)
    last = len(options) - 1
    assert options.index_of(options.param(last)) == last
    options.distribution()


CHANCY = read_game(read(REFERENCE / "games" / "small_chancy.toml") | {"players": {"count": 1}}, "")


@fuzz(st.sampled_from(list(DEFINITIONS)), st.sampled_from(["", "."]), LEAVES, accepts=0.05)
def test_metric_names(stem, dot, argument):
    sound(CHANCY, [f"{stem}{dot}{argument}" if dot else stem])


def test_loading_runs_no_code():
    text = "__import__('pathlib').Path('ran').touch()"
    for document in (
        {"name": text, "board": {"squares": 5}},
        {"board": {"squares": 5}, "die": {"roll": text}},
    ):
        with suppress(autotune.InputError):
            sound(read_game(document, ""))
    assert not Path("ran").exists()
