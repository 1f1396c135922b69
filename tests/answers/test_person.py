"""What is told of one person."""

from tests.answers.test_computing import mail


def test_their_own_mail_is_shown_once(wakeline):
    signed = "The survey is attached. Regards, Rita Okafor"
    wakeline.observe(*(mail("Rita Okafor", ["me"], f"Survey {n}", n, text=signed) for n in (1, 2)))
    note = wakeline.add("Rita Okafor is our surveyor.", pool="notes")
    wakeline.settle()
    data = wakeline.call("ask", question="Who is Rita Okafor?")["data"]
    assert [row["id"] for row in data["mentions"]] == [note]
    assert len(data["wrote"]) == 2
