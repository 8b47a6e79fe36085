import pytest
from support.nights import Night
from support.repositories import HAS_SANDBOX, NO_SANDBOX


@pytest.fixture
def night(set_up, connect, operator_key, home, workseal, tmp_path):
    """By default work needs no review, since a scripted reviewer takes half a second to start."""
    if not HAS_SANDBOX:
        pytest.skip(NO_SANDBOX)
    owner = connect(key=operator_key, workspace=set_up.path.name)
    made = Night(set_up, owner, home, workseal, tmp_path / "scripts")
    made.configure(reviews=0)
    return made
