"""For speed the server runs the resolvers itself, and must answer as the libraries would."""

import sys

import pytest
from support.histories import make_history
from support.servers import serving, using
from support.whole_schema import answers

from workseal.client import Client

UNWIRED = """
from workseal.cli.main import main
from workseal.server import wiring
wiring.wired = lambda schema: schema

import graphql, inspect
from workseal.server import documents, operations

async def execute(self, context):
    given = self.message.variables, self.message.operation_name
    result = graphql.execute(documents.EXECUTABLE, self.document.tree, None, context, *given)
    return await result if inspect.isawaitable(result) else result

operations.Operation.execute = execute
main()
"""

# Absent, null and defaulted arguments, nested inputs, enums, times and JSON.
WRITES = """mutation($patch: ItemPatch!) {
  createItems(
    items: [
      {id: "a", title: "A", tags: ["x"], metadata: {n: [1]}, notes: [{key: "k", body: "Text"}]}
      {id: "b", title: "B", type: "bug", priority: null, notBefore: "2201-01-01T01:00:00+01:00"}
    ]
    dependencies: [{from: "a", to: "b", unblockAt: WORK}]
  ) { id priority tags notBefore metadata notes { nodes { key body } } }
  updateItem(id: "b", patch: $patch) { title type tags notBefore version }
  advanceItem(id: "a", trigger: START) { item { role } event { seq kind } cascades { applied } }
}"""


@pytest.fixture(scope="module")
def stock(server, database):
    with serving(
        server.home, program=(sys.executable, "-c", UNWIRED), processes=1, **using(database)
    ) as running:
        yield running


def test_every_field_reads_the_same(stock, owner, enrol, connect):
    make_history(1, owner, enrol, connect, steps=10)

    assert answers(connect(stock.url, key=owner.key)) == answers(owner)


def test_inputs_arrive_the_same(stock, server, operator_key, new_workspace):
    def written(url):
        with Client(url, key=operator_key, workspace=new_workspace()) as client:
            return client.execute(WRITES, {"patch": {"type": None, "addTags": ["y"]}})

    answer = written(server.url)

    assert written(stock.url) == answer
    assert (answer["updateItem"]["type"], answer["updateItem"]["title"]) == (None, "B")
