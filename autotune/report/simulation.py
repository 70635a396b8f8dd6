"""Played games beside the exact figures, and one game told move by move."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from autotune.core.chain import Chain, Ending, Ints
from autotune.core.cores import usable_cores
from autotune.core.errors import NoValue
from autotune.core.intervals import Estimate
from autotune.games.game import Game
from autotune.objective.analysis import analyze
from autotune.objective.figures import Figures
from autotune.objective.registry import has
from autotune.solver import play
from autotune.solver.kernels import play as column
from autotune.solver.play import mean_of, share_of, spread_of

_LONG = 10_000  # mean moves, past which games are cut short
_CUT = 100


@dataclass(frozen=True)
class Simulation:
    sampled: dict[str, Estimate]
    exact: dict[str, float | None]
    notes: list[str]


def simulate(game: Game, games: int, seed: int, moves: int | None) -> Simulation:
    figures, notes = Figures(game.chain), []
    chain, passage = figures.chain, figures.passage
    if moves is None and (not passage.ends or passage.visits.sum() > _LONG):
        moves = _CUT
        notes.append(
            f"Games can be endless or very long, so each was cut at {moves} moves (--moves)."
        )
    played = play.play_alone(chain, games, seed, moves or 2**62, usable_cores())
    last, broke_at = played[:, column.LAST_STATE], played[:, column.BROKE_AT]
    if figures.purse.win_at or figures.purse.on_bankrupt == "pay_what_you_can":
        broke_at[:] = played[:, column.MOVES] * (chain.ending[last] == Ending.BANKRUPT)
    sampled = _cut_games(game, chain, played, moves) if moves else _whole_games(game, chain, played)
    if game.players and not moves:
        with suppress(NoValue):
            sampled |= _races(figures, games, seed)
    analysis = analyze(game, sampled)
    exact = {n: None if n in analysis.intervals else v for n, v in analysis.metrics.items()}
    if moves and not has(game, "board"):
        mass, places = figures.timeline.mass_after(moves), chain.places
        for name in list(places.groups or places.labels)[:100]:
            there = chain.at(places.find(name))
            label = f"on {name} after {moves} moves"
            sampled[label], exact[label] = share_of(there[last]), float(mass[there].sum())
    return Simulation(sampled, exact, notes + analysis.notes)


def _whole_games(game: Game, chain: Chain, played: Ints) -> dict[str, Estimate]:
    moves, last = played[:, column.MOVES], played[:, column.LAST_STATE]
    finished, broke = chain.ending[last] == Ending.FINISH, played[:, column.BROKE_AT] > 0
    sampled = {
        "moves": mean_of(moves),
        "moves_sd": spread_of(moves),
        "turns": mean_of(played[:, column.TURNS]),
        "finish": share_of(finished),
        "black_hole": share_of(chain.ending[last] == Ending.HOLE),
    }
    for place in () if has(game, "board") else np.unique(chain.place[chain.ending != 0]):
        sampled[f"ends_at.{chain.places.label(place)}"] = share_of(chain.place[last] == place)
    if game.purse:
        sampled["cost"] = mean_of(played[:, column.COST])
    if game.purse and has(game, "purse"):
        sampled["finish_before_bankruptcy"] = share_of(finished & ~broke)
        sampled["bankrupt"] = share_of(broke)
        tries = np.where(broke, played[:, column.BROKE_AT], moves)
        if game.purse.on_bankrupt == "restart":  # one player makes all the tries up to a finish
            tries = np.diff(np.cumsum(tries)[finished & ~broke], prepend=0)
        if len(tries) > 1:
            sampled["moves_played"] = mean_of(tries)
    return sampled


def _cut_games(game: Game, chain: Chain, played: Ints, moves: int) -> dict[str, Estimate]:
    last = played[:, column.LAST_STATE]
    sampled = {}
    if chain.ending.any():
        sampled["finish_within"] = share_of(chain.ending[last] == Ending.FINISH)
        sampled["lost_within"] = share_of(chain.ending[last] == Ending.HOLE)
    if has(game, "board"):
        sampled["square_after"] = mean_of(chain.place[last])
    if has(game, "money"):
        sampled["cost_after"] = mean_of(played[:, column.COST])
    if has(game, "purse"):
        sampled["bankrupt_within"] = share_of(played[:, column.BROKE_AT] > 0)
    return {f"{name}.{moves}": estimate for name, estimate in sampled.items()}


def _races(figures: Figures, games: int, seed: int) -> dict[str, Estimate]:
    if figures.finite_race.rounds > _LONG:
        return {}
    races = play.play_table(figures.played, figures.seats, games, seed, 2**62)
    moves, changes = races[:, column.TABLE_MOVES], races[:, column.LEAD_CHANGES]
    sampled = {
        "rounds": mean_of(races[:, column.ROUNDS]),
        "first_player_wins": share_of(races[:, column.WINNER] == 0),
        "lead_changes": mean_of(changes),
        "refinement": play.refinement_of(changes, moves),
    }
    if figures.rules.players and (pace := figures.rules.players.seconds_per_move):
        sampled["minutes"] = mean_of(moves * pace / 60)
    return sampled


def tell(game: Game, seed: int, most: int) -> Iterator[str]:
    """One player's game, on their first purse."""
    figures = Figures(game.chain)
    chain, purse, balance = figures.chain, figures.purse, figures.purse.start

    def where(state: int) -> str:
        place = int(chain.place[state])
        names = [name for name, own in chain.places.groups.items() if place in own]
        return chain.places.label(place) + (f" ({', '.join(names)})" if names else "")

    yield f"Start on {where(chain.start)}" + ("." if balance is None else f" with {balance}.")
    state, again = chain.start, ", and starts again" if purse.on_bankrupt == "restart" else ""
    for move, row in enumerate(islice(play.walk(chain, seed), most), 1):
        detail, state, change = (
            chain.details[chain.detail[row]],
            chain.target[row],
            chain.money[row],
        )
        events = [f"rolls {detail.result}"] if detail.result else []
        events += [act.words for act in detail.route if act.words]
        events.append(f"{'ends' if chain.arrives[row] else 'stays'} on {where(state)}")
        if change:
            events.append(f"{'collects' if change > 0 else 'pays'} {abs(change)}")
        if balance is not None and change:
            balance += change
            if purse.on_bankrupt == "pay_what_you_can":
                balance = max(balance, 0)
            events[-1] += f", and has {balance}"
        yield f"{move}. " + "; ".join(events + ["the turn goes on"] * int(not chain.turns[row]))
        if balance is not None and balance < 0:
            yield f"The player is bankrupt{again}."
            return
    outcomes = {Ending.FINISH: "The game is over.", Ending.HOLE: f"The player is out{again}."}
    yield outcomes.get(chain.ending[state], f"The game goes on after {most} moves (--moves).")
