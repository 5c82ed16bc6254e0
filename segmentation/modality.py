"""Tells from a sentence's wording what its writer is doing: urging, asking, promising or judging.

Japanese marks this at the end of a sentence, and English with modal verbs and set phrases. The
patterns are the ordinary grammar of modality. They were written down, and not learnt from any text.
They read plain strings, so a briefing can use them without tagging its articles a second time.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache


class Modality(StrEnum):
    DEMAND = "demand"  # says what must be done, or asks someone to do it
    QUESTION = "question"  # is put to someone who is expected to answer
    PLEDGE = "pledge"  # says what the writer will do, or what has been decided
    CONCLUSION = "conclusion"  # sums up what came before
    CLAIM = "claim"  # gives the writer's opinion, or says what matters
    NONE = "none"


# A text is a report if this share of its sentences have no modality.
_MIN_PLAIN_SHARE = 0.85
# Each modality's wording, at the places of a Japanese sentence where it may stand, and in English.
_OPENINGS = {
    Modality.CONCLUSION: "つまり|要は|以上の|このように|かくし?て"
    "|(?:それ)?(?:ゆえ|故)に|してみ(?:ると|れば)",
    Modality.CLAIM: "したが[っつ]て|[従随][っつ]て|だから|ですから",
}
_ANYWHERE = {
    Modality.DEMAND: r"べき(?:だ|で|と|もの|こと|\W*\Z)|べからず"
    # A speaker goes on from the demand to ask for an answer, or to take leave.
    "|(?:必要|重要|不可欠)(?:があ[るり]|であ[るり]|だ)?と(?:考え|思い)ますが"
    "|(?:要望|要請|提案)(?:し|いたし)(?:て|まして)?、?(?:私の|次の)?質問",
    Modality.QUESTION: "(?:伺い|お尋ね)(?:し|いたし)?(?:て|まして)?、?(?:私の|次の)?質問",
    Modality.CONCLUSION: "要するに|結局|畢竟|結論[はをとか的]",
}
_ENDINGS = {
    Modality.DEMAND: "(?:なければ|なくては|ねば|ては)(?:な[らりる]|いけ)(?!なかっ|ませんでし|なく)"
    "|必要[がはもでだと]|不可欠|急務|ことが(?:重要|肝要)[だでと]"
    "|[てで](?:ほし|欲し|いただきた|もらいた)|望ましい"
    "|求め(?:ます|る|たい|られ[るま])|(?:要望|要請|要求|提案|提言)(?:す|しま|した[いく]|いた)",
    Modality.QUESTION: "(?:伺[いう]|うかがいま|お(?:尋ね|たずね|聞き|聞かせ|答え|示し)|いかがで)"
    "(?!して[いお])",
    # What merely comes about, as in 必要になっていきます, is no pledge.
    Modality.PLEDGE: "(?<!なっ)[てで]"
    "(?:(?:まい|参)(?:る|り(?:ます|たい))|い(?:きます|きたい|く考え))"
    "|所存|つもりで|(?:方針|予定)[だで]|こと[とに](?:し|いたし)|を決め(?:た|まし)"
    "|(?:実施|策定|設置|創設|開始|導入|整備|拡充|支援)(?:いた)?します",
    Modality.CLAIM: "と(?:思[うふい]|考え[るまてら]|信[じず]|確信|[い言](?:える|えま|えよ|わざる))"
    "|に(?:ほか|他|外)な[らり]|に(?:違い|ちがい|相違)(?:な|あり)|に[過す]ぎ(?:な|ませ|ぬ)|はずで"
    "|(?:では|じゃ)(?:ない|あるまい)(?:だろう|でしょう)?か|(?:重要|大切|大事|肝要|肝心)[だでなと]"
    "|(?:こと|事|点|ところ)にあ[るり]|(?:以外に|ほか)は?ない|気が(?:する|します|して)"
    "|(?:考え|述べ|論じ|書い|記し)て[み見](?:る|たい|よう)",
}
_ENGLISH = {
    Modality.DEMAND: "must|should|ought to|needs? to|let us"
    "|it is (?:time|essential|vital|necessary)"
    "|(?:I|we) (?:urge|call (?:on|for|upon)|ask|demand|propose|recommend)",
    Modality.QUESTION: r"(?:will|would|can|could|does) the \w+(?: \w+)? "
    "(?:tell|explain|confirm|agree|say)",
    Modality.PLEDGE: "(?:I|we)(?: will|'ll| shall| intend to| plan to| are going to| have decided"
    "| pledge)",
    Modality.CONCLUSION: "in (?:short|sum|conclusion|the end)|to (?:sum up|conclude)|therefore|thus"
    "|hence|ultimately|that is why|the point is",
    Modality.CLAIM: "(?:I|we) (?:believe|think|argue|contend|am convinced)|in my (?:view|opinion)"
    "|the (?:truth|problem|question|lesson) is|is (?:important|crucial)|what matters",
}
# An ending may be followed by this much politeness, such as のであります.
_TAIL = r"[ぁ-ゖー次第存思考い]{0,14}\W*\Z"
_ENDING_LENGTH = 30  # characters, which hold an ending with its tail
_KANA = re.compile("[ぁ-ヺ]")
# What someone else is quoted as saying does not show what the writer is doing.
_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”")
# Nor does a sentence that supposes something, or grants a point to the other side.
_SUPPOSING = re.compile(
    r"もし[もや又、]?[^かく]|仮に|たとえ[^ば]|もちろん|勿論|むろん|無論|なるほど"
    r"|Suppose|Of course|Admittedly"
)


def modality_of(sentence: str) -> Modality:
    """Give the first modality, in the order of `Modality`, whose wording the sentence has.

    >>> modality_of("駅前の駐輪場を増やすべきだ。").value, modality_of("It rained all day.").value
    ('demand', 'none')
    """
    unquoted = _QUOTED.sub("「」", unicodedata.normalize("NFC", sentence))
    if _SUPPOSING.match(unquoted):
        return Modality.NONE
    if not _KANA.search(unquoted):
        found = (modality for modality, pattern in _english() if pattern.search(unquoted))
        return next(found, Modality.NONE)
    ending = unquoted[-_ENDING_LENGTH:]
    for modality, is_at_ending, search in _japanese():
        if search(ending if is_at_ending else unquoted):
            return modality
    return Modality.NONE


# The patterns are compiled on first use, since most callers want only a text's cuts.
@cache
def _english() -> list[tuple[Modality, re.Pattern[str]]]:
    return [
        (modality, re.compile(rf"\b(?:{phrases})\b", re.IGNORECASE))
        for modality, phrases in _ENGLISH.items()
    ]


@cache
def _japanese() -> list[tuple[Modality, bool, Callable[[str], object]]]:
    """List the tests in the order of `Modality`, each with whether it reads only the ending."""
    tests: list[tuple[Modality, bool, Callable[[str], object]]] = []
    for modality in Modality:
        if modality in _OPENINGS:
            tests.append((modality, False, re.compile(rf"\W*(?:{_OPENINGS[modality]})").match))
        if modality in _ANYWHERE:
            tests.append((modality, False, re.compile(_ANYWHERE[modality]).search))
        if modality in _ENDINGS:
            tests.append((modality, True, re.compile(f"(?:{_ENDINGS[modality]}){_TAIL}").search))
    return tests


def is_report(modalities: Sequence[Modality]) -> bool:
    """Tell from its sentences' modalities whether a text reports, and so has its point first."""
    return modalities.count(Modality.NONE) >= _MIN_PLAIN_SHARE * len(modalities)
