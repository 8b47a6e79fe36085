"""An agent does what a message tells it to, so no message may tell it how to get round a gate."""

import ast
import re
from pathlib import Path

import workseal

# Making an identity, taking another's, and running code with the checker's keys in reach.
WAYS_ROUND = re.compile(r"actor add|--as (operator|reviewer|runner)|(Or|or) add --no-sandbox")
# These are printed for whoever has just started a server.
FOR_OPERATORS = {"cli/serve.py", "cli/serve_demo.py"}


def messages(path):
    tree = ast.parse(path.read_text())
    documentation = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [str(node.value) for node in constants if id(node) not in documentation]


def test_no_message_leads_round_a_gate():
    root = Path(workseal.__file__).parent
    paths = [*root.glob("*.py"), *(p for folder in root.iterdir() for p in folder.rglob("*.py"))]
    found = {
        path.relative_to(root).as_posix()
        for path in paths
        if any(map(WAYS_ROUND.search, messages(path)))
    }

    assert "cli/serve.py" in found, "The search itself is broken."
    assert found - FOR_OPERATORS == set()
