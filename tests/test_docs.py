"""The manual's examples, run in order as a reader would."""

import re
import shlex
import shutil
import subprocess
import tomllib
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest

import autotune
from autotune.core import limits
from autotune.metrics.registry import DEFINITIONS
from autotune.report.tables import TABLES
from autotune.search.spaces.place import SPECIES
from tests.helpers import COMMAND, CONFIGS, ROOT, write
from tests.services import dask_cluster, postgres, started

PAGES = [ROOT / "README.md", ROOT / "studies" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
ELSEWHERE = ("make", "pip", "python", "dask")  # CI, the wheel's test and `dask_cluster` run these


class Reader:
    def __init__(self, cli, services):
        self.cli, self.services, self.database = cli, services, None

    def address(self, word):
        """A server of the test's own stands in for the one on the page."""
        if word.startswith("tcp://"):
            return self.services.enter_context(dask_cluster(Path.cwd()))[0]
        if word.startswith("postgresql://"):
            self.database = self.database or self.services.enter_context(postgres())[0]
            return self.database
        return word

    def run(self, line):
        program, *words = shlex.split(line, comments=True)
        if program in ELSEWHERE:
            return ""
        assert program == "autotune"
        words = list(map(self.address, words))
        if words[0] in ("dashboard", "studio"):
            words += ["--no-browser"] * (words[0] == "studio")
            with started([*COMMAND, *words, "--port", 0], stdout=subprocess.PIPE) as server:
                assert b"http://127.0.0.1:" in server.stdout.readline()
            return ""
        smaller = ["--games", 32, "--vary", "dictionary=0.1,0.2"]  # the whole grids take minutes
        ran = self.cli(*words, *smaller * ("configs/sweeps" in line))
        assert ran.status == ("# exits with 1" in line), f"{line}\n{ran.out}{ran.err}"
        return " ".join(ran.out.split())

    def read(self, language, name, text):
        name = name or next(iter(re.findall(r"\A# (\w+\.\w+)\n", text)), "")
        if name:
            write(name, text)
            if language == "toml" and "goals" not in tomllib.loads(text):
                for command in ("analyze", "simulate", "draw"):
                    self.run(f"autotune {command} {name}")
        elif language == "python":
            exec(text, {})
        elif language == "bat":
            shutil.copytree(CONFIGS, "clone/configs")
            with chdir("clone"):
                for line in text.splitlines():
                    self.run(line.removeprefix("py -m "))
        elif language == "sh":
            for line in text.splitlines():
                self.run(line)
        else:
            assert language == "console"
            command, *shown = text.splitlines()
            printed = self.run(command.removeprefix("$ "))
            for line in shown:
                assert " ".join(line.split()) in printed


def narrowed(goal):
    """The word tiles' goal, near an answer. tests/models/ makes the whole search."""
    goal = goal.replace("[13, 15]", "[13]").replace("min = 0.1, max = 1", "min = 0.9, max = 1")
    return goal.replace("boards = 3", "boards = 1")


@pytest.mark.outside
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run_and_the_links_lead_somewhere(cli, page):
    if page.stem not in ("README", "tutorial"):  # these begin in an empty folder
        shutil.copytree(CONFIGS, "configs")
        shutil.copytree(ROOT / "studies" / "example", "studies/example")
        write("configs/word_tiles.toml", narrowed((CONFIGS / "word_tiles.toml").read_text()))
    with ExitStack() as services:
        reader = Reader(cli, services)
        for block in BLOCK.findall(page.read_text()):
            reader.read(*block)
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [("metrics", [*DEFINITIONS, *TABLES]), ("goals", SPECIES), ("python", autotune.__all__)],
)
def test_every_name_is_in_the_manual(page, names):
    assert set(names) <= set(re.findall(r"`(\w+)", (ROOT / "docs" / f"{page}.md").read_text()))


LIMITS_BY_ROW = {
    "Squares": ["SQUARES"],
    "Positions: squares": ["STATES"],
    "Different moves": ["ROWS"],
    "Dice in a roll": ["DICE", "DIE_RESULTS"],
    "Missed turns": ["WAIT", "PLAYERS"],
    "Portals and cards in one move": ["HOPS_IN_A_MOVE", "WAYS_OF_A_LANDING"],
    "An amount of money": ["AMOUNT"],
    "Positions times levels": ["MONEY_CELLS"],
    "States of a matrix": ["MATRIX_STATES"],
    "Positions, and moves K": ["EXACT_STATES", "EXACT_MOVES", "EXACT_RULES_STATES"],
    "Pieces to place": ["PLACED_PIECES", "EFFECTS"],
    "Rows of a table": ["TABLE_LENGTH", "PLAYS"],
    "Starting purses": ["PURSES"],
    "Settings of `across`": ["SETTINGS"],
    "Points of a sweep": ["SWEEP_POINTS"],
    "A picture": ["DRAWN_SQUARES", "DRAWN_NODES", "DRAWN_STATES"],
    "Cards": ["PRINTED_CARDS"],
    "A file": ["FILE_BYTES"],
    "Rules: characters": ["RULES_TEXT", "RULES_DEPTH", "INSTRUCTIONS"],
    "A number in a formula": ["NUMBER"],
    "Entries of a list": ["LIST", "VALUES"],
    "Steps between": ["STEPS"],
    "Steps to find": ["EXPLORING"],
    "Different formulas": ["FORMULAS"],
    "Different moves of a game of rules": ["EXPORTED_ROWS"],
    "Pawns that meet": ["TABLE_STATES", "TABLE_ROWS"],
}


def test_each_limit_is_in_its_own_row_of_the_manual():
    text = (ROOT / "docs" / "limits.md").read_text().replace(" MB", ",000,000")
    rows = re.findall(r"^\| (.*) \| (\d.*) \|$", text, re.MULTILINE)
    for (what, most), (words, names) in zip(rows, LIMITS_BY_ROW.items(), strict=True):
        assert what.startswith(words)
        assert most.split("; ") == [f"{getattr(limits, name):,}" for name in names]
    assert {n for names in LIMITS_BY_ROW.values() for n in names} == set(
        filter(str.isupper, vars(limits))
    )
