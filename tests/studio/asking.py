"""Asking the studio's server as its page does, with no browser."""

import threading
import tomllib

from autotune.studio.server import Studio, make_app

HOME = "http://127.0.0.1:4321"
BOARD = "board.squares = 30\nportal = [\n  { from = 3, to = 14 },  # mine\n]\n"


def client(run_code=False):
    return make_app(Studio(run_code), "secret", 4321).test_client()


def asker(file, run_code=False):
    own = client(run_code)

    def ask(request, /, **given):
        url = f"/secret/ask/{request}"
        return own.post(url, base_url=HOME, query_string={"file": str(file)}, json=given).json

    return ask


def searched(ask):
    answer = ask("start_search")
    while "search" in answer and not answer["search"]["over"]:
        threading.Event().wait(0.05)
        answer = ask("search_state")
    return answer


def edit(ask, do, group="", **given):
    return ask("edit", edit={"do": do, **given}, group=group)


def retype(ask, which, old, new):
    text = ask("view")["texts"][which]
    assert old in text
    return edit(ask, "text", which=which, text=text.replace(old, new))


def move(ask, name, exit=None, **values):
    return edit(ask, "change", name=name, to=exit, values=values)


def tables(shown, which="game"):
    return tomllib.loads(shown["texts"][which])


def ends(shown):
    """Of its portals."""
    return sorted((one["from"], one["to"]) for one in tables(shown).get("portal", []))
