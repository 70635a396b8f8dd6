"""A game in the formats of other tools."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Numbers, gather
from autotune.core.errors import InputError, suggest
from autotune.core.estimate import NoValue, Unknown
from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.process.funded import whole_game
from autotune.process.names import Ending
from autotune.process.queries import MOVES, TURNS, Named
from autotune.process.tallies import per_row


def _arrows(chain: Chain) -> dict[int, dict[int, Fraction]]:
    arrows: dict[int, dict[int, Fraction]] = {state: {} for state in range(chain.size)}
    for source, target, chance in zip(chain.source, chain.target, chain.chance, strict=True):
        arrows[source][target] = arrows[source].get(target, 0) + chance
    return arrows


def _exact_chain(game: Game) -> Chain:
    chain = whole_game(game.chain)
    if game.program and len(chain.target) > limits.EXPORTED_ROWS:
        problem = f"the game has {len(chain.target):,} different moves, too many to export."
        raise InputError(game.file, "", problem, f"Shrink it to {limits.EXPORTED_ROWS:,}.")
    try:
        return chain.in_fractions()
    except Unknown:
        return replace(chain, chance=np.array(list(map(Fraction, chain.chance.tolist())), object))


def _identifiers(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """PRISM's names are plain, and each is used once."""
    found = list(taken)
    known = len(found)
    for name in names:
        plain = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
        while plain in found:
            plain += "_"
        found.append(plain)
    return found[known:]


def _labels(chain: Chain) -> dict[str, Flags]:
    kinds = (Ending.FINISH, Ending.HOLE, Ending.BANKRUPT)
    labels = {kind.name.lower(): chain.ending == kind for kind in kinds}
    if chain.seating:
        for seat in range(chain.players.count if chain.players else 1):
            labels[f"seat_{seat + 1}_wins"] = chain.seating.winner == seat
        places = chain.places.numbers
        names = _identifiers(map(chain.places.label, places), [*labels, "init", "deadlock"])
        labels |= {name: chain.place == place for name, place in zip(names, places, strict=True)}
    return labels


def _rewards(game: Game, chain: Chain) -> dict[str, Numbers]:
    """They can't be negative there, so money is split into paid and collected, and a tally too."""
    rewards = {"moves": per_row(chain, MOVES), "turns": per_row(chain, TURNS)}
    if not game.program:
        rewards |= {"paid": np.maximum(chain.cost, 0), "collected": np.maximum(-chain.cost, 0)}
    named: dict[str, Numbers] = {}
    for name in game.tallies:
        try:
            amounts = per_row(chain, Named(name))
        except Unknown:
            amounts = np.array(
                list(map(Fraction, per_row(game.chain, Named(name)).tolist())), object
            )
        named[name] = np.maximum(amounts, 0)
        named |= {f"{name} lost": np.maximum(-amounts, 0)} if (amounts < 0).any() else {}
    return rewards | dict(zip(_identifiers(named, rewards), named.values(), strict=True))


def _number(value: Fraction) -> str:
    """PRISM's whole numbers end at 2^31 - 1. Storm reads these decimals exactly too."""
    above, below = Fraction(value).as_integer_ratio()
    return str(value) if max(above, below) < 2**31 else f"{above}.0/{below}.0"


def _prism(game: Game) -> str:
    chain = _exact_chain(game)
    lines = [f"// {game.name!a}", "dtmc", "", "module game"]
    lines.append(f"  s : [0..{chain.size - 1}] init {chain.start};")
    for state, out in _arrows(chain).items():
        moves = " + ".join(
            f"{_number(chance)}:(s'={to})" for to, chance in (out or {state: Fraction(1)}).items()
        )
        lines.append(f"  [] s={state} -> {moves}; // {chain.state_name(state)!a}")
    lines += ["endmodule", ""]
    for label, there in _labels(chain).items():
        states = " | ".join(f"s={state}" for state in np.flatnonzero(there))
        lines.append(f'label "{label}" = {states or "false"};')
    for name, amounts in _rewards(game, chain).items():
        means = gather(chain.source, chain.chance * amounts, chain.size)
        items = [f"  s={state} : {_number(mean)};" for state, mean in enumerate(means) if mean]
        lines += ["", f'rewards "{name}"', *(items or ["  true : 0;"]), "endrewards"]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def _dot(game: Game) -> str:
    chain = _exact_chain(game)
    lines = [f"digraph {_quoted(game.name)} {{", "  rankdir=LR;"]
    for state, out in _arrows(chain).items():
        shape = "doublecircle" if chain.ending[state] else "box" if state == chain.start else "oval"
        lines.append(f"  s{state} [label={_quoted(chain.state_name(state))}, shape={shape}];")
        for to, chance in out.items():
            label = str(chance) if chance.denominator < 10_000 else figure(float(chance))
            lines.append(f'  s{state} -> s{to} [label="{label}"];')
    return "\n".join([*lines, "}", ""])


def _csv(game: Game) -> str:
    from autotune.report.tables import table, to_csv

    return to_csv(table(game, "matrix"))


def export(game: Game, to: str) -> str:
    writers = {"prism": _prism, "csv": _csv, "dot": _dot}
    if to not in writers:
        raise InputError(game.file, "--to", f"there is no format {to!r}.", suggest(to, writers))
    try:
        return writers[to](game)
    except NoValue as why:
        raise InputError(game.file, "", f"the export {why}", "Make the game smaller.") from None
