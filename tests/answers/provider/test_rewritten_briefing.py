from tests.answers.world import DAY, HOUR, NOW, commit, event, focus


def test_the_briefing_loses_nothing_that_the_provider_leaves_out(wakeline, mock):
    work = commit("Cap the ramp", NOW - HOUR, "kiln", {"ramp.py": 3})
    wakeline.observe(work, event("Dentist", NOW + DAY), focus("Vim", NOW - 2 * HOUR, 30))
    wakeline.call("todo add", text="Renew the domain tomorrow")
    wakeline.call("provider set", url=mock.url, model="mock")
    mock.replies["answer"] = written = "Your last commit was Cap the ramp."

    reply = wakeline.call("ask", question="What was I working on?")
    first, left_out, *sections = reply["answer"].split("\n\n")
    assert (first, reply["receipt"]["provider"]) == (written, "mock")
    assert [left_out, *sections] == wakeline.call("brief")["answer"].split("\n\n")
