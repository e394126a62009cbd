"""What the commands print, and how they end."""

import re

import pytest

from cardlog.cli.app import MAIN_JOBS, OTHER_JOBS
from cardlog.replays import bundled_games
from support import COMMANDS, WINS, rows, session, tamper, win

NEW = "new doublet-cell --deal 2217 --name first"


def test_playing(cli, transcript):
    lines = [
        "new bakers-two-deck --deal 1 --name first",
        "move 6h,4h AS:home 6a 6b 86",
        "move 1c 1d 6e",
        "moves @5",
        "undo -n 2",
        "move 1d",
        "move 4g",
        "log",
        "list",
        "stats",
    ]
    assert session(cli, *lines) == transcript


def test_branching(cli, transcript):
    cli(NEW)
    lines = [
        "move 5h --auto",
        "undo",
        "redo",
        "move 8a 7b 7c",
        "note 'three cells used'",
        "branch idea --from @8",
        "move 8d",
        "graft :main",
        "diff :main :idea",
        "rename :idea plan",
        "switch :main@3",
        "branch early",
        "note --at :plan@9 'the other cell'",
        "tree",
        "log",
    ]
    assert session(cli, *lines) == transcript


def test_json(cli, transcript):
    cli(NEW)
    cli("move 5h 4h 8a")
    lines = ["undo", "move 1a", "note hi", "moves @0", "log", "tree", "diff :main :main-2", "list"]
    lines += ["stats", "audit first", "hide", "rules doublet-cell", "replay --to 0", "reindex"]
    assert session(cli, *(f"{line} --json" for line in lines)) == transcript


def test_rules(cli, transcript):
    lines = ["rules", "rules bakers-two-deck", "rules doublet-cell", "rules seahaven --cells 5"]
    assert session(cli, *lines) == transcript


def test_errors_leave_the_log_untouched(cli, transcript, tmp_path):
    cli("new bakers-two-deck --deal 1 --name first")
    cli("move 6h")
    cli("new freecell --deal 1 --name empty")
    cli("export --format board -o short.txt")
    board = tmp_path / "short.txt"
    board.write_text(board.read_text().replace("JD", "JC"))
    before = rows(tmp_path / "cardlog.db")
    lines = [
        *(
            "move 1a 2a",
            "move 9a",
            "move 1a 1x",
            "move JS:cell -g first",
            "move",
            "move 1a -g frist",
        ),
        *("new frecell", "new freecell --deal 0", "new freecell --deal 8589934592"),
        *("new freecell --cells 13", "new eight-off --cells 6", "new freecell --name first"),
        *("new freecell --board short.txt", "new freecell --deal 1 --board short.txt"),
        *("undo", "undo -n 2 -g first", "undo -n 0 -g first", "redo -g first"),
        *(
            "show first@2",
            "show @x",
            "show first:mian",
            "switch first@9",
            "switch main",
            "switch short.txt",
        ),
        *("branch main", "branch a:b", "rename first empty", "rename first@1 x", "note ''"),
        *("replay --to 5", "replay --speed 0", "list --status drawn", "graft first@0"),
        *("audit", "export --format pdf", "export -o short.txt", "export --all -o all.html"),
        *("export -o cardlog.db --force", "export -o no/such.txt", "import nothing.txt", "play"),
    ]
    assert session(cli, *lines) == transcript
    assert rows(tmp_path / "cardlog.db") == before


def test_auditing_and_sharing(cli, transcript, tmp_path):
    cli("whoami north")
    cli("whoami north --db friend.db")
    cli(NEW)
    cli("move 5h 4h")
    (tmp_path / "games.txt").write_text(
        "Variant: FreeCell\nDeal: 1\n\n1a 1b\n\n"
        "Variant: FreeCell\nDeal: 1\nCells: 5\n\n1a 1b\n12\n\n"
        "Variant: FreeCell\nDeal: 1\n\n1a oops\n"
    )
    lines = [
        "audit games.txt first",
        "export -o first.cardlog",
        "import first.cardlog --db friend.db",
        "move 3h --db friend.db --json",
        "export -o reply.cardlog --db friend.db",
        "import reply.cardlog",
        "import reply.cardlog",
        "move 8h --json",
        "move 1a --db friend.db --json",
        "export -o reply.cardlog --force --db friend.db",
        "import reply.cardlog",
        "tree",
        "export --format text",
        "export @1 --format board",
        "import games.txt",
        "diff first games.txt#1",
    ]
    assert session(cli, *lines) == transcript


def test_exporting_around_a_damaged_game(cli, transcript, tmp_path):
    for line in (NEW, "move 5h 4h 3h", "new freecell --deal 1"):
        cli(line)
    tamper(tmp_path / "cardlog.db", "UPDATE events SET time = 1 WHERE type = 'moved' AND seq = 3")
    lines = ["show first", "audit --all", "export --all -o sound.cardlog"]
    lines += ["export --all --force -o sound.cardlog", "export --all --db typo.db"]
    lines += ["export --all --salvage -o all.cardlog", "audit sound.cardlog all.cardlog"]
    assert session(cli, *lines) == transcript


