"""What holds for the options of every command."""

import json

import pytest

from support import command_line

TAKING_ONE_VALUE = [
    (name, option.opts[0])
    for name, command in command_line().items()
    for option in command.params
    if option.param_type_name == "option" and not (option.is_flag or option.multiple)
]


def test_no_option_that_takes_one_value_can_be_given_two(cli):
    assert ("rank", "--variant") in TAKING_ONE_VALUE
    for name, flag in TAKING_ONE_VALUE:
        ran = cli(f"{name} {flag} 1 {flag}=2")
        assert (ran.status, ran.err) == (
            2,
            f"error: {flag} is given as both '1' and '2'\nhint: Give only one.\n",
        )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("undo -n1 --count 2", "--count is given as both '1' and '2'"),
        ("--db a.db new freecell --db b.db", "--db is given as both 'a.db' and 'b.db'"),
        ("--db a.db --db b.db new freecell", "--db is given as both 'a.db' and 'b.db'"),
        ("new freecell --winnable --any", "--winnable and --any contradict each other"),
    ],
)
def test_however_the_two_are_written(cli, tmp_path, line, said):
    ran = cli(line)
    assert (ran.status, said in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_same_value_twice_is_no_conflict(cli):
    ran = cli("--json --db a.db new freecell --deal 1 --deal 1 --db a.db --json")
    assert (ran.status, ran.json[0]["deal"]) == (0, 1)


def test_with_no_command_it_prints_the_help(cli):
    assert cli("").out == cli("--help").out != ""


@pytest.mark.parametrize("command", ["show", "moves", "tree", "log", "hint", "export", "diff a@0"])
def test_an_option_that_a_stored_game_contradicts_is_refused(cli, library, command):
    game = library.new("doublet-cell", 2217, name="a")
    for option in ("--deal 2", "--variant freecell", "--cells 3", "--rule from-home=yes"):
        ran = cli(f"{command} a {option} --json")
        error = json.loads(ran.err.splitlines()[-1])["error"]
        assert (ran.status, ran.out, error["rule"]) == (2, "", "contradicts-option")
        assert error["hint"] == f"Leave out {option.split()[0]}."
    assert library.summary("a").events == len(game.events) == 1
    agreeing = cli(f"{command} a --deal 2217 --variant doublet-cell")
    assert (agreeing.status, "warning" in agreeing.err) == (0, False)


def test_beside_a_file_the_options_describe_only_the_file(cli, library, tmp_path):
    library.new("freecell", 1, name="a")
    (tmp_path / "bare.txt").write_text("1a 2b")
    ran = cli("diff a bare.txt --variant freecell --deal 2 --json")
    assert (ran.status, ran.json[0]["same_deal"]) == (0, False)
    assert "how to read a file does not apply" in cli("show a --format json").err


def test_a_mistake_in_the_command_line_is_answered_with_the_example(cli):
    hint = "hint: For example: `cardlog undo -n 3`. See `cardlog undo --help`.\n"
    assert cli("undo 2").err.endswith(hint)
    assert cli("shwo").err.endswith("hint: See `cardlog --help`.\n")
