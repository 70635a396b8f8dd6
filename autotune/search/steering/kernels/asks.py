"""What compiled code can be asked. Each scorer says which of these answers a query."""

from dataclasses import dataclass

# The stages in which figures are found. The first solves nothing, and EXACT is the solver's,
# outside compiled code. An aim that is OFF doesn't count.
AT_SIGHT, QUICK, FULL, EXACT, OFF = range(-1, 4)

# How a query is answered. Asks are answered in this order.
(
    LOOK,  # a measure of the layout
    # From the means alone
    TOTAL,
    ENDS,
    MOVES_VARIANCE,
    UNREACHED,
    LEAST_USE,
    MOST_USE,
    ALL_USE,
    # From the full solve
    TOTAL_ON,
    ROUNDS,
    VARIANCE,
    ENDS_AT,
    FINAL,
    WINS,
    WINS_AS,
    LONG_RUN,
    FEWEST_MOVES,
    # Move by move
    ENDS_WITHIN,
    PLACE_AFTER,
    TOTAL_WITHIN,
    STEPPED_PERCENTILE,
    # From moments. The first is right, and the others are guesses
    TOTAL_TO_FINISH,
    PERCENTILE,
    FINISH_WITHIN,
    MONEY_FOR,
    SOLVENT_FINISH,
    BANKRUPT,
    PURSE_MOVES,
    RACE_ROUNDS,
    TABLE_MOVES,
    SEAT_WINS,
    # From the game that stops at some places. This uses the factors up, so these come last
    REACHES,
    TOTAL_UNTIL,
) = range(33)


@dataclass
class Ask:
    how: int
    tally: int = 0  # or a kind of event, an Ending, a reading, a role, or what to LOOK at
    where: int = 0  # a row of the places, or the other role
    count: int = 0  # moves, or a seat
    share: float = 0.0
    stage: int = QUICK
    answer: float = 0.0
