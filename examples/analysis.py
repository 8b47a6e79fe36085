"""Chart a workspace's burn-up and its time in each role, with Neo4j's own driver and pandas.

    pip install pandas matplotlib
    workseal serve --demo                           # in another terminal
    python examples/analysis.py chart.png

Run it where the server runs. docs/graph-model.md describes what the queries read. Bolt shows
unverified and withdrawn records too, so each query asks for `trusted` ones.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

import neo4j
import pandas as pd
from matplotlib import rcParams
from matplotlib.figure import Figure

ITEMS = """
MATCH (i:Item {workspace: $workspace})
WHERE i.id IS NOT NULL AND i.trusted AND coalesce(i.outcome, 'DONE') = 'DONE'
RETURN i.created_at AS created,
  CASE WHEN i.outcome = 'DONE' THEN coalesce(i.finished_at, i.updated_at) END AS done
"""
HISTORY = """
MATCH (e:Event)-[:ABOUT]->(i:Item {workspace: $workspace})
WHERE i.id IS NOT NULL AND i.trusted AND e.trusted AND e.kind IN ['item.created', 'item.advanced']
RETURN i.id AS item, e.at AS at, e.from_role AS role ORDER BY e.seq
"""


def read(workspace: str, *queries: str) -> list[pd.DataFrame]:
    """A table for each query, from the database that `workseal neo4j` names."""
    actor = os.environ.get("WORKSEAL_ACTOR", "operator")
    found = json.loads(subprocess.check_output(["workseal", "neo4j", "--json", "--as", actor]))
    file = found["passwordFile"]
    password = Path(file).read_text().strip() if file else os.environ["WORKSEAL_NEO4J_PASSWORD"]
    with (
        neo4j.GraphDatabase.driver(found["uri"], auth=(found["user"], password)) as driver,
        driver.session(database=found["database"], default_access_mode="READ") as session,
    ):
        return [session.run(q, workspace=workspace).to_df(parse_dates=True) for q in queries]


def burn_up(items: pd.DataFrame) -> pd.DataFrame:
    """How many items had been created, and how many done, by each moment."""
    counts = {name: pd.to_datetime(items[name], utc=True).value_counts() for name in items}
    return pd.DataFrame(counts).sort_index().fillna(0).cumsum().astype(int)


def hours_in_role(history: pd.DataFrame) -> "pd.Series[float]":
    """The median. A stay lasts from an item's creation or last move to its next move."""
    at = pd.to_datetime(history["at"], utc=True)
    hours = ((at - at.min()).dt.total_seconds() / 3600).groupby(history["item"]).diff()
    return hours.groupby(history["role"]).median().reindex(["QUEUE", "WORK", "REVIEW", "BLOCKED"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chart", type=Path, help="the picture to write, such as chart.png")
    parser.add_argument("--workspace", default=os.environ.get("WORKSEAL_WORKSPACE", "default"))
    arguments = parser.parse_args()

    items, history = read(arguments.workspace, ITEMS, HISTORY)
    if items.empty:
        raise SystemExit(f"The workspace {arguments.workspace} has no verified items to chart.")
    totals, hours = burn_up(items), hours_in_role(history).dropna()
    print(f"{totals['done'].iloc[-1]} of {len(items)} items are done.")
    for role, median in hours.items():
        print(f"Median hours in {role}: {median:.3g}")

    rcParams["date.converter"] = "concise"
    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = figure.subplot_mosaic("LL" if hours.empty else "LLR")  # An import brings no moves.
    left = panels["L"]
    left.step(totals.index, totals, where="post", label=["Created", "Done"])
    left.set(title="Burn-up, without cancelled items", ylabel="Items", ylim=(0, None))
    left.legend()
    if right := panels.get("R"):
        right.bar(hours.index, hours)
        right.set(title="Time in each role", ylabel="Median hours")
    figure.savefig(arguments.chart)


if __name__ == "__main__":
    main()
