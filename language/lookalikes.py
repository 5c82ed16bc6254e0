"""Mends the characters that stand for others of the same look: 市⻑ and エレべーター.

Text that was copied from a PDF has radicals in the place of kanji, and OCR cannot tell the
hiragana へ from the katakana ヘ. Each is replaced by one character, so no offset moves.
"""

import re
from unicodedata import normalize

# Each radical is followed by its kanji. NFKC knows only the Kangxi radicals, and takes the first
# two here to forms that Japanese does not use.
_PAIRS = (
    "⼾戸⿊黒⺃乚⺅亻⺉刂⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺖忄⺘扌⺙攵⺛旡⺝月⺞歺⺠民⺡氵⺢氺⺣灬⺤爫⺦丬⺨犭⺩王⺫罒"
    "⺬示⺭礻⺮竹⺯糹⺱罓⺲罒⺹耂⺽臼⺾艹⻁虎⻂衤⻃覀⻄西⻅见⻆角⻉贝⻊足⻋车⻌辶⻍辶⻏阝⻑長⻒镸⻓长⻔门⻖阝"
    "⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻟飠⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀"
)
KANJI_OF_RADICAL = {
    ord(radical): ord(kanji) for radical, kanji in zip(_PAIRS[::2], _PAIRS[1::2], strict=True)
}
_RADICAL = re.compile("[⺀-⿕]")

_KATAKANA = "[ァ-ヺー]"
# Between two katakana words, へ is usually the particle: アメリカへミサイル. So it is mended only
# before what no word begins with, or where it opens one of the few loanwords that have it.
_AFTER_HE = (
    f"[ッンェ]|ー{_KATAKANA}|(?:リ|ア|ル|ラ)(?!{_KATAKANA})|リ(?:コ|ポート|ウム|テージ)"
    "|ル[スメパプシニツペマタ]|ア(?:ス[タプ]|ケア|カ[ラッ]|サロン|ピン|メイク|ドライ|アイロン|オイル)"
    "|ビ[ーィメ]|イト|クト|クタ|ブン|ブライ|ドロ|モグロ|ラルド|ラクレス|ロイン|チマ|ミング|レン[^タズ]|ボン"
)
# The endings of words in hiragana, as in 食べログ and ほっぺ, and their openings, as in べったり.
_ENDS_A_WORD = "(?<![食述調比較並浮延選呼運学遊結飛喜叫及滑統たすなっかん].)(?<![くしな]ら.)"
_OPENS_A_WORD = "(?![っんーたらきしくつろこ])"
_KANA = {
    hiragana: (re.compile(pattern), chr(ord(hiragana) + ord("ァ") - ord("ぁ")))
    for hiragana, pattern in {
        "へ": f"へ(?={_KATAKANA})(?={_AFTER_HE})",
        **{
            letter: f"{letter}(?:{_ENDS_A_WORD}(?={_KATAKANA})|(?<={_KATAKANA}.){_OPENS_A_WORD})"
            for letter in "べぺ"
        },
    }.items()
}


def mend_radicals(text: str) -> str:
    """Turn each radical into its kanji, and change nothing else."""
    return _RADICAL.sub(lambda found: normalize("NFKC", found[0].translate(KANJI_OF_RADICAL)), text)


def mend_kana(text: str) -> str:
    """Turn each hiragana へ, べ or ぺ that is part of a katakana word into its katakana."""
    for hiragana, (pattern, katakana) in _KANA.items():
        if hiragana in text:  # far quicker than the pattern, and most texts lack two of the three
            text = pattern.sub(katakana, text)
    return text
