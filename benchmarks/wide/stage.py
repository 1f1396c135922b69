"""What the cases act on. Whatever a call would use up is made afresh for it, untimed."""

from datetime import timedelta
from itertools import count
from typing import Any

from benchmarks.harness import Daemon
from benchmarks.wide.life import Life

Inputs = dict[str, Any]
PASSPHRASE = "correct horse battery staple"


class Stage:
    def __init__(self, daemon: Daemon, life: Life) -> None:
        self.daemon, self.call, self.life = daemon, daemon.call, life
        self.project = life.project(life.size - 1, age=1)
        self.yesterday = (life.end - timedelta(days=1)).date().isoformat()
        self._numbers = count()

    def number(self) -> int:
        return next(self._numbers)

    def name(self) -> str:
        """A word that the memory does not hold yet."""
        return "zu" + "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(self.number()))

    def sentence(self) -> str:
        number = self.life.size + self.number()
        return self.life.corpus.items(number, number + 1)[0]["text"]

    def question(self) -> str:
        questions = self.life.corpus.questions
        return questions[-1 - self.number() % len(questions)]

    def path(self, suffix: str = "") -> str:
        return str(self.daemon.scratch / f"{self.name()}{suffix}")

    def file(self) -> str:
        file = self.daemon.scratch / f"{self.name()}.md"
        file.write_text(self.sentence())
        return str(file)

    def folder(self) -> str:
        (folder := self.daemon.scratch / self.name()).mkdir()
        (folder / "README.md").write_text(self.sentence())
        return str(folder)

    def source(self) -> str:
        return self.call("source add", kind="folder", location=self.folder())["id"]

    def after(self, operation: str, /, **inputs: Any) -> Inputs:
        """Call this first, and hand its inputs on."""
        self.call(operation, **inputs)
        return inputs

    def item(self, pool: str = "documents") -> str:
        """One of the old ones."""
        return self.call("search", query=self.question(), pools=[pool])["hits"][0]["id"]

    def small_project(self) -> str:
        name = self.name()
        self.daemon.add([{"text": self.sentence(), "project": name} for _ in range(20)])
        return name

    def todo(self) -> str:
        return self.call("todo add", text=f"Repair the {self.name()} tomorrow")["id"]

    def assertion(self) -> str:
        """One that waits for a verdict."""
        self._state_ports(80)
        waiting = self.call("assertion list", predicate="statement", trust="assertion", limit=1)
        return waiting["assertions"][0]["id"]

    def conflict(self) -> Inputs:
        self._state_ports(80, 443)
        return self.call("conflict list", limit=1)["conflicts"][0]

    def _state_ports(self, *ports: int) -> None:
        name = self.name()
        self.daemon.add([{"text": f"The {name} port is {it}.", "pool": "notes"} for it in ports])
        self.daemon.settle()

    def dismissed_sides(self) -> list[str]:
        conflict = self.conflict()
        self.call("conflict resolve", id=conflict["id"], both=True)
        return [side["id"] for side in conflict["sides"]]

    def two_people(self, second: str) -> Inputs:
        """Two who are often mentioned."""
        people = self.call("entity list", kind="person", limit=12)["entities"]
        return {"id": people[-1]["id"], second: people[self.number() % 10]["id"]}

    def note(self) -> str:
        """With two revisions."""
        path = f"drafts/{self.name()}.md"
        self.call("note write", path=path, text=self.sentence())
        return self.call("note write", path=path, text=f"{self.sentence()} [[note 1]]")["id"]

    def session(self) -> str:
        self.call("ask", question=self.question(), new_session=True)
        return self.call("history list", limit=1)["sessions"][0]["id"]

    def plan(self) -> Inputs:
        steps = {
            "hits": {"op": "find", "text": self.question(), "when": "last 30 days"},
            "work": {"op": "measure", "what": "commits", "by": ["project"], "when": "last 30 days"},
        }
        return {"steps": steps}

    def workflow(self, question: str | None = None) -> str:
        return self.call("plan run", plan=self.plan(), question=question)["receipt"]["workflow"]

    def wrong_answer(self) -> Inputs:
        question = f"What about {self.name()}?"
        return {"id": self.workflow(question), "question": question}

    def tip(self) -> str:
        self.call("todo add", text=f"Return the {self.name()}", due=self.yesterday)
        return self.call("tip list")["tips"][0]["id"]

    def archive(self) -> Inputs:
        path = str(self.daemon.scratch / "memory.age")
        return {"path": path, "passphrase": PASSPHRASE, "replace": True}

    def written_archive(self) -> Inputs:
        if not (self.daemon.scratch / "memory.age").exists():
            self.call("archive export", **self.archive())
        return self.archive()
