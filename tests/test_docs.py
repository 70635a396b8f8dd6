"""The manual's examples, run in order as a reader would."""

import re
import shlex
import shutil
import subprocess
import tomllib
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest
from typer.main import get_command

import autotune
from autotune.cli.app import app
from autotune.core import limits
from autotune.metrics.registry import DEFINITIONS
from autotune.report.tables import TABLES
from autotune.search.spaces.place import SPECIES
from tests.helpers import COMMAND, CONFIGS, ROOT, write
from tests.services import dask_cluster, postgres, started

DOCS = ROOT / "docs"
MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "studies" / "README.md", *MANUAL]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
ELSEWHERE = ("make", "pip", "python", "dask")  # CI, the wheel's test and `dask_cluster` run these
EDIT = re.compile(r"# (add to the end|change this line) of (\S+)\n(.*)", re.DOTALL)
SAYS_NO = re.compile("# exits with 1|Not every goal is met|NO, |does not agree")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def edit_file(how, name, lines):
    text = Path(name).read_text()
    if how == "add to the end":
        write(name, text + lines)
    else:
        key = lines.partition("=")[0]
        (old,) = (line for line in text.splitlines(keepends=True) if line.startswith(key))
        write(name, text.replace(old, lines))


class Reader:
    def __init__(self, cli, services, checks):
        self.cli = cli
        self.services = services
        self.checks = checks  # the commands that every game on the page must pass
        self.database = None

    def address(self, word):
        """A server of the test's own stands in for the one on the page."""
        if word.startswith("tcp://"):
            return self.services.enter_context(dask_cluster(Path.cwd()))[0]
        if word.startswith("postgresql://"):
            self.database = self.database or self.services.enter_context(postgres())[0]
            return self.database
        return word

    def run(self, line, shown=""):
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
        assert ran.status == bool(SAYS_NO.search(line + shown)), f"{line}\n{ran.out}{ran.err}"
        return " ".join(ran.out.split())

    def read(self, language, name, text):
        name = name or next(iter(re.findall(r"\A# (\w+\.\w+)\n", text)), "")
        if edit := EDIT.match(text):
            edit_file(*edit.groups())
        elif name:
            write(name, text)
            if language == "toml" and "goals" not in tomllib.loads(text):
                for command in self.checks:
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
            printed = self.run(command.removeprefix("$ "), " ".join(shown))
            for line in shown:
                assert " ".join(line.split()) in printed


def narrowed(goal):
    """The word tiles' goal, near an answer. tests/models/ makes the whole search."""
    goal = goal.replace("[13, 15]", "[13]").replace("min = 0.1, max = 1", "min = 0.9, max = 1")
    return goal.replace("boards = 3", "boards = 1")


@pytest.mark.outside
@each_page
def test_the_examples_run(cli, page):
    is_a_guide = page.parent.name == "guides"  # which gives its own commands for its games
    checks = ["simulate --show"] if is_a_guide else ["analyze", "simulate", "draw"]
    begins_in_an_empty_folder = is_a_guide or page.stem == "README"
    if not begins_in_an_empty_folder:
        shutil.copytree(CONFIGS, "configs")
        shutil.copytree(ROOT / "studies" / "example", "studies/example")
        write("configs/word_tiles.toml", narrowed((CONFIGS / "word_tiles.toml").read_text()))
    with ExitStack() as services:
        reader = Reader(cli, services, checks)
        for block in BLOCK.findall(page.read_text()):
            reader.read(*block)


def links_of(page):
    """Each as the file that it leads to, and the heading there, if any."""
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), target


def test_the_index_lists_every_page():
    assert {target for target, _ in links_of(DOCS / "README.md")} == {*MANUAL} - {
        DOCS / "README.md"
    }


def test_every_command_is_in_the_manual():
    table = (DOCS / "commands.md").read_text().partition("\n## ")[0]
    named = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*?\|", table, re.MULTILINE)))
    assert set(named) == set(get_command(app).commands)


def test_the_glossary_is_in_alphabetical_order():
    words = re.findall(r"^\| \*\*(.*?)\*\*", (DOCS / "glossary.md").read_text(), re.MULTILINE)
    assert words
    assert words == sorted(words, key=lambda word: word.lower().replace("-", ""))


@pytest.mark.parametrize(
    ("page", "names"),
    [("metrics", [*DEFINITIONS, *TABLES]), ("goals", SPECIES), ("python", autotune.__all__)],
)
def test_every_name_is_in_the_manual(page, names):
    assert set(names) <= set(re.findall(r"`(\w+)", (DOCS / f"{page}.md").read_text()))


LIMIT_BY_ROW = {
    "Players": "PLAYERS",
    "Positions. On a board": "STATES",
    "Different moves, from all": "ROWS",
    "Dice in one roll": "DICE",
    "Different results": "DIE_RESULTS",
    "The size of a file": "FILE_BYTES",
    "Squares": "SQUARES",
    "Missed turns": "WAIT",
    "Portals and cards in one move": "HOPS_IN_A_MOVE",
    "Ways that a move": "WAYS_OF_A_LANDING",
    "Effects": "EFFECTS",
    "Different formulas": "FORMULAS",
    "An amount of money": "AMOUNT",
    "Positions times": "MONEY_CELLS",
    "Amounts of starting money": "PURSES",
    "Positions of all the pawns": "TABLE_STATES",
    "Different moves of those pawns": "TABLE_ROWS",
    "States of a matrix": "MATRIX_STATES",
    "Cards in a chain": "PLAYS",
    "Characters": "RULES_TEXT",
    "Brackets": "RULES_DEPTH",
    "Instructions": "INSTRUCTIONS",
    "A number in a formula": "NUMBER",
    "Entries of one list": "LIST",
    "Entries of all": "VALUES",
    "Steps between": "STEPS",
    "Steps to find": "EXPLORING",
    "Pieces for a search": "PLACED_PIECES",
    "Settings of `across`": "SETTINGS",
    "Combinations": "SWEEP_POINTS",
    "Positions of a game with pawns": "EXACT_STATES",
    "Positions of a game of rules": "EXACT_RULES_STATES",
    "Moves K": "EXACT_MOVES",
    "Squares or hexes in a picture": "DRAWN_SQUARES",
    "Nodes in a picture": "DRAWN_NODES",
    "States of a matrix in a picture": "DRAWN_STATES",
    "Cards of a kit": "PRINTED_CARDS",
    "Different moves of a game of rules": "EXPORTED_ROWS",
}


def test_each_limit_is_in_its_own_row_of_the_manual():
    text = (DOCS / "limits.md").read_text().replace(" MB", ",000,000")
    rows = re.findall(r"^\| (.*) \| (\d.*) \|$", text, re.MULTILINE)
    for (what, most), (words, name) in zip(rows, LIMIT_BY_ROW.items(), strict=True):
        assert what.startswith(words)
        assert most == f"{getattr(limits, name):,}"
    assert set(LIMIT_BY_ROW.values()) == set(filter(str.isupper, vars(limits)))
