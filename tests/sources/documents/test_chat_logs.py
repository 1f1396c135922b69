import random
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tests.sources.folder.repos import write
from tests.support import eventually
from wakeline.core.clock import local
from wakeline.core.records import Kind, Observation
from wakeline.sources.documents.chat_logs import ChatLog
from wakeline.sources.identity import User
from wakeline.store import items, named_values

SAVED = local(datetime(2026, 6, 1, 18))
TALK = [("Bo", "Is the kiln hot?"), ("Ann", "Yes, cone six"), ("Bo", "Can you open it?")]
TALK += [("Ann", "Not before noon")]
WHATSAPP = (
    "13/03/2026, 14:40 - Messages and calls are end-to-end encrypted.\n"
    "13/03/2026, 14:45 - Bo: I will send the glaze recipe by Friday\nand the rest\n"
    "13/03/2026, 14:45 - Bo: <Media omitted>\n"
    "13/03/2026, 14:46 - Ann Lee: I prefer porcelain for teapots\n"
)


def messages(text, path="/notes/studio.txt", me=("Ann",)):
    chat = ChatLog.of(path, text, SAVED)
    return chat and list(chat.messages(User(me)))


def said(text, **given):
    return [(f"{it.at:%F %R}", it.author, it.text) for it in messages(text, **given)]


@pytest.mark.parametrize(
    ("heading", "layout"),
    [
        ("", "3/13/26, 2:4{n}\u202fPM - {name}: {words}"),
        ("", "\u200e[13.03.26, 14:4{n}:06] ~\u202f{name}: {words}\r"),
        ("", "[13.3.2026 klo 14.4{n}.06] {name}: {words}"),
        ("", "[2026/3/13 下午2:4{n}:06] {name}: {words}"),
        ("", "[14:4{n}, 13/03/2026] {name}: {words}"),
        ("", "[2026-03-13 14:4{n}] {name}: {words}  "),
        ("", "{name}, [13.03.2026 14:4{n}]\n{words}\n"),
        ("", "> {name}, [13 мар. 2026 в 14:4{n}]:\n{words}\n"),
        ("", "2026-03-13 14:4{n}:06\t@{name}\t{words}"),
        ("", "2026-03-13T14:4{n}:06 <{name}> {words}"),
        ("", "\x1b[32m2026-03-13 14:4{n}\x1b[0m <\x0304{name}\x0f> {words}"),
        ("", "Mar 13 14:4{n}:06 <{name}>\t{words}"),
        ("", "March 13, 2026, 2:4{n} PM, {name} : {words}"),
        ("", "Mar 13, 2026  2:4{n}:06 PM\n{name}\n{words}\n"),
        ("", "{name} — 03/13/2026 2:4{n} PM\n{words}"),
        ("", "2026-03-13 14:4{n}:06 {name}(40012)\n{words}\n"),
        ("", "**{name}** (2026-03-13 14:4{n}): {words}"),
        ("--- Log opened Fri Mar 13 14:00:00 2026", "14:4{n} < {name}> {words}"),
        ("2026/03/13(Fri)", "14:4{n}\t{name}\t{words}"),
        ("------ 2026년 3월 13일 금요일 ------", "[{name}] [오후 2:4{n}] {words}"),
        ("== 13 Mar 2026", "(14:4{n}:06) {name}: {words}"),
        ("13.03.2026", "14:4{n}:06 From {name} to Everyone:\n\t{words}"),
        ("Friday, March 13th", "{name}\n  2:4{n} PM\n{words}\n"),
        ("2026-03-13", "14:4{n}   {name} | {words}"),
        ("2026.03.13 Friday", "14:4{n} {name} {words}"),
        (
            "Chat: Studio\n",
            "From: {name} (+1555)\nSent: Fri, 13 Mar 2026 14:4{n}:06 +0200\n\n{words}\n",
        ),
        ("", "Дата: 13.03.2026 14:4{n}\r\nОтправитель: {name}\r\n\r\n{words}\r\n\r"),
    ],
)
def test_any_layout_of_a_time_and_a_speaker(heading, layout):
    lines = (layout.format(n=n, name=name, words=words) for n, (name, words) in enumerate(TALK))
    assert said("\n".join([heading, *lines])) == [
        (f"2026-03-13 14:4{n}", name.replace("Ann", "me"), words)
        for n, (name, words) in enumerate(TALK)
    ]


def test_notices_are_left_out_and_a_message_keeps_its_lines():
    assert said(WHATSAPP, me=["Ann Lee"]) == [
        ("2026-03-13 14:45", "Bo", "I will send the glaze recipe by Friday\nand the rest"),
        ("2026-03-13 14:46", "me", "I prefer porcelain for teapots"),
    ]


