"""A record's selection and its parser are derived from its dataclass."""

from datetime import UTC, datetime
from importlib.resources import files
from typing import Annotated, Any

import pytest
from graphql import FieldsOnCorrectTypeRule, ScalarLeafsRule, build_schema, parse, validate

from workseal import client
from workseal.client.frozen import frozen
from workseal.client.records import From, Record, selection

SCHEMA = build_schema(files("workseal.schema").joinpath("schema.graphql").read_text("utf-8"))
RECORDS = [getattr(client, name) for name in client.__all__]
RECORDS = [kind for kind in RECORDS if issubclass(kind, Record)]
# These select an item's fields, and the others those of the type that has their name.
TYPES = {"ItemCode": "Item", "OrchestratedItem": "Item", "Outline": "Item", "PlainItem": "Item"}
TYPES |= {"BriefedAttempt": "Attempt"}


@frozen
class Author(Record):
    name: str


@frozen
class Book(Record):
    extra: Any
    printed_at: datetime | None
    authors: tuple[Author, ...]
    editor: Author | None
    shelf_id: Annotated[str | None, From("shelf", "id")]
    shelf_name: Annotated[str | None, From("shelf", "name")]
    cited_ids: Annotated[tuple[str, ...], From("cited: links(first: 5)", "nodes", "id")]
    itself: Annotated[Author, From()]
    warnings: Annotated[tuple[str, ...], From("warnings", on_request=True)]


def test_the_selection_follows_the_fields():
    assert selection(Book) == (
        "extra printedAt authors { name } editor { name } shelf { id name }"
        " cited: links(first: 5) { nodes { id } } name"
    )


def test_each_value_is_read_as_its_type_says():
    book = Book.parse(
        {
            "extra": {"keptAs": [1]},
            "printedAt": "2026-01-31T00:00:00Z",
            "authors": [{"name": "Ann"}],
            "editor": {"name": "Bob"},
            "shelf": {"id": "s", "name": "Top"},
            "cited": {"nodes": [{"id": "a"}, {"id": "b"}]},
            "name": "Own",
            "warnings": ["Long"],
        }
    )

    assert (book.extra, book.printed_at) == ({"keptAs": [1]}, datetime(2026, 1, 31, tzinfo=UTC))
    assert (book.authors, book.editor) == ((Author("Ann"),), Author("Bob"))
    assert (book.shelf_id, book.shelf_name, book.cited_ids) == ("s", "Top", ("a", "b"))
    assert (book.itself, book.warnings) == (Author("Own"), ("Long",))


def test_null_is_none_and_a_list_that_was_not_requested_is_empty():
    nulls = dict.fromkeys(("extra", "printedAt", "editor", "shelf"))

    book = Book.parse(nulls | {"authors": [], "cited": {"nodes": []}, "name": "Own"})

    assert book == Book(None, None, (), None, None, None, (), Author("Own"), ())


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.__name__)
def test_every_record_selects_fields_that_the_schema_has(record):
    name = TYPES.get(record.__name__, record.__name__)
    fragment = parse(f"fragment Selected on {name} {{ {selection(record)} }}")

    assert name in SCHEMA.type_map
    assert validate(SCHEMA, fragment, [FieldsOnCorrectTypeRule, ScalarLeafsRule]) == []
