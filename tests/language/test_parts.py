import time
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeline.language.markup import readable, silhouette, untagged
from wakeline.language.parts import parts, version_in
from wakeline.language.tables import Tables

SAVED = datetime(2026, 9, 1, 18, tzinfo=UTC)
PIECES = [
    *("# ", "## 3 May", "2026-02-30", "2024-02-29", "\n", "\n\n", "\r\n", "\f", "---\n", "===\n"),
    *("- sam: ", "Ann: I do", "```", "| a | b |\n", "|---|\n", "[a](b)", "<!--", "-->", "  ", "x"),
]


def part_with(word, text, name="note.md"):
    return next(part for part in parts(text, name, SAVED) if word in text[part.start : part.stop])


def days(text, name="note.md"):
    """Of each part that says "entry"."""
    found = [part for part in parts(text, name, SAVED) if "entry" in text[part.start : part.stop]]
    return " ".join(f"{part.at:%Y-%m-%d}" if part.at else "-" for part in found)


def journal(*headings):
    return "".join(f"{heading}\n\nAn entry.\n\n" for heading in headings)


def speakers(text):
    return [part.speaker for part in parts(text, "note.md", SAVED)]


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (
            ["# 2016-08-22", "## Kiln", "# Ideas", "# 2016-08-19"],
            "2016-08-22 2016-08-22 - 2016-08-19",
        ),
        (["# Agenda 8/26/2014", "# Status"], "2014-08-26 2014-08-26"),
        (["## 03/04/2024", "## 13/04/2024"], "2024-04-03 2024-04-13"),
        (["## Monday, 22 August 2016", "## Aug 23rd: rain"], "2016-08-22 2016-08-23"),
        (["# 2019\n## 30 December", "# 2020\n## 2 January"], "2019-12-30 2020-01-02"),
        (["# March 2021\n## 5", "## Tuesday 9th"], "2021-03-05 2021-03-09"),
        (["## 20 December", "## 3 January", "## 9 January"], "2025-12-20 2026-01-03 2026-01-09"),
        (["## Jan 9", "## Jan 3", "## Dec 20, 2022"], "2023-01-09 2023-01-03 2022-12-20"),
        (["## 5 марта 2024", "## 7 марта, четверг"], "2024-03-05 2024-03-07"),
        (["15.01.2026", "16.01.2026"], "2026-01-15 2026-01-16"),
        (["**Friday, 3 May 2024**", "**4 May**"], "2024-05-03 2024-05-04"),
        (["1.2.0 (2020-03-15)\n=====", "## [1.1.0] - 2019-08-01"], "2020-03-15 2019-08-01"),
        (["## 20 September", "## 21 September"], "- -"),  # a plan
        (["## 2027-01-05"], "-"),
        (["## Changes since 2020-01-01", "## Due 5 March 2026"], "- -"),
        (["## Party on 5 June", "## Day 2", "## 2 days ago", "## 1.10.2", "## 3. Go"], "- - - - -"),
        (["```\n# 2020-01-01\n```"], "-"),
    ],
)
def test_an_entry_has_the_day_of_its_heading(headings, expected):
    assert days(journal(*headings)) == expected


@pytest.mark.parametrize(
    ("name", "opening", "expected"),
    [
        ("Daily/2026-01-15.md", "", "2026-01-15"),
        ("journals/2026_01_15.md", "", "2026-01-15"),
        ("2026/01/15.md", "", "2026-01-15"),
        ("Jan 15th, 2026.md", "", "2026-01-15"),
        ("2025/15 января.md", "", "2025-01-15"),
        ("202601151030 Idea.md", "", "2026-01-15"),
        ("journal-2019.md", "## 3 May\n", "2019-05-03"),
        ("backup-2026-01-15/notes.md", "", "-"),
        ("invoice 20269999.md", "", "-"),
        ("post.md", '+++\ndate = "2020-01-19T17:15:00-05:00"\n+++\n', "2020-01-19"),
        ("post.md", "---\r\ncreated: March 3, 2021\r\n---\r\n", "2021-03-03"),
        ("2026-01-15.md", "---\ncreated: 2026-01-20\n---\n", "2026-01-15"),
        ("post.md", "# Asserts\n\nPublished: 30 July 2020, 18:00\n\n", "2020-07-30"),
        ("minutes.md", "# Guild\r\n**Date:** March 3, 2021\r\n", "2021-03-03"),
        ("план.txt", "Дата: 3 марта 2021\n", "2021-03-03"),
        ("ticket.md", "Date: to be agreed\n", "-"),
        ("post.org", "#+DATE: <2021-03-03 Wed>\n", "2021-03-03"),
        ("diary.org", "* 2021\n** 2021-03-03 Wednesday\n", "2021-03-03"),
    ],
)
def test_a_note_has_the_day_of_its_name_or_properties(name, opening, expected):
    assert days(f"{opening}An entry.", name) == expected


def test_each_line_of_a_log_has_its_day():
    log = "".join(f"- 2026-03-0{day}: an entry\n" for day in (1, 2, 3))
    assert days(log) == "2026-03-01 2026-03-02 2026-03-03"


