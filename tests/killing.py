"""Kill real runs at seeded moments, and check the study after each."""

import json
import subprocess
import time
import tomllib
from random import Random

import pandas as pd

from tests.helpers import COMMAND, CONFIGS, GAMES


def finished_lines(journal):
    data = journal.read_bytes() if journal.exists() else b""
    return data[: data.rfind(b"\n") + 1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


def long_goal(folder, boards):
    text = (CONFIGS / "goal.toml").read_text().replace("boards = 10", f"boards = {boards}")
    (folder / "goal.toml").write_text(text.replace('"games/', f'"{GAMES}/'))
    return folder / "goal.toml"


def kill_and_resume(folder, kills, seed):
    """Gives the number of trials at the end."""
    random, study, kept = Random(seed), folder / "study", b""
    journal = study / "optuna.journal"
    command = [*COMMAND, "run", long_goal(folder, 6), "--out", study, "--json"]
    for _ in range(kills):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        # Some die while they start, and the rest while they search or save.
        if random.random() < 0.8:
            wait_until(
                lambda old=kept, p=process: (
                    len(finished_lines(journal)) > len(old) or p.poll() is not None
                )
            )
            time.sleep(random.uniform(0, 1.2))
        else:
            time.sleep(random.uniform(0.5, 1.6))
        process.kill()
        assert process.wait() in (0, -9)
        assert finished_lines(journal).startswith(kept)
        kept = finished_lines(journal)
        for path in [*study.glob("best.toml"), *study.glob("boards/*.toml")]:
            assert len(tomllib.loads(path.read_text())["square"]) == 4
        for path in study.glob("trials.csv"):
            assert pd.read_csv(path).notna().all().all()
        for path in study.glob("report.html"):
            assert path.read_text().endswith("</html>")
    result = json.loads(
        subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    )
    assert finished_lines(journal).startswith(kept)
    logs = [json.loads(line) for line in journal.read_text().splitlines()[1:]]
    bursts = [log["user_attrs"]["board"]["burst"] for log in logs]
    assert bursts == sorted(set(bursts))
    assert {log["state"] for log in logs} == {1}  # complete
    assert len(pd.read_csv(study / "trials.csv")) == result["trials"] == len(logs)
    assert len(list(study.glob("boards/*.toml"))) == len(result["boards"]) >= 6
    return len(logs)
