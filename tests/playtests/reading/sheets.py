"""Small games, and reading a sheet's text for one of them."""

from functools import cache

import pytest
from openpyxl import Workbook

from autotune.core.errors import InputError
from autotune.playtests.reading.read import read_playtests
from tests.helpers import game, write

DUEL = """
players = { count = 2, counters = { score = 0 } }
rules.turn = '''
score += roll("d6")
tally("Gold coins", 2)
if score >= 20:
    win("Rich")
if chance(0.01):
    end("Flood")
'''
"""
SOLO = """rules.turn = "if chance(0.2): win()\\nif chance(0.1): lose()" """
TEAMS = DUEL.replace("count = 2", "count = 4, teams = [[1, 3], [2, 4]]")
TOGETHER = DUEL.replace("count = 2", 'count = 3, teams = "together"')
ROLES = DUEL.replace("count = 2", 'count = 2, roles = "heroes"')
ROLES += 'tables.heroes = [{ name = "Ice Mage" }, { name = "Max" }, { name = "Rogue" }]\n'
WEATHER = """
counters = { sky = "Sun", round = 0, lit = 0, bag = "[0] * 3" }
tables.skies = [{ name = "Sun" }, { name = "Heavy Rain" }]
rules.turn = '''
sky = roll(skies)
round += 1
lit = chance(0.5)
bag[0] = lit
if round == 3:
    end()
'''
"""
RACE = "board.squares = 20\nmoney = { start = 2000, square_cost = 1 }\nplayers.count = 3"
CHART = """
[flowchart]
die = "d2"
start = "Hall"
endings = ["Solved", "Uh Oh"]
nodes = { Hall = { 1 = "Dark Cellar", 2 = "Solved" }, "Dark Cellar" = { 1 = "Hall", 2 = "Uh Oh" } }
"""

loaded = cache(game)


def read(text, rules=DUEL):
    return read_playtests(write("sheet.csv", text), loaded(rules))


def refusal(text, rules=DUEL):
    with pytest.raises(InputError) as refused:
        read(text, rules)
    assert refused.value.file == "sheet.csv"
    return str(refused.value)


def workbook(rows, merged=()):
    """Its second worksheet, `Games`, has the rows."""
    book = Workbook()
    book.active.append(["Only notes"])
    sheet = book.create_sheet("Games")
    for row in rows:
        sheet.append(row)
    for block in merged:
        sheet.merge_cells(block)
    book.save("book.xlsx")
    return "book.xlsx#games"
