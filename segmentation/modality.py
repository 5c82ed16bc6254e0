"""Tells from a sentence's wording what its writer is doing: urging, asking, promising or judging.

Japanese marks this at the end of a sentence, and English with modal verbs and set phrases. The
patterns are the ordinary grammar of modality. They were written down, and not learnt from any text.
They read plain strings, so a briefing can use them without tagging its articles a second time.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum


class Modality(StrEnum):
    DEMAND = "demand"  # says what must be done, or asks someone to do it
    QUESTION = "question"  # is put to someone who is expected to answer
    PLEDGE = "pledge"  # says what the writer will do, or what has been decided
    CONCLUSION = "conclusion"  # sums up what came before
    CLAIM = "claim"  # gives the writer's opinion, or says what matters
    NONE = "none"


# A text is a report if this share of its sentences have no modality.
_MIN_PLAIN_SHARE = 0.85
# An ending may be followed by this many characters of politeness, such as のであります。
_TAIL = r"[ぁ-ゖー次第存思考い]{0,14}\W*\Z"
_PATTERNS = {
    Modality.DEMAND: (
        r"べき(?:だ|で|と|もの|こと|\W*\Z)|べからず"
        rf"|(?:なければ|なくては|ねば|ては)(?:な[らり]|いけ)(?!なかっ|ませんでし|なく){_TAIL}"
        rf"|(?:必要[がはもでだと]|不可欠|急務|[てで](?:ほし|欲し|いただきた|もらいた)|望ましい){_TAIL}"
        rf"|(?:求め(?:ます|る|たい|られ[るま])|(?:要望|要請|要求|提案|提言)(?:す|しま|した[いく]|いた)){_TAIL}",
        r"must|should|ought to|needs? to|(?:I|we) (?:urge|call (?:on|for|upon)|ask|demand|propose"
        r"|recommend)|let us|it is (?:time|essential|vital|necessary)",
    ),
    Modality.QUESTION: (
        rf"(?:伺[いう]|うかがいま|お(?:尋ね|たずね|聞き|聞かせ|答え|示し)|いかがで){_TAIL}",
        r"(?:will|would|can|could|does) the \w+(?: \w+)? (?:tell|explain|confirm|agree|say)",
    ),
    Modality.PLEDGE: (
        r"(?:[てで](?:まい|参)(?:る|り(?:ます|たい))|[てで]い(?:きます|きたい|く考え)|所存|つもりで"
        rf"|(?:方針|予定)[だで]|こと[とに](?:し|いたし)|を決め(?:た|まし)){_TAIL}",
        r"(?:I|we)(?: will|'ll| shall| intend to| plan to| are going to| have decided| pledge)",
    ),
    Modality.CONCLUSION: (
        r"\A\W*(?:要するに|つまり|結局|畢竟|結論|要は|以上の|このように|かくして|したがって|従って|だから"
        r"|ですから|(?:それ)?(?:ゆえ|故)に|してみ(?:ると|れば))",
        r"in (?:short|sum|conclusion|the end)|to (?:sum up|conclude)|therefore|thus|hence"
        r"|ultimately|that is why|the point is",
    ),
    Modality.CLAIM: (
        r"(?:と(?:思[うふいわは]|考え[るまてら]|信[じず]|確信|[い言](?:える|えま|えよ|わざる))|に(?:ほか|他|外)な[らり]"
        rf"|に(?:違い|ちがい|相違)(?:な|あり)|(?:では|じゃ)(?:ない|あるまい)(?:だろう|でしょう)?か"
        rf"|(?:重要|大切|大事|肝要|肝心)(?:だ|で|な|と)){_TAIL}",
        r"(?:I|we) (?:believe|think|argue|contend|am convinced)|in my (?:view|opinion)"
        r"|the (?:truth|problem|question|lesson) is|is (?:important|crucial)|what matters",
    ),
}
_COMPILED = {
    modality: (re.compile(japanese), re.compile(rf"\b(?:{english})\b", re.IGNORECASE))
    for modality, (japanese, english) in _PATTERNS.items()
}
# What someone else is quoted as saying does not show what the writer is doing.
_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”")
# Nor does a sentence that supposes something, or grants a point to the other side.
_SUPPOSING = re.compile(
    r"もし[もや又、]?[^かく]|仮に|たとえ[^ば]|もちろん|勿論|むろん|無論|なるほど"
    r"|Suppose|Of course|Admittedly"
)
_LEANING = re.compile(
    r"[こそ](?:れ|の|う[しいで]|んな)|ここ|そこ(?!で)|また|しかし|なお|一方|さらに|ただ|だが|そして|ところが|けれど|例えば"
    r"|たとえば|彼[女ら等]?[はがのも]|同[社氏日省庁]|[「『]"
    r"|(?:But|And|However|He|She|It|They|This|That|These|Those|Such|For (?:example|instance))\b"
)
# A short sentence that only names the next subject, as in 次に、教育について述べます。
_ANNOUNCEMENT = re.compile(
    r"(?!そこで)(?:[^、]{1,8}、)?[^、]{1,30}(?:について|に関して|につきまして)[^、のをは]{0,8}を?[ぁ-ゖ]{0,9}\W*"
    r"|(?i:(?:\w+,? )?(?:let me|I(?: will| want to| would like to)?) (?:now )?"
    r"(?:turn|move|come|talk|speak)\b.{0,60})"
)


def modality_of(sentence: str) -> Modality:
    """Give the first modality, in the order of `Modality`, whose wording the sentence has.

    >>> modality_of("駅前の駐輪場を増やすべきだ。").value, modality_of("It rained all day.").value
    ('demand', 'none')
    """
    unquoted = _QUOTED.sub("「」", unicodedata.normalize("NFC", sentence))
    if _SUPPOSING.match(unquoted):
        return Modality.NONE
    is_japanese = max(unquoted, default="") >= "ぁ"
    for modality, (japanese, english) in _COMPILED.items():
        if (japanese if is_japanese else english).search(unquoted):
            return modality
    return Modality.NONE


def is_report(modalities: Sequence[Modality]) -> bool:
    """Tell from its sentences' modalities whether a text reports, and so has its point first."""
    return modalities.count(Modality.NONE) >= _MIN_PLAIN_SHARE * len(modalities)


def leans_on_previous(sentence: str) -> bool:
    """Tell whether a sentence opens by pointing back, so that it reads badly alone."""
    return bool(_LEANING.match(sentence))


def only_announces(sentence: str) -> bool:
    """Tell whether a sentence says no more than a heading would."""
    return bool(_ANNOUNCEMENT.fullmatch(sentence))
