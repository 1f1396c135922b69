"""What the store holds of a folder, so that only differences are reported."""

from collections.abc import Iterator

from wakeline.domain.collecting import Event, Gone, Problem, Run
from wakeline.domain.records import Observation


class Ledger:
    def __init__(self, run: Run) -> None:
        self.versions = run.known()
        self.problems: set[str] = set(run.state.get("problems", ()))

    def observed(self, observation: Observation) -> Iterator[Event]:
        self.versions[observation.ref] = observation.version
        self.problems.discard(observation.ref)
        yield observation

    def failed(self, ref: str, cause: str) -> Iterator[Event]:
        self.problems.add(printable(ref))
        yield Problem(printable(ref), cause)

    def gone(self, ref: str) -> Iterator[Event]:
        if self.versions.pop(ref, None) is not None or printable(ref) in self.problems:
            self.problems.discard(printable(ref))
            yield Gone(printable(ref))


def printable(path: str) -> str:
    """A name on disk may hold bytes that are not text."""
    return path.encode(errors="backslashreplace").decode()
