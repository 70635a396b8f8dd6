"""The compiled move generator, against trying every word on every square."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

import autotune
from autotune.models.kernels import words
from autotune.models.word_tiles import MODEL, game
from autotune.models.word_tiles.word_list import trie_of, words_of
from tests.helpers import CONFIGS, close, write

POINTS = {"aeilnorstu": 1, "dg": 2, "bcmp": 3, "fhvwy": 4, "k": 5, "jx": 8, "qz": 10}
VALUE = {letter: points for letters, points in POINTS.items() for letter in letters}


def run_through(board, square, step):
    while square - step in board:
        square -= step
    run = []
    while square in board:
        run.append(square)
        square += step
    return run


def score(board, laid, rows, known):
    """None unless every word made is known. Squares are complex numbers; a blank is a capital."""
    after, total = board | laid, 50 * (len(laid) == 7)
    for run in {tuple(run_through(after, at, step)) for at in laid for step in (1, 1j)}:
        if len(run) > 1:
            if "".join(after[at] for at in run).lower() not in known:
                return None
            marks = {at: rows[int(at.real) - 1][int(at.imag) - 1] for at in run if at in laid}
            points = sum(
                VALUE.get(after[at], 0) * {"d": 2, "t": 3}.get(marks.get(at), 1) for at in run
            )
            total += points * 2 ** [*marks.values()].count("D") * 3 ** [*marks.values()].count("T")
    return total


def brute_force(board, rack, rows, known):
    found, size = {}, len(rows)
    for word, row, column, step in product(known, range(size), range(size), (1, 1j)):
        squares = [complex(row + 1, column + 1) + i * step for i in range(len(word))]
        if max(squares[-1].real, squares[-1].imag) > size:
            continue
        letters = dict(zip(squares, word, strict=True))
        new = [at for at in squares if at not in board]
        if not 0 < len(new) <= len(rack) or any(
            board.get(at, c).lower() != c for at, c in letters.items()
        ):
            continue
        touches = any(at + way in board for at in new for way in (1, -1, 1j, -1j))
        if not (touches if board else (size + 1) / 2 * (1 + 1j) in new):
            continue
        if (Counter(letters[at] for at in new) - Counter(rack)).total() > rack.count("?"):
            continue
        for tiles in product(*((letters[at], letters[at].upper()) for at in new)):
            if not Counter("?" if tile.isupper() else tile for tile in tiles) - Counter(rack):
                laid = dict(zip(new, tiles, strict=True))
                found[frozenset(laid.items())] = score(board, laid, rows, known)
    return {move: points for move, points in found.items() if points is not None}


def laid_by(table, move):
    return {
        complex(row, column): chr((tile & 31) + ord("A" if tile & words.BLANK else "a"))
        for row, column, tile in game.squares_of(table, move)
    }


@pytest.mark.parametrize("seed", range(8))
def test_every_move_and_its_score(seed):
    random, size = Random(seed), (5, 7, 9, 15)[seed % 4]
    every = {
        "".join(random.choices("aeqtd", k=random.choice((2, 3, 3, 4, 5, 7, 8)))) for _ in range(110)
    }
    text = "\n".join(sorted(every))
    trie, luck = trie_of(text), np.random.default_rng(seed).random(len(every))
    known = np.empty(len(trie.first), np.int32)
    words.learn(trie, luck, 0.8, known)
    vocabulary = {word for word, own in zip(words_of(text), luck, strict=True) if own < 0.8}
    rows = ["".join(random.choices("....dtDT", k=size)) for _ in range(size)]
    table, work, board = game.new_table(rows), game.new_work(len(trie.first), 100_000), {}
    for _ in range(7):
        rack = random.choices("aeqtd", k=random.choice((1, 3, 5, 5, 5))) + random.choices(
            "ae?", k=2
        )
        held = np.array(["abcdefghijklmnopqrstuvwxyz?".index(tile) for tile in rack])
        count = words.find_moves(trie, known, table, held, work)
        moves = work.moves[1 : count + 1].tolist()
        expected = brute_force(board, rack, rows, vocabulary)
        assert {frozenset(laid_by(table, move).items()): move[0] for move in moves} == expected
        assert count == len(expected)
        if moves:
            assert work.moves[0, words.SCORE] == max(expected.values())
            move = random.choice(moves)
            board |= laid_by(table, move)
            for row, column, tile in game.squares_of(table, move):
                table.tiles[0, row, column] = table.tiles[1, column, row] = tile
    assert len(board) > 4


def test_the_standard_set():
    marks = Counter("".join(game.standard_board(15)))
    assert (marks["T"], marks["D"], marks["t"], marks["d"]) == (8, 17, 12, 24)
    assert (len(game.BAG), game.new_table(["."]).values[game.BAG].sum()) == (100, 187)
    assert game.standard_board(13)[0] == "D...t...t...D"


def test_the_english_list_has_inflections_and_no_abbreviations():
    english = set(words_of(""))
    assert {"cats", "ran", "running", "mice", "happier", "the", "we"} <= english
    assert not {"abbr", "acct", "etc", "mph", "ph", "london"} & english
    assert words_of("AA a lava\r\nAAH\r\n\r\nName\r\nX") == ("aa", "aah")


def test_a_short_game_by_hand():
    """QUARTZY scores 28, doubled, and 50. Then both pass, and each loses a rack of seven 1s."""
    trie = trie_of("quartzy\nzzz")
    known = np.empty(len(trie.first), np.int32)
    words.learn(trie, np.zeros(2), 1, known)
    bag = [ord(letter) - ord("a") for letter in "quartzy" + "e" * 7 + "i" * 7]
    rows = ["." * 7] * 3 + ["...D..."] + ["." * 7] * 3
    played = list(game.turns(trie, [known] * 2, game.new_table(rows), bag))
    assert [turn.scores for turn in played] == [(106, 0), (106, 0), (99, -7)]
    assert [turn.choices for turn in played] == [2, 0, 0]  # across, or down


def test_words_are_kept_at_random_and_shrink_the_choice():
    def first_choices(**params):
        lines = [
            next(MODEL.show(MODEL.defaults | params, np.random.default_rng(s))) for s in range(60)
        ]
        return sum(
            int(line.split("best of ")[1].split(".")[0].replace(",", ""))
            for line in lines
            if "best" in line
        )

    assert first_choices(dictionary=0.5, knowledge=0.4) / first_choices() == close(0.2, 0.15)


def test_complexity_and_the_learning_coefficient():
    params = MODEL.defaults | {"dictionary": 0.5, "learning_levels": [0.2, 0.6]}
    means = {"length": 30, "branching": np.e**2, "_1_length": 10, "_1_branching": np.e}
    means |= {"_2_length": 10, "_2_branching": np.e**3}
    assert MODEL.derive(params, means) == close({"complexity": 60, "learning_coefficient": 100})


@pytest.mark.outside
def test_its_goal_is_met(cli):
    goal = (CONFIGS / "word_tiles.toml").read_text().replace("boards = 3", "boards = 1")
    result = autotune.tune(write("goal.toml", goal))
    assert result.met and 0.07 <= result.goals[0].interval[0] < result.goals[0].interval[1] <= 0.08
    assert "Player 2 holds" in cli("simulate", result.best, "--show").out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("params.size = 14", "params.size: the board needs a middle square"),
        ("vary.knowledge = [0.5, 2]", "vary.knowledge: 2.0 is not a chance"),
        ("params.dictonary = 1", "Did you mean `dictionary`"),
        ("params.words = 'list.txt'", 'words = { file = "list.txt" }'),
        ("params.premiums = ['..', '..']", "not a square board"),
    ],
)
def test_bad_parameters(cli, text, words):
    ran = cli("run", write("goal.toml", f"model = 'word_tiles'\ngoals.length = 30\n{text}"))
    assert ran.status == 2 and words in ran.err
