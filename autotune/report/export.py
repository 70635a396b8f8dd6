"""A game in the formats of other tools."""

from fractions import Fraction

from autotune.core.errors import InputError, suggest
from autotune.core.estimate import NoValue
from autotune.core.words import figure, printable
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.report.prism import exact_chain, prism


def _arrows(chain: Chain) -> dict[int, dict[int, Fraction]]:
    arrows: dict[int, dict[int, Fraction]] = {state: {} for state in range(chain.size)}
    for source, target, chance in zip(chain.source, chain.target, chain.chance, strict=True):
        arrows[source][target] = arrows[source].get(target, 0) + chance
    return arrows


def _quoted(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def _dot(game: Game) -> str:
    chain = exact_chain(game, game.chain)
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
    writers = {"prism": prism, "csv": _csv, "dot": _dot}
    if to not in writers:
        raise InputError(game.file, "--to", f"there is no format {to!r}.", suggest(to, writers))
    try:
        return writers[to](game)
    except NoValue as why:
        raise InputError(game.file, "", f"the export {why}", "Make the game smaller.") from None
