"""Secrets that their own shape, or a protocol's or a command's syntax, gives away.

Each shape stands beside a sample that it must match. An expression is tried only where one of its
lower-case cues begins. Its last group, or else the whole match, is the secret. Whatever may fail
after a scan is bounded, so the time is linear.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets.values import (
    Look,
    Secret,
    is_generated,
    is_grammar,
    is_hex,
    is_literal,
    is_remark,
    look_of,
)
from wakeline.language.vocabulary import STOP_WORDS

ANYWHERE = ("",)


@dataclass(frozen=True)
class Shape:
    cues: tuple[str, ...]
    source: str
    sample: str
    confirms: Callable[[str], bool] = is_literal

    @cached_property
    def expression(self) -> re.Pattern[str]:
        return re.compile(self.source, re.MULTILINE)

    def matches(self, text: str, lowered: str, cue: str) -> Iterator[re.Match[str]]:
        position = 0
        while (position := lowered.find(cue, position)) >= 0:
            match = self.expression.match(text, position)
            position = match.end() if match else position + 1
            if match:
                yield match


def by_shape(text: str, lowered: str, *, only_sure: bool) -> Iterator[Secret]:
    # Substring search is some fifty times faster than a regular expression, so it goes first.
    for cue, shape, is_sure in _SURE_CUES if only_sure else _ALL_CUES:
        if cue in lowered:
            for match in (
                shape.matches(text, lowered, cue) if cue else shape.expression.finditer(text)
            ):
                if shape.confirms(match[secret := match.lastindex or 0]):
                    yield Secret(*match.span(secret), is_sure)


def _is_unlike_words(value: str) -> bool:
    return look_of(value) >= Look.PASSWORD


def _is_argument(value: str) -> bool:
    return look_of(value) >= Look.WORDS and not is_grammar(value)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdigit()]
    doubled = sum(sum(divmod(digit * 2, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + doubled) % 10 == 0


def _is_iban(number: str) -> bool:
    tight = number.replace(" ", "")
    return int("".join(str(int(each, 36)) for each in tight[4:] + tight[:4])) % 97 == 1


def _is_bare_key(value: str) -> bool:
    """With no label, a hash or a path of short names is too common to suspect."""
    parts = re.split("[-_/]", value)
    is_cased = value not in (value.lower(), value.upper())
    is_long = max(map(len, parts)) >= (12 if is_cased else 24)
    return is_long and is_generated(value) and not any(map(is_hex, parts))


def _is_bare_password(value: str) -> bool:
    """Capitals, small letters, digits and a sign, as a site's rules would have it."""
    is_cased = value not in (value.lower(), value.upper())
    return is_cased and any(map(str.isdigit, value)) and _is_unlike_words(value)


def _is_word_list(run: str) -> bool:
    """The wallets' words are short and unconnected. Prose of this length has grammar in it."""
    words = re.findall("[a-z]+", run)
    grammar = sum(word in STOP_WORDS or word.endswith(("ed", "s")) for word in words)
    return grammar * 6 <= len(words) <= len({*words}) + 2


_FILLER = "a1B2c3D4e5" * 10  # samples are assembled, so that secret scanners pass this file
_ARGUMENT = r"""(?:\\?"([^"\n\f]{1,500}?)\\?"|'([^'\n\f]{1,500})'|([^\s"'`]{1,500}+))"""
_LISTED = r"(?:\d\d?[.) ] ?)?[a-z]{3,8}+"
_WORD_LIST = rf"({_LISTED}(?:,?[ \n]{{1,4}}{_LISTED}){{11,27}})(?=[\"'.]|$)"
_WALLET = "lamp river oak sudden maple orbit velvet canal tiger humble frost ladder"
_LOCKS = "gate|door|safe|alarm|intercom|lock|padlock|lockbox|combo|домофон|сейф|калитк|ворот|замок"
_KEYED_IN = r"(?!(?:19|20)\d\d\b)[#*A-Z]?\d(?:[\d#*A-Zкв]|-(?=\d)){3,11}(?=[,;)]|\.(?!\d)|$)"
_ON_THE_LINE = r"(?:[^\n|;]|(?<=\\)\n){0,300}?"


