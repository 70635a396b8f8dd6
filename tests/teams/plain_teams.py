"""Random small games with teams, roles and `highest_wins`, and a plain solver for them.

In each turn a player takes a sure point or tries for more. A failed try may lose the game, or end
it with no winner. The solver shares nothing with autotune, and works in fractions.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations
from typing import NamedTuple

ROLE_NAMES = ("Mr. X", "Old Mage", "Mr", "Rogue")
SEATINGS = (  # the number of seats, and the teams
    (1, []),
    (2, []),
    (2, "together"),
    (3, []),
    (3, "together"),
    (3, [[1, 3]]),
    (4, [[1, 3], [2, 4]]),
    (4, [[2, 3]]),
)


class Role(NamedTuple):
    name: str
    start: int
    luck: Fraction
    gain: int


@dataclass(frozen=True)
class Setting:
    seats: int
    teams: object
    roles: tuple
    has_roles: bool  # or else all play as the first
    styles: tuple
    turns: int
    goal: int
    slip: str  # what a third failed try does: "lose" or "end"
    last_call: str  # after the last turn: "highest_wins(points)" or "end()"

    @property
    def sides(self):
        if self.teams == "together":
            return [tuple(range(self.seats))]
        teams = [tuple(seat - 1 for seat in team) for team in self.teams]
        alone = [(seat,) for seat in range(self.seats) if not any(seat in team for team in teams)]
        return sorted(teams + alone)

    def document(self):
        has = {"start": "role.start", "luck": "role.luck", "gain": "role.gain"}
        players = {"count": self.seats, "teams": self.teams}
        if self.has_roles:
            players["roles"] = "people"
        else:
            has = {field: f'people["{self.roles[0].name}"].{field}' for field in has}
        turn = f"""
            if choose("sure", "try") == "sure":
                points += 1
            elif chance({has["luck"]}):
                points += {has["gain"]}
            elif roll("d3") == 1:
                {self.slip}()
            if points >= {self.goal}:
                win()
            played += 1
            if played == {self.turns}:
                {self.last_call}
        """
        return {
            "tables": {
                "people": [role._asdict() | {"luck": str(role.luck)} for role in self.roles]
            },
            "counters": {"played": 0},
            "players": players | {"counters": {"points": has["start"]}},
            "play": {"style": list(self.styles), "styles": {"bold": '"try"'}},
            "rules": {"turn": turn},
        }


def random_setting(random, seating):
    seats, teams = seating
    count = random.randint(max(seats, 2), 4)
    roles = tuple(
        Role(name, random.randint(0, 1), Fraction(random.randint(2, 9), 11), random.randint(2, 3))
        for name in ROLE_NAMES[:count]
    )
    sides = Setting(seats, teams, (), False, (), 0, 0, "", "").sides
    may_be_best = range(seats) if len(sides) <= 2 else random.choice(sides)
    styles = tuple(
        random.choice(["random", "bold"] + ["best"] * 4 * (seat in may_be_best))
        for seat in range(seats)
    )
    return Setting(
        seats=seats,
        teams=teams,
        roles=roles,
        has_roles=random.random() < 0.75,
        styles=styles,
        turns=min(seats + random.randint(1, 2), 5),
        goal=random.randint(3, 5),
        slip=random.choice(["lose", "end"]) if len(sides) <= 2 else "end",
        last_call=random.choice(["highest_wins(points)"] * 2 + ["end()"]),
    )


def mixed(parts):
    """The mean of some lists, each with its weight."""
    return [sum(weight * one[at] for weight, one in parts) for at in range(len(parts[0][1]))]


def wins_by_side(setting, cast, styles):
    """Each side's chance to win, where the seats have the roles of `cast`."""
    sides = setting.sides
    side_of = {seat: number for number, side in enumerate(sides) for seat in side}

    def over(winner):
        """The sides' chances, and last the turns that are still to come."""
        return [Fraction(number == winner) for number in range(len(sides))] + [0]

    def after(points, played, gain):
        seat = played % setting.seats
        points = (*points[:seat], points[seat] + gain, *points[seat + 1 :])
        if points[seat] >= setting.goal:
            return over(side_of[seat])
        if played + 1 < setting.turns:
            *wins, turns = turn(points, played + 1)
            return [*wins, turns + 1]
        if setting.last_call == "end()":
            return over(None)
        highest = [seat for seat, own in enumerate(points) if own == max(points)]
        return mixed([(Fraction(1, len(highest)), over(side_of[seat])) for seat in highest])

    @cache
    def turn(points, played):
        seat = played % setting.seats
        own = side_of[seat]
        _, _, luck, gain = cast[seat]
        slip = over(1 - own if setting.slip == "lose" and len(sides) == 2 else None)
        failed = mixed([(Fraction(1, 3), slip), (Fraction(2, 3), after(points, played, 0))])
        tried = mixed([(luck, after(points, played, gain)), (1 - luck, failed)])
        options = [tried] if styles[seat] == "bold" else [after(points, played, 1), tried]

        def liking(option):
            return option[own] - (option[1 - own] if len(sides) == 2 else 0), -option[-1]

        if styles[seat] == "best":
            options = [one for one in options if liking(one) == max(map(liking, options))]
        return mixed([(Fraction(1, len(options)), one) for one in options])

    return turn(tuple(role.start for role in cast), 0)[:-1]


def wins_by_cast(setting, styles):
    casts = [(setting.roles[0],) * setting.seats]
    if setting.has_roles:
        casts = permutations(setting.roles, setting.seats)
    return {cast: wins_by_side(setting, cast, styles) for cast in casts}


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def gap(chances):
    return max(abs(chance - mean(chances)) for chance in chances)


def side_wins(setting, styles):
    return [mean(column) for column in zip(*wins_by_cast(setting, styles).values(), strict=True)]


def skill(setting):
    at_random = side_wins(setting, ("random",) * setting.seats)
    gains = []
    for number, side in enumerate(setting.sides):
        styles = tuple("best" if seat in side else "random" for seat in range(setting.seats))
        gains.append(side_wins(setting, styles)[number] - at_random[number])
    return mean(gains)


def figures(setting):
    """By the name of the metric."""
    sides = setting.sides
    side_of = {seat: number for number, side in enumerate(sides) for seat in side}
    by_cast = wins_by_cast(setting, setting.styles)
    wins = side_wins(setting, setting.styles)
    found = {f"seat_wins.{seat + 1}": wins[side] for seat, side in side_of.items()}
    found |= {"first_player_wins": wins[0], "nobody_wins": 1 - sum(wins)}
    found |= {"seat_gap": gap(wins)} if sides[1:] else {"wins": wins[0]}
    if not setting.has_roles:
        return found

    def wins_as(role, *others):
        casts = [cast for cast in by_cast if {role, *others} <= set(cast)]
        return mean(by_cast[cast][side_of[cast.index(role)]] for cast in casts)

    found |= {f"role_wins.{role.name}": wins_as(role) for role in setting.roles}
    found["role_gap"] = gap([wins_as(role) for role in setting.roles])
    if setting.seats == len(sides) == 2:
        pairs = list(permutations(setting.roles, 2))
        found |= {f"matchup.{a.name}.{b.name}": wins_as(a, b) for a, b in pairs}
        found["matchup_gap"] = max(gap([wins_as(a, b), wins_as(b, a)]) for a, b in pairs)
    return found