@pytest.mark.parametrize("name", bundled_games())
def test_whole_replay_of_each_bundled_game(cli, name):
    assert cli(f"import {bundled_games()[name]} --name game").status == 0
    [end] = cli("show --json").json
    assert end["status"] == ("won" if name.endswith("win") else "lost")
    assert [step["at"] for step in cli("replay --json").json] == list(range(end["at"] + 1))


def test_replay_of_a_range(cli, transcript):
    cli("new bakers-two-deck --deal 1")
    cli("move " + " ".join(win("bakers-two-deck")[1][:31]))
    assert session(cli, "replay --from 30 --expand") == transcript
    for options, order in {
        "--from 3 --to 5": [3, 4, 5],
        "--from 5 --to 3": [5, 4, 3],
        "@2 --reverse": [2, 1, 0],
        "--every 20": [0, 20, 31],
    }.items():
        assert [step["at"] for step in cli(f"replay {options} --json").json] == order


@pytest.mark.parametrize("row", WINS, ids=lambda row: f"{row['variant']}-{row['deal']}")
def test_every_known_win_is_won_and_replayed(cli, row):
    moves = row["moves"].split()
    played = cli(f"new {row['variant']} --deal {row['deal']} --json").json
    for chunk in range(0, len(moves), 25):
        played += cli(f"move {' '.join(moves[chunk : chunk + 25])} --json").json
    replayed = cli("replay --json").json
    assert (played[-1]["status"], len(replayed)) == ("won", len(moves) + 1)
    assert all(step.items() >= replayed[step["at"]].items() for step in played)


def test_which_game_was_last_played(cli):
    def last():
        return cli("show --json").json[0]["name"]

    for name in "abc":
        cli(f"new freecell --deal 1 --name {name}")
    cli("export c -o c.cardlog")
    steps = {"move 1a -g a": "a", "show b": "a", "switch b": "b", "import c.cardlog": "c"}
    assert [cli(line).status or last() for line in steps] == list(steps.values())


def test_hiding_and_filtering(cli):
    def names(options=""):
        return [game["name"] for game in cli(f"list {options} --json").json]

    for line in (NEW, "move " + " ".join(win("doublet-cell")[1]), "new freecell --deal 1 --name b"):
        cli(line)
    assert (names("--status won"), names("--variant FreeCell")) == (["first"], ["b"])
    cli("hide first")
    assert (names(), names("--all")) == (["b"], ["first", "b"])
    cli("unhide first")
    assert names() == ["first", "b"]


def test_doublet_cell_deals_a_winnable_game_unless_told_otherwise(cli):
    assert "can be won" in cli("new doublet-cell").out
    assert cli("solve --json").json[0]["verdict"] == "winnable"
    assert "can be won" not in cli("new doublet-cell --any").out
    assert "cannot be won" in cli("new doublet-cell --deal 1").err
    assert cli(NEW).err == ""


def test_options_may_come_before_the_command(cli, tmp_path):
    assert cli("--db other.db --json new freecell --deal 1").json[0]["at"] == 0
    assert [path.name for path in tmp_path.glob("*.db")] == ["other.db"]


def test_graft_takes_a_bare_position_from_the_game_it_is_given(cli):
    for line in (
        NEW,
        "move 5h 4h",
        "branch b --from @0",
        "switch :main@0",
        "new freecell --deal 1",
    ):
        cli(line)
    assert cli("graft @2 -g first --json").json[0]["at"] == 2


def test_exporting_over_a_file_keeps_its_permissions(cli, tmp_path):
    cli(NEW)
    (tmp_path / "private").touch(0o600)
    assert cli("export -o private --force").status == 0
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_a_file_is_audited_even_if_the_database_is_unusable(cli, tmp_path):
    cli("examples .")
    (tmp_path / "cardlog.db").write_text("not a database")
    assert cli("audit doublet-cell-win.txt").status == 0


def test_standard_input(cli):
    record = b"Variant: FreeCell\nDeal: 1\n\n1a\n"
    assert cli("audit - --json", record).json[0]["verdict"] == "legal"
    assert cli("import - --json", record).json[0]["outcome"] == "added"


def test_a_long_line_and_many_lines(cli, library):
    game = library.new("freecell", 1)
    game.move("1a", *["ab", "ba"] * 2500)
    for at in range(1, 1100):
        game.branch(f"b{at}")
        game.move("ab" if at % 2 else "ba")
    assert len(cli("tree").out.splitlines()) == 1102
    assert max(map(len, cli("tree").out.splitlines())) <= 100
    assert cli("diff :main :b1099 --json").json[0]["common"] == 5001


