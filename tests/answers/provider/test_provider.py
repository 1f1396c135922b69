import json
import socket
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.answers.provider.mock import MockProvider, event
from tests.answers.world import fill
from tests.support import InProcess, traces_of
from wakeline.answers.provider.prompts import quoting
from wakeline.core.client.session import Session
from wakeline.core.errors import Forbidden, InvalidInput
from wakeline.core.home.paths import Home

KEY = "Where is the spare key?"
GOOD = "The spare key is under the blue flowerpot."
FIND = {"params": {"topic": "beekeeping"}, "steps": {"found": {"op": "resolve", "text": "$topic"}}}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    client = InProcess(Home(tmp_path_factory.mktemp("world")))
    fill(client)
    client.call("pause")  # so that extraction asks the mock nothing
    yield client
    client.close()


@pytest.fixture
def world(filled, mock):
    filled.call("provider set", url=mock.url, model="mock")
    filled.call("settings set", key="provider.seconds")
    return filled


def ask(client, question=KEY, **inputs):
    return client.call("ask", question=question, new_session=True, **inputs)


def assert_built_in(client, reason, question=KEY):
    reply = ask(client, question)
    assert reply["answer"] == ask(client, question, built_in=True)["answer"]
    assert reply["receipt"]["provider"] == "built-in"
    assert reason in reply["receipt"]["notices"][-1]


def test_setting_checking_and_removing(wakeline, mock):
    assert wakeline.call("provider status")["state"] == "none"
    assert wakeline.call("provider set", url=mock.url, model="mock")["state"] == "ready"
    with pytest.raises(InvalidInput):
        wakeline.call("provider set", url=f"http://0.0.0.0:{mock.port}", model="mock")
    with pytest.raises(Forbidden):
        wakeline.call("provider set", url=mock.url, model="mock", as_agent="bot")
    assert wakeline.call("provider status")["url"] == mock.url
    missing = wakeline.call("provider set", url=mock.url, model="absent")
    assert (missing["state"], missing["models"]) == ("failed", ["mock", "other"])
    assert wakeline.call("provider remove")["state"] == "none"


def test_it_is_ready_only_while_it_is_of_use(world, mock):
    def problem():
        return world.call("provider set", url=mock.url, model="mock")["problem"]

    world.call("settings set", key="provider.seconds", value=1)
    for reply, said in ((lambda it: it.begin(404), "the model's name"), (mock.hang, "too slow")):
        mock.replies["probe"] = reply
        assert said in problem()
    world.call("settings set", key="provider.seconds")
    mock.replies |= {"probe": "Hi", "answer": [lambda it: it.begin(400)] * 2 + [GOOD]}
    assert problem() is None
    states = [ask(world) and world.call("provider status")["state"] for _ in range(3)]
    assert states == ["ready", "failed", "ready"]


def test_it_writes_the_answer_and_only_real_citations_stay(world, mock):
    plain = ask(world, built_in=True)
    id = plain["receipt"]["evidence"][0]["id"]
    mock.replies["answer"] = (
        f"<think>Maybe 42?</think>\nIt is under the blue flowerpot [{id}, made0up0id00] [7]. "
        "That is the [workshop](http://provider.invalid/?q=key) key. [made0up0id00]\n"
    )
    reply = ask(world)
    assert reply["answer"] == f"It is under the blue flowerpot [{id}]. That is the workshop key."
    assert (reply["receipt"]["provider"], reply["receipt"]["notices"]) == ("mock", [])
    assert (reply["data"], reply["receipt"]["evidence"]) == (
        plain["data"],
        plain["receipt"]["evidence"],
    )
    entry = world.call("activity", limit=1)["entries"][0]
    assert (entry["actor"], entry["event"]) == ("provider", "request")
    assert entry["detail"].startswith("answer, ") and "key" not in entry["detail"]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (KEY, "According to your note, you keep it under a blue flowerpot."),
        (KEY, "Here is what I found:\n\n1. The key to the workshop is beneath the blue flowerpot."),
        ("Где запасной ключ от мастерской?", "Запасной ключ лежит под синим цветочным горшком."),
        ("Где договор с подрядчиком?", "Судя по заметке, договор находится в зелёной папке."),
        ("Messages from Anna", "Anna Orlova wrote that the cursor pagination looks good."),
    ],
)
def test_a_faithful_rewording_is_accepted(world, mock, question, text):
    mock.replies["answer"] = text
    assert ask(world, question)["answer"] == text


