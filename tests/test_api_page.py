"""The API's page and the table of commands are what the code now gives, and leave nothing out."""

import inspect
import re
from enum import EnumType
from runpy import run_path
from types import SimpleNamespace

import pytest

from cardlog.replays import testing
from support import PACKAGES, ROOT

generate = SimpleNamespace(**run_path(str(ROOT / "docs" / "generate.py")))
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", generate.PAGES)
def test_the_generated_parts_are_current(page):
    is_current = (ROOT / "docs" / page).read_text(encoding="utf-8") == generate.current(page)
    assert is_current, "Run `python docs/generate.py`, and read what it changed."


@pytest.mark.parametrize("package", [*PACKAGES, testing], ids=lambda one: one.__name__)
def test_a_package_shows_exactly_its_public_names(package):
    section = PAGE.partition(f"\n## {package.__name__}\n")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"^### (?:class )?(\w+)", section, re.M)) == sorted(package.__all__)


def test_the_page_leads_with_the_essentials():
    assert tuple(re.findall(r"\[`(\w+)`\]", PAGE.partition("\n## ")[0])) == generate.ESSENTIALS


def test_every_public_class_function_and_method_has_a_docstring():
    things = [getattr(package, name) for package in PACKAGES for name in package.__all__]
    classes = list(filter(inspect.isclass, things))
    things += [getattr(kind, name, None) for kind in classes for name in generate.members(kind)]
    described = [*classes, *filter(inspect.isroutine, things)]
    described = [one for one in described if not isinstance(one, EnumType)]
    assert [one.__qualname__ for one in described if not one.__doc__] == []
