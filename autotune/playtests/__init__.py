"""What came back from the table, set beside the game.

`reading` turns a file into a `sheet`. `review` then finds all that it says:
- the `verdict`: its `figures` beside those of the game's own sheets, and how far `luck` goes;
- the values that make it likeliest, by `fitting` its `likelihood`;
- the kind of `players` that explains it best, and their `pace`.
"""
