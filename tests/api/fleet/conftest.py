import pytest
from support.runs import Run


@pytest.fixture
def run(owner, enrol, connect, register, bolt):
    return Run(owner, enrol, connect, register, bolt)
