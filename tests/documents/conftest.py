import pytest

from wakeline.domain.collecting import Progress
from wakeline.sources import documents
from wakeline.workers import Worker


@pytest.fixture(scope="session")
def worker():
    with Worker() as worker:
        yield worker


@pytest.fixture
def read(tmp_path, worker):
    """Saves a file and returns what reading it yields, but for Progress."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        events = documents.read(path, worker, **options)
        return [event for event in events if not isinstance(event, Progress)]

    return read
