"""Two named players, their results, and house rules, as the command line shows them."""

import pytest

from support import session

SOUTH = "--db south.db"
HOSTILE = "<b>[red]\x1b[2J'; DROP TABLE games; -- a:b@c/d#"


def test_two_players(cli, transcript):
    text = session(
        cli,
        "whoami",
        "whoami north",
        "new doublet-cell --deal 2217 --name ours --json",
        "move 5h 4h 8a --json",
        "note 'Is 8a too erly?'",
        "export -o ours.cardlog",
        f"whoami south {SOUTH}",
        f"import ours.cardlog {SOUTH}",
        f"move 1h {SOUTH} --json",
        f"note 'Yes' --at @3 {SOUTH}",
        f"rename ':main (south)' idea {SOUTH}",
        f"export --reply -o reply.txt {SOUTH}",
    )
    own = cli("tree --json").json[0]["notes"][0]["id"]
    text = "\n".join(row for row in text.split("\n") if not row.startswith("{"))
    text += session(
        cli, f"note --edit {own} 'Is 8a too early?'", "import reply.txt", "import reply.txt"
    )
    other = cli("tree --json").json[0]["notes"][1]["id"]
    lines = ("tree", "show", f"note --delete {other}", "note --delete 0", "note", "resign", "log")
    more = ("list", "list --player south", "stats --player north", "audit ours")
    assert text + session(cli, *lines, *more) == transcript


def test_the_fields_about_people(cli):
    for line in ("whoami north", "new doublet-cell --deal 2217", "export -o sent.cardlog"):
        cli(line)
    cli(f"move {cli('hint --json').json[0]['notation']}")
    cli("solve --save")
    cli("note hm")
    moved = [(one["by"], one["help"]) for one in cli("log --json").json if one["type"] == "moved"]
    assert (moved[0], set(moved[1:])) == (("north", "hint"), {("north", "solver")})
    main, solution = cli("tree --json").json
    assert [(line["by"], line["solver"]) for line in (main, solution)] == [
        ("north", False),
        ("north", True),
    ]
    assert main["notes"][0].items() >= {"by": "north", "time": 1_800_000_000, "text": "hm"}.items()
    cli("switch :solution@end")
    wanted = {"player": "north", "status": "won", "result": "playing", "takebacks": 0, "hints": 1}
    for line in ("list --json", "audit --all --json"):
        assert cli(line).json[0].items() >= wanted.items()
    cli(f"import sent.cardlog {SOUTH}")
    cli("export -o sent.cardlog --force")
    [imported] = cli(f"import sent.cardlog {SOUTH} --json").json
    news = [(one["kind"], one["by"], one["line"], one["at"]) for one in imported["news"]]
    assert (imported["player"], news) == (
        "north",
        [
            ("moves", "north", "main", 0),
            ("line", "north", "solution", 1),
            ("note", "north", "main", 1),
        ],
    )


def test_a_name_stays_text_everywhere(cli, library, monkeypatch):
    library.whoami(HOSTILE)
    library.new("freecell", 1, name="one")
    monkeypatch.setenv("CARDLOG_PLAYER", HOSTILE[::-1])
    for line in ("move 1a", "note hm", "export --reply -o reply"):
        assert cli(line).status == 0
    monkeypatch.delenv("CARDLOG_PLAYER")
    for line in ("whoami", "show", "tree", "log", "list", "audit one", f"import reply {SOUTH}"):
        ran = cli(line)
        assert (ran.status, "\x1b" in ran.out, "DROP" in ran.out or "PORD" in ran.out) == (
            0,
            False,
            True,
        )
    assert "<b>[red]" not in cli("export --format html").out
    assert cli(f"tree --json {SOUTH}").json[1]["by"] == HOSTILE[::-1]


@pytest.mark.parametrize(
    "line",
    ["show", "tree", "list", "stats", "audit --all", "log", "rules freecell --rule from-home=yes"],
)
def test_house_rules_show_wherever_the_variant_does(cli, line):
    cli("new freecell --deal 1 --rule From_Home=yes")
    assert "(from-home=yes)" in cli(line).out


def test_a_game_under_house_rules(cli):
    rules = {"from-home": "yes"}
    cli("new bakers-two-deck --deal 1 --rule from-home=yes --rule piles=10")
    [position] = cli("move 6h --json").json
    back = next(one for one in cli("moves --json").json if one["from"] == "h")
    assert cli(f"move {back['notation']}").status == 0
    cli("export -o game.html")
    found = [position, *cli("list --json").json, *cli("audit game.html --json").json]
    assert [one["house_rules"] for one in found] == [rules] * 3
    assert cli("new freecell --rule piles=3").status == 2


def test_a_survey_under_house_rules(cli):
    def verdicts(rule):
        return [
            one["verdict"] for one in cli(f"survey freecell --deals 1-2 -j 1 {rule} --json").json
        ]

    assert (verdicts(""), verdicts("--rule build=never")) == (["winnable"] * 2, ["unwinnable"] * 2)


def test_a_record_names_the_lines_owner_and_who_played_what(cli, monkeypatch):
    for line in ("whoami north", "new freecell --deal 1 --name one", "move 1a"):
        cli(line)
    monkeypatch.setenv("CARDLOG_PLAYER", "south")
    cli("move 1b")
    ran = cli("export --all --format text")
    assert "Player: south" in ran.out
    assert "{[%by north]} 1a (1a) {[%by south]} 1b" in ran.out
    assert ran.err == "Wrote 2 lines, with no notes.\n"


def test_list_goes_by_result_or_by_status(cli):
    session(cli, "new freecell --deal 1 --name given-up", "resign", "new freecell --deal 2")
    for option, count in (("--result lost", 1), ("--status lost", 0), ("--status playing", 2)):
        assert len(cli(f"list --json {option}").out.splitlines()) == count
    assert cli("list --result drawn").status == 2


@pytest.mark.parametrize("command", ["move 4h", "graft :idea --from 1"])
def test_leaving_anothers_line_is_explained(cli, command):
    for line in ("new doublet-cell --deal 2217", "move 5h", "branch idea", "move 4h 1h"):
        assert "not yours" not in cli(line).out
    for line in ("switch :main", "whoami south", "whoami north"):
        cli(line)
    assert "Line main is not yours, so you go on in main (north)." in cli(command).out
    assert "not yours" not in cli("move 2h").out


def test_a_list_names_the_player_whose_result_it_gives(cli):
    def listed(options=""):
        return cli(f"list {options}").out.splitlines()[1].split("2027-01-15")

    for line in ("whoami north", "new freecell --deal 1", "move 1a", "whoami south", "move 1b"):
        cli(line)
    cli("resign")
    for name, options, result, player in [
        ("south", "", "lost", "south +1"),
        ("north", "", "playing", "north +1"),
        ("north", "--player south", "lost", "south +1"),
        ("east", "", "playing", "north +1"),
    ]:
        cli(f"whoami {name}")
        before, after = listed(options)
        assert (before.split()[-1], after.strip()) == (result, player)
    cli("whoami ''")
    cli("move 1c")
    assert listed()[1].strip() == "you +2"


def test_a_line_with_no_moves_of_its_own_is_not_said_to_have_none(cli):
    for line in ("whoami north", "new freecell --deal 1", "move 1a 1b", "export -o a.cardlog"):
        cli(line)
    cli(f"import a.cardlog {SOUTH}")
    cli("branch same")
    cli("export -o b.cardlog")
    assert "line same by north: along another line, to @2" in cli(f"import b.cardlog {SOUTH}").out
