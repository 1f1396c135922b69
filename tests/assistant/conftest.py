import pytest

from tests.assistant.mock import MockProvider


@pytest.fixture
def mock():
    with MockProvider() as server:
        yield server
