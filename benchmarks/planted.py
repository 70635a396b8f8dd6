"""Goals that are known to have an answer: the figures of a random board, within tight bounds."""

from random import Random
from statistics import median

from autotune.core.cores import usable_cores
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.search.problem import read_problem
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


def plant(seed, large, limit):
    random = Random(f"{seed} {large}")
    squares = random.randint(500, 1000) if large else random.randint(30, 200)
    overshoot = random.choice(["finish", "stay", "bounce"])
    die = random.choice(DICE)
    board = {"squares": squares, "overshoot": "finish" if str(die).startswith("2d") else overshoot}
    game = {"board": board, "die": die}
    most = min(squares // 10, 20)
    portal = {"length": [3, max(squares // random.randint(4, 10), 8)]}
    place, names = {}, ["moves", "moves_sd"]
    if random.random() < 0.5:
        place["holes"] = 1
        names.append("black_hole")
    if money := random.random() < 0.5:
        game["money"] = {"start": 0, "square_cost": random.randint(1, 2)}
        portal["cost"] = [0, 10]
        place |= dict.fromkeys(("bonuses", "charges"), {"count": 2, "amount": [1, 15]})  # noqa: RUF024
    for kind in ("up_portals", "down_portals"):
        place[kind] = portal | {"count": random.randint(most // 2 + 1, most)}
    goal = {"goals": {"moves": {"min": 0}}, "place": place, "run": {"boards": 1, "seconds": limit}}
    problem = read_problem(goal, "", read_game(game, ""))
    while not ((verdict := problem.verdict(hidden := problem.space.draw(random))) and verdict.met):
        pass
    answer = problem.space.document(hidden)
    if money:
        cost = analyze(read_game(answer, ""), ["cost"]).metrics["cost"]
        game["money"]["start"] = answer["money"]["start"] = max(
            round(cost * random.uniform(0.9, 1.4)), 10
        )
        names.append("finish_before_bankruptcy")
    names += ["moves_percentile.50", "moves_percentile.90"] * large
    values = analyze(read_game(answer, ""), names).metrics
    if None in values.values():
        return None
    shares = {name: 0.001 if name == "moves" else 0.01 for name in names if "moves" in name}
    goal["goals"] = {
        name: {"target": value, "within": value * shares[name] if name in shares else 0.002}
        for name, value in values.items()
    }
    return read_problem(goal, "", read_game(game, ""))


def planted(tiny):
    """A board whose figures the analyzer can't give counts as a miss."""
    for large, limit, target in ((False, 1, 100), (True, 10, 95))[: 1 if tiny else 2]:
        problems = (plant(seed, large, limit) for seed in range(3 if tiny else 100))
        times = [one and search(one, usable_cores()).seconds_to_first_met for one in problems]
        yield {
            "squares": "500 to 1,000" if large else "30 to 200",
            "limit": f"{limit} s",
            "met": f"{sum(time is not None and time <= limit for time in times)} of {len(times)}",
            "median": seconds(median(time or limit for time in times)),
            "target": target,
        }
