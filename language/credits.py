"""Finds source credits, such as 読売新聞によると, which say nothing of an article's subject.

A credit is known by its wording, so the same name is still counted where it is the subject, as in
読売新聞が値上げした. Wording that only ever gives a source (によると, according to) takes any name.
Wording with other uses (が伝えた, told) takes only a name that looks like a news outlet's.
A note of the time zone (UTC+9, 日本時間) is house style too, and is treated as a credit.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

# Sources are looked for this many characters before their cue, or further if a report lies between.
_MAX_SOURCES_LENGTH, _MAX_REPORT_LENGTH = 80, 250

# The parts of a Japanese credit. A name is a run of letters other than hiragana.
_LETTERS = "[一-鿿々ァ-ヺーA-Za-z0-9・.&]"
_LETTER = f"(?:(?![及並]び){_LETTERS})"
_NAME = rf"(?:{_LETTER}++(?: (?=[A-Za-z]))?)++"
_AGENCY = "共同|時事|ロイター|新華社?|AFP|AP|Reuters"
_OUTLET_END = (
    f"{_AGENCY}|新聞|通信|日報|新報|民報|タイム[スズ]|ニュース|放送|テレビ|メディア|スポーツ|ニッポン"
    "|ポスト|ジャーナル|報道機関|報道各社|朝日|毎日|読売|産経|日経|報知|スポニチ|サンスポ|[紙誌]"
    "|NHK|TBS|CNN|BBC|NEWS|News"
)
_OUTLET = rf"{_LETTER}*?(?:{_OUTLET_END})(?:各?社|局|[一-鿿]{{2,3}}版)?(?!{_LETTER})"
_ASIDE = r"[」』]?(?:\([^()]{1,20}\)|<[^<>]{1,10}>)?"  # as in 朝日新聞(電子版)
_AND = "(?:、?(?:および|及び|並びに|ならびに|など)|[やと]、?)"
_REPORT = "(?:報道|記事|発表|調べ|調査|取材|まとめ|集計|説明|話|情報|速報|続報|電子版|サイト)"
_OF_REPORT = rf"(?:(?:など|ら)?の(?:[^、。の]{{1,8}}の)?{_LETTER}{{0,6}}?{_REPORT})?(?:など)?"
# A comma also ends a clause, so only an outlet before one belongs to the list.
_SOURCES = (
    rf"(?<!{_LETTERS})(?:[「『]?(?:{_NAME}{_ASIDE}{_AND}|{_OUTLET}{_ASIDE}、))*"
    rf"[「『]?{_NAME}{_ASIDE}{_OF_REPORT}"
)
_OUTLETS = rf"(?<!{_LETTERS})(?:[「『]?{_OUTLET}{_ASIDE}(?:{_AND}|、)?)+{_OF_REPORT}"
_DAY = r"(?:[0-9月]+日(?:付|まで)?[にで]?)?、?"
# In 漏電によるとみられる and its kind, the noun is a cause.
_NOT_A_CAUSE = (
    "(?!ころ[がもは]|[み見]られ|みて|され|考え|思わ|[い言][うわ]"
    "|の[ぁ-ゖ見]|し[てた]|する|[推判断]定)"
)

_ENGLISH_NAME = r"[A-Z][\w&'’-]*+(?:\.\w+)*+(?: (?:of )?[A-Z][\w&'’-]*+)*+"
_ENGLISH_NAMES = rf"(?:[Tt]he )?{_ENGLISH_NAME}(?: and (?:the )?{_ENGLISH_NAME})*(?: news agency)?"
_ENGLISH_OUTLET = (
    r"(?:[Tt]he )?(?:[A-Z][\w-]* ){0,3}(?:Reuters|AP|AFP|BBC|CNN|NHK|Bloomberg|Kyodo|Xinhua|Press"
    r"|News|Times|Post|Journal|Herald|Tribune|Guardian|Telegraph|Gazette|Shimbun)\b"
)

# Each cue begins with a literal, which is quick to search for. The second pattern must match the
# text just before it.
_SOURCES_BEFORE_CUE = [
    (rf"によ(?:ると{_NOT_A_CAUSE}|りますと|れば)", _SOURCES),
    ("報(?:じ(?!られ)|道し)", rf"(?:{_SOURCES}が|{_OUTLETS}[はも]){_DAY}"),
    ("伝え(?!られ)", rf"{_OUTLETS}[がはも]{_DAY}"),
    ("報道(?:では|として|を(?:情報源|もとに|基に|参考))", rf"{_OUTLETS}の(?:以下の)?"),
    ("取材に", rf"{_OUTLETS}の(?:電話)?"),
    ("インタビューに", rf"{_OUTLETS}の"),
    (r"より(?=[)。\n\0])", _OUTLETS),
    (r"report(?:ed|s)(?=[.,:\n\0])", rf"\b{_ENGLISH_NAMES}(?: has| have)? "),
    (r"report(?:ed|s)(?= that| on [A-Z]\w+day)", rf"\b{_ENGLISH_OUTLET}(?: has| also)? "),
]
# Here the credit is the whole match. The first leaves out its A or a, to begin with a literal.
_WHOLE_CREDITS = [
    r"ccording to (?:(?:an? |the )?(?:report|article|statement)s? (?:by|in|from) |an? )?"
    rf"{_ENGLISH_NAMES}(?: report)?",
    rf"reported (?:by|in) {_ENGLISH_OUTLET}",
    rf"told {_ENGLISH_OUTLET}",
    rf"\((?:{_NAME}=)?(?:{_AGENCY})(?:通信)?\)",
    r"UTC(?<![A-Z]UTC)(?![A-Za-z])",
    r"日本時間",
]
# In 共同通信は、首相が辞任すると伝えた, the whole report stands between the outlet and the verb.
_END_OF_REPORT = "と(?:して)?、?(?:報じ|伝え|報道し)(?!られ)"
_REPORTER = rf"{_OUTLETS}(?=で?は|が)"
# An opening credit may date each outlet, name its edition, and have news sites in its list.
_NEWS_SITE = (
    rf"{_LETTER}*?(?:ドットコム|\.com|アネックス)|Yahoo!(?:ニュース|スポーツ)|J-CASTニュース"
    "|スポーツナビ|日経BP|日本放送協会|夕刊フジ"
)
_DATED_OUTLET = (
    rf"(?:[\d年月〜-]+日(?:付け?)?の?)?(?:[ァ-ヺー]+の)?"
    rf"[「『]?(?:{_NEWS_SITE}|{_LETTER}*?(?:{_OUTLET_END})(?:各?社|局|[一-鿿]{{2,3}}版)?){_ASIDE}"
    r"(?:[朝夕]刊)?"
)
_OPENING_CREDIT = (
    rf"[○◯]?(?:(?:[\d月日〜-]+付?の)?(?:{_OUTLETS}|報道各社)"
    rf"|(?>{_DATED_OUTLET}(?:{_AND}|、))*{_DATED_OUTLET}(?:など|等|ほか|他)?(?:各[社紙])?)"
    r"(?:の報道|が[^、。]{,20}(?:伝え|報じ)たところ)?"
    r"(?<!調査|調べ|集計|発表)"
    rf"によ(?:ると|りますと|れば)(?:、|(?![いのはも]))|According to {_ENGLISH_OUTLET}, "
)
# Compiling them all takes a tenth of a second, which most commands need not spend.
_compiled = cache(re.compile)


def after_outlet_credit(sentence: str) -> int:
    """Return where a sentence goes on after an opening such as 読売新聞によると、, or else 0.

    Other sources, as in 警察によると、, are part of the news, and so is an outlet's own poll.
    """
    return found.end() if (found := _compiled(_OPENING_CREDIT).match(sentence)) else 0


def is_in_credit(text: str, stops: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Return whether each phrase of a folded text, given by where it stops, is in a credit."""
    is_credit = np.zeros(len(text) + 1, np.bool_)
    for start, stop in _find_credits(text):
        is_credit[start + 1 : stop + 1] = True
    return is_credit[stops]


def _find_credits(text: str) -> Iterator[tuple[int, int]]:
    for cues, sources in _SOURCES_BEFORE_CUE:
        for cue in _compiled(cues).finditer(text):
            start = _sentence_start(text, cue.start(), _MAX_SOURCES_LENGTH)
            if found := _compiled(rf"(?:{sources})\Z").search(text, start, cue.start()):
                yield found.start(), cue.end()
    for credits in _WHOLE_CREDITS:
        yield from (found.span() for found in _compiled(credits).finditer(text))
    for cue in _compiled(_END_OF_REPORT).finditer(text):
        start = _sentence_start(text, cue.start(), _MAX_REPORT_LENGTH)
        if found := _compiled(_REPORTER).search(text, start, cue.start()):
            yield found.span()


def _sentence_start(text: str, place: int, reach: int) -> int:
    """Return where the sentence around `place` starts, looking back `reach` characters at most."""
    earliest = max(place - reach, 0)
    return max(earliest, *(text.rfind(end, earliest, place) + 1 for end in "。\n\0"))
