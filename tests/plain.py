"""A second implementation of the board rules: slow, plain, and sharing no code with the product."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import spsolve


class PlainBoard:
    def __init__(self, document):
        board, self.money = document["board"], document.get("money", {})
        self.n, self.start = board["squares"], board.get("start", 1)
        self.overshoot = board.get("overshoot", "finish")
        self.slow = board.get("portal_takes_turn", False)
        self.faces = document.get("die", {}).get("faces", [1, 2, 3, 4, 5, 6])
        self.portals = document.get("portal", [])
        self.edges = {(e["from"], e["to"]): e["cost"] for e in document.get("edge", [])}
        self.square = defaultdict(dict)
        for table in document.get("square", []):
            self.square[table["at"]] |= table
        self.holes = [at for at, table in self.square.items() if table.get("hole")]
        self.over = [self.n, *self.holes]

    def rides(self, at):
        return [(Fraction(str(p.get("chance", 1))), p) for p in self.portals if p["from"] == at]

    def arrive(self, at):
        """(chance, square, money, mouths ridden) for a pawn that lands on `at`."""
        left = Fraction(1)
        for chance, portal in [] if self.slow else self.rides(at):
            left -= chance
            for more, to, money, ridden in self.arrive(portal["to"]):
                yield chance * more, to, money - portal.get("cost", 0), [at, *ridden]
        amounts = self.square[at].get("money", 0)
        amounts = amounts if isinstance(amounts, list) else [amounts]
        for amount in amounts if left else []:
            yield left / len(amounts), at, amount, []

    def move(self, at):
        left = Fraction(1)
        for chance, portal in self.rides(at) if self.slow else []:
            left -= chance
            for more, to, money, _ in self.arrive(portal["to"]):
                yield chance * more, to, money - portal.get("cost", 0), [at]
        faces = self.square[at].get("die", {}).get("faces", self.faces)
        for face in faces if left else []:
            to = at + face
            if to > self.n:
                to = {"finish": self.n, "stay": at, "bounce": 2 * self.n - to}[self.overshoot]
            if to < 1:
                to = min(at, 1)
            costs = self.money.get("square_cost", 0)
            cost = 0 if at == 0 else costs[at - 1] if isinstance(costs, list) else costs
            cost = self.edges.get(
                (at, to), cost + self.money.get("roll_cost", {}).get(str(face), 0)
            )
            for more, end, money, ridden in self.arrive(to) if to != at else [(1, at, 0, [])]:
                yield left * more / len(faces), end, money - cost, ridden

    def reachable(self):
        found = [self.start]
        for at in found:
            if at not in self.over:
                found += {to for _, to, _, _ in self.move(at)} - set(found)
        return found

    def has_trap(self):
        safe, rest = set(self.over), set(self.reachable()) - set(self.over)
        while more := {at for at in rest if any(to in safe for _, to, _, _ in self.move(at))}:
            safe, rest = safe | more, rest - more
        return bool(rest)

    def metrics(self):
        """For a board with no trap."""
        size, live = self.n + 1, [at for at in self.reachable() if at not in self.over]
        step, cost, rides = np.zeros((size, size)), np.zeros(size), np.zeros((size, size))
        touched = set(self.reachable())
        for at in live:
            for chance, to, money, ridden in self.move(at):
                step[at, to] += chance
                cost[at] -= chance * money
                touched |= set(ridden)
                for mouth in ridden:
                    rides[at, mouth] += chance
        inverse = np.linalg.inv(np.eye(size) - step)
        playing = np.isin(np.arange(size), live)
        visits, left = inverse[self.start], inverse @ playing
        moves = left[self.start]
        result = {
            "moves": moves,
            "moves_sd": max(visits @ (playing * (2 * left - 1)) - moves**2, 0) ** 0.5,
            "finish": visits[self.n],
            "black_hole": visits[self.holes].sum(),
            "cost": visits @ cost,
            "unreachable_squares": self.n + (self.start == 0) - len(touched),
        }
        result |= {f"visits.{at}": visits[at] * playing[at] for at in range(1, size)}
        result |= {f"portal_use.{p['from']}": visits @ rides[:, p["from"]] for p in self.portals}
        if visits[self.n] > 1e-9:
            result["moves_to_finish"] = (visits * playing) @ inverse[:, self.n] / visits[self.n]
        step[self.over, self.over] = 1
        mass, spent = np.eye(size)[self.start], 0
        for k in range(1, 100_000):
            spent, mass = spent + mass @ cost, mass @ step
            if k == 7:
                result["finish_within.7"], result["lost_within.7"] = (
                    mass[self.n],
                    mass[self.holes].sum(),
                )
                result["square_after.7"], result["cost_after.7"] = mass @ np.arange(size), spent
            if mass[self.over].sum() >= 0.9 - 1e-13:
                result.setdefault("moves_percentile.90", k)
                if k >= 7:
                    break
        return result

    def first_purse(self, cap):
        """(finish, bankrupt, moves) for each starting sum, with money above `cap` thrown away."""
        live = [at for at in self.reachable() if at not in self.over]
        index = {
            (at, m): i for i, (m, at) in enumerate((m, at) for m in range(cap + 1) for at in live)
        }
        entries, sides = [(0, 0, 0.0)], np.zeros((len(index), 3))
        sides[:, 2] = 1
        moves = {at: [(float(c), to, money) for c, to, money, _ in self.move(at)] for at in live}
        for (at, balance), i in index.items():
            for chance, to, money in moves[at]:
                if balance + money < 0:
                    sides[i, 1] += chance
                elif to == self.n:
                    sides[i, 0] += chance
                elif to not in self.holes:
                    entries.append((i, index[to, min(balance + money, cap)], chance))
        rows, columns, chances = zip(*entries, strict=True)
        step = coo_array((chances, (rows, columns)), shape=(len(index),) * 2)
        solved = spsolve((eye_array(len(index)) - step).tocsc(), sides)
        return solved[[index[self.start, balance] for balance in range(cap + 1)]]

    def paths(self, moves):
        """The chance of each (square, balance) after some moves; a bankrupt player has None."""
        mass = {(self.start, self.money["start"]): 1.0}
        for _ in range(moves):
            after = defaultdict(float)
            for (at, balance), share in mass.items():
                if at in self.over or balance is None:
                    after[at, balance] += share
                    continue
                for chance, to, money, _ in self.move(at):
                    after[to, balance + money if balance + money >= 0 else None] += share * chance
            mass = after
        return mass

    def race(self, seats):
        """Follow every pawn and purse at once, until the table is all but surely done."""
        start = (self.start, self.money.get("start", 10**9))
        restarts = self.money.get("on_bankrupt") == "restart"
        moves = {at: list(self.move(at)) for at in self.reachable() if at not in self.over}
        mass = {((start,) * seats, None): 1.0}
        totals = defaultdict(float)
        while sum(mass.values()) > 1e-13:
            totals["rounds"] += sum(mass.values())
            for seat in range(seats):
                after = defaultdict(float)
                for (pawns, leader), share in mass.items():
                    if pawns[seat] is None:
                        after[pawns, leader] += share
                        continue
                    totals["moves"] += share
                    for chance, to, money, _ in moves[pawns[seat][0]]:
                        pawn = (to, pawns[seat][1] + money)
                        if pawn[1] < 0 or to in self.holes:
                            pawn = start if restarts else None
                        new = (*pawns[:seat], pawn, *pawns[seat + 1 :])
                        squares = [pawn[0] if pawn else -1 for pawn in new]
                        ahead = leader
                        if max(squares) >= 0 and squares.count(max(squares)) == 1:
                            ahead = squares.index(max(squares))
                        totals["lead_changes"] += share * chance * (ahead != leader)
                        if pawn and pawn[0] == self.n:
                            totals[f"seat_wins.{seat + 1}"] += share * chance
                        elif any(new):
                            after[new, ahead] += share * float(chance)
                mass = after
        return totals


def random_board(random):
    """A small board that uses the format's keys at random. Its portals make no loop."""
    n, start = random.randint(6, 16), random.randint(0, 1)
    inner = random.sample(range(2, n), n - 2)
    faces = [1, *random.choices([-2, -1, 0, 1, 2, 2, 3, 4], k=random.randint(1, 4))]
    portals = [
        {
            "from": inner[i],
            "to": random.choice([*inner[i + 1 :], 1, n]),
            "cost": random.randint(0, 3),
        }
        | {"chance": random.choice([1, "1/2", 0.25])}
        for i in range(random.randint(0, 3))
    ]
    if portals and portals[0]["chance"] != 1:
        portals.append({"from": inner[0], "to": n, "chance": "1/3"})
    squares = [
        {"at": inner[-1], "hole": True},
        {"at": random.choice(inner[:2]), "money": random.choice([3, -4, [2, -1, -1]])},
        {"at": random.choice([1, n]), "money": random.randint(-2, 2)},
        {"at": inner[-2], "die": {"faces": [0, 0, 2]}},
    ]
    return {
        "board": {
            "squares": n,
            "start": start,
            "overshoot": random.choice(["finish", "stay", "bounce"]),
            "portal_takes_turn": random.random() < 0.3,
        },
        "die": {"faces": faces},
        "money": {
            "start": random.randint(0, 30),
            "square_cost": random.choice([0, 1, 2, [random.randint(0, 3) for _ in range(n)]]),
            "roll_cost": {"1": random.randint(0, 1)},
        },
        "edge": [{"from": inner[0], "to": inner[0] + 1, "cost": 5}],
        "portal": portals,
        "square": random.sample(squares, random.randint(0, 4)),
    }
