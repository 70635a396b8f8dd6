"""Read a flowchart: nodes that share out the results of a die among their arrows."""

import re
from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from autotune.core.chances import rounding_explains, scale_to_one, to_fraction
from autotune.core.errors import suggest
from autotune.core.files import Document
from autotune.core.section import Section, parts_of, shown, span_of
from autotune.core.words import listed, runs
from autotune.formats.dice import read_die
from autotune.formats.numbers import TABLES
from autotune.formats.seats import PURSE_KEYS, read_players, read_purse
from autotune.games.dice import Die, DieResult
from autotune.games.graph import Arrow, GraphGame, Price
from autotune.games.rolls import Horizon
from autotune.process.names import Ending
from autotune.process.places import Places

NODE_KEYS = ("die", "cost", "reward")
ELSE = "else"  # as a key: all that the others leave


def arrows_of(node: Document) -> Document:
    """By their results or chances, as the file has them."""
    return {key: arrow for key, arrow in node.items() if key not in NODE_KEYS}


def targets_of(node: Document) -> list[str]:
    """Where each of its arrows leads."""
    return [one["to"] if isinstance(one, dict) else one for one in arrows_of(node).values()]


def horizon_of(keys: Iterable[str]) -> Horizon:
    """An exploding die's results are all alike above the highest that these keys name."""
    spans = (span_of(part.removesuffix("+")) for key in keys for part in parts_of(key))
    return Horizon(max((span[1] for span in spans if span), default=0) + 1)


def is_chance(node: Section, key: str) -> bool:
    """Such as "35%", "1/3" or "0.35". Or a formula of [numbers]. A whole number is a result."""
    if node.formulas and any(name in node.formulas.names for name in re.findall(r"\w+", key)):
        return True
    return to_fraction(key) is not None and not span_of(key.strip().removeprefix("+"))


def written_chances(node: Section, keys: list[str], notes: list[str]) -> dict[str, Fraction]:
    written = Section(
        {key: key for key in keys if key != ELSE}, node.file, node.path, node.formulas
    )
    for key in (key for key in written if not is_chance(node, key)):
        node.fail(
            key, "this is no chance, and the node's other arrows have one.", 'Write, say, "35%".'
        )
    chances = {key: written.chance(key) for key in written}
    total = sum(chances.values(), Fraction())
    if ELSE in keys and total <= 1:
        return {key: chances.get(key, 1 - total) for key in keys}
    if ELSE in keys or not rounding_explains(list(chances.values())):
        fix = "Make them sum to 1, or less with an arrow for `else`."
        node.fail("", f"the chances sum to {float(total):.6g}.", fix)
    return dict(zip(chances, scale_to_one(list(chances.values()), node.path, notes), strict=True))


def results_by_key(table: Section, keys: Iterable[str], die: Die) -> dict[str, list[int]]:
    """The results that keys such as "1-3" and "8-0" name. Together they cover the die once."""
    values = {result.value for result in die.results}
    # A d10 shows its ten as 0, and percentile dice show 100 as 00.
    zero = max(values) if die.notation in ((1, 10, 0), (1, 100, 0)) else 0
    owner: dict[int, str] = {}
    named: dict[str, list[int]] = {}
    for key in keys:
        named[key] = []
        for part in () if key == ELSE else parts_of(key) or [key]:
            span = span_of(part.removesuffix("+"))
            if span and part.endswith("+"):
                span = span[0], max(span[0], *values)
            if not span or (span[0] or zero) > (span[1] or zero):
                fix = 'Write results as "4", "1-3", "1,2", "5+" or else. On a d10, 0 is 10.'
                table.fail(key, f"{shown(part)} names no results of the die.", fix)
            low = span[0] or zero
            high = span[1] or zero
            for end in () if die.open_from else {low, high} - values:
                fix = f"Its results are {listed(runs(values))}."
                table.fail(key, f"the die has no result {end}.", fix)
            for value in sorted(value for value in values if low <= value <= high):
                if value in owner:
                    problem = f"result {value} is listed twice, in {shown(owner[value])} too."
                    table.fail(key, problem, "Give each result to one arrow.")
                owner[value] = key
                named[key].append(value)
    if ELSE in named:
        named[ELSE] = sorted(values - owner.keys())
    elif die.open_from and max(values) not in owner:
        table.fail(
            "", "an exploding die has no highest result.", 'End with a key such as "7+", or else.'
        )
    elif missing := values - owner.keys():
        problem = f"result {listed(runs(missing))} of the die is not listed."
        table.fail("", problem, "Give each result to one arrow.")
    return named


