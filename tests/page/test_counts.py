"""An exported page works out results, counts and dead ends itself, and is held to the library."""

import json
import random

import pytest

from browsers import answer, click, jot, sees, texts
from cardlog.engine import deal, decide, legal_moves, play
from cardlog.engine.dead_ends import is_dead_end
from cardlog.engine.wording import plural
from cardlog.replays import Library
from cardlog.replays import page as board_files
from cardlog.replays.library.session import same_position
from cardlog.replays.page import view
from support import ROOT, send, win
from visiting import take

# One call for all the keys, as the test presses thousands. It gives what the page then shows.
PRESS = """(keys) => {
  for (const key of keys) {
    const event = new KeyboardEvent("keydown", { key, shiftKey: key === "U", bubbles: true });
    document.body.dispatchEvent(event);
  }
  const dimmed = [...document.querySelectorAll("[aria-disabled=true]")].map(({ id }) => id);
  return [parseInt(count.textContent), dimmed];
}"""
FOLLOW = """(newURL) => dispatchEvent(new HashChangeEvent("hashchange", { newURL }))"""


class TwoWays:
    """South does each thing on the page, and in a library that has the same game."""

    def __init__(self, page, game, auto):
        self.page, self.game, self.auto = page, game, auto
        self.here = game.position("main", 0)
        self.press("Home", *"s" * (not auto))

    def press(self, *keys):
        self.at, self.dimmed = self.page.evaluate(PRESS, keys)

    def move(self, move):
        self.press(*move.source, *move.target)
        self.here = self.game.move(move, auto=self.auto, at=self.here).position

    def undo(self):
        self.press("u")
        self.game.switch(self.here)
        self.here = self.game.undo()

    def redo(self):
        self.press("U")
        self.here = self.game.redo()

    def step_back(self, moves):
        self.press(*["ArrowLeft"] * moves)
        self.here = self.here.seek(max(self.here.at - moves, 0))

    def look_at(self, line, at):
        self.page.evaluate(FOLLOW, f"page:#{line}@{at}")
        self.press()
        self.here = self.game.position(line, at)

    def delete_line(self):
        """Only on the page, since in a library it changes no result."""
        self.page.dispatch_event("#delete-line", "click")
        self.page.dispatch_event("#yes", "click")
        self.look_at("main", 0)


def act_at_random(south, chance, theirs):
    """Do one thing, and give its name."""
    moves = list(legal_moves(south.here.board))
    what = chance.choice([*["move"] * 8, *["undo", "redo", "back"] * 2, "look", "delete"])
    if what == "move" and moves:
        # From few choices, so that moves are often made again.
        few = [move for move in moves if move.target in "hab"][:4] or moves
        south.move(chance.choice(few))
    elif what in ("undo", "redo") and what not in south.dimmed:
        if what == "redo" and not same_position(south.game.position(), south.here):
            return None  # a library can redo only its last undo
        getattr(south, what)()
    elif what == "back":
        south.step_back(chance.randint(1, 3))
    elif what == "look":
        line = chance.choice(theirs)
        south.look_at(line.name, chance.randint(0, min(line.length, 5)))
    elif what == "delete" and "delete-line" not in south.dimmed:
        south.delete_line()
    else:
        return None
    assert south.at == south.here.at
    return what


def part(game):
    return next(each for each in game.players if each.player == "south")


def test_random_play_counts_the_same_on_a_page_and_in_a_library(watch):
    number, winning = win("doublet-cell")
    seen = set()
    for seed in range(6):
        chance, to_win, auto = random.Random(seed), seed % 2, seed % 4 == 2
        north, own = Library(":memory:", player="north"), Library(":memory:", player="south")
        left = winning[-24:] if to_win else winning
        board = play(deal("doublet-cell", number), *winning[: -len(left)])
        game = north.new("doublet-cell", board=board)
        game.move(*left[: 1 if auto else 3], auto=auto)
        game.undo()
        game.redo()
        if seed % 4 < 2:
            game.add_line("solution", left[1:-1], 1, solver=True)
        send(game, own)
        page = watch(game.position())
        south = TwoWays(page, own.game(), auto)
        seen.update(act_at_random(south, chance, game.lines()) for _ in range(40))
        south.look_at("main", 0)
        for word in left if to_win else ():
            south.move(decide(south.here.board, word))
        while moves := [] if south.here.at > 40 else list(legal_moves(south.here.board)):
            south.move(chance.choice(moves))

        expected = part(south.game)
        if to_win:
            hints = f"{plural(expected.hints, 'move')} with help" if expected.hints else "No help"
            said = f"{hints} and {plural(expected.takebacks, 'take-back')} in this game."
            assert page.text_content("#prompt").startswith(said), seed
        badge = {"won": "Won by south", "lost": "You lost", "playing": "Unfinished"}
        assert part(take(north, page)) == expected, seed
        assert page.text_content("#result") == badge[expected.result], seed
        seen.update([expected.result, expected.hints and "helped"])
        seen.update([expected.takebacks > expected.undos and "replaced"])
    assert seen >= {"undo", "redo", "back", "look", "delete", "won", "lost", "replaced", "helped"}


