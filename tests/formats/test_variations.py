"""A text record's variations, glyphs and credit: reading them, and writing them back."""

import json
import random
from contextlib import suppress

import pytest

from cardlog.engine import InputError, RefusedError, legal_moves
from cardlog.replays import Library, export, export_to, import_games, rank
from cardlog.replays.formats import writers
from cardlog.replays.formats.native.text_moves import MAX_NESTING
from support import send, win

TOP = "Variant: FreeCell\nDeal: 1\nPlayer: north\n\n"
DEAL, WIN = win("doublet-cell")
WIN_TOP = f"Variant: Doublet Cell\nDeal: {DEAL}\nPlayer: north\n\n"


@pytest.fixture
def north():
    with Library(":memory:", player="north") as library:
        yield library


@pytest.fixture
def south():
    with Library(":memory:", player="south") as library:
        yield library


def ends(game):
    return [game.position(line.name, line.length) for line in game.lines()]


def spelt(position):
    return " ".join(step.notation for step in position.steps() if step.at)


def lines(game):
    return [spelt(end) for end in ends(game)]


def remarks(game):
    steps = [step for end in ends(game) for step in end.steps()]
    notes = {(spelt(step), note.by, note.text) for step in steps for note in step.comments}
    return notes | {(spelt(step), one.by, one.glyph) for step in steps for one in step.glyphs}


def body(text):
    return " ".join(text.partition("\n\n")[2].split())


def entries(save, text):
    standings = rank(save(text), variant="doublet-cell", deals=[int(DEAL)])
    return {row.player: (row.unaided, row.entries[0].refused) for row in standings}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("1a 2b (3b 4c) 4c", ["1a 2b 4c", "1a 3b 4c"]),
        ("1a (2a) (3a) 4b", ["1a 4b", "2a", "3a"]),
        ("1a(2a 3b(4b 5c(6c)))7b", ["1a 7b", "2a 3b", "2a 4b 5c", "2a 4b 6c"]),
        ("1a 2b (2b 3c)", ["1a 2b", "1a 2b 3c"]),
        ("1a (1a) 2b", ["1a 2b", "1a"]),
        ("(1a 2b)", ["", "1a 2b"]),
        ("1a (\n2a\n3b\n)\n4b\n\nBest wishes (and thanks)", ["1a 4b", "2a 3b"]),
        ("1. 1a 2. 2b (2. 3b 3. 4c) 3. 4c (3... 5c).", ["1a 2b 4c", "1a 3b 4c", "1a 2b 5c"]),
        ("1) 1a 2) 2b (2) 3b 3) 4c) 3) 4c", ["1a 2b 4c", "1a 3b 4c"]),
        ("1b 2c 8a (8a 87) 1d", ["1b 2c 8a 1d", "1b 2c 8a 87"]),
        ("1) 1b 2) 2c 3) 8a (3) 8a 4) 87) 4) 1d", ["1b 2c 8a 1d", "1b 2c 8a 87"]),
    ],
)
def test_a_variation_replaces_the_move_before_it(audit, written, expected):
    report = audit(TOP + written)
    assert (lines(report.game()), report.lines, report.takebacks) == (expected, len(expected), 0)
    assert lines(audit(export(report.game(), "text")).game()) == expected


@pytest.mark.parametrize("glyph", ["!", "!!", "!?", "?!", "?", "??"])
@pytest.mark.parametrize("gap", ["", " "])
def test_a_glyph_is_attached_or_apart_and_makes_no_other_game(audit, glyph, gap):
    game = audit(f"{TOP}1a{gap}{glyph} 2b{gap}{glyph}").game()
    assert remarks(game) == {("1a", "north", glyph), ("1a 2b", "north", glyph)}
    assert body(export(game, "text")) == f"1a{glyph} 2b{glyph}"
    assert game.id == audit(TOP + "1a 2b").game().id


def test_an_annotated_record_is_written_as_it_was(audit):
    written = "1a?! ({[%line safe]} 2a! 3b {safer}) 4b {[%by south] [%glyph ?]} {[%by south] hm}"
    game = audit(TOP + written).game()
    assert [line.name for line in game.lines()] == ["main", "safe"]
    assert body(export(game, "text")) == written
    assert body(export(game.position("safe"), "text")) == "2a! 3b {safer}"


def test_moves_alone_may_have_variations(audit):
    assert lines(audit("1a?! (2a 3b) 4b", deal=1).game()) == ["1a 4b", "2a 3b"]
    assert "no readings" in audit("1a (2a) 4b 5c", deal=1, reading="horne").fault.message


