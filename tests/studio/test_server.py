"""The server's guards, and its edits of the files."""

import re
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

import autotune
from autotune.core.clock import checkpoint
from autotune.core.examples import examples
from autotune.search.reading import load_game_problem
from autotune.studio import figures
from autotune.studio.pieces import pieces_in
from autotune.studio.texts import with_document
from tests.helpers import CONFIGS, GAMES, ROOT, close, files_in, goal, metrics, write
from tests.studio.asking import BOARD, HOME, asker, client, searched

pytestmark = pytest.mark.outside


@pytest.mark.parametrize(
    ("path", "home", "headers", "status"),
    [
        ("/secret/", HOME, {}, 200),
        ("/secret/main.js", HOME, {"Origin": HOME}, 200),
        ("/secret/", "http://localhost:4321", {"Origin": "http://localhost:4321"}, 200),
        ("/secret/manual/..%2FREADME.md", HOME, {}, 404),
        ("/", HOME, {}, 403),
        ("/wrong/main.js", HOME, {}, 403),
        ("/s%C3%A9cret/", HOME, {}, 403),
        ("/secret/", "http://example.test:4321", {}, 403),
        ("/secret/", HOME, {"Origin": "http://example.test"}, 403),
        ("/secret/", HOME, {"Origin": "null"}, 403),
        ("/secret/..%2Fserver.py", HOME, {}, 404),
    ],
)
def test_only_its_own_page_is_answered(path, home, headers, status):
    with client().get(path, base_url=home, headers=headers) as response:
        assert response.status_code == status


def test_it_stays_in_its_folder(tmp_path, monkeypatch):
    outside = write("outside.toml", BOARD).resolve()
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    Path("link.toml").symlink_to(outside)
    write("goal.toml", 'game = "../outside.toml"\ngoals.moves = 9')
    for file in (outside, "../outside.toml", "link.toml", "goal.toml"):
        assert "outside the folder" in asker(file)("view")["refused"]["problem"]
    assert [one["file"] for one in asker("")("start")["files"]] == ["goal.toml"]


@pytest.mark.parametrize("name", ["m.py", "m.py:play"])
def test_a_model_runs_only_if_that_is_allowed(name):
    write("m.py", "open('ran', 'w').close()\ndef play(params, rng):\n    return {'x': params['n']}")
    path = write(
        "g.toml",
        f'model = "{name}"\nparams.n = 1\nvary.n = [1, 3]\ngoals.x.min = 2\nrun.boards = 1',
    )
    assert "--run-code" in searched(asker(path))["refused"]["fix"]
    assert not Path("ran").exists()
    if name == "m.py":
        assert searched(asker(path, run_code=True))["search"]["met"]


@pytest.mark.parametrize("words", [["gone.toml"], ["../x.toml"], ["--port", 70000]])
def test_bad_arguments(cli, words):
    assert cli("studio", "--no-browser", *words).status == 2


@pytest.mark.parametrize("name", examples())
def test_every_example_opens(name):
    file = asker("")("example", name=name)["file"]
    before, shown = files_in("."), asker(file)("view")
    assert (shown["faults"], shown["unsaved"]) == ([], False)
    assert shown["game"]["picture"]
    assert files_in(".") == before


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_command_line_reads_the_same_game(seed):
    random, path = Random(seed), goal("# why\ngoals.moves.max = 99\nplace.holes = 1  # one", BOARD)
    ask = asker(path)
    shown, texts = ask("view"), []
    for _ in range(25):
        piece = random.choice(shown["game"]["pieces"] or [None])
        edits = [{"do": "add", "species": random.choice(shown["game"]["palette"])["name"]}]
        if piece:
            which = {"name": piece["name"], "to": piece["entry"].get("to")}
            end = random.choice([key for key in ("from", "to", "at") if key in piece["entry"]])
            edits += [which | {"do": "remove"}, which | {"do": "pin", "on": not piece["pinned"]}]
            edits += [which | {"do": "change", "values": {end: random.randint(1, 30)}}] * 2
        answer = ask("edit", edit=random.choice(edits))
        if "refused" not in answer and answer["revision"] != shown["revision"]:
            texts.append(shown["texts"])
            shown = answer
    ask("save")
    game, own = (Path(name).read_text() for name in ("game.toml", "goal.toml"))
    assert "# mine" in game
    assert re.findall("# .*", own) == ["# why", "# one"]
    if "fault" not in (found := ask("figures")):
        assert found["rows"][0]["value"] == close(metrics(Path("game.toml"), "moves"))
        free = [piece for piece in shown["game"]["pieces"] if not piece["pinned"]]
        space = load_game_problem(path).space
        lifted = sum(map(bool, space.scope.start.pieces))
        assert lifted <= len(free)
        assert lifted + len(pieces_in(space.scope.base)) == len(shown["game"]["pieces"])
    for before in reversed(texts):
        assert ask("step", back=True)["texts"] == before


