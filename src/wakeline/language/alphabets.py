"""The two alphabets: which one a text is in, and how a name or a term is spelt in the other."""

import itertools
import re

from wakeline.core.patterns import lazy_regex

CYRILLIC = lazy_regex("[а-яё]", re.IGNORECASE)
MOST_SPELLINGS = 64

# Each piece with its spellings, the likeliest first. `_` is silence.
_TO_LATIN = """
дж:j,g,dj кс:x,ks кв:qu,kv ей:ey,ay,ei ий:y,iy,i а:a,u б:b в:v,w г:g,h д:d е:e ж:zh,j з:z,s
и:i,y,ee й:y,i к:k,c,ck л:l м:m н:n о:o,a п:p р:r с:s,c т:t,th у:u,oo,w ф:f,ph х:h,kh ц:ts,c ч:ch
ш:sh щ:shch ъ:_ ы:y ь:_ э:e,a ю:yu,u я:ya,ia,a
"""
_TO_CYRILLIC = """
shch:щ sh:ш ch:ч,к,х zh:ж kh:х ts:ц,тс th:т ph:ф ck:к qu:кв ee:и oo:у ya:я yu:ю ia:ия a:а,э,ей b:б
c:к,с,ц d:д e:е,э,_ f:ф g:г,дж h:х,г,_ i:и,ай,й j:дж,ж k:к l:л,ль m:м n:н o:о p:п q:к r:р s:с,з t:т
u:у,ю,а v:в w:в,у x:кс y:и,й,ий z:з
"""
_SPELLINGS = {
    piece: spelt.replace("_", "").split(",")
    for piece, _, spelt in (entry.partition(":") for entry in (_TO_LATIN + _TO_CYRILLIC).split())
}
_PIECE = lazy_regex("|".join(sorted(_SPELLINGS, key=len, reverse=True)))
_LATIN = {ord(piece): spelt[0] for piece, spelt in _SPELLINGS.items() if CYRILLIC.fullmatch(piece)}


def to_latin(word: str) -> str:
    """A folded word, letter by letter, in its likeliest Latin spelling."""
    return word.translate(_LATIN)


def transliterations(word: str, most: int = MOST_SPELLINGS) -> list[str]:
    """Spellings of a folded word, from Cyrillic to Latin or back, the likeliest first."""
    choices = [_SPELLINGS[piece] for piece in _PIECE.findall(word)]
    plain = [options[0] for options in choices]
    departures = [(at, other) for at, options in enumerate(choices) for other in options[1:]]
    changes = (dict(c) for count in range(3) for c in itertools.combinations(departures, count))
    return [
        "".join(changed.get(at, piece) for at, piece in enumerate(plain))
        for changed in itertools.islice(changes, most)
    ]