def test_a_record_that_release_2_read_keeps_its_id(audit):
    game = audit(TOP + "1) 6a 2) 6b {[%clk 3] (a)} 3) 6h!").game()
    assert (game.id, lines(game)) == ("0d66dc66df11b003", ["6a 6b 6h"])
    assert remarks(audit(TOP + "6a 6b! What a game").game()) == set()


@pytest.mark.parametrize(
    ("written", "message", "column"),
    [
        ("1a (2a (3a) 4b", "this variation is never closed", 4),
        ("1a (2a)) 4b", "this ) closes no variation", 8),
        ("1a ({why not})", "this variation has no moves", 4),
        ("1a??? 2b", "cannot read '???' as a glyph", 3),
        ("1a (? 2a)", "this glyph follows no move", 5),
        ("1a? ! 2b", "this move has a glyph already", 5),
        ("{[%hint]} 1a", "this hint follows no move", 1),
        ("1a {[%hints few]}", "the command '[%hints few]' means nothing here", 4),
        ("1a " + "(" * 500_000, f"variations may be nested at most {MAX_NESTING} deep", 104),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_place(audit, written, message, column):
    report = audit(TOP + written)
    fault = report.fault
    assert (report.verdict, fault.message) == ("unreadable", message)
    assert (fault.line, fault.column) == (5, column)


def test_a_fault_in_a_variation_names_it(audit):
    report = audit(TOP + "1a 2b (3b 4c\n ({[%line bold]} 5c 6a)) 4c")
    assert (report.verdict, report.fault.where) == ("illegal", "move 4, line 6, column 21")
    assert report.fault.message.endswith("(in the variation 'bold' that opens at line 6, column 2)")


def test_lines_that_each_leave_the_last_are_written_without_deep_nesting(audit):
    stairs = "".join(f"(1b {'ba ab ' * n} bc) " for n in range(MAX_NESTING + 5))
    text = export(audit(f"{TOP}1a {stairs}").game(), "text")
    lengths = sorted(line.length for line in audit(text).game().lines())
    assert lengths == [1, *range(2, 2 * MAX_NESTING + 11, 2)]


def test_a_win_in_a_variation_is_the_players_only_if_the_record_says_so(audit, save):
    def record(credit):
        return f"{WIN_TOP}{' '.join(WIN[:9])} ({credit} {' '.join(WIN[8:])})\nResult: playing\n"

    results = {part.player: part.result for part in audit(record("")).game().players}
    assert results == {"north": "playing", None: "won"}
    signed = audit(record("{[%by north]}")).game()
    assert entries(save, export(signed, "text")) == {"north": (1, None)}


def test_an_edited_record_merges_into_its_game_and_doubles_nothing(north, save):
    game = north.new("freecell", 1)
    game.move("1a 2b"), game.note("old"), game.set_glyph("!"), game.undo(), game.move("3b")
    assert send(game, north, "text", into=game.name).outcome == "unchanged"
    edited = export(game, "text").replace("2b!", "2b??").replace("1a", "1a (4a {new})")
    for outcome in ("merged", "unchanged"):
        [imported] = import_games(north, save(edited), into=game.name)
        assert imported.outcome == outcome
    game = north.game()
    assert lines(game) == ["1a 3b", "1a 2b", "4a"]
    said = {("1a 2b", "north", "??"), ("1a 2b", "north", "old"), ("4a", "north", "new")}
    assert (remarks(game), game.your_part.takebacks) == (said, 1)


def test_a_record_does_not_bring_back_a_third_persons_old_glyph(north, save):
    game = north.new("freecell", 1)
    game.move("1a")
    for glyph in ("!", "?"):
        record = save(f"{TOP}1a {{[%by south] [%glyph {glyph}]}}")
        import_games(north, record, into=game.name)
    assert remarks(north.game()) == {("1a", "south", "!")}


@pytest.mark.parametrize("own", [0, 5])
def test_a_solvers_line_has_no_player(north, audit, save, own):
    game = north.new("doublet-cell", int(DEAL))
    moves = audit(WIN_TOP + " ".join(WIN)).game().position().moves
    for move in moves[:own]:
        game.move(move)
    game.add_line("solution", moves[own:], solver=True)
    text = export(game.position("solution", len(moves)), "text")
    assert "Player:" not in text
    assert f"Solver: {'from move 6' if own else 'yes'}\n" in text
    assert not any(unaided for unaided, _ in entries(save, text).values())


def test_a_borrowed_win_stays_borrowed(north, south, audit, save):
    game = north.new("doublet-cell", int(DEAL))
    game.move(" ".join(WIN[:-1])), game.note("nearly"), send(game, south)
    south.game().move(WIN[-1])
    game = south.game()
    text = export(game.position(), "text")
    assert entries(save, text) == {"north": (0, None), "south": (0, "borrowed")}
    assert remarks(audit(text).game()) == remarks(game)


@pytest.mark.parametrize("taken_back", [False, True])
def test_a_hinted_win_is_not_unaided(north, audit, save, taken_back):
    game = north.new("doublet-cell", int(DEAL))
    first = audit(WIN_TOP + WIN[0]).game().position().move
    hinted = next(move for move in legal_moves(game.board) if (move != first) == taken_back)
    game.take_hint(hinted), game.move(hinted)
    if taken_back:
        game.undo(), game.move(first)
    game.move(" ".join(WIN[1:]))
    text = export(game.position(), "text")
    assert ("{[%hints 1]}" if taken_back else "{[%hint]}") in text
    assert (entries(save, text), audit(text).hints) == ({"north": (0, None)}, 1)


@pytest.mark.parametrize("words", ["[%by south]", "[%hint] x", "a] b", "(1a) !", "\\[%solver]"])
def test_notes_and_names_stay_text(north, audit, words):
    game = north.new("freecell", 1)
    game.move("1a"), game.note(words)
    with Library(":memory:", player=words) as other:
        send(game, other)
        other.game().move("2b"), other.game().note(words)
        game = other.game()
        for end in ends(game):
            read = audit(export(end, "text"))
            assert remarks(read.game()) == {one for one in remarks(game) if one[0] in spelt(end)}
            assert read.warnings == ()


def test_a_reply_is_one_plain_line(north, audit):
    game = north.new("freecell", 1)
    game.move("1a 2b"), game.set_glyph("!"), game.note("[%hint]")
    reply = export(game, "reply")
    assert remarks(audit(reply).game()) == {("1a 2b", "north", "[%hint]")}
    fault = audit(reply.replace("1a 2b", "1a (3a) 2b")).fault
    assert fault.message == "a reply holds one line, with no variations or glyphs"


def test_standard_notation_names_only_someone_who_played_it_all(north, south):
    game = north.new("freecell", 1)
    game.move("1a"), game.note("mine", 0), send(game, south)
    south.game().move("2b")
    assert export(south.game(), "standard").startswith("#1 (mine)\n")
    south.game().switch(south.game().position("main", 0))
    south.game().move("3a")
    assert export(south.game(), "standard").startswith("#1 south\n")


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_game_reads_back_with_everyones_credit(north, south, audit, seed):
    chance = random.Random(seed)
    with Library(":memory:") as nobody:
        copies = [north, south, nobody]
        send(north.new("freecell", 1), south), send(north.game(), nobody)
        for number in range(50):
            game = chance.choice(copies).game()
            while not (moves := list(legal_moves(game.board))):
                game.undo()
            move, end = (
                chance.choice(moves[:6:3]),
                chance.choice(ends(game)),
            )
            with suppress(InputError, RefusedError):
                match chance.randrange(11):
                    case 0:
                        game.switch(end.seek(chance.randint(0, end.at)))
                    case 1:
                        game.branch(f"idea {number}")
                    case 2:
                        game.note(f"note {number}"), game.set_glyph("!?")
                    case 3:
                        game.add_line("solution", [move], solver=True)
                    case 4:
                        game.take_hint(move), game.move(move)
                    case 5 | 6:
                        send(game, chance.choice(copies))
                    case _:
                        game.move(move)
        send(south.game(), north), send(nobody.game(), north)
    game = north.game()
    report = audit(export(game, "text"))
    read = report.game()

    def owned(game):
        pairs = zip(game.lines(), lines(game), strict=True)
        return sorted((moves, "" if line.solver else line.by or "") for line, moves in pairs)

    assert owned(read) == owned(game)
    assert spelt(read.position()) == spelt(game.position().seek(game.position().length))
    assert remarks(read) == remarks(game)
    assert [(p.player, p.hints) for p in read.players] == [
        (p.player, p.hints) for p in game.players
    ]
    assert (report.hints, report.takebacks) == (sum(part.hints for part in game.players), 0)
    assert send(game, north, "text", into=game.name).outcome == "unchanged"


def test_python_exports_chosen_lines(north, audit, tmp_path):
    game = north.new("freecell", 1)
    for name, move in (("a", "1a"), ("b", "2a"), ("c", "3a")):
        game.branch(name, 0), game.move(move)
    assert body(export(game, "text", lines=["b", "a"])) == "{[%line b]} 2a ({[%line a]} 1a)"
    export_to(game, tmp_path / "b.cardlog", lines=["b"])
    assert lines(audit((tmp_path / "b.cardlog").read_bytes()).game()) == ["2a"]
    with pytest.raises(InputError, match="only from a whole game"):
        export(game.position(), "text", lines=["a"])


def test_export_says_what_a_file_holds(cli):
    for line in (
        "new freecell --deal 1 --name g",
        "note first",
        "export -o first.cardlog",
    ):
        assert cli(f"{line} --db friend.db").status == 0
    for line in ("import first.cardlog", "whoami north", "move 1a", "note mine", "undo", "move 2a"):
        assert cli(line).status == 0
    both = "3 lines, with notes by north, and anonymous notes."
    assert cli("export -o g.txt").out == f"Wrote 1 game to g.txt, as text: {both}\n"
    assert cli("export").err == cli("export --all --format text").err == f"Wrote {both}\n"
    assert cli("export g@1 -o one.txt").out.endswith("as text: 1 line, with anonymous notes.\n")
    assert cli("export --reply").err == "Wrote 1 line, with no notes.\n"
    for options in ("-o g.html", "--format text"):
        said = json.loads(cli(f"export {options} --json").out)
        assert (said["lines"], said["notes_by"]) == (3, ["north", None])


@pytest.mark.parametrize("how", ["", "--all", "--salvage", "--all --salvage", "--line kept"])
def test_no_export_holds_withdrawn_or_replaced_text(cli, tmp_path, how):
    with Library(tmp_path / "games.db", player="north") as library:
        game = library.new("freecell", 1)
        game.move("1a"), game.branch("SECRET-name"), game.rename_line("SECRET-name", "kept")
        for at in (0, 1):
            game.delete_note(game.note("SECRET withdrawn", at))
            game.edit_note(game.note("SECRET replaced", at), "fine")
    for format, writer in writers().items():
        many = writer.followed or writer.fill
        # A png or a gif is drawn from the same scene as an svg, whose text can be searched.
        if format not in ("png", "gif") and (many or "--all" not in how):
            ran = cli(f"export {how} --format {format} -o {format} --db games.db")
            assert ran.status == 0, ran.err
            assert b"SECRET" not in (tmp_path / format).read_bytes()


@pytest.mark.parametrize(
    "written",
    [
        "6a ({Weaker is} 1a 2b) 6b",
        "{the deal} 6a ({Weaker is} {[%by south] or not} 1a {after it} 2b) 6b",
        "6a 6b ({[%line idea]} {Or} 1b 3c ({Or} 2c)) 3c",
    ],
)
def test_a_note_that_opens_a_variation_stays_there(audit, written):
    game = audit(TOP + written).game()
    assert not {"Weaker is", "Or"} & {note.text for note in game.lines()[0].comments}
    assert body(export(audit(export(game)).game(), "text")) == body(export(game, "text"))
    assert body(export(game, "text")) == written


@pytest.mark.parametrize("stands_on", ["main", "idea", "main-2"])
def test_every_line_keeps_its_name_wherever_you_stand(audit, library, stands_on):
    game = library.new("freecell", 1)
    game.move("1a", "2b")
    for name, move in (("main-2", "3a"), ("idea", "4a")):
        game.branch(name, at=0)
        game.move(move)
    game.switch(game.position(stands_on))
    back = audit(export(game, "text")).game()
    assert back.position().line == stands_on
    assert {line.name: back.position(line.name).moves for line in back.lines()} == {
        line.name: game.position(line.name).moves for line in game.lines()
    }


def test_a_games_only_line_keeps_its_name(audit):
    game = audit(TOP + "{[%line idea]} 1a").game()
    assert [line.name for line in game.lines()] == ["idea"]
    assert body(export(game, "text")) == "{[%line idea]} 1a"


def test_glyphs_by_number_and_a_closing_star(audit):
    report = audit(TOP + "1. 6a $1 (1a $6) (2a$4) 2. 6b $3 $14 3. 1c $5 4. 2d $2 *\n")
    assert body(export(report.game(), "text")) == "6a! (1a?!) (2a??) 6b!! 1c!? 2d?"
    assert report.warnings == ("$14 on line 5 is none of our glyphs, and was skipped",)
