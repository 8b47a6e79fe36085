"""Where the tests find the repository, and the real files that lie beside it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Public projects' files, which aren't ours to commit. The mark `samples` is for tests of them.
SAMPLES = ROOT.parent / "shared" / "data"
