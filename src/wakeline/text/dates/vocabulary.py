"""The words of both languages, each as a one-letter kind and a value.

N number    O ordinal   Y year      M month     Q quarter or season   W weekday   H holiday
U unit      S this, next or last    R a day counted from today        D numeric date
P weekdays, counted     T a time of day
E start, middle or end  i in        f from, after   b before   a ago  l later     x anything else
"""

from collections.abc import Iterable
from datetime import date
from itertools import product
from typing import Any

from wakeline.text.dates.periods import DAY, Period, easter, nth_weekday

WORDS: dict[str, tuple[str, Any]] = {}
ROLLING = -0.5  # "the past week" ends now, where "last week" ended on Sunday
COMING = 0.5  # "this coming Friday" is the nearest, where "next Friday" is next week's

_ADJECTIVE = "ый,ий,ой,ая,яя,ое,ее,ые,ие,ого,его,ому,ему,ом,ем,ей,ую,юю,ых,их,ым,им"
_ENDINGS = {"*": ",а,у,е,ом,ы,и,ов,ам,ах,ь,я,ю,ем,ей,ой,ям,ях,ев", "~": _ADJECTIVE}


def _define(kind: str, values: Iterable[Any], spellings: str) -> None:
    """`|` parts groups; `*` stands for noun endings, `~` for adjective ones, `_` for a space."""
    for value, group in zip(values, spellings.split("|"), strict=True):
        for spelling in group.split():
            forms = [
                [word[:-1] + ending for ending in _ENDINGS[word[-1]].split(",")]
                if word[-1] in _ENDINGS
                else [word]
                for word in spelling.split("_")
            ]
            WORDS.update({" ".join(form): (kind, value) for form in product(*forms)})


