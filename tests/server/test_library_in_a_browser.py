"""What is around the served board, in Chromium: the list, statistics, New game, Import, Export."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager
from io import BytesIO

import pytest

from browsers import DRAWN, assert_shows, click, release, sees, stacks, texts, wait_for_count
from cardlog.cli.server.game_list import PAGE
from cardlog.replays import (
    Library,
    bundled_games,
    export,
    grade,
    import_games,
    read_game,
    review,
    solve,
)
from cardlog.replays.formats import writers
from support import TESTS

MARKUP = "<img src=x onerror=alert(1)> &amp;"
SAVE = "pysol-2.21-freecell-long-redo.pso"
CLIPBOARD = ["clipboard-read", "clipboard-write"]
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def lists(page, *names):
    """Wait until the list has these games, in this order."""
    page.wait_for_function(
        """(names) => !document.getElementById("game-list").hidden &&
          [...games.querySelectorAll(".row-name bdi")].map((e) => e.textContent) + "" === names""",
        arg=",".join(names),
    )


def row(page, name):
    return page.locator("#games li").filter(has=page.get_by_text(name, exact=True))


def polls(page, route="list"):
    """Wait until the page has had a whole look at the library since now."""
    for _ in range(2):
        with page.expect_response(f"**/api/{route}"):
            pass


def answer_of(friend, game, moves="", note=None):
    """The log that a friend sends back."""
    theirs = Library(":memory:", player=friend)
    import_games(theirs, BytesIO(export(game).encode()))
    copy = theirs.game()
    if moves:
        copy.move(moves)
    if note:
        copy.note(note)
    return export(copy)


def take_in(library, text):
    import_games(library, BytesIO(text.encode()))


def drop(page, files):
    page.evaluate(
        """(files) => {
          const dataTransfer = new DataTransfer();
          for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(files.items()),
    )


def report_on(page, name):
    return page.locator("#reports > section").filter(has_text=name)


def open_export(page):
    page.wait_for_selector("#board:visible")
    page.dispatch_event("#open-export", "click")
    page.wait_for_selector("#export[open]")


def saved(page, format):
    page.check(f"#export [value={format}]")
    with page.expect_download() as saving:
        click(page, "Save")
    return saving.value.path().read_bytes()


