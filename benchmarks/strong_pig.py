"""Strong play in Pig to 100: solved against best play, and played against OpenSpiel's MCTS."""

import time
from random import Random
from statistics import mean

import autotune
from autotune.answers.answers import answers_of
from autotune.core.estimate import wilson
from autotune.games.best_reply import fill_in
from autotune.learner.kernels.choosing import choose
from autotune.process.play import BEST, RANDOM, STRONG
from autotune.process.positions import at_the_start, positions_of
from autotune.rules.kernels import codes
from autotune.rules.stepping import Stepper
from autotune.solver.rules_play import fix_choices
from benchmarks.measure import GAMES, versus
from benchmarks.trusting import share_of_the_first, solved, with_strong_play

_SEEDS = range(1, 6)
_TARGET = 0.485  # of the wins, against best play
_SIMULATIONS = 1_000  # of MCTS, for each choice
_MATCHES = 60  # against it, for each seed. One takes a second or two
_ROLL, _HOLD = range(2)  # in our Pig and in OpenSpiel's


def _against_best_play(forced):
    """Strong play's chance to win over both seats: against best play, and the best reply."""
    strong = answers_of(forced).strong
    positions = positions_of(strong.program)
    fix_choices(positions, strong.play.by(BEST))
    usual_shares = positions.process.chance.copy()
    for other in (RANDOM, BEST):
        shares = []
        for styles in ((STRONG, other), (other, STRONG)):
            play = strong.play.by(*styles)
            positions.process.chance[:] = usual_shares  # a "random" seat is left with these
            fill_in(positions, strong.reseated(play, jobs=1).strong)
            shares.append(share_of_the_first(solved(positions, play, forced.players)))
        yield (shares[0] + 1 - shares[1]) / 2


class Match:
    """Our Pig and OpenSpiel's, in step. MCTS is asked only where our rules leave a choice."""

    def __init__(self, strong, goal, simulations, seed):
        import pyspiel

        self.game = pyspiel.load_game("pig", {"winscore": goal, "horizon": 10**6})
        evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
        self.bot = pyspiel.MCTSBot(self.game, evaluator, 2, simulations, 1_000, True, seed, False)
        self.stepper = Stepper(strong.program, at_the_start(strong.program))
        self.start = self.stepper.key()
        strong.prepare(jobs=1)
        self.weigher = strong.at(self.stepper.machine).bundle
        self.dice = Random(seed)
        self.our_times = []
        self.their_times = []

    def _chosen(self, state, seat):
        is_ours = state.current_player() == seat
        began = time.process_time()
        option = choose(self.weigher, 0, (0, 0))[0] if is_ours else self.bot.step(state)
        (self.our_times if is_ours else self.their_times).append(time.process_time() - began)
        return option

    def wins(self, seat):
        """One game, with strong play at this seat, from 0."""
        state = self.game.new_initial_state()
        stepper = self.stepper
        stepper.go_to(self.start)
        while stepper.op != codes.OVER:
            stepper.open()
            outcome = 0
            if stepper.op == codes.CHOOSE:
                assert state.current_player() == stepper.seat - 1
                outcome = self._chosen(state, seat)
                state.apply_action(outcome)
            elif stepper.op == codes.ROLL:
                if not state.is_chance_node():  # a turn's first roll is a choice there
                    state.apply_action(_ROLL)
                outcome = self.dice.randrange(6)
                state.apply_action(outcome)
            stepper.take([outcome])
            stepper.run_to_a_stop()
        state.apply_action(_HOLD)  # there, a winner must still bank the pot
        assert state.returns()[stepper.seat - 1] == 1
        return stepper.seat - 1 == seat


def strong_pig(tiny):
    document = autotune.load_game(GAMES / "pig.toml").document
    goal = 12 if tiny else 100
    document = document | {"numbers": document["numbers"] | {"goal": goal}}
    games = 4 if tiny else _MATCHES
    matches = []
    won = 0
    for seed in _SEEDS[:1] if tiny else _SEEDS:
        _, forced = with_strong_play(document, tiny, seed)
        usual, reply = _against_best_play(forced)
        match = Match(answers_of(forced).strong, goal, 20 if tiny else _SIMULATIONS, seed)
        matches.append(match)
        wins = sum(match.wins(game % 2) for game in range(games))
        won += wins
        yield {
            "Pig, seed": seed,
            "against best play": f"{usual:.2%}",
            "target": f"{_TARGET:.1%}, {'met' if usual >= _TARGET else 'missed'}",
            "against the best reply": f"{reply:.2%}",
            "against MCTS": f"{wins} of {games}",
        }
    played = games * len(matches)
    low, high = wilson(won / played, played).interval
    yield {"All seeds, against MCTS": f"{won / played:.0%} ({low:.0%} to {high:.0%})"}
    ours = mean(took for match in matches for took in match.our_times)
    theirs = mean(took for match in matches for took in match.their_times)
    yield versus("A choice in Pig", "OpenSpiel's MCTS", ours, theirs, 1_000)
