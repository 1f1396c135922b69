"""Chat completions, with one allowance of time for all the requests of one task."""

import json
import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any, Literal, TypedDict

from wakeline.core.errors import InvalidInput
from wakeline.core.home import settings
from wakeline.core.patterns import lazy_regex
from wakeline.models.provider.address import (
    IN_THE_CLOUD,
    Address,
    Nonsense,
    ProviderError,
    check_model,
    local_address,
)

MOST_TOKENS = 2_000  # a reasoning model spends most of them before it answers
MOST_CHARACTERS = 8_000
SHARE_OF_SILENCE = 1 / 3
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_THOUGHT = lazy_regex(r"\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Provider:
    """`log` is told the purpose and the outcome of each request. `stop` ends one early."""

    def __init__(
        self,
        chosen: settings.Provider,
        log: Callable[[str], None],
        stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self.name = chosen.model
        self._chosen, self._log, self._stop = chosen, log, stop
        self._began = self._heard = time.monotonic()

    def models(self) -> list[str]:
        with self._request("models", "/models", None) as lines:
            return [str(model["id"]) for model in json.loads(b"".join(lines))["data"] or []]

    def probe(self) -> None:
        """Have the model write one token. A server that lists it may still be unable to run it."""
        greeting = [Message(role="user", content="Hello")]
        with suppress(Nonsense):  # it was cut short, as asked
            "".join(self._complete("probe", greeting, {"max_tokens": 1}))

    def write(self, purpose: str, messages: Sequence[Message]) -> Generator[str, None, None]:
        """The text as it comes."""
        return self._complete(purpose, messages, {})

    def fill(self, purpose: str, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        """What should be JSON of this schema. Not every server holds its model to one."""
        form = {"type": "json_schema", "json_schema": {"name": purpose, "schema": schema}}
        text = "".join(self._complete(purpose, messages, {"response_format": form}))
        return text[text.find("{") : text.rfind("}") + 1]

    def _complete(
        self, purpose: str, messages: Sequence[Message], options: dict[str, Any]
    ) -> Generator[str, None, None]:
        fixed = {"stream": True, "temperature": 0, "max_tokens": MOST_TOKENS}
        body = json.dumps({"model": self.name, "messages": messages} | fixed | options).encode()
        with self._request(purpose, "/chat/completions", body) as lines:
            yield from _without_thought(_pieces(lines))

    @contextmanager
    def _request(self, purpose: str, path: str, body: bytes | None) -> Iterator[Iterator[bytes]]:
        """The settings are checked every time, since a file edited by hand can hold anything."""
        from wakeline.models.provider import request  # httpx is slow to import

        began = self._heard = time.monotonic()
        outcome = "cut short"
        try:
            address = local_address(self._chosen.url)
            check_model(self.name)
            self._check_it_stays_here(address)
            with closing(request.lines(address, path, body, self._interruption)) as lines:
                yield map(self._hear, lines)
            outcome = "answered"
        except InvalidInput as error:
            outcome = "was refused"
            raise ProviderError(f"was not asked. {str(error).rstrip('.')}") from None
        except _MALFORMED:
            outcome = "does not speak the OpenAI protocol"
            raise ProviderError(outcome) from None
        except ProviderError as error:
            outcome = str(error)
            raise
        finally:
            seconds = time.monotonic() - began
            self._log(f"{purpose}, {len(body or b''):,} bytes, {seconds:.1f} s: {outcome}")

    def _check_it_stays_here(self, address: Address) -> None:
        """A model of Ollama's cloud can have any name. Only Ollama's own list tells."""
        from wakeline.models.provider import request

        root = replace(address, path=address.path.removesuffix("/v1"))
        with suppress(ProviderError, *_MALFORMED):  # it is another server
            listed = json.loads(
                b"".join(request.lines(root, "/api/tags", None, self._interruption))
            )
            remote = (model["name"] for model in listed["models"] if model.get("remote_host"))
            if _tag_of(self.name) in map(_tag_of, remote):
                raise InvalidInput(IN_THE_CLOUD)
        if reason := self._interruption():
            raise ProviderError(reason)

    def _hear(self, line: bytes) -> bytes:
        self._heard = time.monotonic()
        return line

    def _interruption(self) -> str | None:
        now, seconds = time.monotonic(), self._chosen.seconds
        if now - self._heard > seconds * SHARE_OF_SILENCE:
            return f"was too slow: it said nothing for a third of `provider.seconds` ({seconds:g})"
        if now - self._began > seconds:
            return f"was too slow: it did not finish within `provider.seconds` ({seconds:g})"
        return "was interrupted" if self._stop() else None


def _tag_of(model: str) -> str:
    return model.strip().lower().rpartition("/")[2].removesuffix(":latest")


def _pieces(lines: Iterator[bytes]) -> Iterator[str]:
    """Of a stream of events, or of the one JSON document that some servers send instead."""
    is_finished = False
    for line in lines:
        if line.lstrip().startswith(b"{"):
            yield _content(_choices(line + b"".join(lines))[0], "message")
            return
        if line.startswith(b"data:"):
            if line[5:].strip() == b"[DONE]":
                return
            for choice in _choices(line[5:])[:1]:
                yield _content(choice, "delta")
                is_finished |= bool(choice.get("finish_reason"))
    if not is_finished:
        raise ProviderError("broke off before the end of its answer")


def _choices(event: bytes) -> Any:
    """Once the status is sent, a failure can only come as an event. Its text may quote ours."""
    if (parsed := json.loads(event)).get("error"):
        raise ProviderError("reported an error; its own log says which")
    return parsed["choices"]


def _content(choice: Any, part: str) -> str:
    if choice.get("finish_reason") == "length":
        raise Nonsense("ran on without finishing")
    text: str = (choice.get(part) or {}).get("content") or ""
    return text.encode(errors="replace").decode()


def _without_thought(pieces: Iterable[str]) -> Iterator[str]:
    """A reasoning model may open with its thoughts."""
    text, given = "", 0
    for piece in pieces:
        text += piece
        if "<think>".startswith(text.lstrip()):
            continue
        spoken = text[thought.end() :] if (thought := _THOUGHT.match(text)) else text
        if len(spoken) > MOST_CHARACTERS:
            raise Nonsense("ran on without finishing")
        yield spoken[given:]
        given = len(spoken)
