import subprocess
import sys

from tests.answers.world import fill
from tests.support import eventually
from wakeline.core.home.build import read_built
from wakeline.search import indexer


def test_a_daemon_leaves_a_catalogue_for_the_first_command(daemon, monkeypatch):
    monkeypatch.delenv("WAKELINE_WARM_UP")
    daemon.call("status")
    assert "search" in eventually(lambda: read_built(daemon.home.catalogue))
    assert read_built(daemon.home.openings)


def test_a_first_search_loads_little_else():
    code = """import gc, sys, wakeline.interfaces.daemon.serve
from wakeline.operations.registry import operation_named
assert operation_named("search")
lazy = [vars(it) for it in gc.get_objects() if type(it).__name__ == "_LazyRegex"]
print(sum("_compiled" in it for it in lazy) / len(lazy), *sys.modules)"""
    compiled, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert float(compiled) < 0.05
    assert not {"httpx", "jinja2", "mcp", "onnxruntime", "wakeline.operations.notes"} & {*modules}


def test_a_rehearsal_learns_and_records_nothing(wakeline):
    fill(wakeline)
    assert len(list(wakeline.memory.answers.rehearse())) > 5
    assert all(each["built_in"] for each in wakeline.call("workflow list")["workflows"])
    assert wakeline.call("history list")["sessions"] == []


def test_tidying_gives_memory_back_and_loses_nothing(wakeline, monkeypatch):
    id = wakeline.add("The kiln cools overnight.")
    monkeypatch.setattr(indexer, "TIDY_SECONDS", -1)
    [tidying] = [job for job in wakeline.memory.search.jobs if job.name == "indexing"]
    tidying.step()
    assert [hit["id"] for hit in wakeline.search("kiln")] == [id]
