"""The value that a label announces: assigned to it, said of it, beside it or merely near it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets.labels import SURE_FROM, Label, Sort
from wakeline.language.secrets.values import (
    Look,
    Secret,
    is_grammar,
    is_hex,
    is_literal,
    is_reference,
    is_remark,
    look_of,
)

NEAR = 120  # characters

# The least that a value must look like to be masked when it is tied to its label.
_POSSIBLE = {Sort.KEY: Look.ODD, Sort.VAGUE: Look.PASSWORD, Sort.LOGIN: Look.PASSWORD}

_GAP = r"[ \t]{0,40}+"
_BREAK = rf"{_GAP}(?:[|>]-?|\\)?(?:\r?\n{_GAP}){{1,3}}(?:```\w*\n{_GAP}|[-*>] )?"
_CLOSE = r"""(?:\\?["'`]|\[?\]|\*\*){0,3}"""
# What ties a value to its name in code and settings.
_ASSIGNED = lazy_regex(
    rf"""(?x) (?P<more> [\w.-]{{1,40}}+ )?? {_CLOSE} (?:
      (?: :\ ?&?\w{{1,12}}\ (?==) | \ string\ (?==) )? {_GAP}
        (?P<sign> [:?]?= | => | <- | :-(?=\S+}}) | : )
        (?![=:>]) (?:\*\*)? (?P<below>{_BREAK})? {_GAP}
    | (?: </\w{{1,20}}> | [,;] | \ \{{ )? \s{{0,40}}+   # a name, and then its value
        (?: "\w{{1,20}}":\ ?"\w{{0,20}}",\s{{0,40}}+ )? (?: -- | [<"'] )?
        (?i: (?:secret-)?string | [a-z]{{0,12}}?value | body | default )
        (?: [^<>\n=]{{0,9}}> | \ \w+="\w+"> | ["']?{_GAP}[:=] | \ (?=\S+(?:$|\n|\ -)|["']) ) {_GAP}
    | > (?=[^<\n]{{1,200}}</)
    | (?P<call> \( | (?<=["']),\ ? ) (?=["'])
    | (?P<cell> \t+ | \ *+\|\ * | \ {{2,40}} | </t[dh]>\s{{0,20}}<td> )
    )"""
)
# What ties it in a sentence.
_LINK = lazy_regex(
    rf"""(?xi) (?: (?P<copula> \ (?:is|was|are|will\ be|это|теперь|будет|был|стал|[—–-]|-?[>→]) | 's
                              | \ ?[:=] | \? )
                 | \ (?:to|as|на) )
    (?: \ (?:now|still|just|simply|(?:set|changed)\ to|это|теперь|такой) )? :? (?:\*\*)?
    (?: {_BREAK} | \ + )"""
)
_SENTENCE = lazy_regex(rf"(?:[^\n.!?]|\.(?=\S)){{0,{NEAR}}}")
# What may stand between a label and its link without changing the subject.
_WHOSE = lazy_regex(
    r"(?i)[\"'`*]*(?:,? (?:(?:for|to|of|on|at|in|I|we|you|which|that|от|для|к|на|в|у|котор\w+)"
    r"(?: \S+){1,6}|\(.*\)"
    r"|(?:was |has been )?(?:changed|reset|set)|(?:с|по|из)мен\w+))?,?"
)
_CHANGED = lazy_regex(r"(?i)chang|set\b|updat|rotat|мени|меня|постав")
_BEFORE = lazy_regex(r"(\S+) (?:is|as|—|это) (?:(?:the|my|our|your|мой|наш) )(?:\w+ )?$")
_BESIDE = lazy_regex(rf"{_CLOSE}(?:(?P<below>{_BREAK})| )")
_AFTER_A_NAME = lazy_regex(
    r"(?i)(?:(?P<flag>(?<!\S)--?[\w-]*)|password |\w[_.-]?|(?P<listed>, )"
    r"|\b(?:login|user(?:name)?|логин):? \S+ (?:and |и )?)$"
)
_NOUN = lazy_regex(r"(?i)(?:ion|ment|ity|[ae]nce|[eo]r|ry|cy|th|s|ия|ние)$")  # password protection
_NO_WORD = lazy_regex(r"^[A-Z_]+$|=$")  # as in `--token TOKEN`
_NEXT_WORD = lazy_regex(r" (?!(?:is|was|for|as)\b)(\w+)")
_VALUE = lazy_regex(
    r"""(?x) "{3}([^\n\f]{1,500}?)"{3} | [bru@]?\\?"((?:[^"\\\n\f]|\\[^"\n]){1,500})\\?"
    | [bru]?'([^'\n\f]{1,500})'
    | (?:[`«“‘]|\*\*)([^`»”’\n\f]{1,500}?)(?:[`»”’]|\*\*)
    | (?P<bare> (?: (?!</|[;&][\w ]{2,20}=|[.,;:)}]{1,9}(?![^\s"'`])) [^\s"'`«“] ){1,2000}+ )"""
)
_CLAUSE_END = (
    rf"(?=[.,;:)}}\"'`]|&\w|</| -| [:;]-?[()D]|{_GAP}(?:$|[\r\n\f#(|—])"
    r"| (?:and|but|if|so|и|а|но|если) )"
)
_REST_OF_CLAUSE = lazy_regex(rf"(?: [^\W_][\w!-]{{0,20}}){{0,7}}?{_CLAUSE_END}")
_ENDS_CLAUSE = lazy_regex(_CLAUSE_END)
_ENDS_LINE = lazy_regex(r"[\"'`*]{0,2}(?:[\r\n]|$)")
_BEGINS_LINE = lazy_regex(r"(?m)^[ \t]*(?:\w[\w.-]*)?\Z")
_FIELD = lazy_regex(r"[:—]\s*$")  # after this, any words may be the value
_VARIABLE = lazy_regex(r"[A-Z\d_]+=\S")
_SWITCH = lazy_regex(r"(?i)true|false|yes|no|none|null|\d\d?|.*[(,].*")
_ON_PASSWORDS = lazy_regex(r"(?i)\b(?:pass(?:word|phrase)?|pwd|token|secret|key|парол\w*)\b")
_PAIR = lazy_regex(r"(?:[^\n:]{0,40}:| is| are| with| as)? [\w.@-]{2,40}(?: / |[/:])(?=\S)")
_WORD = lazy_regex(
    r"""(?<![^\s"'`«“(\[{>,;|=:])[^\s"'`«»“”()\[\]{}<>,;|=:]{7,2000}+(?:==?(?![\w"']))?"""
)
_CITED = lazy_regex(r"(?i)(?:\[|(?:commit|коммит\w?|sha\d*)[ :=]{1,3})$")

# The rest of a statement, with the lines that an open bracket or tag carries it on to.
_STATEMENT = lazy_regex(rf"(?:[^\n]|(?<=[{{(\[>=\\])\n){{0,{NEAR}}}")
_LITERAL = lazy_regex(
    r"""(?x) (?P<name> \w\[ | (?i:env\w*|get|input|prompt|error|print\w*|log\w*)\(
                    | \ (?!value)\w+= )?
    (?: (?<![\w"'])[bru]?(?P<quote>["']) (?P<text>[^"'\n]{3,200}) (?P=quote)(?!\w|\ ?:)
      | (?:>|\[\[|CDATA\[) (?P<tag>(?:(?!\]\]|</)[^\n>\[]){3,200}) (?:</|\]\]) )"""
)
# The label's sentence, and then a short one or a line that may answer or complete it.
_REACH = lazy_regex(
    rf"(?:[^\n.!?]|\.(?=\S)){{0,{NEAR}}}"
    rf"(?:[?!.]? ?(?:\n[-=\s]{{0,80}}[^\n]{{1,60}}$)|\?.{{1,60}})?",
    re.MULTILINE,
)
# After these a word stands by itself, where after "in the" or "by" it would belong to the sentence.
_OPENING = lazy_regex(
    r"(?i)(?:\b(?:is|was|be|it's|type|enter|use|try|это|он|будет|введи\w*)"
    r"|(?<=word )\d| --\w+|[:=—–]|(?<= )-"
    r"|(?<=word)|(?<=phrase)|(?<=code)|(?<=пароль)|(?<=паролем)|(?<=слово)) +"
    r"|(?<=[а-яё]{4})(?<!через) (?=(?-i:[a-z]{6}))"  # a Latin word among Russian ones
    r"|\n(?:[-=]{3,80})?[>\s]*(?=[^\n.:;|\t\",]{4,60}(?:\n|$))"
)
_TYPED = lazy_regex(r"(?i)\b(?:type|enter|use|using|try|введи\w*|набер\w+) (?=[^\n.!?]*$)")

# Numbers and recovery lists.
_NUMBER = lazy_regex(
    r"(?<![\w$€£/.,-])(?:[A-Z]{1,5}[ -]?|[#*])?\d(?:[\dA-ZА-Я*#кв]|[ -](?=\d)| № ?(?=\d)){2,30}+"
    r"(?: [A-D]\b)?(?!\w|[.,:/]\d|%)"
)
_NUMBER_BEFORE = lazy_regex(r"(\d{3}[ -]?\d{1,9}) (?:is|as|[—–-]|это) (?:[\w-]+ ){0,4}$")
_DATE_OR_NAME = lazy_regex(r"(?:19|20)\d\d(?:-\d\d){0,2}|[A-Z]+[ -]\d{1,4}|#?\d{3}")
_BETWEEN = r"(?:[\s,;|*•`\"'-]|\[ ?\]|\d\d?[.) ]){1,12}"
_WORD_LIST = lazy_regex(rf"(?<!\w)[^\W\d_]{{3,12}}(?:{_BETWEEN}[^\W\d_]{{3,12}}\b){{7,30}}")
_RECOVERY_CODE = lazy_regex(
    r"(?a)(?<![\w./-])(?:\w{3,8}(?:-\w{3,8}){1,11}|\d{4,5}(?: \d{4,5})+|(?=[A-Za-z]*\d)\w{6,64}"
    r"|(?:\w{4} )?(?=\w{0,3}\d)\w{4}(?: \w{4}){1,7})(?![\w-])"
)


class _Value(NamedTuple):
    text: str
    start: int
    end: int
    is_quoted: bool
    look: Look

    def secret(self, is_sure: bool = False) -> Secret:
        return Secret(self.start, self.end, is_sure)


def announced(text: str, label: Label, *, only_sure: bool) -> Iterator[Secret]:
    tied = None
    if label.sort is Sort.NUMBER:
        yield from _numbers(text, label)
    elif label.sort is Sort.RECOVERY:
        yield from _recovery(text, label)
    elif tied := _assigned(text, label) or _beside(text, label) or _said(text, label):
        yield tied
    if not only_sure and label.sort is not Sort.NUMBER:
        yield from filter(None, (_said_before(text, label), _paired(text, label)))
        yield from _near(text, label)
        lowered_label = text[label.start : label.end].lower()
        is_settled = tied and (tied.is_sure or text[tied.start - 1] in "\"'")
        if not is_settled and (label.sort in SURE_FROM or lowered_label == "auth"):
            yield from _literals(text, label)
        if (not tied or tied.is_guess) and label.sort is Sort.PASSWORD:
            yield from _loose_words(text, label)


def _value_at(text: str, at: int) -> _Value | None:
    if not (found := _VALUE.match(text, at)):
        return None
    value = found[group := found.lastindex or 0]
    is_between_strings = value != value.strip() or value[0] in "),"  # as in ask("Password: ", "")
    if is_between_strings or not is_literal(value):
        return None
    return _Value(value, *found.span(group), not found["bare"], look_of(value))


def _is_sure(label: Label, value: _Value) -> bool:
    return label.sort in SURE_FROM and value.look >= SURE_FROM[label.sort]


def _is_suspect(label: Label, value: _Value) -> bool:
    """By its look alone, whatever follows it."""
    shortest = {Sort.PASSWORD: 4, Sort.VAGUE: 9}.get(label.sort, 7)
    return value.look >= _POSSIBLE.get(label.sort, Look.ODD) and len(value.text) >= shortest


def _is_chosen_text(value: _Value) -> bool:
    """A quoted value that is no caption such as "Enter your password", and no address."""
    is_caption = _ON_PASSWORDS.search(value.text) and (" " in value.text or value.text.isalpha())
    return value.is_quoted and len(value.text) > 2 and not (is_caption or is_reference(value.text))


def _plain_words(text: str, value: _Value, *, in_prose: bool = True) -> Secret | None:
    """Words that fill the rest of a clause and do not read as a remark."""
    rest = _REST_OF_CLAUSE.match(text, value.end)
    if not rest or value.look is Look.NOTHING or text.startswith(":", rest.end()):
        return None
    first, *others = words = text[value.start : rest.end()].split()
    is_passphrase = bool(others) and not first.endswith(("ed", "ing", "ly", "ет", "ит", "ся"))
    is_field = bool(_FIELD.search(text, max(0, value.start - 12), value.start))
    is_setting = not others and (is_field or not in_prose)
    if any(map(is_grammar, words[: len(words) < 5] if is_field else words)):
        return None
    if is_remark(first) and not (is_passphrase or is_setting):
        return None
    return Secret(value.start, rest.end())


def _word_before_grammar(text: str, value: _Value) -> Secret | None:
    """As in "it will be swordfish from Monday"."""
    following = _NEXT_WORD.match(text, value.end)
    is_alone = value.look and following and is_grammar(following[1])
    return value.secret() if is_alone and not is_remark(value.text) else None


def _assigned(text: str, label: Label) -> Secret | None:
    """In the syntax of any language or settings file."""
    tie = _ASSIGNED.match(text, label.end)
    if not tie or not (value := _value_at(text, tie.end())):
        return None
    is_variable = bool(_VARIABLE.match(text, label.start))
    is_direct = not (tie["more"] or tie["call"] or tie["cell"] or tie["below"])
    if is_variable and label.sort in SURE_FROM and not is_reference(value.text):
        is_password = is_direct and label.sort is Sort.PASSWORD
        if value.look or not _SWITCH.fullmatch(value.text):
            return value.secret(is_password or (is_direct and value.look >= Look.PASSWORD))
    if _is_suspect(label, value) and (not tie["more"] or value.look >= Look.PASSWORD):
        is_whole = value.is_quoted or tie["sign"] == "=" or _ENDS_CLAUSE.match(text, value.end)
        is_sure = is_direct and _is_sure(label, value) and (is_whole or value.look is Look.RANDOM)
        whole = None if is_whole or is_sure else _plain_words(text, value)
        return whole or value.secret(bool(is_sure))
    is_in_a_list = (tie["call"] or "").startswith(",") and text[label.start].islower()
    if label.sort not in SURE_FROM or tie["more"] or is_in_a_list:
        return None
    if value.is_quoted:
        return value.secret() if _is_chosen_text(value) else None
    if label.sort is Sort.KEY and (len(value.text) < 8 or text[value.end : value.end + 1] > "\r"):
        return None
    is_variable_name = "_" in value.text and text.startswith((",", ")"), value.end)
    if text[label.end : value.start] == "=" and not is_variable_name and value.look:
        # An argument ends at the next space, and a setting with its line.
        is_setting = _BEGINS_LINE.search(text, max(0, label.start - 60), label.start)
        return (is_setting and _plain_words(text, value)) or value.secret()
    in_prose = bool(tie["below"]) or (tie["cell"] or "x").isspace()
    return None if is_variable_name else _plain_words(text, value, in_prose=in_prose)


def _beside(text: str, label: Label) -> Secret | None:
    """After a flag or a setting's name, in quotes, or alone under a heading."""
    tie = label.sort in SURE_FROM and _BESIDE.match(text, label.end)
    if not tie or not (value := _value_at(text, tie.end())):
        return None
    name = _AFTER_A_NAME.search(text, max(0, label.start - 60), label.start)
    if _is_suspect(label, value) and not tie["below"] and (name or value.is_quoted):
        return value.secret(_is_sure(label, value))
    if tie["below"]:
        is_alone = _ENDS_LINE.match(text, value.end) and not is_grammar(value.text)
        least = Look.WORDS if label.sort is Sort.PASSWORD else Look.PASSWORD
        return value.secret() if is_alone and value.look >= least else None
    if value.is_quoted:
        is_chosen = (name or label.sort is Sort.PASSWORD) and _is_chosen_text(value)
        return value.secret() if is_chosen else None
    is_last = name and (name["flag"] or _ENDS_CLAUSE.match(text, value.end))
    if not name or name["listed"]:
        is_chosen = label.sort is Sort.PASSWORD or text[label.start : label.end] == "secret"
        is_last = is_last or (text[value.end : value.end + 1] in "\r\n" and len(value.text) > 7)
        is_compound = is_remark(value.text) or _NOUN.search(value.text)
        is_last = is_last and is_chosen and not is_compound
    is_word = value.look and not is_grammar(value.text) and not _NO_WORD.search(value.text)
    return Secret(value.start, value.end, is_guess=not name) if is_last and is_word else None


def _said(text: str, label: Label) -> Secret | None:
    """In a sentence: "the password for the router is …", "сменил пароль на …"."""
    sentence = _SENTENCE.match(text, label.end)
    assert sentence
    for link in _LINK.finditer(text, label.end, sentence.end() + NEAR):
        if link.start() > sentence.end():
            break
        between = text[label.end : link.start()]
        is_of_it = bool(_WHOSE.fullmatch(between))
        is_told = link["copula"] or _CHANGED.search(text, max(0, label.start - 40), link.start())
        if is_told and (value := _value_at(text, link.end())):
            if _is_suspect(label, value) and (is_of_it or value.look >= Look.PASSWORD):
                is_stated = is_of_it and "\n" not in link[0] and link["copula"] != "?"
                is_sure = is_stated and _is_sure(label, value)
                return (None if is_sure else _plain_words(text, value)) or value.secret(is_sure)
            is_genitive = not between.isascii() and between.count(" ") <= 2
            if label.sort is Sort.PASSWORD and (is_of_it or is_genitive or value.is_quoted):
                words = value.secret() if _is_chosen_text(value) else _plain_words(text, value)
                if words or (words := _word_before_grammar(text, value)):
                    return words
        if link["copula"]:
            break
    return None


def _said_before(text: str, label: Label) -> Secret | None:
    """As in "use swordfish as the password"."""
    if label.sort is not Sort.PASSWORD or not (
        _ENDS_CLAUSE.match(text, label.end) or text.startswith((" for ", " от "), label.end)
    ):
        return None
    found = _BEFORE.search(text, max(0, label.start - 60), label.start)
    value = found and _value_at(text, found.start())
    return value.secret() if value and value.look and not is_remark(value.text) else None


def _paired(text: str, label: Label) -> Secret | None:
    """As in "login: admin / swordfish"."""
    is_login = label.sort is Sort.LOGIN or text[label.start : label.start + 4].lower() == "cred"
    pair = is_login and _PAIR.match(text, label.end)
    value = _value_at(text, pair.end()) if pair else None
    is_last = value and value.look and _ENDS_CLAUSE.match(text, value.end)
    return value.secret() if value and is_last and not is_grammar(value.text) else None


def _literals(text: str, label: Label) -> Iterator[Secret]:
    """For syntax that nobody foresaw: the statement's strings, but for names and captions."""
    statement = _STATEMENT.match(text, label.end)
    assert statement
    for found in _LITERAL.finditer(text, label.end, statement.end() + NEAR):
        value = found[group := "text" if found["text"] else "tag"]
        is_chosen = _is_chosen_text(_Value(value, 0, 0, True, Look.WORDS)) and is_literal(value)
        is_name = found["name"] or _NO_WORD.search(value) or value != value.strip(" ,:)")
        if found.start() <= statement.end() and is_chosen and not is_name:
            yield Secret(*found.span(group), is_guess=True)


def _loose_words(text: str, label: Label) -> Iterator[Secret]:
    """For wording that nobody foresaw: words near a password that no grammar holds in place."""
    reach, following = _REACH.match(text, label.end), _NEXT_WORD.match(text, label.end)
    if not reach or (following and _NOUN.search(following[1])):  # a password manager or policy
        return
    earlier = _TYPED.finditer(text, max(0, label.start - NEAR // 2), label.start)
    for opening in (*earlier, *_OPENING.finditer(text, label.end, reach.end() + 1)):
        value = _value_at(text, opening.end())
        if not value or len(value.text) < 4 or _ON_PASSWORDS.search(value.text):
            continue
        words = value.secret() if _is_chosen_text(value) else _plain_words(text, value)
        if words := words or _word_before_grammar(text, value):
            yield words._replace(is_guess=True)


def _near(text: str, label: Label) -> Iterator[Secret]:
    """Whatever is unlike a word, however the sentence is built."""
    line_start = text.rfind("\n", max(0, label.start - NEAR), label.start) + 1
    for word in _WORD.finditer(text, max(line_start, label.start - NEAR), label.end + 20 * NEAR):
        if word.start() > label.end + NEAR:
            break
        value = word[0].rstrip(".?")
        if word.start() <= label.start < word.end() or (value.isalpha() and len(value) < 16):
            continue
        is_on_the_line = "\n" not in text[label.end : word.start()]
        if look_of(value) >= _least_near(label.sort, value, is_on_the_line) and not _CITED.search(
            text, max(0, word.start() - 12), word.start()
        ):
            yield Secret(word.start(), word.start() + len(value), is_guess=True)


def _least_near(sort: Sort, value: str, is_on_the_line: bool) -> int:
    if sort is Sort.PASSWORD:
        return Look.ODD if is_on_the_line and len(value) >= 8 else Look.PASSWORD
    if sort is Sort.VAGUE:
        return Look.RANDOM + (is_hex(value) and not is_on_the_line)
    return Look.PASSWORD if is_on_the_line and not value.isupper() else Look.RANDOM


def _numbers(text: str, label: Label) -> Iterator[Secret]:
    sentence = _SENTENCE.match(text, label.end)
    assert sentence
    is_continued = sentence.end() - label.end < 20 or sentence[0].endswith(":")
    end = min(sentence.end() + 6 * is_continued, label.end + NEAR // 2)
    for number in _NUMBER.finditer(text, label.end, end + 40):
        is_next = number.start() - label.end <= len(" is ")
        if number.start() <= end and (is_next or not _DATE_OR_NAME.fullmatch(number[0])):
            yield Secret(*number.span())
    if before := _NUMBER_BEFORE.search(text, max(0, label.start - 60), label.start):
        yield Secret(*before.span(1))


def _recovery(text: str, label: Label) -> Iterator[Secret]:
    """Lists of words, and codes for as long as one follows another."""
    for run in _WORD_LIST.finditer(text, label.end, label.end + 5 * NEAR):
        words = re.findall(r"[^\W\d_]+", run[0])
        if run.start() <= label.end + NEAR and sum(map(is_remark, words)) * 3 <= len(words):
            yield Secret(*run.span())
    reach = label.end + 2 * NEAR
    for code in _RECOVERY_CODE.finditer(text, label.end, label.end + 20 * NEAR):
        if code.start() > reach:
            break
        is_listed = not text[code.start() - 2].isalpha() or text[code.start() - 1] == "\n"
        is_date_or_ticket = len(code[0]) <= len("2026-01-01") and is_reference(code[0])
        if (is_listed or not code[0].replace("-", "").isalpha()) and not is_date_or_ticket:
            reach = code.end() + NEAR // 3
            yield Secret(*code.span())
