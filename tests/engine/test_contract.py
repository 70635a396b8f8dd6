"""What holds for the states of every kind of game."""

from collections import Counter

import numpy as np
import pytest
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import spsolve

import autotune
from autotune.engine import events
from autotune.engine.hiding import DESIGNER
from autotune.engine.match import Lineup, Match, styles_in
from autotune.engine.state import CHANCE, NOBODY
from autotune.report.telling import Story, Teller
from tests.engine.kinds import KINDS, loaded
from tests.helpers import close

pytestmark = pytest.mark.parametrize("kind", KINDS)


def seated(kind):
    game = loaded(kind)
    return Lineup(game, styles_in(game))


def ways_on(state, lineup):
    if state.actor == CHANCE:
        return list(state.outcomes())
    chances = lineup.player(state.actor).chances(state.seen_by(state.actor))
    return [((option,), chance) for option, chance in enumerate(chances) if chance]


def amounts(step):
    """What it adds to each metric."""
    added = Counter()
    for event in step.events:
        match event:
            case events.MoveBegan():
                added["moves"] += 1
            case events.Chose():
                added["decisions"] += 1
            case events.Paid():
                added["cost"] += event.amount
            case events.Tallied():
                added[f"total.{event.name}"] += event.amount
            case events.Displaced() | events.Blocked():
                added["meetings"] = 1
    won = step.state.won()
    added["wins"] = won[0]
    added["nobody_wins"] = step.state.actor == NOBODY and not any(won)
    added.update({f"seat_wins.{seat}": one for seat, one in enumerate(won, 1)})
    return added


def test_a_plain_listing_gives_the_solvers_figures(kind):
    lineup = seated(kind)
    names = KINDS[kind][1]
    states = [lineup.engine.set_up]
    numbers = {states[0]: 0}
    rows = []
    gains = []
    for number, state in enumerate(states):
        gains.append(np.zeros(len(names)))
        if state.actor == NOBODY:
            continue
        ways = ways_on(state, lineup)
        assert sum(chance for _, chance in ways) == close(1)
        for outcome, chance in ways:
            step = state.after(outcome)
            if step.state not in numbers:
                numbers[step.state] = len(states)
                states.append(step.state)
            rows.append((number, numbers[step.state], chance))
            added = amounts(step)
            gains[number] += [chance * added[name] for name in names]
    sources, targets, chances = zip(*rows, strict=True)
    steps = coo_array((chances, (sources, targets)), shape=(len(states), len(states)))
    means = spsolve((eye_array(len(states)) - steps).tocsc(), np.array(gains))
    solved = autotune.analyze(lineup.game, names).metrics
    assert dict(zip(names, np.atleast_1d(means[0]), strict=True)) == close(solved, abs=1e-12)


def standing(state):
    """All that events must account for. A pawn that is out has nothing."""
    sight = state.seen_by(DESIGNER)
    found = {(count.name, count.seat): count.value for count in sight.counters}
    for seat, pawn in enumerate(sight.pawns, 1):
        found["place", seat] = pawn.place
        found["money", seat] = pawn.money
    return found | {status.pile: Counter(status.cards) for status in sight.piles}


def follow(known, event):
    match event:
        case events.Moved() | events.Rode() | events.Put():
            assert known["place", event.seat] == event.origin
            known["place", event.seat] = event.place
        case events.Blocked():
            assert known["place", event.by] == known["place", event.seat]
            known["place", event.seat] = event.place
        case events.Displaced():
            assert known["place", event.other] == known["place", event.seat]
            known["place", event.other] = event.place
        case events.Paid() if known["money", event.seat] is not None:
            known["money", event.seat] -= event.amount
        case events.Settled():
            assert known["money", event.seat] == event.balance
        case events.Changed():
            name = (event.counter, None if event.is_shared else event.seat)
            assert known[name] == event.before
            known[name] = event.after
        case events.CardsMoved():
            assert event.size == sum(event.cards.values())
            if event.source:
                assert Counter(event.cards) <= known[event.source]
                known[event.source] -= Counter(event.cards)
            if event.target:
                known[event.target] += Counter(event.cards)
        case events.GotRole():
            assert known["role", event.seat] == event.role
        case events.Dropped():
            for name in [name for name in known if name[1] == event.seat]:
                del known[name]


def test_events_account_for_all_that_changes_and_can_be_told(kind):
    lineup = seated(kind)
    for seed in range(6):
        match = Match(lineup, seed)
        story = Story(Teller(lineup.game))
        known = standing(match.before_play)
        happened = list(match.opening)
        while match.state.actor != NOBODY:
            assert not any(match.state.won())
            happened += match.step()
        for event in happened:
            follow(known, event)
        assert known.items() <= standing(match.state).items()
        [ended] = [event for event in happened if isinstance(event, events.Ended)]
        assert match.state.won() == [
            seat in (ended.winner, *ended.team) for seat in range(1, lineup.game.seats + 1)
        ]
        lines = story.add(happened) + story.so_far()
        assert lines[-1].words.startswith("The game is over")
        assert len(lines) > sum(isinstance(event, events.MoveBegan) for event in happened)


def test_a_state_never_changes_and_its_key_is_all_of_it(kind):
    lineup = seated(kind)
    other_engine = seated(kind).engine
    random = np.random.default_rng(0)
    state = lineup.engine.set_up
    way = []
    while state.actor != NOBODY:
        outcomes = [outcome for outcome, _ in ways_on(state, lineup)]
        outcome = state.drawn(random) if state.actor == CHANCE else outcomes[-1]
        assert outcome in outcomes
        way.append((state, outcome, state.after(outcome)))
        state = way[-1][2].state
    for state, outcome, step in reversed(way):
        assert state.after(outcome) == step
        twin = type(state)(**vars(state) | {"engine": other_engine}).after(outcome)
        assert (twin.state.key, twin.events) == (step.state.key, step.events)