def losing(board, unlike):
    """Moves at random that lose, and do not begin with `unlike`."""
    chance = random.Random(1)
    while True:
        now, words = board, []
        while len(words) < 20 and (moves := list(legal_moves(now))):
            now = play(now, move := chance.choice(moves))
            words.append(move.source + move.target)
        if not moves and words[0][0] != unlike[0]:
            return words


@pytest.mark.parametrize("how", ["delete", "main", "offer"])
def test_starting_again_after_a_loss_is_a_take_back(watch, library, how):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number)
    page = watch(game.position())
    page.keyboard.type("s")
    for word in losing(game.board, moves[0]):
        page.keyboard.type(word)
    assert page.text_content("#result") == "Lost"
    if how == "delete":
        answer(page, "#delete-line")
    elif how == "main":
        page.select_option("#lines", index=0)
    else:
        click(page, "Start again")
    page.evaluate(PRESS, [key for move in moves for key in move])
    sees(page, "No help and 1 take-back in this game.")
    assert (part(take(library, page)).result, part(library.game()).takebacks) == ("won", 1)


def random_games(variant, games):
    """The last few boards of games played at random."""
    chance = random.Random(36)
    for _ in range(games):
        boards = [deal(variant, chance.randint(1, 9999))]
        while len(boards) < 40 and (moves := list(legal_moves(boards[-1]))):
            boards.append(play(boards[-1], chance.choice(moves)))
        yield from boards[-5:]


def test_the_page_finds_the_librarys_dead_ends(browser):
    boards = [*random_games("doublet-cell", 100), *random_games("freecell", 10)]
    for row in map(json.loads, (ROOT / "benchmarks/hasty.jsonl").read_text().splitlines()[:10]):
        moves = [f"{source}-{target}v{count:x}" for source, target, count in row["moves"]]
        boards.append(play(deal("bakers-two-deck", row["deal"]), *moves))
    tab = browser.new_page()
    tab.add_script_tag(content=board_files.source("dom.js", "rules.js"))
    found = tab.evaluate(
        "(all) => JSON.parse(all).map(([by, slots]) => new Board(by, readSlots(slots)).isDeadEnd)",
        json.dumps([[view.rule_values(board.rules), view.slots(board)] for board in boards]),
    )
    assert found == list(map(is_dead_end, boards))
    assert 20 < sum(found) < len(found) - 20


def test_a_dead_end_is_said_with_a_way_out(watch, library):
    board = next(filter(is_dead_end, random_games("doublet-cell", 100)))
    game = library.new("doublet-cell", board=board)
    page = watch(game.position())
    sees(page, "Dead end: no card can go home again.")


def test_a_resigned_game_is_not_unfinished(watch, library):
    game = library.new("freecell", 1)
    game.move("1a")
    game.resign()
    assert texts(watch(game.position()), "#result, #lines option") == [
        "Resigned",
        "main · 1 move, resigned",
    ]


def test_a_second_person_at_the_same_browser_sends_only_their_own_play(watch, library):
    number, moves = win("doublet-cell")
    page = watch(library.new("doublet-cell", number).position())
    page.evaluate(PRESS, ["s", "1", "a", "u", *(key for move in moves for key in move)])
    jot(page, "south's")
    take(library, page)
    page.keyboard.press("Home")
    page.keyboard.type("7d")
    page.click("#open-reply")
    page.fill("#player", "west")
    sees(page, "This leaves out what south sent from this browser.")
    click(page, "Close")
    game = take(library, page)
    assert [(p.player, p.result, p.takebacks, p.moves) for p in game.players] == [
        ("south", "won", 1, len(moves)),
        ("west", "playing", 0, 1),
    ]
    assert [note.by for line in game.lines() for note in line.comments] == ["south"]
    page.click("#open-reply")
    page.fill("#player", "SOUTH")
    assert texts(page, "#carried li") == [f"{len(moves)} moves, 1 note on line reply"]


def test_a_corrected_name_stays_one_player(watch, library):
    page = watch(library.new("freecell", 1).position())
    page.keyboard.type("1au2a")
    jot(page, "mine")
    take(library, page)
    page.keyboard.type("3b")
    page.click("#open-reply")
    page.fill("#player", "Sue")
    click(page, "That was me")
    click(page, "Close")
    game = take(library, page)
    assert [(one.player, one.takebacks, one.moves) for one in game.players] == [("Sue", 1, 2)]
    assert [(line.by, len(line.notes)) for line in game.lines()] == [(None, 0), ("Sue", 1)]


def test_an_unnamed_senders_counts_are_not_the_visitors(watch, library):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", board=play(deal("doublet-cell", number), *moves[:-2]))
    game.move(*moves[-2:])
    game.undo()
    game.redo()
    page = watch(game.position(), "#@end")
    sees(page, "The winner had no help and 1 take-back in this game.")
    page.evaluate(PRESS, ["Home", "s", *"".join(moves[-2:])])
    sees(page, "No help and no take-backs in this game.")


def test_take_backs_on_a_page_add_to_those_made_elsewhere(watch, library):
    library.whoami("South")
    game = library.new("freecell", 1)
    game.move("1a")
    game.undo()
    game.move("2a")
    page = watch(game.position())
    page.keyboard.type("3a")
    for _ in range(2):
        assert [(one.takebacks, one.undos) for one in take(library, page).players] == [(2, 1)]
