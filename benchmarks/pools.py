"""Large pools of dice, from the text of the rules to a mean, beside icepool."""

import time

import autotune
from autotune.games import rolls
from benchmarks.measure import agree, versus

_DEPTH = 17  # explosions of a d10, which is as far as we follow one
_VOLLEY = """
hits = sum(d >= 3 for d in roll_each({count}, "d6"))
wounding = sum(d >= 3 for d in roll_each(hits, "d6"))
left = 2
for i in range(wounding):
    left -= roll("d6")
    if left <= 0:
        tally("x")
        left = 2
"""


def _volley(icepool, count):
    def strike(slain, left, damage):
        return (slain + 1, 2) if damage >= left else (slain, left - damage)

    def step(state, damage):
        return strike(*state, damage)

    wounding = count @ ((icepool.d6 >= 3) & (icepool.d6 >= 3))
    state = icepool.Die([(0, 2)])
    slain = [0]
    for _ in range(count):
        state = state.map(step, icepool.d6.clip(1, 2), star=False)
        slain.append(state.marginals[0].mean())
    return sum(wounding.probability(wounds) * mean for wounds, mean in enumerate(slain))


def _cases(icepool, tiny):
    """The work, our turn, and icepool's mean. Its dice are new, since each keeps its sums."""
    many, attacks = (12, 8) if tiny else (100, 40)
    rolled, kept = (3, 2) if tiny else (10, 5)

    def die(sides):
        return icepool.Die(range(1, sides + 1))

    def best(count, keep):
        return lambda: die(10).explode(depth=_DEPTH).highest(count, keep).mean()

    yield (
        "Four exploding d10, keep two",
        'd = roll_each(4, "d10!")\ntally("x", d[0] + d[1])',
        best(4, 2),
    )
    yield "`6d10!kh3`", 'tally("x", roll("6d10!kh3"))', best(6, 3)
    yield (
        f"{rolled} exploding d10, keep {kept}",
        f'd = roll_each({rolled}, "d10!")\ntally("x", sum(d[i] for i in range({kept})))',
        best(rolled, kept),
    )
    yield (
        f"A volley of {attacks} attacks",
        _VOLLEY.format(count=attacks),
        lambda: _volley(icepool, attacks),
    )
    yield (
        f"{many} d10: those of 8 and up, less the ones",
        f'tally("x", sum((d >= 8) - (d == 1) for d in roll_each({many}, 10)))',
        lambda: (many @ die(10).map(lambda d: (d >= 8) - (d == 1))).mean(),
    )
    yield (
        f"{many} d20, keep three",
        f'd = roll_each({many}, 20)\ntally("x", d[0] + d[1] + d[2])',
        lambda: die(20).highest(many, 3).mean(),
    )


def _afresh(icepool, work, calls):
    """The answer, and the least CPU time, with nothing kept from an earlier call."""
    times = []
    for _ in range(calls):
        rolls.chances_of.cache_clear()
        vars(icepool.evaluator.sum_evaluator).pop("_cache", None)
        began = time.process_time()
        answer = work()
        times.append(time.process_time() - began)
    return float(answer), min(times)


def pools(tiny):
    import icepool

    for work, turn, peer in _cases(icepool, tiny):

        def solve(turn=turn):
            game = {"rules": {"turn": f"{turn}\nend()"}}
            return autotune.analyze(game, ["total.x"]).metrics["total.x"]

        (ours, our_time), (theirs, their_time) = (
            _afresh(icepool, one, 1 if tiny else 7) for one in (solve, peer)
        )
        agree(ours, theirs)
        yield versus(work, "icepool", our_time, their_time, 1)