def test_a_goal_for_more_pieces_keeps_its_meaning():
    ask = asker(goal("goals.moves.max = 6.5\nplace.up_portals = 2", BOARD))
    pieces = ask("retune")["view"]["game"]["pieces"]
    assert len(pieces) == 3
    assert [one["entry"] for one in pieces if one["pinned"]] == [{"from": 3, "to": 14}]


def test_a_retune_moves_one_piece_if_one_will_do():
    text = (GAMES / "chutes_and_ladders.toml").read_text()
    ask = asker(goal("goals.moves = { target = 36, within = 0.5 }", text))
    before = [piece["entry"] for piece in ask("view")["game"]["pieces"]]
    after = [piece["entry"] for piece in ask("retune")["view"]["game"]["pieces"]]
    assert (len(after), sum(entry not in before for entry in after)) == (len(before), 1)


def test_a_varied_mouth_keeps_its_path():
    ask = asker(path := goal('goals.moves.max = 8.06\nvary."portal.3.from" = [2, 9]', BOARD))
    [piece] = ask("retune")["view"]["game"]["pieces"]
    ask("save")
    assert (
        list(tomllib.loads(path.read_text())["vary"])
        == [f"{piece['name']}.from"]
        != ["portal.3.from"]
    )


def test_a_repair_keeps_its_pins():
    ask = asker(asker("")("example", name="repair")["file"])
    ask("edit", edit={"do": "pin", "name": "portal.21", "to": 33, "on": True})
    assert "portal.21" in tomllib.loads(ask("view")["texts"]["goal"])["repair"]["lock"]


@pytest.mark.parametrize("name", ["mystery", "weather_flower", "sword", "craps"])
def test_each_slider_changes_the_game(name):
    ask = asker(write("g.toml", (GAMES / f"{name}.toml").read_text()))
    for slider in ask("view")["game"]["sliders"][:6]:
        ends = slider.get("choices") or [slider["max"], slider["min"]]
        other = next(one for one in ends if one != slider["value"])
        edit = {"do": "value", "path": slider["path"], "part": slider.get("part"), "value": other}
        assert ask("edit", edit=edit)["unsaved"]
        assert "fault" not in ask("figures")
        assert not ask("step", back=True)["unsaved"]
    assert ask("view")["can"]["redo"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("board.squares = 9\n\n[[portal]]\nfrom = 2\nto = 4\n[[portal]]\nfrom = 3\nto = 40\n", 8),
        ("board.squares = 9\nportal = [\n { from = 2, to = 4 },\n { from = 3, to = 40 },\n]", 4),
        ("[board]\nsquares = 9\nlapz = 2\n", 3),
        ("[board]\nsquares = = 9\n", 2),
        ('counters.n = 1\n[rules]\nturn = """\nn -= 1\nx = 1 / n\n"""', 5),
    ],
)
def test_an_error_is_on_its_line(text, line):
    ask = asker(write("g.toml", BOARD))
    faults = ask("edit", edit={"do": "text", "which": "game", "text": text})["faults"]
    assert (faults or [ask("figures")["fault"]])[0]["line"] == line


