"""The shipped goals that have tests of their own. tests/search/test_search.py runs the others."""

GOALS_WITH_CHOICES = ["fair_pig", "fork", "table_limit", "bumping_race"]
GOALS_OF_RULES = ["pity", "death_saves", "event", "duel"]
GOALS_OF_CARDS = ["village", "heroes", "lighthouse"]
LEARNED = ["yahtzee", "kingdom", "ludo"]  # games that take a minute to learn: see tests/learner/