def _token(prefixes: str, rest: str, length: int = 40) -> Shape:
    """A token that its issuer marks with a prefix."""
    starts = prefixes.split()
    source = rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, starts))}){rest}"
    return Shape(tuple(map(str.lower, starts)), source, starts[0] + _FILLER[:length])


SURE = (
    Shape(
        ("-----begin",),
        r"-----BEGIN[A-Z0-9 ]{0,30} PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END[A-Z0-9 ]{0,40}-----"
        r"|(?:(?:\s|\\n){1,20}[A-Za-z0-9+/=]{16,})+)",
        f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{_FILLER}\n-----END RSA PRIVATE KEY-----",
    ),
    _token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    _token("glpat- xoxb- xoxp- xoxa- xoxs- xapp- GOCSPX- ya29.", r"[\w.-]{10,}\w"),
    _token("sk- xai- pypi-", r"(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}"),
    _token("sk-ant- sk-proj- AGE-SECRET-KEY-", r"[\w-]{16,}"),
    _token("sk_live_ sk_test_ rk_live_ whsec_", r"[A-Za-z0-9]{10,}"),
    _token("hf_ npm_ gsk_ dop_v1_ shpat_ lin_api_", r"[A-Za-z0-9]{30,}"),
    _token("AIza", r"[\w-]{30,}"),
    Shape(("akia", "asia"), r"\bA[KS]IA[A-Z0-9]{16}\b", "AKIA" + _FILLER[:16].upper()),
    Shape(("sg.",), r"\bSG\.[\w-]{20,30}\.[\w-]{30,}", f"SG.{_FILLER[:22]}.{_FILLER}"),
    Shape(
        ("eyj",),
        r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
        f"eyJ{_FILLER}.eyJ{_FILLER}.{_FILLER}",
    ),
    Shape((":aa",), r"(?<=\d{8}):(AA[\w-]{30,})", f"123456789:AA{_FILLER[:33]}"),
    Shape(
        ("hooks.slack.com/", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/\w{1,20}|/api/webhooks)/([\w/-]{20,})",
        f"https://hooks.slack.com/services/{_FILLER}",
    ),
    Shape(
        ("://",),
        r"://[^\s/:]{0,100}:([^\s/]{1,200})@(?=[\w\[])",
        "postgres://app:hunter2@db/shop",
    ),
    Shape(
        ("?key=", "&key=", "sig=", "signature=", "?code=", "&code="),
        r"(?i:[?&](?:key|code)|(?<=[?&-])sig(?:nature)?)=([\w%.~+/-]{16,})",
        f"https://example.com/file?sig={_FILLER}",
    ),
    Shape(
        ("bearer ",),
        r"(?i:bearer) ([\w.~+/=-]{8,2000})",
        f"Bearer {_FILLER}",
        _is_unlike_words,
    ),
    Shape(
        ("authorization", "cookie:"),
        r"""(?i:authorization["']?: ?["']?(?:basic|token|bearer) ([\w.~+/=-]{8,})"""
        r"""|cookie: ([\w.-]{1,60}=[^\n\f"']{16,}))""",
        "Authorization: Basic dXNlcjpodW50ZXIy",
    ),
    Shape(
        ("mysql", "mariadb", "docker login", "redis-cli", "sshpass"),
        rf"(?:(?:mysql|mariadb){_ON_THE_LINE} -p|(?:docker login{_ON_THE_LINE}|sshpass) -p ?"
        rf"|redis-cli{_ON_THE_LINE} -a )(?!-){_ARGUMENT}",
        "mysql -u root -phunter2 shop",
    ),
    Shape(
        ("curl ",),
        rf"""curl(?:{_ON_THE_LINE}) (?:-u ?|--user[ =])["']?[^\s:]{{0,100}}:([^\s"'`]{{1,500}})""",
        "curl -u admin:hunter2 localhost",
    ),
    Shape(
        ("identified ",),
        rf"(?i:identified (?:with \w{{1,40}} )?by (?=['\"])){_ARGUMENT}",
        "CREATE USER app IDENTIFIED BY 'hunter2'",
    ),
    Shape(
        ANYWHERE,
        r"[2-6](?<![\w.-].)(?:(?:(?<=4)\d{3}|(?<=5)[1-5]\d\d|(?<=2)[2-7]\d\d|(?<=6)[025]\d\d"
        r"|(?<=3)5\d\d)(?:\d{12}|(?: \d{4}){3}|(?:-\d{4}){3})"
        r"|(?<=3)[47]\d\d[ -]?\d{6}[ -]?\d{5})(?!\w|[.-]\d)",
        "4111 " + "1111 " * 3,
        _passes_luhn,
    ),
)

