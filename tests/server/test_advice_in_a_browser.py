"""Hints, verdicts, reviews and practice in the served page."""

from browsers import (
    DRAWN,
    Mouse,
    answer,
    assert_shows,
    cards,
    click,
    press,
    sees,
    stacks,
    texts,
    wait_for_count,
)
from cardlog.replays import bundled_games, import_games, review
from support import win


def test_hint_and_verdicts(visit, lost):
    page = visit("lost@24")
    press(page, "#auto")
    press(page, "#verdicts")
    sees(page, "Still win:")
    page.click("#forward")
    sees(page, "Lose:")
    page.click("#back")
    sees(page, "Still win:")
    losing = lost.position(at=25).move
    page.keyboard.type(losing.source)
    assert page.locator(".target.unwinnable").count() > 0
    page.keyboard.press("Escape")
    page.keyboard.press("i")
    sees(page, "wins in")
    assert page.locator(".suggested").count() == 2
    page.keyboard.press("Enter")
    sees(page, "(hint)")
    lost.refresh()
    assert (lost.position().at, lost.position().help) == (25, "hint")


def test_a_review_shows_why_on_the_board_and_what_would_have_won(visit, lost):
    why = review(lost.position()).analysis.why
    page = visit("lost")
    click(page, "Find out why")
    sees(page, "Lost at move 25 of 29; none wasted; par 65 single moves, the shortest.")
    sees(page, why.text)
    assert_shows(page, lost.position(at=25))
    assert cards(page, ".stuck") == sorted(why.stuck) == ["3H", "6C", "6D", "9S"]
    assert page.text_content("#caption .mark") == " This move threw the win away."
    assert texts(page, "#advice button .chip") == [f"{card}\ufe0e" for card in ("8♣", "8♥", "Q♥")]
    page.locator("#advice button:has(.chip)").first.click()
    assert_shows(page, lost.position(at=24))
    assert (cards(page, ".stuck"), cards(page, ".card.suggested")) == ([], ["8C"])
    assert lost.refresh()
    assert lost.position("main", 25).mark == "losing"


def test_a_review_never_speaks_of_moves_that_it_did_not_see(visit, library, lost):
    game = library.new("doublet-cell", lost.start.deal, name="first")
    game.move(*lost.position().moves[:24])
    page = visit("first")
    page.click("#review")
    sees(page, "Still winnable after move 24")
    game.resign()
    sees(page, "The game is lost, but this line is still winnable after move 24")
    game.move(*lost.position().moves[24:])
    sees(page, "The line has changed since its review.")
    assert "winnable" not in page.inner_text("#board")
    game.rename_line("main", "old")
    click(page, "Review again")
    sees(page, "Review of old. Lost at move 25")


def test_practice_is_blind_and_says_nothing_stale(visit, lost):
    review(lost.position()).save()
    page = visit("lost")
    press(page, "#auto")
    click(page, "Try move 25 again, blind")
    sees(page, "This could still be won.")
    before = lost.position("main", 24)
    assert page.evaluate(DRAWN) == stacks(before)
    assert page.locator(".fork, .mark").count() == 0
    assert page.text_content("#result") == "Practice"
    Mouse(page).play(before.board, lost.position("rescue", 25).move, by_dragging=False)
    sees(page, "That keeps the win.")
    page.click("#undo")
    sees(page, "This could still be won.")
    for step in lost.position("main", 29).steps(25):
        Mouse(page).play(step.seek(step.at - 1).board, step.move, by_dragging=True)
        sees(page, "That cannot be won." if step.at < 29 else "This try is lost.")
        page.wait_for_url(f"**@{step.at}")
    click(page, "Back to the game")
    assert_shows(page, lost.position("main", 25))
    lost.refresh()
    assert [line.name for line in lost.lines()] == ["main", "rescue"]


def test_a_hint_in_practice_is_help_in_the_game(visit, lost):
    page = visit("lost")
    press(page, "#practise")
    sees(page, "This could still be won.")
    page.click("#hint")
    sees(page, "wins in")
    assert lost.move("3c", at=24).position.help == "hint"


def test_hints_along_a_try_are_help_on_each_of_its_moves(visit, library, lost):
    page = visit("lost")
    press(page, "#auto")
    press(page, "#practise")
    sees(page, "This could still be won.")
    page.keyboard.press("Home")
    played = []
    for at in range(1, 9):
        page.click("#hint")
        click(page, "Play it")
        wait_for_count(page, f"{at} / ")
        played.append(page.text_content("#caption code"))
    library.whoami("south")  # a first name takes the hints with it
    own = lost.position("main", 8).moves
    end = lost.move(*played, at=0).position
    assert end.moves != own
    assert all(step.help for step in end.steps(1))


def test_anonymous_play_is_yours_once_you_have_a_name(visit, library):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number, name="first")
    game.take_verdicts()
    game.move(*moves[:-1])
    library.whoami("north")
    page = visit("first")
    answer(page, "#resign")
    sees(page, "Resigned")
    page.keyboard.type(moves[-1])
    sees(page, "1 move with help")
    assert page.text_content("#result") == "Won"


def test_a_question_that_failed_is_asked_again(visit, library):
    import_games(library, bundled_games()["doublet-cell-win"], name="won")
    page = visit()
    page.route("**/api/par", lambda route: route.abort(), times=1)
    page.click("#games a")
    sees(page, "par 69")


def test_practice_goes_through_every_game_and_then_says_so(visit, library, lost):
    library.new("freecell", 1, name="idle").move("1a ab 1a")
    page = visit()
    page.click("#practise-all")
    sees(page, "This could still be won.")
    assert page.text_content("#name") == "lost"
    lost.rename("gone")
    click(page, "Next")
    sees(page, "Reach the same board in 1 single move, not 2.")
    assert page.text_content("#name") == "idle"
    page.click("#hint")
    click(page, "Play it")
    sees(page, "That is the same board, 1 single move sooner.")
    click(page, "Next")
    sees(page, "There is no more to practise in your games.")


def test_a_search_for_practice_that_is_cancelled_opens_nothing(visit, lost):
    page, held = visit("lost"), []
    page.route("**/api/practise", lambda route: held.append(route))
    with page.expect_request("**/api/practise"):
        press(page, "#practise")
    with page.expect_event("requestfailed"):
        click(page, "Cancel")
    assert page.url.endswith("#lost:main@29")