def test_a_newer_edit_stops_the_work_on_an_older_one():
    ask, answers = asker(goal("goals.rounds.max = 9", GAMES / "pig.toml")), []
    slow = threading.Thread(target=lambda: answers.append(ask("figures")))
    slow.start()
    threading.Event().wait(0.3)
    shown = ask("edit", edit={"do": "value", "path": "numbers.goal", "value": 5})
    assert ask("figures")["rows"][0]["value"] < 2
    slow.join()
    assert answers[0].get("revision") != shown["revision"]
    assert "rows" not in answers[0] or answers[0]["rows"][0]["value"] is None


def test_asking_twice_for_figures_cuts_neither_answer_short(monkeypatch):
    """Requests can overtake each other, so either may be the one that the page waits for."""
    ask, solve, solved = asker(goal("goals.moves.max = 9", BOARD)), figures.figures, []

    def slowly(*drafts):
        solved.append(drafts)
        threading.Event().wait(0.3)
        checkpoint()
        return solve(*drafts)

    monkeypatch.setattr(figures, "figures", slowly)
    with ThreadPoolExecutor() as threads:
        first, second = threads.map(ask, ["figures"] * 2)
    assert first == second
    assert first["rows"][0]["value"] == close(metrics(BOARD, "moves"))
    assert len(solved) == 1


def test_a_search_can_be_stopped_and_is_a_study(cli):
    ask = asker(goal("goals.moves.max = 1\nplace.up_portals = 4\nrun.seconds = 600", BOARD))
    ask("start_search")
    while not ask("search_state")["search"]["scored"]:
        threading.Event().wait(0.05)
    ask("stop_search")
    while not (search := ask("search_state")["search"])["over"]:
        threading.Event().wait(0.05)
    assert "Let “Moves in a game” go up to" in search["notes"][-1]
    assert search["cards"][0]["picture"]
    assert cli("report", search["study"]).status == 0


def test_only_the_file_that_changed_outside_is_loaded():
    ask = asker(path := goal("goals.moves.max = 9", BOARD))
    mine = ask("edit", edit={"do": "value", "path": "board.squares", "value": 40})["texts"]["game"]
    path.write_text(theirs := path.read_text().replace("9", "8"))
    assert ask("watch")["outside"] == ["goal.toml"]
    assert ask("save")["refused"]["outside"]
    assert ask("take_from_disk")["texts"] == {"game": mine, "goal": theirs}


@pytest.mark.parametrize("path", sorted(CONFIGS.rglob("*.toml")), ids=lambda path: path.stem)
def test_no_comment_is_lost_with_its_table(path):
    document = tomllib.loads(text := path.read_text())
    comments = re.findall(r"(?m)^# .*", re.sub(r'(?s)""".*?"""', "", text))  # not the headings
    for key in document:
        new = with_document(text, rest := {k: v for k, v in document.items() if k != key})
        assert tomllib.loads(new) == rest
        assert all(comment in new for comment in comments)


def test_a_spreadsheet_opens_as_a_copy():
    shown = asker(write("b.csv", "square,name,to\n3,Up,9\n12,,\n"))("view")
    assert shown["game_file"] == "b.toml"
    assert autotune.analyze("b.toml").metrics == autotune.analyze("b.csv").metrics


def test_a_file_has_its_type_whatever_the_machine_says(monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    for name, kind in {"": "html", "main.js": "javascript", "studio.css": "css"}.items():
        with client().get(f"/secret/{name}", base_url=HOME) as response:
            assert response.mimetype == f"text/{kind}"


def test_the_styles_suit_an_older_safari():
    for path in (ROOT / "autotune" / "studio" / "page").glob("*.css"):
        text = path.read_text()
        assert not re.search(r'light-dark\(|content: ".*" /|&', text)
        assert text.count("-webkit-user-select") == text.count(" user-select")


def test_every_link_of_the_manual_leads_somewhere():
    own = client()
    pages = {
        name: own.get(f"/secret/manual/{name}", base_url=HOME).text
        for path in (ROOT / "docs").rglob("*.md")
        for name in ["-".join(path.relative_to(ROOT / "docs").parts)]
    }
    assert "<table>" in pages["studio.md"]
    for name, page in pages.items():
        for file, part in re.findall(r'<a href="(?!https?:)([^"#]*)#?([^"]*)"', page):
            assert (file or name) in pages, name
            assert not part or f'id="{part}"' in pages[file or name], (name, part)