POSSIBLE = (
    Shape(
        ("<private>",),  # in a todo or an answer. An Item that holds one is withheld whole.
        r"(?i:<private>(?:([\s\S]{1,5000}?)</private>|([^\n]{1,5000})))",
        "Ask <private>the oncologist</private>",
        bool,
    ),
    Shape(
        ("-----begin", "private-lines:"),  # in any armour that is not known to be public
        r"(?:-----BEGIN (?![A-Z ]*(?:PUBLIC|CERT|SIGN))[^\n]{1,60}|Private-Lines: \d+)"
        r"\s{1,20}((?:[A-Za-z0-9+/=]{16,}\s{0,20})+)",
        f"-----BEGIN OpenVPN Static key V1-----\n{_FILLER}",
    ),
    Shape(
        (" -p", " -w", " /p:"),
        rf" (?:-[pPw] ?|/p:)(?![/-]){_ARGUMENT}",
        "sqlcmd -U sa -P Tr0ub4dor",
        _is_unlike_words,
    ),
    Shape(
        (" -u", " --user", " --auth", " -a ", " -d "),  # a user, and then the password
        r"(?<!mysql)(?<!mysqldump) "
        rf"(?:(?:-[uUa]|--user|--auth)[ =]?[\"']?[\w.@\\-]{{1,60}}[:%,](?![\d$/])"
        rf"|(?:-[uUD]|--user(?:name)?)[ =]\S{{1,100}}{_ON_THE_LINE} -[pPw] ){_ARGUMENT}",
        "smbclient //nas/home -U ann%swordfish",
        _is_argument,
    ),
    Shape(
        (" login", "zip ", "7z ", "rar "),
        rf"(?: login|zip|7z|rar)(?= ){_ON_THE_LINE} -(?:h?p|[pP] )(?!-){_ARGUMENT}",
        "7z a -pswordfish tax.7z tax",
        _is_argument,
    ),
    Shape(
        ("echo ", "printf "),
        rf"(?:echo|printf) (?:-\w |['\"]%s['\"] )?{_ARGUMENT}(?= ?\|[^\n]{{0,120}}?"
        r"(?:(?i:pass|secret|login|crypt)|sudo -S|kinit))",
        "echo swordfish | sudo -S reboot",
    ),
    Shape(
        ("net user ", "htpasswd ", "securestring "),
        rf"(?:net user \S+|htpasswd -\w*b\w* \S+ \S+|SecureString(?: -String)?) (?!/){_ARGUMENT}",
        "net user ann swordfish /add",
    ),
    Shape(
        ("://",),  # a token in the place of a user, of a parameter, or of a hook's path
        r"://(?:([\w.-]{16,200})(?=(?::\S{0,40})?@)"
        r"|(?=[^\s?]{0,200}?(?:magic|verif|confirm|auth|token|key|share|join|hook|"
        r"invite|reset|private|secret|ping))"
        r"[^\s?]{1,200}?[/-]([\w-]{20,200})(?![\w-])|\S{1,300}?[?&]\w{1,20}=([\w-]{24,200}))",
        f"https://{_FILLER[:32]}@errors.example.com/7",
        lambda value: look_of(value) is Look.RANDOM,
    ),
    Shape(
        ("identified by ", "wifi:"),
        r"(?i:identified by ([^\s;'\"]{3,100});|wifi:[^\n]{0,100}?;P:([^;\n]{3,100}))",
        "WIFI:S:Home;P:swordfish;;",
    ),
    Shape(
        ("login(", "auth(", "authenticate(", "credential(", "credentials("),  # the second argument
        rf"\w+\([^\n,()]{{1,100}}, ?(?=[\"']){_ARGUMENT}",
        'smtp.login(sender, "swordfish")',
    ),
    Shape(
        ("connect(", "connection(", "pdo("),  # after the server and the user
        rf"\w+\((?:[^\n,()]{{1,200}}, ?){{2}}(?=[\"']){_ARGUMENT}",
        'mysqli_connect("localhost", "shop", "swordfish")',
    ),
    Shape(
        ("user ", "admin", "root"),  # an account, and then what is no word
        rf"(?:user \S{{1,40}} |(?:admin|root)[\"']? ?(?:[:/,]|=>) ?){_ARGUMENT}",
        "user ann walnut55",
        _is_unlike_words,
    ),
    Shape(
        ("user ",), rf"user \S{{1,40}} pass {_ARGUMENT}", "user ann pass swordfish", _is_argument
    ),
    Shape(
        ("network", "ssid", "wifi", "wi-fi", "сет"),  # a network's key is chosen, not issued
        rf"(?i:[^\n]{{1,60}}?\s(?:key|ключ)): {_ARGUMENT}(?=\.?$)",
        "Network: Maple\nKey: swordfish",
        _is_argument,
    ),
    Shape(
        ("lock", "open", "protected", "encrypted", "откры"),  # said by what it does
        r"(?i:(?:(?<=un)lock\w{0,2}(?: \w+){0,2} with ([a-z]{6,30})(?=[.,]|$))"
        rf"|\w+(?: \w+){{0,2}} (?:with|по|на|кодом) [^\n\d.]{{0,20}}?({_KEYED_IN}))",
        "The garage opens with 5590.",
    ),
    Shape(
        tuple(_LOCKS.split("|")),
        rf"(?i:(?<![^\W\d_])(?:{_LOCKS})[а-я]{{0,2}})(?::| is| [—–-])? ({_KEYED_IN})",
        "gate: #2741",
    ),
    Shape(
        ("[redacted]",),  # what follows a card's number and its expiry
        r"\[redacted\]\D{1,30}\d\d/\d\d(?:\d\d)?\D{1,20}(\d{3,4})(?![\w/])",
        "[redacted] 08/28 412",
    ),
    Shape(("sqlplus ",), r"sqlplus (?:-\w+ )*\w{1,60}/([^\s@]{1,100})", "sqlplus ann/swordfish@db"),
    Shape(
        ("ssh-keygen",),
        rf"ssh-keygen{_ON_THE_LINE} -N {_ARGUMENT}",
        "ssh-keygen -N swordfish",
    ),
    Shape(
        ANYWHERE,  # a long number that is called one, or follows an acronym
        r"[ :](?= ?[A-Z]{0,3}\d\d)(?:(?<=[A-Z]{3}.)(?<!ISBN.)|(?<=acct.)"
        r"|(?<=routing.)|(?<=account.)"
        r"|(?<=[Nn]umber.)(?<!phone.number.)|(?<=number is.)|(?<=[Nn]o\..)|(?<=[№#].)|(?<=омер.))"
        r" ?(?!\d{4}-\d\d-\d\d)([A-Z]{0,3}\d(?:[ -]?\d){8,19}|[A-Z]{1,3}\d{6,8}[A-Z]?"
        r"|(?<=account )\d{8})(?![\w.-]\w)",
        "NHS 943 476 5919",
    ),
    Shape(
        ("key", "secret", "ключ"),  # as an authenticator shows it
        r"(?i:key|secret|ключ)[^\n]{0,30}?\s((?i:[a-z2-7]{4}(?: [a-z2-7]{4}){3,12}))$",
        "Setup key: jbsw y3dp ehpk 3pxp",
        lambda value: not any(map(is_remark, value.split())),
    ),
    Shape(
        ("$",),
        r"\$(?:\d[a-z]?|y|apr1|argon2\w+|scrypt|pbkdf2[\w-]*)\$[\w./$=,+]{20,}",
        f"$6$salt${_FILLER}",
    ),
    Shape(
        ANYWHERE,
        r"\d(?<![\w.-].)(?:\d\d-\d\d-\d{4}|\d\d-\d{3}-\d{3}[ -]\d\d"
        r"|(?<!\d .)\d{3} (?!(?:19|20)\d\d)\d{4} \d{4}(?! \d))(?![\w-])",
        "078-05-1120",  # a national number: American, Russian or Indian
    ),
    Shape(
        ANYWHERE,
        r"[A-Z](?<!\w.)[A-Z]\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b",
        "GB82 WEST 1234 5698 7654 32",
        _is_iban,
    ),
    Shape(ANYWHERE, r"[A-Z](?<!\w.)[A-Z](?: ?\d\d){3} ?[A-D]\b", "QQ 12 34 56 C"),  # a British one
    Shape(ANYWHERE, rf"\A{_WORD_LIST}", _WALLET, _is_word_list),
    Shape(ANYWHERE, rf"[\n:=\"'] ?{_WORD_LIST}", f"mine: {_WALLET}", _is_word_list),
)

