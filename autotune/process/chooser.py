"""What a Chain remembers of the choices that were fixed to make it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers, rows_from
from autotune.process.arena import Arena, Policy
from autotune.process.graph import distances
from autotune.process.legend import Legend
from autotune.process.play import Play

if TYPE_CHECKING:
    from autotune.process.chain import Chain

Situations = Mapping[str, Sequence[object]]  # what the player knows, by name


class Decisions(NamedTuple):
    """A row for each option of some choices."""

    choice: Ints  # shared by the options of one
    option: Sequence[str]
    share: Floats  # in which it is taken
    worth: Floats | None  # in the aim, if best play follows
    times: Floats  # a game, that the choice comes up
    situation: Situations


class Occasions(NamedTuple):
    """By choice."""

    state: Ints  # in whose rows it comes up
    node: Ints  # of the arena
    times: Floats  # a game


class ChoicePoints(Protocol):
    """Where in an arena a Chain's states and choices lie, and what the players see there."""

    @property
    def deeds(self) -> Ints:
        """By step of the arena."""

    def turns(self) -> Numbers:
        """By step of the arena."""

    def nodes(self, states: Ints) -> Ints: ...
    def occasions(self, visits: Floats) -> Occasions:
        """Given the visits to the Chain's states."""

    def option_names(self, node: int) -> list[str]: ...
    def situations(self, states: Ints, nodes: Ints) -> Situations: ...


class Replay(Protocol):
    def __call__(self, play: Play, money: int | None = None) -> "Chain":
        """The same game in other styles, or with other money to spend."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Chooser:
    """Its nodes are the arena's, whose chances have the share of each option."""

    legend: Legend[Any]  # of the Process that the arena was made from
    arena: Arena
    choices: ChoicePoints
    policy: Policy | None  # unless nobody plays best
    named: Mapping[str, str]  # the named options, each with words for a sentence
    play: Play
    replayed: Replay

    @property
    def error(self) -> float:
        """A bound on how far best play, as it was found, falls short in its aim."""
        return self.policy.error if self.policy else 0

    @property
    def options(self) -> Sequence[str]:
        """The named ones."""
        return list(self.named)

    def words(self, option: str) -> str:
        """For a sentence."""
        return self.named.get(option, option)

    def shares(self, node: int) -> Floats:
        """In which a choice's options are taken."""
        return self.arena.chance[self.arena.first[node] : self.arena.first[node + 1]]

    def worths(self, node: int) -> Floats | None:
        """Of a choice's options, to the player who has it. None unless they play best."""
        return self._worths(np.array([node])) if self.arena.owner[node] else None

    def _worths(self, nodes: Ints) -> Floats | None:
        if not self.policy:
            return None
        choice, steps = rows_from(self.arena.first, nodes)
        owner = self.arena.owner[nodes][choice]
        sign = self.play.aim.sign if self.play.aim else 1
        return np.where(owner, self.arena.worth(self.policy.values, steps) * owner * sign, np.nan)

    def could_end(self, states: Ints) -> Flags:
        """Of some states of the Chain: whether any choices at all can end the game from there."""
        arena = self.arena
        to_an_ending = distances(arena.target, arena.source, np.diff(arena.first) == 0)
        return to_an_ending[self.choices.nodes(states)] >= 0

    def decisions(self, visits: Floats, most: int) -> Decisions:
        """Of the `most` frequent choices, given the visits to the Chain's states."""
        occasions = self.choices.occasions(visits)
        times = occasions.times
        seen = np.flatnonzero(times > 0)
        often = seen[np.argsort(-times[seen], kind="stable")[:most]]
        nodes = occasions.node[often]
        choice, steps = rows_from(self.arena.first, nodes)
        situations = self.choices.situations(occasions.state[often], nodes)
        return Decisions(
            choice=choice,
            option=[name for node in nodes.tolist() for name in self.choices.option_names(node)],
            share=self.arena.chance[steps],
            worth=self._worths(nodes),
            times=times[often][choice],
            situation={
                name: [values[at] for at in choice.tolist()] for name, values in situations.items()
            },
        )
