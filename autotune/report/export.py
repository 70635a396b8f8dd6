"""A game in the formats of other tools."""

from fractions import Fraction

import numpy as np

from autotune.core.arrays import gather
from autotune.core.errors import InputError, suggest
from autotune.core.estimate import NoValue
from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.process.funded import whole_game
from autotune.process.names import Ending


def _arrows(chain: Chain) -> dict[int, dict[int, Fraction]]:
    arrows: dict[int, dict[int, Fraction]] = {state: {} for state in range(chain.size)}
    for source, target, chance in zip(chain.source, chain.target, chain.chance, strict=True):
        arrows[source][target] = arrows[source].get(target, 0) + chance
    return arrows


def _number(value: Fraction) -> str:
    """PRISM's whole numbers end at 2^31 - 1. Storm reads these decimals exactly too."""
    above, below = Fraction(value).as_integer_ratio()
    return str(value) if max(above, below) < 2**31 else f"{above}.0/{below}.0"


def _prism(game: Game) -> str:
    """Rewards can't be negative there, so money is split into paid and collected."""
    chain = whole_game(game.chain).in_fractions()
    lines = [f"// {game.name!a}", "dtmc", "", "module game"]
    lines.append(f"  s : [0..{chain.size - 1}] init {chain.start};")
    for state, out in _arrows(chain).items():
        moves = " + ".join(
            f"{_number(chance)}:(s'={to})" for to, chance in (out or {state: Fraction(1)}).items()
        )
        lines.append(f"  [] s={state} -> {moves}; // {chain.state_name(state)!a}")
    lines += ["endmodule", ""]
    for label, kind in (
        ("finish", Ending.FINISH),
        ("hole", Ending.HOLE),
        ("bankrupt", Ending.BANKRUPT),
    ):
        states = " | ".join(f"s={state}" for state in np.flatnonzero(chain.ending == kind))
        lines.append(f'label "{label}" = {states or "false"};')
    rewards = {"moves": 1, "turns": chain.turns}
    rewards |= {"paid": np.maximum(chain.cost, 0), "collected": np.maximum(-chain.cost, 0)}
    for name, per_row in rewards.items():
        means = gather(chain.source, chain.chance * per_row, chain.size)
        items = [f"  s={state} : {_number(mean)};" for state, mean in enumerate(means) if mean]
        lines += ["", f'rewards "{name}"', *(items or ["  true : 0;"]), "endrewards"]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def _dot(game: Game) -> str:
    chain = whole_game(game.chain).in_fractions()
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
        raise InputError(game.file, "", f"the export {why}", "Use larger steps of money.") from None
