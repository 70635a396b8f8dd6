"""The shipped games that are too large to solve, each after a moment of learning."""

import pytest

from autotune.core.files import parse_toml, to_toml
from tests.helpers import write
from tests.shipped import LEARNED

# Far above random play, which scores under 50 at Yahtzee, and wins an even share of the others.
FLOORS = {"yahtzee": 120, "kingdom": 0.9, "ludo": 0.3}


@pytest.mark.parametrize("name", LEARNED)
def test_it_is_learned_played_and_reported(cli, name):
    cli("init", name)
    path = f"configs/games/{name}.toml"
    with open(path) as file:
        document = parse_toml(file.read(), path)
    document["play"] |= {"style": "strong", "effort": 0.01}
    write(path, to_toml(document))
    found = cli("analyze", path, "--games", 200, "--json", "--report", "r.html").json
    strength = found["strong_play"]
    own = strength["stages"][-1] if name == "yahtzee" else strength["random"]
    assert own["value"] > FLOORS[name]
    assert found["intervals"]
    assert cli("draw", path).status == 0
