import functools
import os
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Daemon, InProcess
from wakeline.core.clock import follow_system_zone
from wakeline.core.home.paths import Home, models_folder
from wakeline.models import embedder

# These start many processes, or a browser, a display or a server, or build many memories.
# They run in this order, the longest first, so that no worker is left with one at the end.
SLOW = (
    "tests/system/",
    "tests/interfaces/",
    "tests/plugins/",
    "tests/sources/capture/",
    "tests/answers/provider/",
    "tests/knowledge/test_invariants.py",
    "tests/lifecycle/",
    "tests/sources/imports/",
    "tests/sources/documents/test_chat_logs.py",
    "tests/answers/test_computing.py",
    "tests/test_plugin.py",
    "tests/sources/folder/",
    "tests/sources/calendar/test_sources.py",
    "tests/sources/histories/",
    "tests/knowledge/test_conflicts.py",
    "tests/knowledge/todos/",
    "tests/notes/",
    "tests/agents/test_gate.py",
    "tests/agents/test_boundary.py",
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_user(tmp_path_factory):
    """No test sees the developer's keyring, keys, history or zone. Models are shared."""
    user = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WAKELINE_MODELS", str(models_folder()))
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")))
        patch.setenv("HOME", str(user))
        patch.setenv("USERPROFILE", str(user))  # the home on Windows
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("TZ", "UTC")
        # Only the tests of reading wait for its models. WAKELINE_READER=on gives them to all.
        patch.setenv("WAKELINE_READER", os.environ.get("WAKELINE_READER", "off"))
        patch.setenv("WAKELINE_GENTLE", "off")  # the tests themselves keep the machine busy
        patch.setenv("WAKELINE_WARM_UP", "off")  # it takes longer than most tests of a daemon
        for name in ("WAKELINE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
            patch.delenv(name, raising=False)
        patch.delenv("APPDATA", raising=False)
        follow_system_zone()
        yield user


@pytest.fixture(scope="session", autouse=True)
def one_encoder():
    """Loading the model anew for each memory would take most of the suite's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedder, "Encoder", functools.cache(embedder.Encoder))
        yield


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def wakeline(home):
    """A whole memory inside the test's process."""
    client = InProcess(home)
    yield client
    client.close()


@pytest.fixture
def daemon(home):
    """A real daemon, reached over HTTP and through the command line."""
    client = Daemon(home)
    yield client
    client.close()


@pytest.fixture
def set_clock(daemon, tmp_path, monkeypatch):
    """Sets how far ahead the daemon's wall clock is, by libfaketime. Its monotonic one is true."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    offset = tmp_path / "offset"

    def set_clock(ahead):
        (tmp_path / "next").write_text(f"{ahead.total_seconds():+.0f}")
        (tmp_path / "next").replace(offset)

    set_clock(timedelta())
    # The library makes `time.sleep` fail, and leaves other ways to wait alone.
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import threading, time\ntime.sleep = threading.Event().wait"
    )
    with monkeypatch.context() as patch:
        patch.setenv("LD_PRELOAD", str(library))
        patch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
        patch.setenv("FAKETIME_TIMESTAMP_FILE", str(offset))
        for name in ("FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC", "NO_FAKE_STAT"):
            patch.setenv(name, "1")
        assert daemon.address
    return set_clock


def pytest_collection_modifyitems(items):
    """`-m "not slow"` leaves the quick subset."""
    for item in items:
        if "daemon" in item.fixturenames or item.nodeid.startswith(SLOW):
            item.add_marker("slow")
    items.sort(key=lambda item: [*map(item.nodeid.startswith, SLOW), True].index(True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", "A skipped test counts as a failure."
    return report
