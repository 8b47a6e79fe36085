import pytest
from support.shop import Shop


@pytest.fixture
def shop(owner, enrol, connect):
    """A workspace that takes commits. Whatever a test does in it must then verify."""
    made = Shop(owner, enrol, connect)
    yield made
    made.verified_export()