def rolls_by_key(table: Section, keys: Iterable[str], die: Die) -> dict[str, list[DieResult]]:
    by_value = {result.value: result for result in die.results}
    named = results_by_key(table, keys, die)
    return {key: [by_value[value] for value in values] for key, values in named.items()}


def chance_of(rolls: Iterable[DieResult]) -> Fraction:
    # In whole numbers, since adding a hundred fractions for each node would be most of the reading.
    ratios = [result.chance.as_integer_ratio() for result in rolls]
    whole = lcm(*(bottom for _, bottom in ratios))
    return Fraction(sum(top * (whole // bottom) for top, bottom in ratios), whole)


def _prices(table: Section, *keys: str) -> list[Price]:
    """The cost and the reward of the node or arrow that has these keys under `nodes`."""
    return [
        Price(("flowchart", "nodes", *keys, key), table.whole(key), sign)
        for key, sign in (("cost", 1), ("reward", -1))
        if key in table
    ]


def read_flowchart(top: Section, name: str) -> GraphGame:
    top.only("name", "flowchart", "money", "players", "rules", *TABLES)
    top.table("money").only(*PURSE_KEYS)
    chart = top.table("flowchart").only("die", "start", "endings", "holes", "nodes")
    nodes = chart.table("nodes")
    if not nodes:
        chart.fail(
            "nodes", "there are no nodes.", 'Add [flowchart.nodes] with A = { "1-3" = ... }.'
        )
    kinds = dict.fromkeys(chart.texts("endings"), Ending.FINISH)
    kinds |= dict.fromkeys(chart.texts("holes"), Ending.HOLE)
    labels = list(dict.fromkeys([*nodes, *kinds]))
    index = {label: i for i, label in enumerate(labels)}
    start = chart.choice("start", index, labels[0])
    notes: list[str] = []
    horizon = horizon_of({key for label in nodes for key in nodes.table(label)})
    shared = read_die(chart, notes, horizon=horizon) if "die" in chart else None
    arrows: dict[int, list[Arrow]] = {}
    for label in nodes:
        node = nodes.table(label)
        keys = [key for key in node if key not in NODE_KEYS]
        if label in kinds and not keys:
            continue
        if label in kinds and label != start:
            problem = f"{shown(label)} is an ending, so its arrows would never be used."
            node.fail("", problem, "Remove its arrows, or take it out of `endings`.")
        rolls: dict[str, list[DieResult]] = {}
        if keys == [ELSE] or any(is_chance(node, key) for key in keys):
            chances = written_chances(node, keys, notes)
        else:
            own = read_die(node, notes, horizon=horizon_of(keys)) if "die" in node else None
            rolls = rolls_by_key(node, keys, own or shared or read_die(chart, notes))
            chances = {key: chance_of(results) for key, results in rolls.items()}
        arrows[index[label]] = []
        for key, chance in chances.items():
            if isinstance(node.value(key), dict):
                arrow = node.table(key).only("to", "cost", "reward")
                to = arrow.text("to")
                prices = _prices(arrow, label, key)
            else:
                to = node.text(key)
                prices = []
            if to not in index:
                fix = f"{suggest(to, index)} A new one needs a line of its own, or `endings`."
                node.fail(key, f"there is no node {shown(to)}.", fix)
            # A visit is paid for on leaving, and an ending, which is never left, on arriving.
            prices += _prices(node, label) + (_prices(nodes.table(to), to) if to in kinds else [])
            arrows[index[label]].append(Arrow(index[to], chance, key, prices, rolls.get(key, ())))
    return GraphGame(
        name=name,
        file=top.file,
        document=top.data,
        notes=tuple(notes),
        places=Places("node", range(len(labels)), labels),
        start=index[start],
        purse=read_purse(top, any(arrow.money for out in arrows.values() for arrow in out)),
        players=read_players(top),
        arrows=arrows,
        endings={index[label]: kind for label, kind in kinds.items()},
    )
