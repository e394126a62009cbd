"""Every remedy has words at the command line."""

from typing import get_args

import pytest

from cardlog.cli.remedies import what_to_do
from cardlog.engine.errors import Action, Remedy


@pytest.mark.parametrize("action", get_args(Action))
def test_each_remedy_names_a_command_or_an_option(action):
    said = what_to_do(None, Remedy(action, ("board",)))
    assert "`cardlog " in said or " -" in said
