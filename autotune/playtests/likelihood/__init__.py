"""How likely a sheet is, if the game is as its file says.

The ways in are `weighing`, `replicas` and `predictions`. Below them:
- `scales` hold a sheet: its `rows` of games, or its `logs` of turns;
- a `stage` holds the game, and a `lens` shows of it what the sheet's columns would;
- a solved game is a `walk`, which `solved_rows` and `solved_logs` sum over exactly;
- `erring` gives its walk for any share of mistakes, and `proofs` keep which rows can't be;
- any other is played by a `crowd`, which `sampled_rows` and `sampled_logs` count.
"""