def test_the_demo(cli, transcript, tmp_path):
    ran = cli("demo")
    assert (ran.status, ran.err, list(tmp_path.iterdir())) == (0, "", [])
    assert ran.out == transcript
    assert [one["at"] for one in cli("demo --json").json if one.get("mark") == "losing"] == [25]


def test_graft_takes_a_whole_file_whatever_its_name(cli):
    for line in (NEW, "move 5h 4h 3h", "undo -n 3", "export -o me@home.cardlog"):
        cli(line)
    assert cli("graft me@home.cardlog --from @0 --json").json[0]["at"] == 3


def test_an_exported_board_reads_back_under_its_own_rules(cli):
    for line in ("new freecell --deal 1 --cells 2 --rule runs=free", "move 1a 2b"):
        cli(line)
    assert "leaves out" not in cli("export -o mine.board").err
    [report] = cli("audit mine.board --json").json
    assert (report["variant"], report["cells"], report["house_rules"]) == (
        "freecell",
        2,
        {"runs": "free"},
    )


def test_a_list_of_deals_is_not_taken_for_one_number(cli):
    assert cli("survey freecell --deals 1,2,3").status == 2
    assert [row["deal"] for row in cli("survey doublet-cell --deals 2,217 --json").json] == [2217]


def test_the_log_spells_moves_as_the_other_commands_do(cli):
    moves = win("bakers-two-deck")[1]
    cli(f"new bakers-two-deck --deal {win('bakers-two-deck')[0]}")
    cli(f"move {' '.join(moves)}")
    shown = re.findall(r"^(\d+\. \S+)", cli("replay").out, re.M)
    assert re.findall(r"moved +(\d+\. \S+)", cli("log").out) == shown


def test_the_help_leads_with_the_log_and_names_every_command(cli, transcript):
    grouped = [name for names in (*MAIN_JOBS.values(), *OTHER_JOBS.values()) for name in names]
    assert sorted(grouped) == sorted(COMMANDS)
    assert cli("--help").out == transcript


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("audit", "use `cardlog rank`"),
        ("backup", "-wal and -shm"),
        ("survey", "--only VERDICT List just the winnable, unwinnable or unknown"),
        ("review", "Default: the line you are on"),
        ("practice", "Default: each of your games"),
    ],
)
def test_what_a_commands_help_must_say(cli, command, words):
    assert words in " ".join(re.sub("[│|]", "", cli(f"{command} --help").out).split())


def test_hide_gives_the_command_that_brings_that_game_back(cli):
    for line in ("new freecell --deal 1 --name 'old one'", NEW):
        cli(line)
    [command] = re.findall("`cardlog (.*)`", cli("hide 'old one'").out)
    assert cli(command).out == "old one is listed.\n"


def test_new_names_no_option_that_it_lacks(cli):
    cli("new bakers-two-deck --deal 1")
    cli("export -o two.json")
    ran = cli("new freecell --board two.json")
    assert (ran.status, "Name the variant" in ran.err, "--variant" in ran.err) == (2, True, False)


def test_a_list_of_nothing_but_hidden_games_says_so(cli):
    cli("new freecell --deal 1 --name first")
    cli("hide")
    for line in ("list", "list --find first"):
        assert cli(line).err == "Left out 1 hidden game; --all lists those too.\n"
    assert cli("list --deal 2").err.startswith("No such games")


def test_the_command_offered_for_a_deleted_line_brings_it_back(cli, library):
    library.new("freecell", 1, name="my first").branch("idea")
    library.new("freecell", 2)
    said = " ".join(cli("branch --delete idea -g 'my first'").out.split())
    assert cli(said.split("`")[1].removeprefix("cardlog")).status == 0
    cli("branch --delete idea -g 'my first'")
    game = library.game("my first")
    assert cli(f"branch --restore {game.id[:8]}:{game.deleted_lines()[0].id}").status == 0
    cli("branch --delete idea -g 'my first'")
    cli("switch freecell-2")
    assert "`cardlog branch --restore ID -g 'my first'`" in cli("tree 'my first'").out


def test_promoting_says_what_became_of_main(cli):
    for line in ("new freecell --deal 1", "move 1a", "branch idea --from :@0", "move 2a"):
        cli(line)
    assert "Line idea is now main. The old main is now main-2." in cli("branch --promote idea").out


def test_a_graft_names_the_other_game_and_claims_only_the_moves_it_kept(cli, library):
    library.new("freecell", 1, name="theirs").move("1a", "2b")
    library.new("freecell", 1, name="ours").move("3a", "3b", "3c", "3d")
    ran = cli("graft theirs --from 0")
    assert "Grafted 0 moves from line theirs:main." in ran.out
    assert ("of theirs:main" in ran.err, "are kept" in ran.err) == (True, False)