def test_a_name_that_only_a_space_ends_is_what_its_lines_have_in_common():
    talk = [(name.replace("Ann", "Ann Lee"), words) for name, words in TALK * 2]
    talk += [("Ann Wu", words) for words in ("Photos", "Photos", "I agree")] + [("Bo", "Photos")]
    text = "2026.03.13 Friday\n" + "".join(f"14:45 {name} {words}\n" for name, words in talk)
    assert [each[1:] for each in said(text, me=[])] == talk


def test_notices_and_a_shared_first_name_do_not_hide_the_layout():
    lines = ["Bo Ek: Hi", "Bo Wu: Hi", "Bo Ek left", "Bo Li: Hi", "Bo Li was added", "Bo Ek: Bye"]
    text = "".join(f"[13/03/26 14:45] {line}\n" for line in lines)
    assert [each[1] for each in said(text)] == ["Bo Ek", "Bo Wu", "Bo Li", "Bo Ek"]


def test_a_header_block_gives_its_speaker_and_no_words_of_another():
    sent = "Sent: Fri, 13 Mar 2026 14:45:06 +0200\n"
    text = (
        f"Conversation: Bo Ek (+1555)\n\nFrom: Bo Ek (+1555)\nType: incoming\n{sent}"
        "Reaction: 👍 from Ann\n\nIs it hot?\n\nNote: cone six\n\n"
        f"Type: group-v2-change\n{sent}\n"
        f"From: You\n{sent}\n> From: Bo Ek (+1555)\n> {sent}>\n> Is it hot?\n\nYes\n\n"
        f"From: You\n{sent}Edited: 2 versions\n\n"
        f"| Version: 2\n| {sent}|\n| At noon\n|\n| Version: 1\n| {sent}|\n| At ten\n\n"
    )
    assert [each[1:] for each in said(text)] == [
        ("Bo Ek", "Is it hot?\n\nNote: cone six"),
        *(("me", "Yes"), ("me", "At noon")),
    ]


def test_a_name_above_a_run_of_lines():
    text = "lost words\n5:00 PM\n<•bo> Bo Ek\nhot?\n5:01 PM very\n5:01 PM → cy joined\n\n"
    text += "5:02 PM\n<ann_>\nbo: yes\n5:03 PM — bo waves\n"
    assert [each[1:] for each in said(text)] == [
        *(("Unknown", "lost words"), ("bo", "hot?"), ("bo", "very")),
        *(("me", "bo: yes"), ("bo", "bo waves")),
    ]
    assert messages(text)[3].as_message.to == ["bo"]


@pytest.mark.parametrize(
    ("path", "clocks", "times"),
    [
        ("/a/2026-03-13.txt", "23:58 00:03", ["2026-03-13 23:58", "2026-03-14 00:03"]),
        ("/a/2026/03/13.log", "12:58 01:03", ["2026-03-13 12:58", "2026-03-13 13:03"]),
        ("/a/2026-03-13 Call/chat.txt", "09:00 09:01", ["2026-03-13 09:00", "2026-03-13 09:01"]),
        ("/a/studio.log", "23:58 08:03", ["2026-05-31 23:58", "2026-06-01 08:03"]),
        ("/a/studio.log", "21:00 21:01", ["2026-05-31 21:00", "2026-05-31 21:01"]),
    ],
)
def test_the_day_comes_from_the_name_or_from_when_it_was_saved(path, clocks, times):
    text = "".join(f"{clock} <bo> hi\n" for clock in clocks.split())
    assert [each[0] for each in said(text, path=path)] == times


def test_a_meeting_counts_its_times_from_its_beginning():
    text = "".join(f"00:{n}0:00\t{name}:\t{words}\n" for n, (name, words) in enumerate(TALK))
    assert [at[-5:] for at, *_ in said(text)] == ["17:30", "17:40", "17:50", "18:00"]


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        ("03/04/26 03/05/26 03/13/26", "2026-03-04"),
        ("03/04/26 13/04/26", "2026-04-03"),
        ("03/01/26 03/02/26 03/03/26", "2026-03-01"),
        ("05/01/26 01/02/26", "2026-01-05"),
        ("03/09/26 03/09/26", "2026-03-09"),  # September is still to come
    ],
)
def test_the_order_of_day_and_month_is_settled_over_the_whole_file(dates, first):
    text = "".join(f"{date}, 14:45 - Bo: Hi\n{date}, 14:46 - Cy: Hi\n" for date in dates.split())
    assert said(text)[0][0] == f"{first} 14:45"


