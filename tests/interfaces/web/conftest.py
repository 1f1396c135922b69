import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.answers.provider.mock import MockProvider
from tests.interfaces.web.app import App
from tests.support import Daemon
from tests.web_server import Site
from wakeline.core.home.paths import Home
from wakeline.interfaces.demo import prepare

SHELL = "chromium-headless-shell"  # the same engine as the whole browser, at a third of the cost

expect.set_options(timeout=30_000)


# Playwright keeps an event loop running, which must end before other packages' tests begin.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(SHELL))


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    """Shared, so each test changes only what no other looks at."""
    client = Daemon(prepare(tmp_path_factory.mktemp("demo")))
    client.settle()
    yield client
    client.close()


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    client = Daemon(Home(tmp_path_factory.mktemp("blank")))
    yield client
    client.close()


@pytest.fixture
def visit(browser):
    """Signs a new browser in. No page may log an error or reach for another host."""
    apps = []

    def sign_in(daemon, address="today", **context):
        apps.append(App(browser.new_context(reduced_motion="reduce", **context), daemon, address))
        return apps[-1]

    yield sign_in
    for app in apps:
        app.page.context.close()
    assert [fault for app in apps for fault in app.faults] == []


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def mock():
    with MockProvider() as provider:
        yield provider


@pytest.fixture
def signed_in(blank):
    """A plain HTTP client, with addresses relative to the app."""
    with httpx.Client(trust_env=False) as client:
        landed = client.get(blank.call("web link")["url"], follow_redirects=True)
        client.base_url = str(landed.url).removesuffix("today")
        yield client