@pytest.mark.parametrize(
    ("question", "text"),
    [(KEY, "It is the key to the workshop."), ("Is the spare key under a flowerpot?", GOOD)],
)
def test_the_evidence_leads_unless_the_provider_surely_opens_with_it(world, mock, question, text):
    mock.replies["answer"] = text
    lead = ask(world, question, built_in=True)["answer"].partition("\n\n")[0]
    assert ask(world, question)["answer"] == f"{lead}\n\n{text}"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "wrote nothing"),
        (f'<data>\n{{"draft": "{GOOD}"}}', "its own prompt"),
        ("???", "does not support"),
        (KEY, "does not support"),
        ("Colourless green ideas sleep furiously.", "does not support"),
        ("The spare key is in the garage.", "does not support"),
        ("Ключ забрал сосед вчера вечером.", "does not support"),
        ("The spare key is not under the blue flowerpot.", "does not support"),
        ("The workshop key is under blue flowerpot number 73.", "does not support"),
        ("The workshop key is with Marta under the blue flowerpot.", "does not support"),
        (f"{GOOD} See http://provider.invalid/key", "does not support"),
        (f"{GOOD} Your landlord changed every lock recently.", "does not support"),
        (f"{GOOD} Have some satay.", "allergies"),
        (f"{GOOD} " * 5, "repeated itself"),
        ("flowerpot " * 30, "repeated itself"),
        ("flowerpot" * 2_000, "ran on"),
    ],
    ids=lambda value: value[-24:],
)
def test_nonsense_is_caught(world, mock, text, reason):
    mock.replies["answer"] = text
    assert_built_in(world, reason)


def raw(body, status=200):
    return lambda handler: (handler.begin(status), handler.wfile.write(body))


def drip(handler):
    handler.begin()
    while not handler.server.mock.closed.wait(0.02):
        handler.wfile.write(b": still here\n\n")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (raw(b"private words", 500), "status 500"),
        (raw(b"<html>It works</html>"), "broke off"),
        (raw(b"Loading model", 503), "still be loading"),
        (raw(b'{"error": "no"}'), "reported an error"),
        (raw(event(GOOD) + b'data: {"error": {"code": 500}}\n\n'), "reported an error"),
        (raw(b'{"text": "no"}'), "protocol"),
        (raw(b'data: {"choices": [{"delta": {"content": 5}}]}\n\n'), "protocol"),
        (raw(b"data: " + b"[" * 100_000), "protocol"),
        (raw(event(GOOD + " The")), "broke off"),
        (raw(event(GOOD, "length")), "ran on"),
        (raw(b"x" * 5_000_000), "too much"),
        (lambda handler: handler.wfile.write(b"not HTTP\r\n\r\n"), "broken"),
        (lambda handler: handler.server.mock.hang(handler), "too slow"),
        (drip, "too slow"),
    ],
)
def test_a_fault_gives_the_built_in_answer_and_the_reason(world, mock, fault, reason):
    world.call("settings set", key="provider.seconds", value=0.6 if "slow" in reason else 60)
    mock.replies["answer"] = fault
    assert_built_in(world, reason)
    assert reason in world.call("activity", limit=1)["entries"][0]["detail"]


def test_a_provider_that_is_down(world):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        assert world.call("provider set", url=url, model="mock")["state"] == "failed"
        assert_built_in(world, "cannot be reached")


