"""What the program of a pawn's game asks its host, and what the host answers."""

(
    SET_OUT,  # the pawns, before the first turn
    SEATED,  # the turn has passed to the mover
    DIE,  # gives the one to roll
    ROLLED,  # is given the side, from 1
    OPTIONS,  # gives their labels
    CHOSEN,  # is given one of those
    ACTED,  # an effect's text has ended
    PAUSED,
    WIN,  # is given the player
    WINNER,  # gives the player
) = range(10)

# Most requests give what comes next.
(
    MOVES,  # the draw that begins a move
    DRAWS,  # another draw of the same move
    GOES_ON,  # the same, if it has one outcome, and so needs no stop
    CHOOSES,
    PAUSES,  # between two effects of a game that is being told
    PASSES,  # the turn
    WON,
    LOST,  # by the lone pawn, in a hole
    BANKRUPT,  # the lone pawn
    UNDECIDED,  # the game is over, and nobody wins
    EFFECTS,  # plus an effect's number
) = range(11)
