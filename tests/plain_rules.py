"""A second implementation of the rules' language: Python itself runs the turn, on fractions.

A turn is run again for each way that its draws can go. So positions lie only between turns.
"""

import ast
import copy
import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np


class Fault(Exception):
    pass


class _Branches(Exception):
    """The script of draws has run out. It holds what the next one can give."""


class _Stop(Exception):
    """With an ending and a winner, or with nothing if only the turn is over."""


class _Exact(ast.NodeTransformer):
    """Decimals and quotients are fractions, and assigning a list copies it."""

    def visit_Constant(self, node):
        return (
            _call("Fraction", ast.Constant(str(node.value))) if type(node.value) is float else node
        )

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div | ast.Pow):
            node.left = _call("Fraction", node.left)
        return node

    def visit_Assign(self, node):
        self.generic_visit(node)
        node.value = _call("copied", node.value)
        return node

    def visit_Subscript(self, node):
        self.generic_visit(node)
        node.slice = _call("index", node.slice)
        return node


def _call(name, argument):
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])


def _whole(value):
    if value != int(value):
        raise Fault("a fraction")
    return int(value)


def _index(value):
    if value < 0:
        raise Fault("outside")
    return _whole(value)


def _faces(die):
    if isinstance(die, str):
        count, sides = die.split("d")
        return [sum(faces) for faces in product(range(1, int(sides) + 1), repeat=int(count or 1))]
    return die if isinstance(die, list) else list(range(1, _whole(die) + 1))