def test_who_the_user_is():
    def authors(text=WHATSAPP, **given):
        return [each[1] for each in said(text, me=[], **given)]

    assert authors() == ["Bo", "Ann Lee"]
    assert authors(path="/a/WhatsApp Chat with Bo (2).txt") == ["Bo", "me"]
    assert authors(path="/a/WhatsApp Chat - Ann Lee.zip/_chat.txt") == ["me", "Ann Lee"]
    assert authors(WHATSAPP.replace("Ann Lee", "Me")) == ["Bo", "me"]
    assert authors("14:45 <me> hi\n14:46 <bo> hi") == ['"me"', "bo"]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-09 14:45:06 kiln: heating\n2026-03-09 14:45:07 fan: started\n" * 9,
        "2026-03-09 14:45:06 Kiln: heating\n2026-03-09 14:45:07 Fan: started\n" * 20,
        "14:45:06 <kiln> temp=900\n14:45:07 <fan> speed=3\n" * 3,
        "2026-03-09 14:45 [Info] Started\n2026-03-09 14:46 [Error] Is it plugged in?\n" * 3,
        "09:00\tKiln\t900\n10:00\tFan\t3\n" * 5,
        "| 09:00 | Ann | Glazes? |\n| 10:00 | Bo | Kiln |\n" * 3,
        "2026-03-09\n09:00 - Standup: glazes\n10:00 - Review: I fired the kiln\n" * 5,
        "09.03.2026 14:45 Note: cone six\n10.03.2026 09:00 Note: no cracks\n",
        "[00:00:01] Ann: Is it hot?\n[00:00:04] Bo: Yes\n" * 3,
        "2026-03-09\n09:00 Call Bo about clay?\n10:00 Meeting with Cy\n11:00 Call Di\n" * 5,
        "2026-03-09\n09:00 Созвон с Борей?\n10:00 Обед в парке\n11:00 Созвон с Димой\n" * 5,
        "2026-03-09\n09:00 Ann Glazes in depth\n10:00 Bo Kilns\n" * 5,
        "From: Bo\nSent: 13.03.2026 14:45\nSubject: Kiln\n\nIs it hot?\n\n" * 3,
    ],
)
def test_logs_tables_diaries_and_transcripts_are_no_chats(text):
    assert messages(text) is None


