"""The server as any program on this machine meets it."""

import asyncio
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from importlib.resources import files
from queue import Queue
from types import SimpleNamespace
from typing import get_args
from urllib.parse import quote, urlsplit

import pytest

from cardlog.cli.server import guard, threads
from cardlog.cli.server.game_list import PAGE
from cardlog.cli.server.messages import FORMATS, MAX_BODY, what_to_do
from cardlog.engine.errors import Action, Remedy
from cardlog.events import DatabaseError
from cardlog.replays import audit, bundled_games, import_games
from cardlog.replays.formats import writers
from cardlog.replays.library.library import by_activity
from support import CARDLOG


def request(server, path, body=None, headers=(), secret=None):
    address = urlsplit(server.root)
    with closing(HTTPConnection(address.hostname, address.port, timeout=30)) as connection:
        root = address.path if secret is None else secret
        connection.request("GET" if body is None else "POST", root + path, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def call(server, name, /, **fields):
    status, body, _ = request(server, f"api/{name}", json.dumps(fields))
    return status, json.loads(body)


@pytest.fixture
def game(library):
    return library.new("freecell", 1, name="first")


def test_only_its_own_page_with_the_secret_is_answered(serve, game):
    server = serve()
    address = urlsplit(server.root)
    move = json.dumps({"game": "first", "seq": 1, "line": "main", "step": 0, "text": "1a"})
    assert address.hostname == "127.0.0.1"
    for path, body in [("", None), ("page.js", None), ("api/move", move)]:
        for secret in ("/", "/x/", address.path[:-2] + "/", "/%ff/"):
            assert request(server, path, body, secret=secret)[0] == 403
        for headers in (
            {"Host": f"cards.example:{address.port}"},
            {"Host": "127.0.0.1"},
            {"Origin": "https://cards.example"},
            {"Origin": f"http://127.0.0.1:{address.port - 1}"},
            {"Origin": "null"},
        ):
            assert request(server, path, body, headers)[0] == 403
    assert not game.refresh()
    local = {"Host": f"localhost:{address.port}", "Origin": f"http://localhost:{address.port}"}
    status, _, headers = request(server, "api/move", move, local)
    assert (status, game.refresh()) == (200, True)
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in request(server, "")[2]["Content-Security-Policy"]
    assert serve().root.split("/")[3] != server.root.split("/")[3]


@pytest.fixture
def opened(game, tmp_path, monkeypatch):
    """A server, with the address that it put on its browser's command line."""
    os.mkfifo(told := tmp_path / "told")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" >"{told}"\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    command = [*CARDLOG, "serve", "first", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            yield SimpleNamespace(url=url, root=url, for_browser=told.read_text().strip())
        finally:
            process.terminate()


def test_what_the_browser_is_started_with_lets_it_in_once(opened):
    secret, ticket = urlsplit(opened.url).path, urlsplit(opened.for_browser).path
    assert secret.strip("/") not in opened.for_browser
    assert request(opened, "", headers={"Host": "cards.example"}, secret=ticket)[0] == 403
    status, _, headers = request(opened, "", secret=ticket)
    assert (status, headers["Location"]) == (303, secret)
    for path, body in [("", None), ("api/list", "{}")]:
        status, said, headers = request(opened, path, body, secret=ticket)
        assert (status, b"has been used" in said, headers["Location"]) == (403, True, None)
        assert request(opened, path, body)[0] == 200


def test_a_real_browser_ends_up_at_the_position(opened, browser):
    with browser.new_page() as page:
        page.goto(opened.for_browser)
        page.wait_for_selector("#board:visible")
        assert page.url.startswith(opened.url.partition("#")[0] + "#first")


def test_a_ticket_that_no_browser_took_expires(monkeypatch):
    monkeypatch.setattr(guard, "TICKET_SECONDS", -1)
    door = guard.Guard(None, 8052, "secret")
    answer = door._answerer({"host": "127.0.0.1:8052"}, f"/{door.ticket}/")
    assert (answer.status_code, b"expired" in answer.body) == (403, True)


def test_bad_requests_are_refused_and_none_names_a_file(serve, game, tmp_path):
    server, file = serve(), str(bundled_games()["doublet-cell-win"])
    for body in ("", "[]", "{", "[" * 10**5, '{"game": 1}', '{"game": "first", "more": 1}', "\xff"):
        assert request(server, "api/follow", body)[0] == 400
    assert call(server, "follow", game=file)[1]["error"].startswith("there is no game '/")
    assert call(server, "follow", game="\ud800")[0] == 400
    assert call(server, "note", game="first", seq=1, text="\ud800")[0] == 400
    assert call(server, "move", game="first", seq=1, step=10**30, text="1a")[0] == 400
    assert call(server, "new", variant="freecell", deal=10**30)[0] == 400
    assert call(server, "new", variant="freecell", rules="piles=99")[0] == 400
    assert call(server, "export", game="first", format="../x")[0] == 400
    assert call(server, "new", variant="freecell", difficulty="x")[0] == 400
    assert call(server, "describe", variant="freecell", cells=-1)[0] == 400
    assert call(server, "export", game="first", format="gif", start=5)[0] == 400
    for odd in (file, "\ud800", "\0"):
        assert call(server, "example", name=odd)[0] == 400
        assert call(server, "hide-game", game=odd, hidden=True)[0] == 400
        assert call(server, "rename-game", game="first", name=odd)[0] == 400
        assert call(server, "arrive", game="first", line=odd) == (200, {})
        assert call(server, "pictures", games=[odd]) == (200, {odd: None})
        assert call(server, "list", find=odd)[1]["total"] == 0
    assert call(server, "move", game="first", seq=1, text="12") == (
        409,
        {"error": "12 is illegal: 6S cannot go on 9C: piles build down in alternate colours."},
    )
    for path in ("../../cardlog.db", "page.js/../library.html", quote(str(tmp_path))):
        assert request(server, path)[0] == 404
    named = quote(json.dumps({"label": file}))
    assert json.loads(request(server, f"api/import?about={named}", "")[1])["outcomes"] == {
        "refused": 1
    }
    assert request(server, f"api/import?about={quote(json.dumps({'into': file}))}", "1a")[0] == 400
    status, body, _ = request(server, "api/import", b"x", {"Content-Length": str(MAX_BODY + 1)})
    assert (status, b"at most 32 MB" in body) == (413, True)
    assert not game.refresh()


def test_a_move_against_a_stale_board_is_refused(serve, game, library):
    server, seen = serve(), {"game": game.id, "seq": 1, "line": "main", "step": 0}
    game.move("1a")
    status, answer = call(server, "move", **seen, text="1b")
    assert (status, answer["error"]) == (
        409,
        "the game has moved on elsewhere. Nothing was played here.",
    )
    assert not game.refresh()
    # Neither a note nor a line of the solver's changes the board.
    game.note("go on")
    game.add_line("solution", ["2c"], solver=True)
    status, answer = call(server, "move", **seen | {"seq": 2, "step": 1, "known": 2}, text="1b")
    main = library.game("first").lines()[0]
    assert (status, answer["look"], len(answer["view"]["steps"])) == (200, [main.id, 2], 2)
    assert (game.refresh(), game.board.cells[:2]) == (True, ("6S", "6D"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_what_was_acknowledged_outlives_the_server(serve, game, library, how):
    server = serve()
    assert call(server, "move", game="first", seq=1, text="1a")[0] == 200
    assert server.stop(how) == (-how, "")
    [report] = audit(library=library)
    assert (report.verdict, report.moves) == ("legal", 1)


def test_a_review_carries_par_and_why_and_the_better_way(serve, library):
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost")
    _, found = call(serve(), "review", game="lost")
    assert found["summary"].endswith("par 65 single moves, the shortest.")
    assert (found["lostAt"], found["stuck"]) == (25, ["6C", "6D", "3H", "9S"])
    assert "at most 19 cards" in found["why"]
    assert found["better"] == library.game("lost").lines()[1].id


def test_a_long_search_holds_up_nothing_and_ends_with_the_server(serve, library):
    rules = {"build": "alternate-colours", "empty-pile": "none"}
    library.new("bakers-two-deck", 15, cells=7, house_rules=rules, name="hard")
    server = serve()
    address = urlsplit(server.root)
    with closing(HTTPConnection(address.hostname, address.port)) as waiting:
        waiting.request("POST", f"{address.path}api/review", json.dumps({"game": "hard"}))
        assert call(server, "move", game="hard", seq=1, text="1a")[0] == 200
        assert server.stop() == (0, "")
        assert waiting.getresponse().status in (409, 503)


def test_a_connection_that_stays_open_does_not_spoil_the_end(serve):
    server = serve()
    address = urlsplit(server.root)
    with closing(HTTPConnection(address.hostname, address.port)) as stalled:
        stalled.request("POST", f"{address.path}api/list", "{", {"Content-Length": "2"})
        assert call(server, "list")[0] == 200
        assert server.stop() == (0, "")


def test_a_signal_just_as_a_job_is_taken_leaves_no_request_waiting(library, monkeypatch):
    class Interrupted(Queue):
        def get(self, **how):
            super().get(**how)
            raise KeyboardInterrupt

    monkeypatch.setattr(threads, "Queue", Interrupted)
    workers = threads.Workers(library)
    waiting = threads.Call(workers, lambda: asyncio.sleep(0, result=False))
    with ThreadPoolExecutor() as server:
        answer = server.submit(asyncio.run, asyncio.wait_for(waiting.in_library(list), 10))
        with pytest.raises(KeyboardInterrupt):
            workers.work_while(lambda: True)
        workers.closed.set()
        with pytest.raises(DatabaseError, match="the server is stopping"):
            answer.result()


def test_the_list_is_paged_filtered_and_sent_only_when_it_changes(serve, library):
    server = serve()
    empty = call(server, "list")[1]
    assert (empty["total"], library.path.exists()) == (0, False)
    for number in range(1, PAGE + 3):
        library.new("freecell" if number % 2 else "seahaven", number)

    def names(**query):
        return [row["name"] for row in call(server, "list", **query)[1]["games"]]

    first = call(server, "list", revision=empty["revision"])[1]
    assert (first["total"], first["pages"], first["games"][0]["name"]) == (32, 2, "seahaven-32")
    assert [row["games"] for row in call(server, "stats")[1]["totals"]] == [16, 16]
    assert call(server, "list", revision=first["revision"])[1] == {}
    assert names(page=7) == ["seahaven-2", "freecell-1"]
    assert names(find="SEAHAVEN-3") == ["seahaven-32", "seahaven-30"]
    call(server, "resign", game="freecell-1", seq=1)
    assert names(revision=first["revision"], show="lost") == ["freecell-1"]
    assert names(show="new") == names(show="hidden") == []


def test_an_imported_record_keeps_its_place_when_the_catalog_is_rebuilt(library, monkeypatch):
    def at(time):
        monkeypatch.setattr("cardlog.events.storage.repository.now", lambda: time)

    at(10)
    game = library.new("freecell", 1, name="first")
    at(20)
    import_games(library, bundled_games()["doublet-cell-win"], name="record")
    at(30)
    library.new("freecell", 2, name="last")
    game.rename("renamed")
    for _ in range(2):
        listed = [(time, game.name) for time, game in by_activity(library, library.games())]
        assert listed == [(30, "last"), (20, "record"), (10, "renamed")]
        library.reindex()


def test_a_chart_of_many_games_has_few_points_and_ends_at_the_win_rate(serve, library):
    import_games(library, bundled_games()["doublet-cell-win"], mine=True)
    with library.repository().transaction():
        for number in range(1, 250):
            library.new("doublet-cell", number).resign()
    [total] = call(serve(), "stats")[1]["totals"]
    assert (len(total["history"]), total["history"][-1]) == (84, [250, total["win_rate"]])
    assert all(rate == 1 / count for count, rate in total["history"])


def test_a_damaged_game_has_no_picture_and_can_be_hidden(serve, game, library):
    game.move("1a")
    with closing(sqlite3.connect(library.path)) as other, other:
        other.execute("UPDATE games SET events = 99")
    server = serve()
    assert call(server, "pictures", games=[game.id]) == (200, {game.id: None})
    assert call(server, "hide-game", game=game.id, hidden=True) == (200, {"name": "first"})


@pytest.mark.parametrize("action", get_args(Action))
def test_a_remedy_names_a_command_only_where_the_page_has_no_control(action):
    about = {"export": ("board", "file@0"), "salvage": ("first",)}
    settings = ("variant", "deal", "cells", "house_rules", "into", "start", "jobs", "reading")
    said = what_to_do(None, Remedy(action, about.get(action, settings)))
    assert ("`" in said or "--" in said) == (action in ("reindex", "salvage"))
    assert bool(said) == (action not in ("list-moves", "list-lines", "audit", "name-file"))
    page = files("cardlog.cli.server").joinpath("static")
    markup = "".join(page.joinpath(name).read_text() for name in ("library.html", "served.html"))
    for control in re.findall("“(.*?)”", said):
        assert f">{control}" in markup or control in [words.title for words in FORMATS.values()]


def test_the_page_has_words_for_every_format():
    assert FORMATS.keys() == writers().keys()


def test_it_signs_with_the_name_that_the_database_has_now(serve, game, library):
    server = serve()
    assert call(server, "follow", game="first")[1]["you"] == library.repository().signature
    library.whoami("south")
    call(server, "note", game="first", seq=1, text="mine")
    assert library.game().position().comments[0].by == "south"


def test_what_cannot_be_served_is_refused_at_once(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli(f"serve --no-browser --port {taken.getsockname()[1]}")
    assert (ran.status, "it is in use" in ran.err) == (2, True)
    assert cli("serve --no-browser nowhere").status == 2
    assert cli("serve --port 70000").status == 2
    (tmp_path / "other.db").write_text("not a database" * 100)
    assert cli("serve --no-browser --db other.db").status == 3
