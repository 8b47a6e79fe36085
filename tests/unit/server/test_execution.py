"""The server's own execution answers as graphql-core's does, errors and nulls included."""

import asyncio
import gc
import random

import pytest
from graphql import (
    GraphQLResolveInfo,
    build_schema,
    execute,
    get_variable_values,
    parse,
)

from workseal.server.execution import Execution
from workseal.server.selections import Selector

FIELDS = """
  text(times: Int = 1): String  sure: Int!  words: [String!]
  maybe: Node  always: Node!  some: [Node]  every: [Node!]!
"""
SCHEMA = build_schema(f"type Node {{{FIELDS}}} type Query {{{FIELDS}}} type Mutation {{{FIELDS}}}")
LEAVES = ("text", "twice: text(times: $two)", "sure", "words", "__typename")
CONDITIONS = ("", "", "", "@skip(if: $yes)", "@include(if: $yes)")


def selection(chance, depth):
    parts = [f"{leaf} {chance.choice(CONDITIONS)}" for leaf in chance.sample(LEAVES, 2)]
    for name in chance.choices(("maybe", "always", "some", "every", "..."), k=2 if depth else 0):
        parts.append(f"{name} {chance.choice(CONDITIONS)} {selection(chance, depth - 1)}")
    return f"{{ {' '.join(parts)} }}"


class Node:
    """Of all the fields below a root, the one whose place is `broken` fails or is null."""

    def __init__(self, seed, place, broken, seen):
        self.own = seed, place, broken, seen

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        seed, above, broken, seen = self.own

        def value(place, times):
            seen.append(place)
            if place == broken:
                return None if seed % 2 else 1 / 0
            if name in ("some", "every"):
                return [Node(seed, (*place, n), broken, seen) for n in range(2)]
            leaves = {"text": "ab" * times, "sure": 7, "words": ["a", "b"]}
            return leaves.get(name) or Node(seed, place, broken, seen)

        def later(place, times):
            future = asyncio.get_running_loop().create_future()
            try:
                future.set_result(value(place, times))
            except ZeroDivisionError as error:
                future.set_exception(error)
            return future

        def resolve(info, times=1):
            place = (*above, info.path.key)
            is_late = random.Random(f"{seed}{place}").random() < 0.4
            return (later if is_late else value)(place, times)

        return resolve


async def ours(document, root, given):
    [operation] = document.definitions
    variables = get_variable_values(SCHEMA, operation.variable_definitions or (), given)
    info = GraphQLResolveInfo._make(None for _ in GraphQLResolveInfo._fields)._replace(
        schema=SCHEMA, root_value=root, operation=operation, variable_values=variables
    )
    return await Execution(info).run(Selector(SCHEMA, {}, operation, variables).root_fields())


async def theirs(document, root, given):
    result = execute(SCHEMA, document, root, variable_values=given)
    result = await result if hasattr(result, "__await__") else result
    while others := asyncio.all_tasks() - {asyncio.current_task()}:  # It leaves some behind.
        await asyncio.wait(others)
    return result


@pytest.mark.filterwarnings("ignore:coroutine 'Executor.* was never awaited")
@pytest.mark.parametrize("kind", ["query", "mutation"])
def test_the_answers_are_the_same_wherever_a_field_fails(kind):
    given, with_errors = {"two": 2, "yes": True}, 0
    for seed in range(150):
        chance, seen = random.Random(seed), []
        document = parse(f"{kind} ($two: Int, $yes: Boolean!) {selection(chance, 3)}")
        whole = asyncio.run(theirs(document, Node(seed, (), None, seen), given))
        for broken in (None, *chance.sample(seen, min(2, len(seen)))):
            got, expected = (
                asyncio.run(run(document, Node(seed, (), broken, []), given)).formatted
                for run in (ours, theirs)
            )
            assert repr(got) == repr(expected), (seed, broken)  # In the same order too.
            with_errors += "errors" in got
        assert not whole.errors
    assert with_errors > 100
    gc.collect()  # Or a later test would be warned of the coroutines that graphql-core dropped.


def test_a_mutation_stops_once_an_error_has_nulled_the_whole_answer():
    seen = []

    result = asyncio.run(ours(parse("mutation { sure text }"), Node(0, (), ("sure",), seen), {}))

    assert (result.data, seen) == (None, [("sure",)])