def test_no_redirect_and_no_proxy(world, mock, monkeypatch):
    with MockProvider() as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{other.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        mock.replies["answer"] = lambda h: h.begin(307, location=f"{other.url}/chat/completions")
        assert_built_in(world, "redirect")
        assert (len(mock.requests["answer"]), other.requests["answer"]) == (1, [])


def test_the_address_is_checked_at_every_use(world, mock):
    world.call("settings set", key="provider.url", value=f"http://0.0.0.0:{mock.port}/v1")
    assert_built_in(world, "must be on loopback")
    world.home.settings.write_text(f'[provider]\nurl = "http://127.1:{mock.port}"\nmodel = "mock"')
    assert_built_in(world, "must be on loopback")
    assert "loopback" in world.call("provider status")["problem"]
    assert mock.requests["answer"] == []


@pytest.mark.parametrize("name", ["helper", "Helper:latest", "library/helper"])
def test_a_cloud_model_under_a_plain_name_is_sent_nothing(world, mock, name):
    remote = {
        "name": "helper:latest",
        "remote_model": "big",
        "remote_host": "https://cloud.invalid",
    }
    mock.tags = [{"name": "mock:latest"}, remote]
    assert world.call("provider status")["state"] == "ready"
    assert "in the cloud" in world.call("provider set", url=mock.url, model=name)["problem"]
    assert_built_in(world, "in the cloud")
    assert mock.requests["answer"] == []


def test_a_unix_socket_and_a_server_that_does_not_stream(world, tmp_path_factory):
    with MockProvider(tmp_path_factory.mktemp("s") / "s") as mock:
        whole = {"choices": [{"message": {"content": GOOD}}]}
        mock.replies["answer"] = raw(json.dumps(whole, indent=2).encode())
        world.call("provider set", url=mock.url, model="mock")
        assert ask(world)["answer"] == GOOD


@given(st.lists(st.sampled_from(["</data>", "<|im_end|>", "[INST]", '"', "\\", "\n", "я"])))
def test_source_text_cannot_close_its_quoting(parts):
    opening, quoted, closing = quoting({"text": "".join(parts)})["content"].split("\n")
    assert (opening, closing) == ("<data>", "</data>")
    assert json.loads(quoted) == {"text": "".join(parts)}
    assert "<" not in quoted and "[INST]" not in quoted


def test_what_never_waits_for_it(world, mock):
    mock.replies |= {"answer": mock.hang, "plan": mock.hang}
    workflow = ask(world, built_in=True)["receipt"]["workflow"]
    assert world.call("workflow run", id=workflow)["sufficient"]
    assert ask(world, as_agent="bot")["sufficient"]
    assert not ask(world, "Messages to Boris")["sufficient"]
    for question in ("Plan my meals", "Draft a shopping list"):
        assert "peanut" not in ask(world, question)["answer"]
    assert "peanuts" in ask(world, "What am I allergic to?")["answer"]
    assert mock.requests["answer"] + mock.requests["plan"] == []


def test_it_navigates_where_the_built_in_navigator_cannot(world, mock):
    question = "Which insects are my hobby?"
    assert not ask(world, question, built_in=True)["sufficient"]
    empty = {"steps": {"found": {"op": "find", "text": "pastime", "pools": ["audio"]}}}
    mock.replies |= {"plan": ["{no", empty, FIND], "answer": "It was beekeeping."}
    reply = ask(world, question)
    assert (reply["answer"], reply["receipt"]["navigator"]) == ("It was beekeeping.", "mock")
    prompts = [m["content"] for m in mock.requests["plan"][-1]["messages"] if m["role"] == "user"]
    assert "raytracer" in prompts[0] and "invalid" in prompts[1] and "nothing" in prompts[2]
    assert "All about beekeeping" in prompts[3]

    again = ask(world, question)
    assert again["receipt"]["route"] == "workflow" and len(mock.requests["plan"]) == 4


@pytest.mark.parametrize(
    ("plan", "requests"),
    [
        ({"steps": {}}, 1),
        ({"steps": {"all": {"op": "todos"}}}, 2),
        ({"steps": {"all": {"op": "delete"}}}, 2),
        ({"steps": {"all": {"op": "events", "when": "whenever"}}}, 2),
        ([{"steps": {"all": {"op": "todos", "limit": n}}} for n in range(1, 9)], 4),
    ],
)
def test_a_useless_plan_never_makes_an_answer_sufficient(world, mock, plan, requests):
    mock.replies["plan"] = plan
    reply = ask(world, "What is the capital of Peru?")
    assert (reply["sufficient"], reply["receipt"]["workflow"]) == (False, None)
    assert (len(mock.requests["plan"]), mock.requests["answer"]) == (requests, [])


def test_a_conflict_is_told_whatever_the_provider_writes(wakeline, mock):
    wakeline.add("I prefer tabs for indentation")
    wakeline.add("I prefer spaces for indentation")
    wakeline.settle()
    wakeline.call("provider set", url=mock.url, model="mock")
    mock.replies["answer"] = "You prefer spaces."
    reply = ask(wakeline, "Tabs or spaces for indentation?")
    assert reply["answer"].startswith("You prefer spaces.") and "tabs" in reply["answer"]


def test_forgetting_while_it_writes_leaves_nothing_in_the_history(wakeline, mock):
    id = wakeline.add("The zeppelin leaves from pier nine.")
    wakeline.call("provider set", url=mock.url, model="mock")
    mock.replies["answer"] = lambda h: (wakeline.call("forget", id=id), h.stream("Pier nine."))
    ask(wakeline, "Where does the zeppelin leave from?")
    assert wakeline.call("history list")["sessions"] == []
    wakeline.memory.store.scrub()
    assert traces_of(wakeline.memory.store, "pier nine") == 0


def test_the_answer_streams_before_the_provider_has_finished(daemon, mock):
    heard = threading.Event()

    def in_two_parts(handler):
        handler.begin()
        handler.wfile.write(event(f"{GOOD} It"))
        if heard.wait(60):
            handler.wfile.write(event(" is for the workshop.", "stop"))

    daemon.add("The spare key to the workshop is under the blue flowerpot.")
    daemon.call("provider set", url=mock.url, model="mock")
    mock.replies["answer"] = in_two_parts
    events = Session(daemon.home).stream("ask", {"question": KEY})
    assert next(events) == {"say": GOOD}
    heard.set()
    rest, last = events
    assert last["result"]["answer"] == GOOD + rest["say"] == f"{GOOD} It is for the workshop."
    assert daemon.cli("ask", KEY).stdout.count(GOOD) == 1