@contextmanager
def locked(library):
    with closing(sqlite3.connect(library.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


# The first screen


@pytest.mark.parametrize("title", ["Baker's Two-Deck", "Doublet Cell"])
def test_one_click_deals_a_winnable_game_under_the_name_that_was_typed(visit, library, title):
    page = visit()
    sees(page, "Solitaire that keeps every move")
    page.fill("#your-name", "north")
    click(page, f"Play {title}")
    page.wait_for_selector("#board:visible")
    game = library.game()
    assert_shows(page, game.position())
    assert export(game, "text").startswith(f"Variant: {title}")
    assert (game.start.player, solve(game.board).verdict) == ("north", "winnable")
    page.click("#to-list")
    lists(page, game.name)
    assert not page.is_visible("#first-screen")


def test_an_example_is_watched_and_stored_only_on_request(visit, library):
    page = visit()
    click(page.locator("[data-variant=doublet-cell]"), "Watch a win")
    wait_for_count(page, "2 / 85")
    page.keyboard.press("Home")
    assert_shows(page, read_game(bundled_games()["doublet-cell-win"]).position(at=0))
    assert not library.path.exists()
    click(page, "Import it")
    click(page, "Open")
    page.wait_for_url("**/#doublet-cell-2217:main@85")
    assert library.game().result == "won"


def test_a_name_being_typed_outlasts_the_first_game_from_elsewhere(visit, library):
    page = visit()
    page.fill("#your-name", "nor")
    library.new("freecell", 1, name="first")
    lists(page, "first")
    page.keyboard.type("th\n")
    sees(page, "Playing as north")
    page.wait_for_selector("#invitation", state="hidden")
    page.click("#whoami")
    library.whoami("east")
    sees(page, "Playing as east")
    assert page.input_value("#answer") == "north"
    page.fill("#answer", MARKUP)
    page.click("#yes")
    click(page, "No, someone else")
    sees(page, f"Playing as {MARKUP}")


# The list


def test_the_latest_activity_is_on_top_with_its_date_and_board(visit, library, monkeypatch):
    with monkeypatch.context() as past:
        past.setattr("cardlog.events.storage.repository.now", lambda: 1_000_000_000)
        old = library.new("freecell", 1, name="old")
        library.new("seahaven", 2, name="other", house_rules={"empty-pile": "none"})
        page = visit(timezone_id="UTC", locale="en-US")
        lists(page, "other", "old")
    assert texts(page, "#games time") == ["Sep 9, 2001"] * 2
    assert "An empty pile takes: nothing" in row(page, "other").inner_text()
    # A record has no times of its own.
    import_games(library, bundled_games()["doublet-cell-win"], name="record")
    lists(page, "record", "other", "old")
    assert row(page, "record").locator("time").inner_text().startswith("Imported today")
    row(page, "record").locator(".miniature svg").wait_for()
    assert "".join(row(page, "record").locator("text").all_text_contents()) == "KKKK"
    before = row(page, "old").locator(".miniature").inner_html()
    old.move("1a")
    lists(page, "old", "record", "other")
    page.wait_for_function(
        "(was) => games.querySelector('.miniature').innerHTML !== was", arg=before
    )


def test_search_looks_in_notes_and_follows_other_writers(visit, library):
    first, second = (library.new("freecell", n, name=name) for n, name in [(1, "a"), (2, "b")])
    first.note("A tricky Ending")
    page = visit()
    page.fill("#filters [name=find]", "tricky end")
    lists(page, "a")
    second.note("tricky endgame")
    lists(page, "b", "a")
    page.keyboard.type("g")
    lists(page, "b")
    page.select_option("#filters [name=show]", "won")
    sees(page, "No game fits.")
    click(page, "Show all games")
    lists(page, "b", "a")


@pytest.mark.parametrize("moves", ["2c 3d", ""])
def test_an_answer_is_marked_until_it_is_opened_at_what_arrived(visit, library, moves):
    library.whoami("north")
    game = library.new("freecell", 1, name="first")
    game.move("1a 1b")
    text = answer_of("south", game, moves, "look")
    game.undo(2)
    page = visit()
    lists(page, "first")
    take_in(library, text)
    sees(page, "New answer")
    page.wait_for_selector(".unread")
    page.click("#games a")
    game.refresh()
    assert_shows(page, game.position(game.lines()[-1].name, 3 if moves else 2))
    assert not library.summary("first").new
    page.go_back()
    page.wait_for_selector("#games li:not(.unread)")


def test_the_result_is_yours_and_others_are_named(visit, library):
    library.whoami("north")
    *moves, last = read_game(bundled_games()["doublet-cell-win"]).position().moves
    game = library.new("doublet-cell", 2217, name="shared")
    game.move(*moves)
    take_in(library, answer_of(MARKUP, game, last))
    take_in(library, export(Library(":memory:", player="east").new("freecell", 1, name="theirs")))
    page = visit()
    assert row(page, "shared").locator(".row-ending .pill").inner_text() == "Unfinished"
    assert f"With {MARKUP} (won)" in row(page, "shared").inner_text()
    assert "By east" in row(page, "theirs").inner_text()
    assert page.locator("img").count() == 0


def test_the_list_keeps_its_filters_page_and_scroll(visit, library):
    for number in range(1, 2 * PAGE + 6):
        library.new("freecell", number)
    library.new("seahaven", 1)
    page = visit()
    page.select_option("#filters [name=variant]", "freecell")
    page.fill("#filters [name=find]", "free")
    page.wait_for_url("**/#-games?find=free&variant=freecell")
    click(page, "Older")
    sees(page, "65 games, page 2 of 3")
    watched = row(page, "freecell-20")
    watched.evaluate("(row) => row.scrollIntoView({ block: 'center' })")
    top = watched.bounding_box()["y"]

    def is_as_it_was():
        page.wait_for_selector("#games a:visible")
        polls(page)
        assert page.url.endswith("#-games?find=free&variant=freecell&page=2")
        assert page.input_value("#filters [name=find]") == "free"
        assert watched.bounding_box()["y"] == pytest.approx(top, abs=1)

    for come_back in (page.go_back, lambda: (page.reload(), page.click("#to-list"))):
        watched.locator("a").click()
        page.wait_for_url("**/#freecell-20:main@0")
        come_back()
        is_as_it_was()
    page.reload()
    is_as_it_was()
    library.new("freecell", 99)
    sees(page, "66 games")
    is_as_it_was()


def test_a_refresh_drops_neither_the_focus_nor_half_a_click(visit, library):
    first, second = (library.new("freecell", n, name=name) for n, name in [(1, "a"), (2, "b")])
    page = visit()
    page.get_by_label("Rename a").focus()
    first.move("1a")
    lists(page, "a", "b")
    assert page.evaluate("document.activeElement.ariaLabel") == "Rename a"
    row(page, "a").locator(".miniature").hover()
    page.mouse.down()
    second.move("1a")
    polls(page)
    page.mouse.up()
    page.wait_for_url("**/#a:main@1")


def test_a_game_is_renamed_by_its_id_and_a_refusal_keeps_the_text(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit()
    click(page, "Rename first")
    game.rename("moved")
    other = library.new("freecell", 2, name="first")
    lists(page, "first", "moved")
    page.click("#yes")
    sees(page, "There is already a game 'first'.")
    assert page.input_value("#answer") == "first"
    page.fill("#answer", "<b>50% é")
    page.click("#yes")
    lists(page, "first", "<b>50% é")
    assert (library.game("<b>50% é").id, library.game("first").id) == (game.id, other.id)


def test_hiding_and_bringing_back(visit, library):
    library.new("freecell", 1, name="a")
    library.new("freecell", 2, name="b")
    page = visit()
    click(page, "Hide b")
    lists(page, "a")
    assert texts(page, "#games a:focus bdi") == ["a"]
    library.hide("a")
    sees(page, "All your games are hidden.")
    click(page, "Show 2 hidden")
    lists(page, "b", "a")
    click(page, "Bring back a")
    lists(page, "b")
    assert [game.name for game in library.games()] == ["a"]


def test_an_address_that_makes_no_sense_leads_to_the_list(visit, library):
    library.new("freecell", 1, name="a")
    page = visit()
    for hash in ("-games?variant=none&show=%ff&page=99", "-games?page=-3", "nowhere"):
        page.evaluate("(hash) => { location.hash = hash; }", hash)
        page.wait_for_url(page.server.root)
        lists(page, "a")
    sees(page, "There is no game 'nowhere'.")


def test_nothing_is_wider_than_a_phone(visit, library):
    page = visit(**PHONE)

    def fits():
        boxes = "[document.documentElement, ...document.querySelectorAll('dialog[open]')]"
        assert page.evaluate(f"{boxes}.map((e) => e.scrollWidth - e.clientWidth)") in ([0], [0, 0])
        assert page.evaluate("innerWidth") == 390

    sees(page, "Solitaire that keeps")
    fits()
    library.whoami("w" * 100)
    library.new("freecell", 1, name="m" * 100).resign()
    lists(page, "m" * 100)
    fits()
    for opener, shown in [("#to-stats", "#stats svg"), ("#open-new", "#new-rules li")]:
        page.tap(opener)
        page.wait_for_selector(shown)
        fits()
    click(page, "Cancel")
    drop(page, {"n" * 200: "Deal: 1\n\n12"})
    page.wait_for_selector("#reports .table")
    fits()


# Statistics


def test_statistics_say_what_the_command_says(visit, library, cli):
    library.whoami("north")
    import_games(library, bundled_games()["doublet-cell-win"], mine=True)
    review(library.game().position()).save()
    theirs = Library(":memory:", player="south").new("doublet-cell", 5)
    theirs.resign()
    take_in(library, export(theirs))
    page = visit()
    page.click("#to-stats")
    sees(page, "This leaves out 1 game of other people.")
    library.new("doublet-cell", 1).resign()

    def agrees(command, rate):
        sees(page, f"{rate}%win rate")
        total = json.loads(cli(command).out)
        keys = ("games", "wins", "losses", "streak", "best_streak", "moves", "takebacks", "hints")
        counts = [str(total[key]) for key in keys]
        assert texts(page, "#stats dd")[:-3] == [*counts, "1 win", f"{total['over_par']:.1f}"]

    agrees("stats --json", 50)
    told = page.get_attribute("#stats svg", "aria-label")
    assert told == "Win rate: 100% after 1 game, 50% after 2 games."
    page.click("#stats-everyone")
    page.reload()
    agrees("stats --json --everyone", 33)


# New game


def test_a_new_game_takes_cells_and_house_rules_and_the_next_has_none(visit, library):
    page = visit()
    page.click("#open-new")
    page.select_option("#new [name=variant]", "eight-off")
    sees(page, "An empty pile takes only a king or its run.")
    page.fill("#new [name=cells]", "2")
    click(page, "Deal")
    page.wait_for_selector("#new .trouble:has-text('Eight Off needs at least 7 cells')")
    page.fill("#new [name=cells]", "9")
    page.fill("#new [name=deal]", "5")
    page.fill("#new [name=name]", "mine")
    page.click("#new summary")
    page.get_by_label("An empty pile takes").first.select_option(label="nothing")
    sees(page, "An empty pile takes nothing.")
    page.click("#new summary")
    sees(page, "An empty pile takes: nothing")
    library.new("freecell", 1, name="mine")
    lists(page, "mine")
    click(page, "Deal")
    sees(page, "There is already a game 'mine'.")
    page.fill("#new [name=name]", "ours")
    click(page, "Deal")
    page.wait_for_url("**/#ours:main@0")
    made = library.summary("ours")
    assert (made.deal, made.cells, made.house_rules) == (5, 9, {"empty-pile": "none"})

    page.click("#to-list")
    page.click("#open-new")
    page.select_option("#new [name=variant]", "doublet-cell")
    page.select_option("#new [name=difficulty]", "hard")
    click(page, "Deal")
    page.wait_for_url("**/#doublet-cell-*")
    made = library.summary()
    assert (made.cells, made.house_rules) == (4, {})
    assert grade(library.game().board).difficulty == "hard"


def test_the_next_game_has_the_same_rules(visit, library):
    rules = {"empty-pile": "kings", "from-home": "yes"}
    library.new("freecell", 1, cells=6, house_rules=rules, name="first")
    page = visit("first")
    page.dispatch_event("#next-game", "click")
    page.wait_for_url("**/#freecell-*")
    made = library.summary()
    assert (made.variant, made.cells, made.house_rules) == ("freecell", 6, rules)


@pytest.mark.parametrize("how", ["Cancel", "Escape"])
@pytest.mark.parametrize("during", ["a search", "a wait for the database"])
def test_cancelling_deals_nothing_and_goes_nowhere(visit, library, how, during):
    library.new("freecell", 1, name="first")
    page = visit()
    page.click("#open-new")
    if during == "a search":
        page.fill("#new [name=cells]", "0")
    else:
        page.select_option("#new [name=difficulty]", "any")
    with locked(library):
        click(page, "Deal")
        sees(page, "Dealing…")
        page.wait_for_timeout(300)
        with page.expect_event("requestfailed", lambda request: request.url.endswith("/new")):
            click(page, how) if how == "Cancel" else page.keyboard.press(how)
        page.wait_for_timeout(500)
    polls(page)
    assert [game.name for game in library.games()] == ["first"]
    assert (page.url, page.is_visible("#new")) == (page.server.root, False)
    page.click("#open-new")
    assert (page.input_value("#new [name=cells]"), page.is_enabled("#new .main")) == ("", True)


def test_a_deal_that_cannot_be_won_goes_on_saying_so(visit):
    page = visit()
    page.click("#open-new")
    page.select_option("#new [name=variant]", "doublet-cell")
    page.fill("#new [name=deal]", "5")
    click(page, "Deal")
    page.locator("#prompt", has_text="This deal cannot be won.").wait_for()


def test_stopping_a_deal_keeps_its_fields(visit, library):
    page = visit()
    page.click("#open-new")
    page.fill("#new [name=cells]", "0")
    page.fill("#new [name=name]", "hard one")
    click(page, "Deal")
    click(page, "Stop")
    page.fill("#new [name=cells]", "8")
    click(page, "Deal")
    sees(page, "Drag a card")
    assert [(game.name, game.cells) for game in library.games()] == [("hard one", 8)]


def test_the_list_and_the_board_give_the_same_result_and_length(visit, library, lost):
    library.whoami("north")
    take_in(library, answer_of("south", lost.switch(lost.position(at=3)).game, "3d"))
    page = visit()
    lists(page, "lost")
    assert "29\xa0moves" in page.text_content("#games .row-about")
    assert texts(page, "#games .row-ending .pill") == ["Lost"]
    page.click("#games a")
    sees(page, "You lost")


# Import


def test_import_by_pasting_and_choosing(visit, library):
    page = visit(permissions=CLIPBOARD)
    page.evaluate("navigator.clipboard.writeText('Variant: FreeCell\\nDeal: 1\\n\\n1a 2b 34')")
    page.keyboard.press("Control+V")
    sees(page, "the pasted text: illegal at move 3, line 4")
    before = Library(":memory:").new("freecell", 1).move("1a 2b").position
    assert page.evaluate(DRAWN, "#reports .table") == stacks(before)
    faulty = page.locator(".faulty").evaluate_all("(all) => all.map((e) => e.dataset.card)")
    assert sorted(faulty) == ["2H", "6H"]
    page.get_by_label("The pasted text").fill("Variant: FreeCell\nDeal: 1\n\n1a 2b 3c")
    click(page, "Try again")
    sees(page, "Added “freecell-1”")
    click(page, "Clear")
    page.set_input_files("#import [name=files]", TESTS / "cases/saves" / SAVE)
    sees(page, f"{SAVE}: legal")
    click(page, "Open")
    assert_shows(page, library.game().position())


def test_what_is_said_of_one_file_is_in_view_and_applies_to_no_other(visit, library):
    page = visit()
    page.click("#open-import")
    page.click("#import-form summary")
    page.select_option("#import-form [name=variant]", "seahaven")
    page.click("#import-form summary")
    sees(page, "Variant: Seahaven")
    drop(page, {"<b>.txt": "1a 2d"})
    bare = report_on(page, "<b>.txt")
    sees(bare, "Fill in “Deal number”.")
    sees(bare, "Read with Variant: Seahaven")
    assert not re.search("--|`", page.inner_text("#reports"))
    bare.locator("[name=deal]").fill("7")
    bare.locator("[name=cell-to-cell]").select_option("no")

    drop(page, {"legal.txt": "Deal: 1\n\n1a 1b 1c 1d"})
    sees(page, "Added “freecell-1”: FreeCell deal 1,")
    library.new("freecell", 2, name="seahaven-7")
    lists(page, "seahaven-7", "freecell-1")
    click(bare, "Try again")
    sees(bare, "<b>.txt: legal")
    made = library.summary()
    assert (made.variant, made.deal, made.house_rules) == ("seahaven", 7, {"cell-to-cell": "no"})

    page.click("#import-form summary")
    page.fill("#import-form [name=cells]", "0")
    page.keyboard.press("Escape")
    polls(page)
    drop(page, {"later.txt": "Deal: 3\n\n1a"})
    sees(page, "later.txt: legal")


def test_open_goes_to_what_arrived_and_the_other_reports_stay(visit, library):
    library.whoami("north")
    first, second = (library.new("freecell", 1, name=name) for name in ("first", "second"))
    first.move("1a 1b")
    second.move("2a")
    files = {
        "one.cardlog": answer_of("south", first, "2c 3d"),
        "two.cardlog": answer_of("south", second, note=MARKUP),
        "three.txt": "no game at all",
    }
    second.move("3b")
    page = visit()
    drop(page, files)
    sees(page, "three.txt: unreadable")
    sees(page, f"south wrote at move 1 of “main”: “{MARKUP}”")
    first.refresh()
    theirs = first.lines()[-1]
    first.promote_line(theirs.name)
    first.rename("renamed")
    click(report_on(page, "one.cardlog"), "Open")
    assert_shows(page, first.position(theirs.id, 3))
    assert {game.name: game.new for game in library.games()} == {"renamed": False, "second": True}
    page.click("#to-list")
    sees(page, "three.txt: unreadable")
    click(report_on(page, "two.cardlog"), "Open")
    page.wait_for_url("**/#second:main@1")
    assert page.locator("img").count() == 0


# Export


def test_every_format_is_exported_and_only_text_is_copied(visit, library):
    game = library.new("freecell", 1, name="first")
    position = game.move("1a 1b").position
    page = visit("first")
    for format, writer in writers().items():
        open_export(page)
        page.check(f"#export [value={format}]")
        assert page.is_visible("#copy-export") != writer.binary
        content = saved(page, format)
        if format == "sqlite":
            assert content.startswith(b"SQLite format 3")
        else:
            assert (content if writer.binary else content.decode()) == export(position, format)
        page.keyboard.press("Escape")


def test_formats_that_would_be_refused_are_not_offered(visit, library):
    library.new("doublet-cell", 1, name="first")
    page = visit("first")
    open_export(page)
    offered = page.locator("#export [name=format]").evaluate_all("(all) => all.map((e) => e.value)")
    assert set(writers()) - set(offered) == {"standard", "gif"}


def test_the_position_named_is_copied_within_the_click_whatever_others_do(visit, library):
    game = library.new("freecell", 1, name="first")
    named = export(game.move("1a 1b").position, "board")
    page, held = visit("first", permissions=CLIPBOARD), []
    open_export(page)
    game.undo()
    assert_shows(page, game.move("2b 3c").position)
    assert page.inner_text("#export-what") == "first, line main-2, after move 2"
    page.evaluate("""() => {
      const write = navigator.clipboard.write.bind(navigator.clipboard);
      navigator.clipboard.write = (items) => ((window.during = window.event?.type), write(items));
    }""")
    page.route("**/api/export", lambda route: held.append(route))
    page.check("#export [value=board]")
    with page.expect_request("**/api/export"):
        click(page, "Copy")
    sees(page, "Writing…")
    assert page.evaluate("window.during") == "click"
    release(page, held)
    sees(page, "Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == named


def test_a_slow_gif_shows_that_it_is_working_and_holds_up_nothing(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a " + "ab ba " * 600)
    page, downloads = visit("first"), []
    page.on("download", lambda download: downloads.append(download))
    open_export(page)
    page.check("#export [value=gif]")
    assert page.input_value("#export [name=start]") == "202"
    click(page, "Save")
    assert_shows(page, game.move("2b").position)
    assert page.inner_text("#export .working") == "Drawing each move…"
    click(page, "Cancel")
    page.keyboard.type("3c")
    page.wait_for_url("**/#first:main@1203")
    assert downloads == []
    open_export(page)
    page.fill("#export [name=start]", "1202")
    game.refresh()
    assert saved(page, "gif") == export(game, "gif", start=1202)
