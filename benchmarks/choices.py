"""Best play and pawns that meet, beside model checkers and a solver of games."""

import tempfile
import time
import tomllib
from collections import defaultdict
from pathlib import Path
from statistics import median

import numpy as np

import autotune
from autotune.core.files import to_toml
from autotune.formats.load import read_game
from autotune.process.positions import positions_of
from autotune.search.reading import read_problem
from autotune.solver.rules_play import arena_of, best_policy
from autotune.tuning import load_problem
from benchmarks.commands import timed
from benchmarks.measure import GAMES, ROOT, agree, best_time, search, seconds, versus
from tests import plain_ur

CONFIGS = ROOT / "configs"


def _game(name, table, **values):
    document = tomllib.loads((GAMES / f"{name}.toml").read_text())
    return document | {table: document[table] | values}


def _figure(document, name):
    return autotune.analyze(read_game(document, ""), [name]).metrics[name]


def _once(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def _memory(work, document, *names):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.toml").write_text(to_toml(document))
        taken, peak = timed("analyze", f"{folder}/game.toml", *(f"--metric={n}" for n in names))
    return {"command": work, "time": seconds(taken), "memory": f"{peak:.0f} MB"}


def _program(text):
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.pm").write_text(text)
        return stormpy.parse_prism_program(f"{folder}/game.pm")


def _prism_pig(goal):
    """A roll and the choice before it are one command, so that a choice costs no state."""
    lines = ["smg"]
    lines += [
        f"player p{seat} [roll{seat}], [hold{seat}]{'' if seat else ', [over]'} endplayer"
        for seat in (0, 1)
    ]
    lines += ["module pig", *(f"{name} : [0..{goal}];" for name in ("s0", "s1", "pot"))]
    lines += ["t : [0..1];", "won : [0..2];", "[over] won>0 -> true;"]
    for seat in (0, 1):
        own = f"s{seat}"
        passes = f"(pot'=0)&(t'={1 - seat})"

        def rolled(face, own=own, seat=seat):
            wins = f"({own}+pot+{face}>={goal})"
            cleared = "&".join(f"({name}'={wins}?0:{name})" for name in ("s0", "s1", "t"))
            return f"1/6:(won'={wins}?{seat + 1}:0)&(pot'={wins}?0:pot+{face})&{cleared}"

        scores = " + ".join(map(rolled, range(2, 7)))
        lines.append(f"[roll{seat}] won=0 & t={seat} -> 1/6:{passes} + {scores};")
        lines.append(f"[hold{seat}] won=0 & t={seat} & pot>0 -> ({own}'={own}+pot)&{passes};")
    return "\n".join([*lines, "endmodule", 'label "first" = won=1;'])


def _storms_pig(goal):
    import payntbind
    import stormpy

    program = _program(_prism_pig(goal))
    [asked] = stormpy.parse_properties('<<p0>> Pmax=? [F "first"]', program)
    model = stormpy.build_model(program, [asked])
    result = payntbind.synthesis.model_check_smg(
        model, asked.get_raw_formula(), True, False, stormpy.Environment()
    )
    return result.get_value(model.initial_states[0])


def _open_spiels_pig(goal):
    import pyspiel

    game = pyspiel.load_game("pig", {"winscore": goal, "horizon": 10**6})
    from open_spiel.python.algorithms.value_iteration import value_iteration

    values = value_iteration(game, -1, 1e-9, cyclic_game=True)
    return (1 + values[str(game.new_initial_state())]) / 2


def pig(tiny):
    name = "first_player_wins"
    for goal, peer, solve, tolerance, target in (
        (12 if tiny else 100, "Storm's build and PAYNT's solver", _storms_pig, 1e-4, 10),
        (6 if tiny else 20, "OpenSpiel's value iteration", _open_spiels_pig, 1e-7, 500),
    ):
        document = _game("pig", "numbers", goal=goal)
        value, theirs = _once(lambda solve=solve, goal=goal: solve(goal))
        agree(_figure(document, name), value, tolerance)
        ours = best_time(lambda document=document: _figure(document, name), 0 if tiny else 4)
        yield versus(f"Pig for two to {goal}", peer, ours, theirs, target)
    if not tiny:
        yield _memory("`analyze` of Pig to 100, for its winner", _game("pig", "numbers"), name) | {
            "target": "400 MB"
        }


def _cpu(work):
    began = time.process_time()
    return work(), time.process_time() - began


def ur(tiny):
    """The peer has the rules written into its arrays, and so a quarter of our positions."""
    pieces = 2 if tiny else 3
    name = "first_player_wins"
    text = (ROOT / "tests" / "faults" / "slow" / "ur_three.toml").read_text()
    document = tomllib.loads(text) | {"numbers": {"pieces": pieces}}
    game = read_game(document, "")
    positions = positions_of(game.program, minds_seat=False)
    moves, their_listing = _cpu(lambda: plain_ur.moves_of(pieces))
    works = (
        lambda: plain_ur.first_player_wins(*moves),
        lambda: (
            (1 + best_policy(positions, arena_of(positions, game.play), game.play).values[0]) / 2
        ),
        lambda: _figure(document, name),
    )
    rounds = [[_cpu(work) for work in works] for _ in range(1 if tiny else 3)]
    agree([value for value, _ in rounds[0]], rounds[0][0][0], 1e-10)
    theirs, best_play, whole = np.min(rounds, axis=0)[:, 1]
    peer = "value iteration in numpy"
    yield versus(f"Best play of Ur with {pieces} pieces, once listed", peer, best_play, theirs, 2)
    yield versus("The same, from the file to the figure", peer, whole, their_listing + theirs, 2)


def _prism_goose(game, seats):
    """The mover's pawn comes first. `h` is a pawn that is held, or misses a turn."""
    rules = game.chain.sitting.rules
    last = seats - 1
    place = rules.states["place"]
    others = range(1, seats)
    lines = ["dtmc", "module goose", *(f"p{s} : [0..63]; h{s} : bool;" for s in range(seats))]

    def turned(to, held, frees="false"):
        ahead = (f"(p{s - 1}'=p{s})&(h{s - 1}'=h{s}&!({frees}&p{s}={to}))" for s in others)
        return "&".join([*ahead, f"(p{last}'={to})", f"(h{last}'={held})"])

    for at in range(63):
        state = rules.resting[0, 0, at]
        moves = defaultdict(float)
        for way in range(rules.first[state], rules.first[state + 1]):
            to = place[rules.ways["target"][way]]
            blocked = "(" + "|".join(f"p{s}={to}" for s in others) + ")"
            if to == 63:
                update = "&".join(f"(p{s}'=63)&(h{s}'=false)" for s in range(seats))
            elif not rules.ways["arrives"][way] or to in (31, 52):
                update = turned(to, *[str(bool(rules.ways["arrives"][way])).lower()] * 2)
            else:
                update = turned(f"({blocked}?{at}:{to})", f"!{blocked}" if to == 19 else "false")
            moves[update] += round(36 * rules.chance[0, 0, way])
        each = (f"{int(ways)}/36:{update}" for update, ways in moves.items() if ways)
        lines.append(f"[] p0={at} & !h0 -> {' + '.join(each)};")
    lines += [f"[] h0 -> {turned('p0', 'p0!=19')};", "endmodule"]
    return "\n".join([*lines, 'rewards "moves" !h0 : 1; endrewards'])


def goose(tiny):
    import stormpy

    seats = 3 if tiny else 4
    document = _game("real_goose", "players", count=seats, seconds_per_move=60)
    if not tiny:
        yield _memory("`analyze` of the Goose for four, for its length", document, "minutes") | {
            "target": "2 GB"
        }
        yield _memory("the same, for each seat's chance", document, "first_player_wins") | {
            "target": "2 GB"
        }
    program = _program(_prism_goose(read_game(document, ""), seats))
    [asked] = stormpy.parse_properties('R{"moves"}=? [F p0=63]', program)

    def check():
        model = stormpy.build_model(program, [asked])
        return stormpy.model_checking(model, asked).get_value(model.initial_states[0])

    (value, ours) = _once(lambda: _figure(document, "minutes"))
    (their_value, theirs) = _once(check)
    agree(value, their_value, 1e-4)
    yield versus(f"The mean moves of the Goose for {seats}", "Storm", ours, theirs, 5)


def tuning_choices(tiny):
    if not tiny:
        autotune.tune(CONFIGS / "death_saves.toml", out=tempfile.mkdtemp())  # the imports
        solve = best_time(lambda: _figure(_game("pig", "numbers"), "first_player_wins"), 3)
        with tempfile.TemporaryDirectory() as folder:
            result, whole = _once(lambda: autotune.tune(CONFIGS / "fair_pig.toml", out=folder))
        assert result.met
        yield {
            "work": "`fair_pig.toml`, with its report",
            "time": seconds(whole),
            "beside": f"{whole / solve:.1f} solves",
            "target": "10",
        }
    problem = load_problem(CONFIGS / "bumping_race.toml")
    times = []
    apart = problem.game.document | {"players": {"count": 4, "seconds_per_move": 7}}
    for one in (problem, read_problem(problem.document, "", read_game(apart, ""))):
        runs = (search(one.with_settings(seed=seed, boards=1)) for seed in range(1 if tiny else 9))
        times.append(median(run.seconds_to_first_met for run in runs))
    yield {
        "work": "The first board for `bumping_race.toml`",
        "time": seconds(times[0]),
        "beside": f"{times[0] / times[1]:.1f} times that without `meet`",
        "target": "30",
    }