def test_a_chat_read_in_any_steps_is_the_chat_read_whole():
    chance, at, lines = random.Random(1), datetime(2026, 3, 13, 22), []
    for name, words in TALK * 30:
        at += timedelta(minutes=chance.choice([0, 0, 1, 50]))
        lines += [f"{at:%R} <{name}> {words}\n", *["more\n"] * chance.choice([0, 0, 1])]
    path = "/a/2026-03-13.txt"
    whole = {it.ref: it for it in messages("".join(lines), path)}
    assert len(whole) == len(TALK) * 30
    for _ in range(5):
        cuts = sorted(chance.sample(range(10, len(lines)), 20))
        chat = ChatLog.of(path, "".join(lines[: cuts[0]]), SAVED)
        steps = ["", *("".join(lines[a:b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True))]
        assert {it.ref: it for s in steps for it in chat.messages(User(["Ann"]), s)} == whole


def hit(wakeline, words):
    return wakeline.call("show", id=wakeline.search(words)[0]["id"])


def stored(wakeline):
    with wakeline.memory.store.read() as db:
        return {it.text: it.id for it in items.select(db, kinds=[Kind.MESSAGE], limit=-1)}


def test_a_chat_in_a_folder_keeps_its_ids_as_it_grows_and_moves(wakeline, tmp_path):
    folder = tmp_path.resolve() / "notes"
    chat = write(folder / "Chat with Bo.txt", WHATSAPP)
    write(folder / "studio.log", "14:45 <cy> the wheel wobbles\n14:46 <di> again?\n")
    write(folder / "kiln.log", "14:45:06 INFO heating\n")
    wakeline.connect("folder", folder)
    before = stored(wakeline)
    assert len(before) == 4
    assert [hit(wakeline, words)["author"] for words in ("porcelain", "wobbles")] == ["me", "cy"]

    chat.write_text(WHATSAPP + "14/03/2026, 09:00 - Bo: Shino arrived\n")
    eventually(lambda: len(stored(wakeline)) == 5)
    chat.rename(folder / "Old chat with Bo.txt")
    eventually(lambda: hit(wakeline, "shino")["title"] == "Old chat with Bo")
    assert before.items() < stored(wakeline).items()
    (folder / "Old chat with Bo.txt").unlink()
    eventually(lambda: len(stored(wakeline)) == 2)


def test_a_later_export_adds_only_what_is_new(wakeline, tmp_path):
    later = WHATSAPP + "14/03/2026, 09:00 - Bo: Shino arrived\n"
    for name, text in (("Chat - Bo.zip", WHATSAPP), ("Chat - Bo (1).zip", later)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("_chat.txt", text)
        before = stored(wakeline)
        wakeline.call("import", path=tmp_path / name)
    assert before.items() < stored(wakeline).items()
    assert wakeline.call("status")["observations"] == 3


def test_a_note_that_becomes_a_chat_is_still_cited_and_stays_forgotten(wakeline, tmp_path):
    folder = tmp_path.resolve() / "notes"
    write(folder / "a.txt", "About celadon")
    write(folder / "b.txt", "About tenmoku")
    wakeline.connect("folder", folder)
    cited = hit(wakeline, "celadon")["id"]
    wakeline.call("forget", id=hit(wakeline, "tenmoku")["id"])
    write(folder / "b.txt", WHATSAPP.replace("porcelain", "tenmoku"))
    write(folder / "a.txt", WHATSAPP)
    eventually(lambda: wakeline.call("show", id=cited)["author"] == "Bo")
    wakeline.settle()
    assert "tenmoku" not in str(stored(wakeline))


def test_a_chat_that_was_imported_whole_is_taken_apart_without_its_file(wakeline, tmp_path):
    source = wakeline.call("import", path=write(tmp_path / "a.txt", "Clay"), me=["Ann Lee"])
    memory, data = wakeline.memory, {"format": "txt"}
    whole = Observation(
        ref="/gone.txt", kind=Kind.DOCUMENT, pool="messages", text=WHATSAPP, data=data
    )
    [cited] = memory.intake.take(source["source"], [whole]).ids
    with memory.store.write() as db:
        named_values.put(db, named_values.WHOLE_CHATS, items.last_seq(db))
    wakeline.settle()
    assert wakeline.call("show", id=cited)["author"] == "Bo"
    assert hit(wakeline, "porcelain")["author"] == "me"


@pytest.mark.parametrize("is_imported", [False, True])
def test_verdicts_outlive_the_taking_apart(wakeline, tmp_path, is_imported):
    promises = ["send the glaze recipe", "order the porcelain", "repair the wheel"]
    text = "".join(f"13/03/2026, 14:45 - Ann Lee: I will {it}.\n" for it in promises)
    text += "13/03/2026, 14:46 - Bo: Thanks\n"
    chat = write(tmp_path.resolve() / "notes/a.txt", "Clay")
    me = {"me": ["Ann Lee"]}
    connected = wakeline.call("import", path=chat, **me) if is_imported else None
    source = (
        connected["source"] if connected else wakeline.connect("folder", chat.parent, option=me)
    )
    whole = Observation(
        ref=str(chat),
        root=None if is_imported else str(chat.parent),
        kind=Kind.DOCUMENT if is_imported else Kind.FILE,
        pool="notes",
        author="me",
        text="".join(f"I will {it}.\n" for it in promises),
        data={"format": "txt"},
    )

    def todos(state):
        return [it["id"] for it in wakeline.call("todo list", state=state)["todos"]]

    wakeline.memory.intake.take(source, [whole])
    wakeline.settle()
    ids = todos("suggested")
    for verdict, id in zip(("confirm", "reject", "todo done"), ids, strict=True):
        wakeline.call(verdict, id=id)
    if is_imported:
        wakeline.memory.intake.take(source, [replace(whole, text=text)])
        with wakeline.memory.store.write() as db:
            named_values.put(db, named_values.WHOLE_CHATS, items.last_seq(db))
    else:
        write(chat, text)
    eventually(lambda: len(stored(wakeline)) == 4)
    wakeline.settle()
    assert [todos(it) for it in ("open", "rejected", "done")] == [[id] for id in ids]
    assert not todos("suggested")


def test_a_forgotten_chat_stays_out_as_it_grows(wakeline, tmp_path):
    chat = write(tmp_path.resolve() / "notes/a.txt", WHATSAPP)
    write(chat.with_name("b.txt"), "Clay")
    wakeline.connect("folder", chat.parent)
    wakeline.call("forget", id=str(chat))
    write(chat, WHATSAPP + "14/03/2026, 09:00 - Bo: Shino arrived\n")
    eventually(lambda: wakeline.call("source list")["sources"][0]["kept_out"] == 3, 20)
    assert not stored(wakeline)


def test_notices_without_a_time_may_open_a_log_but_a_notes_bullets_may_not():
    talk = "".join(f"[14:4{n}] <{name}> {words}\n" for n, (name, words) in enumerate(TALK))
    notices = "".join(f"=== guest{n} is now known as potter{n}\n" for n in range(9))
    assert said(notices + talk)[-4:] == said(talk)
    assert messages("- glaze the pots\n" * 9 + talk) is None