_SURE_CUES = [(cue, shape, True) for shape in SURE for cue in shape.cues]
_ALL_CUES = _SURE_CUES + [(cue, shape, False) for shape in POSSIBLE for cue in shape.cues]

_KEY = lazy_regex(r"(?a)(?<![\w+/.@%$-])(?!sha\d+-)[A-Za-z0-9][\w+/-]{19,}+={0,2}(?![.@(]\w)")
_PASSWORD = lazy_regex(
    r"""(?:^|["'`«]|^\()((?=[\w+?-]*[!@#$%^&*])[^\W_][\w!@#$%^&*+?-]{7,39})(?:["'`»]|\)?[.,;]?$)"""
)
# A digit that stands for a vowel, as in "N1ghtShift".
_LEET = lazy_regex(
    r"(?:^|[:\"'`])(?![a-z\d]{12})(?=[A-Za-z]*\d[A-Za-z]*\d{0,4}(?![\w(]))"
    r"((?=\w{8})[A-Za-z]*[^\W\d_aeiousyv][0134][b-df-hk-np-t][A-Za-z]*\d{0,4})[\"'`.,]?$"
)
_CONNECTION = lazy_regex(r"(?<![\w/.])\w{1,60}[:/]([^\s:/@]{4,100})@(?:tcp\(|//|[\w.-]{1,99}:\d)")
_HEX = lazy_regex(r"""[ =:"'/x]((?:[\da-f]{16}){2,8})(?![\w-]|\.\w)""")
_OF_A_HASH = lazy_regex(r"(?i)(?:sha|md5|hash|sum|digest|commit|rev|tag|id|ref|print)[^\n,]{0,12}$")


def unlabelled(text: str) -> Iterator[Secret]:
    """Keys and passwords that nothing introduces. Each distinct word is looked at once."""
    for found in _HEX.finditer(text):
        if not _OF_A_HASH.search(text, max(0, found.start() - 30), found.start()):
            yield Secret(*found.span(1))
    words = (word for word in set(text.split()) if 8 <= len(word) <= 1_000)
    suspects = {word: spans for word in words if (spans := _within(word))}
    for word in re.finditer(r"\S+", text) if suspects else ():
        for start, end in suspects.get(word[0], ()):
            yield Secret(word.start() + start, word.start() + end, is_guess=True)


def _within(word: str) -> list[tuple[int, int]]:
    spans = []
    if (password := _PASSWORD.search(word)) and _is_bare_password(password[1]):
        spans.append(password.span(1))
    if (leet := _LEET.search(word)) and not is_hex(leet[1] * 2):
        spans.append(leet.span(1))
    if len(word) >= 20 and "://" not in word:
        spans += [key.span() for key in _KEY.finditer(word) if _is_bare_key(key[0])]
    if "@" in word and (login := _CONNECTION.search(word)) and is_literal(login[1]):
        spans.append(login.span(1))
    return spans
