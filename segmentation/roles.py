"""Tells what a sentence does in its text: whether it opens a subject, or leans on the one before.

Like those of `modality`, the patterns are ordinary grammar, and read plain strings.
"""

import re

_CONNECTIVE = (
    "また|しかし(?:ながら)?|しかも|しかるに|なお|一方|さらに|ただし?|だが|そして|そうして|ところが|けれども?"
    "|例えば|たとえば|だから|したが[っつ]て|[従随][っつ]て|それで|それから|なぜなら|すると|あわせて"
    "|同様に|[然併]し|然るに|更に|尚|且つ?|又"
)
# A demonstrative in the first few words stands for something in an earlier sentence. Those that
# are set phrases, such as これまで or このたび, do not.
_POINTER = re.compile(
    rf"(?:(?:{_CONNECTIVE}|そこで|要するに|つまり)、?)?[^、。「]{{0,5}}?"
    "(?:これ(?!まで|から)|それ(?!ぞれ|で|から|ゆえ|故)|この(?!たび|度|頃|ごろ|世|間)|その(?!うち|ため)"
    "|[こそ]う(?:した|い[うっつ])|[こそ]んな|[此其](?!処)|斯[うの様く]|かかる|かよう|かくの|前者|後者|上[記述]|前[記述]|ここ[でにま])"
    r"|(?:(?:But|And|Yet|So|However),? )?(?i:this|that|these|those|such|it(?! is| was)|they)\b"
)
_LEANING = re.compile(
    rf"{_CONNECTIVE}|彼[女ら等]?[はがのも]|同[社氏日省庁]|[「『]"
    r"|(?:But|And|However|He|She|It|For (?:example|instance))\b"
)
_NEXT_SUBJECT = (
    "(?:(?:それでは|では|さて)、?)?(?:次に|つぎに|次いで|次は|続いて|続きまして|最後に|最後は|終わりに)"
    "|さて|ところで|話は変わ"
    r"|(?:Next|Finally|Turning (?:now )?to|Moving on|Now to)\b"
)
_OPENS_SUBJECT = re.compile(_NEXT_SUBJECT)
_OPENS_AGENDA = re.compile(rf"{_NEXT_SUBJECT}|まず|初めに|はじめに|最初に")
_ABOUT = "について|につきまして|に関して|に関しまして|に関連して"
_TAKES_UP = re.compile(
    rf"(?:[^、]{{1,4}}、)?[^、]{{1,40}}(?:{_ABOUT})(?:であり|でござい|で)(?:ま?す)(?:が|けれど|けど)"
)
_ANNOUNCEMENT = re.compile(
    rf"(?:[^、]{{1,8}}、){{0,2}}[^、]{{1,30}}(?:{_ABOUT})、?[^、のをは]{{0,8}}を?[ぁ-ゖ]{{0,9}}\W*"
    r"|(?i:(?:\w+,? )?(?:let me|I(?: will| want to| would like to)?) (?:now )?"
    r"(?:turn|move|come|talk|speak)\b.{0,60})"
)
_MAX_CEREMONY_LENGTH = 80  # characters; a longer sentence has more to say than its courtesy
_CEREMONY = re.compile(
    "ありがとうござい|清聴|静聴|おはようござい|(?:御礼|お礼|お見舞い|お悔やみ|お祝い)を?申し|冥福"
    "|よろしくお願い|を代表(?:いた)?して?、?.{0,12}質問|(?:通告|許し).{0,20}質問"
    "|(?:質問|答弁|発言|挨拶|あいさつ)を?(?:終わ|終え|といたし|とさせ|に(?:移り|入り|お答え))"
    "|(?:それでは|ただいま|これより|これで|以上で).{0,30}(?:会見|会議|会)を.{0,5}(?:始め|開|終|閉)"
    "|Thank you|Good (?:morning|afternoon|evening)|Ladies and gentlemen"
)
_CLOSING_LENGTH = 22  # characters at the end of a sentence, which hold either of these
_CLOSES_SUBJECT = re.compile("次の(?:質問|項目|テーマ|話題)に(?:移|入|参|まい)")
_ASKS_FOR_ANSWER = re.compile("伺|うかがい|お尋ね|お聞かせ|お答えくだ|(?:見解|所見|答弁)を求め")
_REQUEST = re.compile("べき|要望|求め|[てで](?:いただきた|ほし)|について、?お?伺")


def points_back(sentence: str) -> bool:
    """Tell whether a sentence opens with a word such as それ, and so needs the sentence before."""
    return bool(_POINTER.match(sentence))


def leans_on_previous(sentence: str) -> bool:
    """Tell whether a sentence points back or opens with a connective, and reads badly alone."""
    return bool(_LEANING.match(sentence) or _POINTER.match(sentence))


def opens_subject(sentence: str) -> bool:
    """Tell whether a sentence says that the text now moves on to another subject."""
    return bool(_OPENS_SUBJECT.match(sentence) or _TAKES_UP.match(sentence))


def closes_subject(sentence: str) -> bool:
    """Tell whether a sentence ends by saying that another subject follows."""
    return bool(_CLOSES_SUBJECT.search(sentence, max(len(sentence) - _CLOSING_LENGTH, 0)))


def asks_for_answer(sentence: str) -> bool:
    """Tell whether a sentence ends by calling on someone to answer, as in 見解を伺います。"""
    return bool(_ASKS_FOR_ANSWER.search(sentence, max(len(sentence) - _CLOSING_LENGTH, 0)))


def only_announces(sentence: str, *, is_first: bool) -> bool:
    """Tell whether a sentence says no more than a heading would: 次に、教育について伺います。

    Without such an opening word it must be the first of its paragraph, or it is a real question.
    """
    may_announce = is_first or _OPENS_AGENDA.match(sentence) or sentence.isascii()
    return bool(may_announce and _ANNOUNCEMENT.fullmatch(sentence))


def is_ceremony(sentence: str) -> bool:
    """Tell whether a sentence is only a greeting, thanks, or a word on the order of business."""
    is_courteous = len(sentence) <= _MAX_CEREMONY_LENGTH and _CEREMONY.search(sentence)
    return bool(is_courteous) and not _REQUEST.search(sentence)
