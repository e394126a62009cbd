"""The server as any program on this machine meets it."""

import json
import os
import signal
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest

from cardlog.cli.server import guard
from cardlog.cli.server.messages import MAX_BODY
from cardlog.replays import audit, bundled_games, import_games
from support import CARDLOG


def request(server, path, body=None, headers=(), secret=None):
    address = urlsplit(server.root)
    with closing(HTTPConnection(address.hostname, address.port, timeout=30)) as connection:
        root = address.path if secret is None else secret
        connection.request("GET" if body is None else "POST", root + path, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def call(server, name, **fields):
    status, body, _ = request(server, f"api/{name}", json.dumps(fields))
    return status, json.loads(body)


@pytest.fixture
def game(library):
    return library.new("freecell", 1, name="first")


def test_only_its_own_page_with_the_secret_is_answered(serve, game):
    server = serve()
    address = urlsplit(server.root)
    move = json.dumps({"game": "first", "seq": 1, "line": "main", "at": 0, "text": "1a"})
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
    assert call(server, "move", game="first", seq=1, at=10**30, text="1a")[0] == 400
    assert call(server, "new", variant="freecell", deal=10**30)[0] == 400
    assert call(server, "new", variant="freecell", rules="piles=99")[0] == 400
    assert call(server, "export", game="first", format="../x")[0] == 400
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


def test_a_move_against_a_stale_board_is_refused(serve, game):
    server, seen = serve(), {"game": game.id, "seq": 1, "line": "main", "at": 0}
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
    status, answer = call(server, "move", **seen | {"seq": 2, "at": 1, "known": 2}, text="1b")
    assert (status, answer["look"], len(answer["view"]["steps"])) == (200, ["main", 2], 2)
    assert (game.refresh(), game.board.cells[:2]) == (True, ("6S", "6D"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_what_was_acknowledged_outlives_the_server(serve, game, library, how):
    server = serve()
    assert call(server, "move", game="first", seq=1, text="1a")[0] == 200
    assert server.stop(how) == (-how, "")
    [report] = audit(library=library)
    assert (report.verdict, report.moves) == ("legal", 1)


def test_a_review_carries_par_and_why(serve, library):
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost")
    _, found = call(serve(), "review", game="lost")
    assert found["summary"].endswith("par 65 single moves, the shortest.")
    why = found["why"]
    assert (found["par"], found["atLeast"], why["at"], why["mostHome"]) == (65, 65, 25, 19)
    assert [move[3] for move in why["furthest"]] == ["7d", "7h", "7h"]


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


def test_the_list_is_paged_filtered_and_sent_only_when_it_changes(serve, library):
    server = serve()
    empty = call(server, "list")[1]
    assert (empty["total"], library.path.exists()) == (0, False)
    for number in range(1, 53):
        library.new("freecell" if number % 2 else "seahaven", number)
    first = call(server, "list", revision=empty["revision"])[1]
    assert (first["total"], first["pages"], first["games"][0]["name"]) == (52, 2, "seahaven-52")
    assert [row["games"] for row in first["stats"]] == [26, 26]
    assert call(server, "list", revision=first["revision"])[1] == {}
    assert [row["deal"] for row in call(server, "list", page=7)[1]["games"]] == [2, 1]
    assert [row["deal"] for row in call(server, "list", search="SEA 5")[1]["games"]] == [52, 50]
    call(server, "resign", game="freecell-1", seq=1)
    lost = call(server, "list", revision=first["revision"], result="lost")[1]
    assert [row["name"] for row in lost["games"]] == ["freecell-1"]


def test_it_signs_with_the_name_that_the_database_has_now(serve, game, library):
    server = serve()
    assert call(server, "follow", game="first")[1]["player"] is None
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
