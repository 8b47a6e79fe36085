"""The release of Neo4j that Workseal runs. `scripts/pin-neo4j` writes its list of jars."""

from importlib.resources import files

from workseal.local_neo4j.maven import read_pins

JARS = read_pins(files("workseal.local_neo4j").joinpath("jars.txt").read_text("utf-8"))

VERSION = next(
    jar.coordinate.split(":")[2] for jar in JARS if jar.coordinate.startswith("org.neo4j:neo4j:")
)

NOTICE = (
    f"Neo4j Community {VERSION} is free software under the GNU GPL, version 3 "
    "(https://www.gnu.org/licenses/gpl-3.0.html). It is no part of Workseal, "
    "which downloads it once and runs it as a separate program."
)
