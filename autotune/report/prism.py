"""A game as a model for PRISM or Storm.

Where best play chooses, the choices are left open, but for a board with effects.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints, Numbers
from autotune.core.errors import InputError
from autotune.core.estimate import Unknown
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.process.funded import whole_game
from autotune.process.names import Ending
from autotune.process.play import BEST, RANDOM
from autotune.process.queries import MOVES, TURNS, Named, Tally
from autotune.process.sides import wins_for
from autotune.process.tallies import per_row
from autotune.solver.pawn_play import Trees

# Storm refuses these as the name of a label or a reward, though it stands in quotes.
_RESERVED = {
    *("dtmc", "ctmc", "mdp", "ctmdp", "ma", "pomdp", "pta", "smg"),
    *("module", "endmodule", "rewards", "endrewards", "init", "endinit"),
    *("const", "int", "bool", "true", "false"),
    *("min", "max", "floor", "ceil", "atLeastOneOf", "atMostOneOf", "exactlyOneOf"),
}


class _Model(NamedTuple):
    first: Ints
    target: Ints
    chance: Numbers
    chooser: Ints  # by state: the seat that chooses there, from 1; or 0
    start: int
    name: Callable[[int], str]
    labels: dict[str, Flags]
    rewards: dict[str, Numbers]  # by row


def _as_fractions(numbers: Numbers) -> Numbers:
    return np.array(list(map(Fraction, numbers.tolist())), object)


def exact_chain(game: Game, chain: Chain) -> Chain:
    chain = whole_game(chain)
    if not game.has_pawns and len(chain.target) > limits.EXPORTED_ROWS:
        problem = f"the game has {len(chain.target):,} different moves, too many to export."
        raise InputError(game.file, "", problem, f"Shrink it to {limits.EXPORTED_ROWS:,}.")
    try:
        return chain.in_fractions()
    except Unknown:
        return replace(chain, chance=_as_fractions(chain.chance))


def _identifiers(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """PRISM's names are plain, and each is used once."""
    found = list(taken)
    known = len(found)
    for name in names:
        plain = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
        while plain in found or plain in _RESERVED:
            plain += "_"
        found.append(plain)
    return found[known:]


def _labels(chain: Chain) -> dict[str, Flags]:
    kinds = (Ending.FINISH, Ending.HOLE, Ending.BANKRUPT)
    labels = {kind.name.lower(): chain.ending == kind for kind in kinds}
    if chain.seating:
        for seat in range(chain.players.count if chain.players else 1):
            labels[f"seat_{seat + 1}_wins"] = wins_for(chain.sides, seat, chain.seating.winner)
        places = chain.places.numbers
        names = _identifiers(map(chain.places.label, places), [*labels, "deadlock"])
        labels |= {name: chain.place == place for name, place in zip(names, places, strict=True)}
    return labels


def _rewards(game: Game, chain: Chain) -> dict[str, Numbers]:
    """They can't be negative there, so money is split into paid and collected, and a tally too."""

    def amounts(tally: Tally) -> Numbers:
        try:
            return per_row(chain, tally)
        except Unknown:
            return _as_fractions(per_row(replace(chain, chance=chain.chance.astype(float)), tally))

    rewards = {"moves": amounts(MOVES), "turns": amounts(TURNS)}
    if game.has_pawns:
        rewards |= {"paid": np.maximum(chain.cost, 0), "collected": np.maximum(-chain.cost, 0)}
    named: dict[str, Numbers] = {}
    for name in game.tallies:
        named[name] = np.maximum(own := amounts(Named(name)), 0)
        named |= {f"{name} lost": np.maximum(-own, 0)} if (own < 0).any() else {}
    return rewards | dict(zip(_identifiers(named, rewards), named.values(), strict=True))


def _number(value: Fraction) -> str:
    """PRISM's whole numbers end at 2^31 - 1. Storm reads these decimals exactly too."""
    above, below = Fraction(value).as_integer_ratio()
    return str(value) if max(above, below) < 2**31 else f"{above}.0/{below}.0"


def _of_a_board(game: Game, trees: Trees) -> _Model:
    """A lone pawn's. Its choices lie within a move, so the states there are added."""
    chain = trees.chain
    inner = np.zeros(len(trees.state) - chain.size, np.bool_)

    def name_of(node: int) -> str:
        state = chain.state_name(int(trees.state[node]))
        return state if node < chain.size else f"in a move from {state}"

    return _Model(
        first=trees.arena.first,
        target=trees.arena.target,
        chance=trees.legend.fractions[trees.step],
        chooser=trees.arena.owner,
        start=chain.start,
        name=name_of,
        labels={name: np.append(there, inner) for name, there in _labels(chain).items()},
        rewards={
            name: _as_fractions(trees.by_step(own)) for name, own in _rewards(game, chain).items()
        },
    )


