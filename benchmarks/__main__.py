"""Run us and the peers on the same work, check that the answers agree, and print the ratios."""

import argparse
import os
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core each, for us and for the peers

PARTS = {
    "solving": ("scoring", "bankruptcy", "fractions", "playing", "vectors"),
    "searching": ("searching", "samplers", "cores"),
    "rules": ("building", "pity", "sampling"),
    "choices": ("pig", "ur", "goose", "tuning_choices"),
    "dear": ("dear", "goals_of_cards", "dear_samplers", "tuning_strong_play"),
    "pools": ("pools",),
    "cards": ("hands", "village"),
    "worth": ("worth",),
    "strong": ("strong", "strong_for_longer"),
    "trusting": ("strong_shipped", "strong_random", "strong_held_back"),
    "strong_pig": ("strong_pig",),
    "release": ("release",),
    "synthesis": ("synthesis",),
    "planted": ("planted",),
    "commands": ("start_up", "growth"),
    "studio": ("studio",),
    "playtests": ("fitting", "covering"),
    "verdicts": ("verdicts", "settling"),
    "stopping": ("stopping",),
    "models": ("computing", "words"),
    "surviving": ("kills", "coordinator"),
}
HOMES = {name: module for module, names in PARTS.items() for name in names}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(HOMES)}"
    )
    parser.add_argument(
        "--tiny", action="store_true", help="check the agreement only, at a tiny size"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(HOMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    heads = None
    for name in arguments.names or HOMES:
        for row in getattr(import_module(f"benchmarks.{HOMES[name]}"), name)(arguments.tiny):
            if heads != list(row):
                heads = list(row)
                print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
            print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
