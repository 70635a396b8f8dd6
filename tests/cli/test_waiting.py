"""A slow command says what it is doing, but only to a terminal."""

import io
import sys
from types import SimpleNamespace

import pytest

import autotune
from autotune.cli.waiting import showing_activity
from autotune.core.activity import announce, listening
from autotune.report.explain import explain
from tests.helpers import game, goal

COUNT_TO = """
numbers.last = 5
counters.n = 0
rules.turn = '''
n += roll(2)
if n >= last:
    win()
'''
"""
WIPE_THE_LINE = "\x1b[2K"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def no_wait(monkeypatch):
    def timer(seconds, show):
        return SimpleNamespace(start=show, cancel=lambda: None, join=lambda: None)

    monkeypatch.setattr("autotune.cli.waiting.Timer", timer)
    monkeypatch.setenv("TERM", "xterm")


def test_each_stage_is_announced_in_turn():
    heard = []
    with listening(heard.append):
        autotune.analyze(game(COUNT_TO), ["turns"])
    assert [words.split()[0] for words in heard] == ["listing", "solving", "working"]
    assert heard[-1] == "working out turns"


def test_explain_counts_its_changes():
    heard = []
    with listening(heard.append):
        explain(game(COUNT_TO), None)
    assert {"change 1 of 2", "change 2 of 2: working out turns"} <= set(heard)


@pytest.mark.parametrize(
    "command", ["analyze game.toml", "explain game.toml", "run goal.toml", "simulate game.toml"]
)
def test_only_a_terminal_sees_the_line(cli, no_wait, monkeypatch, command):
    goal('goals.turns.min = 1\nvary."numbers.last" = [5, 6]', COUNT_TO)
    piped = cli(*command.split())
    assert piped.status == 0 and "getting ready" not in piped.err + piped.out
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    watched = cli(*command.split())
    assert watched.status == 0 and "getting ready" not in watched.out
    assert "getting ready" in terminal.getvalue()


def test_a_name_stays_text_and_the_line_is_wiped_after_a_fault(no_wait, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with pytest.raises(KeyboardInterrupt), showing_activity():
        announce("working out [/red]\x1b]0;title")
        raise KeyboardInterrupt
    shown = terminal.getvalue()
    assert "working out [/red]" in shown and "\x1b]" not in shown
    assert shown.endswith(WIPE_THE_LINE)


def test_a_quick_command_shows_nothing(monkeypatch):
    monkeypatch.setattr("autotune.cli.waiting._QUIET_SECONDS", 1e6)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with showing_activity():
        announce("working out turns")
    assert not terminal.getvalue()