def _model(game: Game) -> _Model:
    chain = game.chain
    chooser = game.chain.chooser
    styles = game.play.styles
    if chooser and chooser.policy and isinstance(chooser.choices, Trees):
        return _of_a_board(game, chooser.choices)
    seats = np.zeros(len(styles), np.int64)
    if chooser and chain.seating and BEST in styles:  # random play takes every option
        chain = chooser.replayed(game.play.by(*(RANDOM if one == BEST else one for one in styles)))
        seats[:] = [seat * (style == BEST) for seat, style in enumerate(styles, 1)]
    chain = exact_chain(game, chain)
    chooses = np.zeros(chain.size, np.bool_)
    if seats.any():  # a lot takes no move either, but nobody chooses it
        assert chain.chooser
        chooses[chain.chooser.choices.occasions(np.ones(chain.size)).state] = True
    chooses &= np.diff(chain.first) > 1
    who = seats[chain.seating.seat] * chooses if chain.seating else np.zeros(chain.size, np.int64)
    rows = (chain.first, chain.target, chain.chance)
    return _Model(*rows, who, chain.start, chain.state_name, _labels(chain), _rewards(game, chain))


def _actions(
    model: _Model, state: int, has_choices: bool
) -> Iterator[tuple[str, dict[int, Fraction]]]:
    """Each with the chance of its rows."""
    rows = range(model.first[state], model.first[state + 1])
    if not (seat := model.chooser[state]):
        yield "draw" if has_choices else "", {row: model.chance[row] for row in rows}
    for option, row in enumerate(rows if seat else (), 1):
        yield f"seat_{seat}_option_{option}", {row: Fraction(1)}


def prism(game: Game) -> str:
    model = _model(game)
    seats = sorted(set(model.chooser.tolist()) - {0})
    by_side = ([seat + 1 for seat in side if seat + 1 in seats] for side in game.sides)
    players = list(filter(None, by_side))  # PRISM's: the seats of a side choose as one
    size = len(model.chooser)
    commands = []
    actions = set()
    rewards: dict[str, list[str]] = {name: [] for name in model.rewards}
    has_choices = bool(seats)
    for state in range(size):
        for action, rows in _actions(model, state, has_choices):
            out: dict[int, Fraction] = defaultdict(Fraction)
            for row, chance in rows.items():
                out[model.target[row]] += chance
            moves = (f"{_number(c)}:(s'={to})" for to, c in (out or {state: Fraction(1)}).items())
            commands.append(
                f"  [{action}] s={state} -> {' + '.join(moves)}; // {model.name(state)!a}"
            )
            actions.add(action)
            guard = f"[{action}] s={state}" if has_choices else f"s={state}"
            for name, amounts in model.rewards.items():
                if mean := sum(
                    (chance * amounts[row : row + 1].item() for row, chance in rows.items()),
                    Fraction(),
                ):
                    rewards[name].append(f"  {guard} : {_number(mean)};")
    lines = [f"// {game.name!a}"]
    if game.chooses and not has_choices:
        lines.append("// The players' choices are fixed, as the game's [play] makes them.")
    lines += [("dtmc", "mdp", "smg")[len(players)], ""]
    for side in players if players[1:] else ():
        starts = [*(f"seat_{seat}_" for seat in side), *(["draw"] if side is players[0] else [])]
        own = sorted(action for action in actions if action.startswith(tuple(starts)))
        name = "_".join(["seats" if side[1:] else "seat", *map(str, side)])
        lines += [f"player {name} {', '.join(f'[{action}]' for action in own)} endplayer", ""]
    lines += [
        "module game",
        f"  s : [0..{size - 1}] init {model.start};",
        *commands,
        "endmodule",
        "",
    ]
    for label, there in model.labels.items():
        states = " | ".join(f"s={state}" for state in np.flatnonzero(there))
        lines.append(f'label "{label}" = {states or "false"};')
    for name, items in rewards.items():
        lines += ["", f'rewards "{name}"', *(items or ["  true : 0;"]), "endrewards"]
    return "\n".join(lines) + "\n"
