"""A table never answers for what was not loaded, and keeps a refused command's changes out."""

import pytest

from workseal.engine.prefetch import Load, Loaded
from workseal.engine.table import NotLoaded, Table


@pytest.fixture
def loaded():
    return Loaded()


@pytest.fixture
def table(loaded):
    """Each record is text, in the group of its first letter."""
    return Table(loaded, Load.TEXT, {Load.SUBTREE: lambda record: record[0]})


def test_a_key_is_absent_only_once_the_database_has_said_so(table, loaded):
    with pytest.raises(NotLoaded):
        table.get("k")

    loaded.done.add((Load.TEXT, "k"))

    assert table.get("k") is None


def test_a_group_is_not_given_in_part(table, loaded):
    table.fill([("k", "apple")])
    with pytest.raises(NotLoaded):
        table.where(Load.SUBTREE, "a")

    loaded.done.add((Load.SUBTREE, "a"))
    table.put("new", "avocado")
    table.put("k", "banana")

    assert table.where(Load.SUBTREE, "a") == ["avocado"]


def test_nothing_need_be_loaded_about_a_new_item(table, loaded):
    loaded.new_item_ids.add("k")

    assert (table.get("k"), table.where(Load.SUBTREE, "k")) == (None, [])


def test_what_is_in_memory_is_newer_than_what_is_loaded_later(table):
    table.put("k", "new")
    table.fill([("k", "old")])

    assert table.get("k") == "new"


def test_only_accepted_changes_are_saved(table):
    table.fill([("k", "stored")])
    table.put("k", "accepted")
    table.accept()
    table.put("k", "refused")
    table.discard()
    table.put("k", "still running")

    assert table.take_unsaved() == [("k", "stored", "accepted")]
    assert table.take_unsaved() == []
