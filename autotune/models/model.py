"""The one interface between autotune and a game that has to be played."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

Params = dict[str, Any]
Named = Mapping[str, Any]


@dataclass(frozen=True)
class Model:
    """A game in Python. Only `play` is needed, and a plain function can stand for a Model.

    play(params, rng): the named figures of one game. With a third argument `games`, those of a
        batch, each with one value a game. `rng` is a numpy Generator.
    defaults: every parameter, with its usual value. Other names are then refused.
    check(params): raises InputError for parameters that make no sense.
    exact: there is no chance in it, so one game says all.
    derive(params, means): more figures, from the means of the others.
    draw(params, rng), move(params, rng): the model's own search space. Each gives new values for
        some parameters: any at all, or near those given. With a third argument `goals`, they get
        (low, high, push) by figure, with push 1 to maximize and -1 to minimize.
    show(params, rng): the lines that tell one game. With a third argument `given`, it gets the
        text of --input, or None.
    files(params): more files for the study folder, as text by name.

    >>> def play(params, rng):
    ...     return {"best": max(rng.integers(1, 7, params["dice"]))}
    >>> Model(play, defaults={"dice": 2}).defaults
    {'dice': 2}
    """

    play: Callable[..., Named]
    _: KW_ONLY
    defaults: Named | None = None
    check: Callable[[Params], object] | None = None
    exact: bool = False
    derive: Callable[[Params, dict[str, float]], Named] | None = None
    draw: Callable[..., Named] | None = None
    move: Callable[..., Named] | None = None
    show: Callable[..., Iterable[str]] | None = None
    files: Callable[[Params], Mapping[str, str]] | None = None
