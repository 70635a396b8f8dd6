"""How many games stand in for a figure that is too large to solve."""

_SAMPLED_MOVES = 10_000_000  # which take about a tenth of a second
_FEWEST_GAMES = 1_000
_MOST_GAMES = 100_000


def games_for(moves: float) -> int:
    """`moves` is their mean in a game."""
    return int(min(max(_SAMPLED_MOVES / (moves + 1), _FEWEST_GAMES), _MOST_GAMES))