class Plain:
    def __init__(self, document):
        self.code = compile(
            ast.fix_missing_locations(_Exact().visit(ast.parse(document["rules"]["turn"]))),
            "",
            "exec",
        )
        self.numbers = {
            k: Fraction(str(v)) if type(v) is float else v
            for k, v in document.get("numbers", {}).items()
        }
        players = document.get("players", {})
        self.seats, self.own = players.get("count", 1), players.get("counters", {})
        self.shared = document.get("counters", {})
        self.start = repr((0, self.shared, [self.own] * self.seats))

    def _run(self, state, script):
        seat, shared, owns = ast.literal_eval(state)
        tallies, draws = Counter(), iter(script)

        def draw(*weighted):
            if not weighted:
                raise Fault("no outcome")
            for result in draws:
                tallies["moves"] += 1
                return copy.copy(result)
            raise _Branches(
                [(result, Fraction(w) / sum(w for _, w in weighted)) for result, w in weighted if w]
            )

        def chance(p):
            if not 0 <= p <= 1:
                raise Fault("no chance")
            return draw((True, p), (False, 1 - p))

        def roll_each(count, die):
            rolls = Counter(
                tuple(sorted(r, reverse=True)) for r in product(_faces(die), repeat=count)
            )
            return draw(*((list(faces), ways) for faces, ways in rolls.items()))

        def stop(*ending):
            raise _Stop(*ending)

        def tally(name, amount=1):
            tallies[name] += amount

        others = [
            SimpleNamespace(**owns[(seat + k) % self.seats], ahead=k) for k in range(self.seats)
        ]
        names = (
            self.numbers
            | shared
            | owns[seat]
            | {
                "Fraction": Fraction,
                "copied": copy.deepcopy,
                "index": _index,
                "floor": math.floor,
                "ceil": math.ceil,
                "range": lambda *ends: list(range(*map(_whole, ends))),
                "seat": seat + 1,
                "players": self.seats,
                "opponent": others[-1],
                "roll": lambda die: draw(*Counter(_faces(die)).items()),
                "roll_each": roll_each,
                "chance": chance,
                "pick": lambda weights: draw(*weights.items()),
                "tally": tally,
                "end_turn": stop,
                "win": lambda name="win": stop(name, seat),
                "end": lambda name="end": stop(name, None),
                "lose": lambda name="lose": stop(name, 1 - seat if self.seats == 2 else None),
            }
        )
        ending = ()
        try:
            exec(self.code, names)
        except _Stop as stopped:
            ending = stopped.args
        except (ArithmeticError, IndexError, NameError, ValueError) as error:
            raise Fault(str(error)) from None

        def kept(value):
            return list(map(_whole, value)) if isinstance(value, list) else _whole(value)

        for k, other in enumerate(others):
            owns[(seat + k) % self.seats] = {
                n: kept(getattr(other, n) if k else names[n]) for n in self.own
            }
        shared = {name: kept(names[name]) for name in shared}
        return repr(((seat + 1) % self.seats, shared, owns)), ending, tallies

    def turn(self, state):
        """Each way it can go: the chance, the next state, any ending, and the tallies."""
        waiting = [((), Fraction(1))]
        while waiting:
            script, chance = waiting.pop()
            try:
                yield chance, *self._run(state, script)
            except _Branches as branches:
                waiting += (
                    ((*script, result), chance * share) for result, share in branches.args[0]
                )

    def figures(self):
        """Every game must be sure to end."""
        states, number, rows = [self.start], {self.start: 0}, []
        for source, state in enumerate(states):
            for chance, after, ending, tallies in self.turn(state):
                if not ending and after not in number:
                    number[after] = len(states)
                    states.append(after)
                rows.append((source, float(chance), after, ending, {**tallies, "turns": 1}))
        system = np.eye(len(states))
        for source, chance, after, ending, _ in rows:
            if not ending:
                system[source, number[after]] -= chance
        inverse, found = np.linalg.inv(system), defaultdict(float)
        for source, chance, after, ending, _ in rows:
            if ending:
                flow = inverse[0, source] * chance
                found[f"ends_at.{ending[0]}"] += flow
                found[
                    "nobody_wins"
                    if ending[1] is None
                    else f"seat_wins.{ending[1] + 1}"
                    if self.seats > 1
                    else "wins"
                ] += flow
                for name, value in ast.literal_eval(after)[1].items():
                    found[f"final.{name}"] += flow * np.sum(value)
        for name in {name for *_, tallies in rows for name in tallies}:
            amounts = [float(tallies.get(name, 0)) for *_, tallies in rows]
            to_come = inverse @ np.bincount(
                [row[0] for row in rows], [row[1] * a for row, a in zip(rows, amounts, strict=True)]
            )
            square = sum(
                inverse[0, source]
                * chance
                * a
                * (a + (0 if ending else 2 * to_come[number[after]]))
                for (source, chance, after, ending, _), a in zip(rows, amounts, strict=True)
            )
            mean, spread = (
                (name, f"{name}_sd")
                if name in ("moves", "turns")
                else (f"total.{name}", f"total_sd.{name}")
            )
            found[mean], found[spread] = to_come[0], max(square - to_come[0] ** 2, 0) ** 0.5
        return found


