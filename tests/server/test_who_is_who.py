"""Names, whose a record is, and deleted lines, all without a terminal."""

from io import BytesIO

from browsers import answer, click, press, sees, texts, wait_for_count
from cardlog.replays import Library, export, import_games, stats
from support import send

RECORD = "Variant: FreeCell\nDeal: 1\n\n1a 2b"


def paste(page, text):
    page.click("#open-import")
    page.fill("#import-form textarea", text)
    click(page.locator("#import"), "Import")


def test_a_new_name_asks_whether_it_is_still_you_and_an_old_one_is_claimed(visit, library):
    library.whoami("Nroth")
    library.new("freecell", 1).move("1a")
    page = visit()

    def is_yours(name):
        sees(page, f"Playing as {name}")
        library.refresh()
        return library.summary().yours

    answer(page, "#whoami", "North")
    sees(page, "Is this still you, Nroth?")
    click(page, "Yes, still me")
    assert is_yours("North")
    answer(page, "#whoami", "South")
    click(page, "No, someone else")
    assert not is_yours("South")
    page.click("#whoami")
    click(page, "Claim an old name")
    page.fill("#answer", "north")
    click(page, "Claim it")
    sees(page, "What north played is yours, in 1 game.")
    assert is_yours("South")


def test_a_record_counts_for_no_one_until_it_is_claimed(visit, library):
    page = visit()
    paste(page, RECORD)
    sees(page, "It names no player, so it counts for no one.")
    assert not library.summary().yours
    click(page, "It is mine")
    sees(page, "Read with Played by: Me")
    page.wait_for_selector("#reports .working", state="detached")
    assert [game.yours for game in library.games()] == [True]

    page.click("#import-form summary")
    page.fill("#import-form [name=player]", "west")
    page.fill("#import-form textarea", RECORD.replace("Deal: 1", "Deal: 2"))
    click(page.locator("#import"), "Import")
    sees(page, "Read with Or by: west")
    page.wait_for_selector("#reports .working", state="detached")
    assert [part.player for part in library.summary().players] == ["west"]


def test_importing_an_example_gives_you_no_win(visit, library):
    page = visit()
    click(page.locator("[data-variant=doublet-cell]"), "Watch a win")
    click(page, "Import it")
    sees(page, "Added")
    assert (len(list(library.games())), [row.wins for row in stats(library.games())]) == (1, [])


def test_an_unnamed_friends_line_and_note_are_not_yours(visit, library):
    friend = Library(":memory:")
    friend.new("freecell", 1, name="first").move("1a").position.game.note("theirs")
    send(friend.game(), library)
    page = visit()
    sees(page, "By an unnamed player")
    page.click("#games a")
    sees(page, "theirs")
    assert page.locator(".note button").count() == 0
    assert page.get_attribute("#rename", "aria-disabled") == "true"


def test_a_later_copy_of_your_own_game_is_no_answer(visit, library):
    import_games(library, BytesIO(RECORD.encode()), mine=True, name="first")
    page = visit()
    page.click("#open-import")
    page.click("#import-form summary")
    page.fill("#import-form [name=into]", "first")
    page.select_option("#import-form [name=mine]", "yes")
    page.fill("#import-form textarea", f"{RECORD} 3c 4d")
    click(page.locator("#import"), "Import")
    sees(page, "You played 2 moves")
    assert page.locator(".pill.answer").count() == 0
    click(page, "Open")
    wait_for_count(page, "4 / 4")


def test_a_note_that_went_with_a_friends_line_can_be_withdrawn(visit, library):
    north = Library(":memory:", player="north")
    game = north.new("freecell", 1, name="first")
    game.add_line("idea", ["2a"])
    send(game, library)
    library.game().note("mine", library.game().position("idea", 1))
    game.delete_line("idea")
    page = visit()
    paste(page, export(game))
    sees(page, "north deleted the line “idea”. “More” has 1 note of yours")
    click(page, "Open")
    page.click("#more")
    assert texts(page, "#deleted button") == ["Restore idea (1 move)", "Withdraw your note mine"]
    page.click("#deleted button:has(q)")
    page.wait_for_selector("#deleted q", state="detached")
    assert library.game().deleted_lines()[0].comments == ()
    press(page, "#open-export")
    click(page, "Save")
    sees(page, "It also has the moves of 1 deleted line.")