def test_a_part_knows_its_headings_and_release():
    text = "# Changes\n\n## v2.1.0 (2024-05-01)\n\n### Fixed\n\n- A leak\n\n## 2.0.0\n\n- Begun"
    fixed, begun = part_with("leak", text), part_with("Begun", text)
    assert fixed.headings == ("Changes", "v2.1.0 (2024-05-01)", "Fixed")
    assert (version_in(fixed.headings), version_in(begun.headings)) == ("2.1.0", "2.0.0")
    assert (fixed.is_firm, begun.is_firm) == (True, False)
    assert version_in(["2015.01.29, Version 0.11.16 (Unstable)"]) == "0.11.16"
    assert version_in(["2.1 Installing the kiln"]) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- sam: shall we?\n- ada: I would\n    - but later\n- kim: no\n- sam: fine\n- Agreed.",
            ["sam", "ada", "kim", "sam", None],
        ),
        (
            "Present: Ann, Bob\n\nAnn: The roof leaks.\nBob: Badly.\nNote: call",
            [None, "Ann", "Bob", None],
        ),
        (
            "**Ann Lee:** Why?\n\n**Bo:** I fear.\n\nA lot.\n\n**Ann Lee:** Oh.",
            ["Ann Lee", "Bo", "Ann Lee"],
        ),
        (
            "Ann Lee  0:01\nDo you?\n\nBo  0:09\nI do.\n\nAnn Lee  0:12\nGood.",
            ["Ann Lee", "Bo", "Ann Lee"],
        ),
        ("Анна: ты готов?\nОлег: я готов\nАнна: начнём", ["Анна", "Олег", "Анна"]),
        (
            "9:01 <•ada> Are you in?\n9:02 <kim> I am\nada: and you?\n9:03 <ada> Yes",
            ["ada", "kim", "ada"],
        ),
        ("_ada_: Do you?\n_kim_: I do.\n_ada_: Good.", ["ada", "kim", "ada"]),
        (
            "- _ada:_ Do you?\n- _kim:_ I do.\n- _ada:_ Oh\n- _kim:_ Yes\n# Roof\n- _sam:_ Leaks",
            ["ada", "kim", "ada", "kim", "sam"],
        ),
        ("width: 10\nheight: 4\nwidth: 12\nheight: 5", [None]),
        ("Note: I left.\nWarning: you must not.\nNote: we did.", [None]),
        ("Q: Can I?\nA: You can.\nQ: May we?\nA: No.", [None]),
        (
            "# Mon\nMood: I am well\nSleep: my best\n# Tue\nMood: I ache\nSleep: my worst",
            [None] * 2,
        ),
    ],
)
def test_speakers_are_known_by_taking_turns(text, expected):
    assert speakers(text) == expected


def test_a_clipping_is_its_authors_but_a_note_on_a_book_is_not():
    assert (
        speakers('---\nsource: "https://a.example"\nauthor:\n  - "[[Ada]]"\n---\nI do.')[-1]
        == "Ada"
    )
    assert speakers("---\nauthor: Ada\n---\nI liked it.")[-1] is None


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ('See [the plan](https://a.example/x_(y) "t") now', "See the plan now"),
        (
            "[![badge](a.svg)](https://a.example) ![plan](data:image/png;base64,AAAA==)",
            "badge plan",
        ),
        ("A [post][1].\n\n[1]: https://a.example", "A post."),
        ("[[https://a.example][Org]] and [[Wiki]]", "Org and [[Wiki]]"),
        ("Kept<!-- not\nthis --> whole", "Kept whole"),
        (
            "`[a](b)`, f[i](x), m[0][1] and https://a.example",
            "`[a](b)`, f[i](x), m[0][1] and https://a.example",
        ),
        ("key " + "aB3/" * 60, "key"),
        ("| Wood | Price | Note |\n|---|--:|---|\n| Oak | 12 | |\n| | | |", "Wood: Oak; Price: 12"),
        (
            "- Roof\n  id:: 64f0\n  :LOGBOOK:\n  CLOCK: [2026-01-01]\n  :END:\n- Door",
            "- Roof\n- Door",
        ),
    ],
)
def test_markup_is_not_read(written, seen):
    assert readable(written) == seen


@pytest.mark.parametrize("tag", ["<script>", "<pre-commit>", "<svg>"])
def test_a_tag_that_is_only_named_hides_nothing(tag):
    named = f"Mended the {tag} bug.\n\nPaid the rent."
    assert untagged(f"{named}<script>draw()</script>") == f"{named}\n\n"


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_parts_cover_any_text(text):
    found = parts(text, "note.md", SAVED)
    assert (found[0].start, found[-1].stop) == (0, len(text))
    assert all(one.start < one.stop == other.start for one, other in pairwise(found))
    assert len(silhouette(text, Tables(text))) == len(text)


@pytest.mark.parametrize(
    "piece", ["[", "[a](", "<!--", "| ", "a | b\n", "-|", " ", "a: b\n", "# 1 May\n", "aB3", "\n"]
)
def test_no_text_takes_long(piece):
    text, began = (
        "]( |" + piece * (1_000 if "#" in piece else 100_000 // len(piece)),
        time.thread_time(),
    )
    parts(text, "note.md", SAVED), readable(text), silhouette(text, Tables(text))
    assert time.thread_time() - began < 5
