"""What holds for the options of every command."""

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