_COUNTS = [*range(1, 21), 30]
_define(
    "N",
    [*_COUNTS, 40, 50, 60, 90],
    """one один одна одну одного одной | two два две двух двое | three три трех трое
    | four четыре четырех | five пять пяти | six шесть шести | seven семь семи | eight восемь восьми
    | nine девять девяти | ten десять десяти | eleven одиннадцат* | twelve двенадцат*
    | thirteen тринадцат* | fourteen четырнадцат* | fifteen пятнадцат* | sixteen шестнадцат*
    | seventeen семнадцат* | eighteen восемнадцат* | nineteen девятнадцат* | twenty двадцат*
    | thirty тридцат* | forty сорок | fifty пятьдесят | sixty шестьдесят | ninety девяносто""",
)
_define(
    "N",
    [0.5, 1.5, 2, 3],
    "half пол | полтора полторы полутора | couple пару пары | few several несколько нескольких",
)
_define(
    "O",
    _COUNTS,
    """first перв~ | second втор~ | third третье третьего третьему третий третья третью третьем
    | fourth четверт~ | fifth пят~ | sixth шест~ | seventh седьм~ | eighth восьм~ | ninth девят~
    | tenth десят~ | eleventh одиннадцат~ | twelfth двенадцат~ | thirteenth тринадцат~
    | fourteenth четырнадцат~ | fifteenth пятнадцат~ | sixteenth шестнадцат~
    | seventeenth семнадцат~ | eighteenth восемнадцат~ | nineteenth девятнадцат~
    | twentieth двадцат~ | thirtieth тридцат~""",
)
_define(
    "M",
    range(1, 13),
    """january jan январ* янв | february feb феврал* фев февр | march mar март* мар
    | april apr апрел* апр | may май мая мае маю | june jun июн* | july jul июл*
    | august aug август* авг | september sep sept сентябр* сен сент | october oct октябр* окт
    | november nov ноябр* ноя нояб | december dec декабр* дек""",
)
_define(
    "Q",
    [1, 4, 7, 10, 3, 6, 9, 12],
    "q1 | q2 | q3 | q4 | spring весн* | summer лето лета лету летом | autumn fall осен* осенью"
    "| winter зим*",
)
_define(
    "W",
    range(7),
    """monday mon понедельник* пн | tuesday tue tues вторник* вт
    | wednesday wed weds среда среду среды среде ср | thursday thu thur thurs четверг* чт
    | friday fri пятниц* пт | saturday sat суббот* сб | sunday sun воскресень* воскресение вс""",
)
_define(
    "P", range(7), "mondays | tuesdays | wednesdays | thursdays | fridays | saturdays | sundays"
)
_define(
    "U",
    [
        "minute",
        "hour",
        "day",
        "workday",
        "week",
        "fortnight",
        "weekend",
        "month",
        "quarter",
        "year",
    ],
    """minute minutes min mins минут* мин | hour hours hr hrs час*
    | day days день дня дней дню дни денек сутки суток
    | business_day business_days working_day working_days workday workdays weekdays рабоч~_день
      рабоч~_дня рабоч~_дней | week weeks wk wks недел* недельку | fortnight fortnights
    | weekend weekends выходные выходных выходным | month months месяц* мес
    | quarter quarters квартал* | year years yr yrs год* лет""",
)
_define(
    "S",
    [0, 1, COMING, -1, -2, ROLLING],
    """this current этот эта эту этой этом этого это эти этих этому текущ~ нынешн~
    | next following следующ~ будущ~ след | coming upcoming this_coming ближайш~
    | last previous прошл~ предыдущ~ минувш~ | позапрошл~
    | past this_past последн~ прошедш~""",
)
_define(
    "R",
    [0, 1, 2, 3, -1, -2],
    """today tonight this_morning this_afternoon this_evening eod cob сегодня сегодняшн~
      до_вечера к_вечеру
    | tomorrow tmr tmrw tomm tommorow tomorow tommorrow завтра завтрашн~ к_утру до_утра
    | overmorrow послезавтра | послепослезавтра
    | yesterday last_night вчера вчерашн~ прошлой_ночью | позавчера позавчерашн~""",
)
_define(
    "E",
    ["start", "middle", "end"],
    "start beginning early начал* начало | middle mid середин* | end late конец конца концу конце",
)
_define("i", [None], "in within через за в_течение в_течении")
_define("f", [None], "from after since после с со от")
_define("b", [None], "before до prior_to")
_define("a", [None], "ago back earlier назад тому_назад")
_define("l", [None], "later hence from_now спустя")
_define(
    "H",
    [
        lambda year: date(year, 1, 1),
        lambda year: date(year, 1, 7),
        lambda year: date(year, 2, 14),
        easter,
        lambda year: easter(year) - 2 * DAY,
        lambda year: date(year, 10, 31),
        lambda year: nth_weekday(Period.months(year, 11), 3, 4),
        lambda year: date(year, 12, 24),
        lambda year: date(year, 12, 25),
        lambda year: date(year, 12, 31),
    ],
    """new_year new_year_day нов~_год* | рождество рождества рождеству | valentine_day | easter
    | good_friday | halloween | thanksgiving | christmas_eve | christmas xmas | new_year_eve""",
)

# Spellings that stand for several words.
EXPANSIONS = {
    "eow": "end week",
    "eom": "end month",
    "eoy": "end year",
    "полгода": "пол года",
    "полмесяца": "пол месяца",
    "полчаса": "пол часа",
}
FILLERS = frozenset({"the", "of", "a", "an", "more", ",", "-", "/", "'"})
# Words that make a date of what follows. A deadline prefers the first kind.
DEADLINE_CUES = frozenset(
    {"by", "due", "before", "until", "till", "til", "deadline", "than", "📅"}
    | {"до", "к", "ко", "срок", "дедлайн", "позднее", "позже"}
)
CUES = DEADLINE_CUES | {
    "on",
    "in",
    "for",
    "during",
    "since",
    "from",
    "between",
    "around",
    "through",
}
CUES |= {"after", "в", "во", "на", "за", "с", "со", "по", "от", "после", "между"}