def random_rules(random):
    """A small game that uses any part of the language, and is sure to end. It may have a fault."""
    seats, draws = random.choice([1, 1, 2]), [3]

    def number(depth=2):
        if depth == 0 or random.random() < 0.2:
            return random.choice(
                [
                    "a",
                    "b",
                    "x",
                    "x",
                    "own",
                    "seat",
                    "players",
                    "size",
                    "1",
                    "2",
                    "3",
                    "0.5",
                    "rate",
                    "True",
                ]
            )
        a, b = number(depth - 1), number(depth - 1)
        return random.choice(
            [
                f"({a} {random.choice('+-*')} {b})",
                f"({a} / (1 + abs({b})))",
                f"({a} // {random.choice(['2', '0.3', '-2', '(b + 1)', 'size', 'b'])})",
                f"({a} % {random.choice(['3', '0.75', '-3'])})",
                f"({a} ** 2)",
                f"(-{a})",
                f"min({a}, {b})",
                f"max({a}, {b}, 1)",
                f"floor({a})",
                f"ceil({a})",
                f"({a} if {condition(depth - 1)} else {b})",
                f"({a} or {b})",
                f"({a} and {b})",
                f"{random.choice(['sum', 'len', 'max', 'min'])}({entries(depth - 1)})",
                f"sum(k * {a} for k in {entries(depth - 1)} if k != 1)",
                f"bag[floor({a}) % {random.choice('222222223')}]",
                f"({condition(depth - 1)})",
            ]
        )

    def entries(depth=1):
        a = number(depth)
        return random.choice(
            [
                "bag",
                "table",
                "hand",
                f"[{a}, 2]",
                f"sorted([{a}, b, a])",
                "range(a + 1)",
                "range(3, b, -1)",
                f"(bag + [{a}])",
                "([b] * 2)",
                "[j + k for j in bag for k in range(2)]",
            ]
        )

    def condition(depth=1):
        a, b = number(depth), number(depth)
        if depth and random.random() < 0.3:
            left, joint = condition(depth - 1), random.choice(["and", "or", "and not"])
            return f"({left} {joint} {condition(depth - 1)})"
        return random.choice(
            [
                f"{a} {random.choice(['<', '<=', '==', '!=', '>', '>='])} {b}",
                f"0 < {a} <= {b}",
                f"{a} in {entries(0)}",
                f"{a} not in {entries(0)}",
                f"bag == {entries(0)}",
                f"{random.choice(['any', 'all'])}(k > {a} for k in {entries(0)})",
                f"(not {a})",
            ]
        )

    def draw():
        draws[0] -= 1
        return random.choice(
            [
                'x = roll("d3")',
                "x += roll([0, 0, 2])",
                "x = roll(a + 2) - x",
                'hand = roll_each(2, "d2")',
                'x = sum(roll("2d2") for k in range(b % 2))',
                f"x = chance(1 / (1 + abs({number(1)})))",
                'if pick({"key": 1, "gem": a + 0.5}) == "gem": tally("gems")',
                'tally(pick({"gems": 1, "gold": 2}), 2)',
            ]
        )

    def block(depth, in_loop=False):
        lines = []
        for _ in range(random.randint(1, 3 if depth < 2 else 5)):
            kind = random.random()
            if kind < 0.25 and draws[0] > 0 and not in_loop:
                lines.append(draw())
            elif kind < 0.45 and depth:
                for head in [f"if {condition()}:", f"elif {condition()}:", "else:"][
                    : random.randint(1, 3)
                ]:
                    lines += [head, *(f"    {line}" for line in block(depth - 1, in_loop))]
            elif kind < 0.55 and depth and not in_loop:
                head = random.choice(
                    [[f"for x in {entries()} + []:"], ["n = 0", "while n < 2:", "    n += 1"]]
                )
                lines += [*head, *(f"    {line}" for line in block(depth - 1, True))]
            else:
                lines.append(
                    random.choice(
                        [
                            f"{random.choice(['a', 'b', 'own', 'bag[0]', 'bag[a % 2]'])}"
                            f" = floor({number()}) % 3",
                            f"x = {number()}",
                            f"x {random.choice('+-')}= {number(1)}",
                            f'tally("gold", {number()})',
                            "hand = bag",
                            "hand[0] = 7",
                            "bag = [bag[1], bag[0]]",
                            *[f"opponent.own = floor({number(1)} + opponent.own) % 2"]
                            * (seats > 1),
                            f"if {condition()}: "
                            + random.choice(
                                [
                                    "win()",
                                    'lose("Out")',
                                    "end()",
                                    "end_turn()",
                                    *["break", "continue"] * in_loop,
                                ]
                            ),
                        ]
                    )
                )
        return lines

    turn = ['if chance(0.25): end("Time")', "x = a", "hand = [1, 2]", *block(2)]
    return {
        "numbers": {"size": 2, "rate": 0.29, "table": [3, 1, 2]},
        "counters": {"a": 0, "b": 1, "bag": [1, 0]},
        "players": {"count": seats, "counters": {"own": 0}},
        "rules": {"turn": "\n".join(turn)},
    }
