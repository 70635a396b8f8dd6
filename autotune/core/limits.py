"""The largest inputs that are accepted. docs/limits.md lists them for users."""

SQUARES = 1_000_000
STATES = 2_000_000
ROWS = 12_000_000
AMOUNT = 10**12
DICE = 100
DIE_RESULTS = 2_000
HOPS_IN_A_MOVE = 200
WAYS_OF_A_LANDING = 20_000
WAIT = 100  # missed turns, tries in a jail, laps, rolls in a row
PLAYERS = 100
MATRIX_STATES = 2_000
FILE_BYTES = 50_000_000
MONEY_CELLS = 12_000_000  # states times levels of money
EXACT_STATES, EXACT_RULES_STATES = 1_000, 20_000
EXACT_MOVES = 1_000
PLACED_PIECES = 500
SWEEP_POINTS = 10_000
DRAWN_SQUARES, DRAWN_NODES, DRAWN_STATES = 2_500, 60, 40
RULES_TEXT, RULES_DEPTH = 20_000, 50  # characters; brackets and blocks within each other
INSTRUCTIONS = 30_000
NUMBER = 10**18
LIST, VALUES = 10_000, 50_000  # entries of one list; of [numbers], or of a position
STEPS = 1_000_000  # between two draws
EXPLORING = 400_000_000  # steps, to find all the positions
FORMULAS = 200  # different ones, on a board or a flowchart
EXPORTED_ROWS = 500_000  # of a game of rules
