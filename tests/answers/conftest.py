import pytest

from tests.answers.world import fill
from tests.support import InProcess
from wakeline.home.paths import Home


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """One person's memory, with a little of everything, for the tests that only ask."""
    client = InProcess(Home(tmp_path_factory.mktemp("world")))
    fill(client)
    yield client
    client.close()
