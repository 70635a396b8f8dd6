"""Goals that are known to have an answer: the figures of a random candidate, within tight bounds.

A length has to be met within 0.1%, a spread or a percentile within 1%, and a chance within 0.002.
"""

from contextlib import suppress
from random import Random
from statistics import median

from autotune.core.cores import usable_cores
from autotune.core.errors import InputError
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.metrics.registry import DEFINITIONS
from autotune.search.reading import read_problem
from benchmarks.measure import search, seconds

DICE = [
    "d4",
    "d6",
    "d6",
    "d8",
    "d10",
    "2d4",
    "2d6",
    {"faces": [-1, -1, 1, 1, 1, 2]},
    {"faces": [-2, 1, 2, 3, 5]},
]
DECK = {"cards": [{"move": 3}, {"back": 2}, {"miss_turns": 1}, {"roll_again": True}], "size": 6}
SQUARES = {
    "holes": {},
    "miss_turns": {"turns": [1, 3]},
    "roll_again": {},
    "move_again": {},
    "move_by": {"squares": [-6, 6]},
    "holds": {"tries": [2, 4], "leave_on": 2},
    "cards": {"deck": "luck"},
}


def track(random, fewest=30, most=200):
    """A game, what may change in it, and the metrics to ask about."""
    squares = random.randint(fewest, most)
    overshoot = random.choice(["finish", "stay", "bounce"])
    die = random.choice(DICE)
    board = {"squares": squares, "overshoot": "finish" if str(die).startswith("2d") else overshoot}
    game = {"board": board, "die": die}
    count = min(squares // 10, 20)
    portal = {"length": [3, max(squares // random.randint(4, 10), 8)]}
    place = {}
    names = ["moves", "moves_sd"]
    if random.random() < 0.5:
        place["holes"] = 1
        names.append("black_hole")
    if random.random() < 0.5:
        game["money"] = {"start": 0, "square_cost": random.randint(1, 2)}
        portal["cost"] = [0, 10]
        place |= {kind: {"count": 2, "amount": [1, 15]} for kind in ("bonuses", "charges")}
        names.append("finish_before_bankruptcy")
    for kind in ("up_portals", "down_portals"):
        place[kind] = portal | {"count": random.randint(count // 2 + 1, count)}
    return game, {"place": place}, names


def long_track(random):
    game, goal, names = track(random, 500, 1000)
    return game, goal, [*names, "moves_percentile.50", "moves_percentile.90"]


def every_piece(random):
    game, goal, names = track(random, 40, 100)
    game["decks"] = {"luck": DECK}
    for kind in random.sample(list(SQUARES), 4):
        goal["place"][kind] = SQUARES[kind] | {
            "count": 1 if kind == "holes" else random.randint(1, 3)
        }
    for kind in ("up_portals", "down_portals"):
        goal["place"][kind]["count"] = random.randint(1, 3)
    return game, goal, [*names, "turns"]


def ring(random):
    game, goal, names = track(random, 30, 60)
    game["board"] |= {"overshoot": "wrap", "laps": random.randint(1, 3)}
    if game["die"] in ("2d4", "2d6"):
        game["turn"] = {"again_on": "doubles"}
        names.append("turns")
    if "money" in game:
        game["money"]["pass_start"] = random.randint(0, 15)
    return game, goal, names


def players(random):
    game, goal, names = track(random, 30, 100)
    game["players"] = {"count": random.randint(2, 5), "seconds_per_move": 8}
    if random.random() < 0.5:
        goal["place"] |= {
            kind: SQUARES[kind] | {"count": 2} for kind in ("miss_turns", "roll_again")
        }
    return game, goal, [random.choice(["minutes", "rounds"]), "first_player_wins", *names[2:]]


def flowchart(random):
    die, results = random.choice([("d12", 12), ("d20", 20), ("d100", 100)])
    nodes = [f"N{i}" for i in range(random.randint(6, 20))]
    endings = ["Win", "Lose", "Draw"]
    chart = {}
    for index, node in enumerate(nodes):
        onward = [*nodes[1:], "Win"][index]
        others = random.sample([n for n in nodes + endings if n != onward], random.randint(1, 3))
        others[0] = endings[1 + index % 2] if index % 4 > 1 else others[0]
        cuts = [round(results * i / (len(others) + 1)) for i in range(len(others) + 2)]
        chart[node] = {f"{cuts[i] + 1}-{cuts[i + 1]}": to for i, to in enumerate([onward, *others])}
    game = {"flowchart": {"die": die, "endings": endings, "nodes": chart}}
    names = ["moves", "moves_sd", "ends_at.Lose", f"reach.{random.choice(nodes[2:5])}"]
    return game, {"vary": {"flowchart.nodes": "ranges"}}, names


def varied(random):
    """A finished board whose own values change, with or without more pieces."""
    game, goal, names = track(random, 30, 100)
    squares = game["board"]["squares"]
    mouths = random.sample(range(2, squares), 12)
    game["portal"] = [{"from": a, "to": b} for a, b in zip(mouths[:6], mouths[6:], strict=True)]
    faces = random.sample([-1, 2, 3, 4, 5], 3)
    game["die"] = {"weights": {str(face): 3 for face in [1, *faces]}}
    vary = {f"die.weights.{face}": [1, 9] for face in faces}
    vary |= {f"portal.{at}.to": [2, squares - 1] for at in mouths[:3]}
    vary |= {f"portal.{at}.chance": [0.2, 1.0] for at in mouths[3:5]}
    vary |= {"money.square_cost": [1, 3]} if "money" in game else {}
    place = {kind: how for kind, how in goal["place"].items() if not kind.endswith("portals")}
    return game, {"vary": vary, "place": place}, names


def plant(family, random, limit):
    """None if the analyzer can't give the hidden answer's figures."""
    game, goal, names = family(random)
    goal |= {"goals": {"moves": {"min": 0}}, "run": {"boards": 1, "seconds": limit}}
    problem = read_problem(goal, "", read_game(game, ""))
    while True:
        with suppress(InputError):
            evaluation = problem.evaluation(hidden := problem.space.draw(random))
            if evaluation and problem.verdict(evaluation).met:
                break
    answer = problem.space.document(hidden)
    if "money" in game:
        cost = analyze(read_game(answer, ""), ["cost"]).metrics["cost"]
        start = max(round(cost * random.uniform(0.9, 1.4)), 10)
        game["money"]["start"] = answer["money"]["start"] = start
    values = analyze(read_game(answer, ""), names).metrics
    if None in values.values():
        return None
    goal["goals"] = {
        n: {"target": value, "within": _within(n, value)} for n, value in values.items()
    }
    return read_problem(goal, "", read_game(game, ""))


def _within(name, value):
    stem = name.partition(".")[0]
    if DEFINITIONS[stem].is_chance:
        return 0.002
    return value * (0.01 if stem in ("moves_sd", "moves_percentile") else 0.001)


OFF_THE_TRACK = (every_piece, ring, players, flowchart, varied)
# The name, the goal for a number, the seconds allowed and how many of 100 are to be met.
SETS = (
    ("30 to 200 squares", lambda n: (track, Random(f"{n} False")), 1, 100),
    ("500 to 1,000 squares", lambda n: (long_track, Random(f"{n} True")), 10, 95),
    ("off the plain track", lambda n: (OFF_THE_TRACK[n % 5], Random(f"{n} off")), 2, 98),
)


def _times(goal_for, limit, numbers):
    for number in numbers:
        problem = plant(*goal_for(number), limit)
        time = problem and search(problem, usable_cores()).seconds_to_first_met
        yield time if time is not None and time <= limit else None


def planted(tiny):
    """A goal whose figures the analyzer can't give counts as a miss."""
    for name, goal_for, limit, target in SETS[:: 2 if tiny else 1]:
        # The search was tuned on the first hundred, so the second shows whether it was fitted.
        for numbers in (range(5),) if tiny else (range(100), range(1000, 1100)):
            times = list(_times(goal_for, limit, numbers))
            yield {
                "goals": f"{name}, from number {numbers.start}",
                "limit": f"{limit} s",
                "met": f"{sum(time is not None for time in times)} of {len(times)}",
                "median": seconds(median(time or limit for time in times)),
                "target": target,
            }
