"""Finds opinions in Japanese, and puts each in a form that can name a branch.

Every token is given a letter for its part in the grammar, and a regular expression then reads the
letters. 部屋/も/あまり/広く/あり/ませ/ん is `NwdAemn`, and gives 広くない and 部屋が広くない.

    Nouns       N noun, P prefix, H the polite お or ご, X suffix, K 的, F さん or 方, # number,
                j the - or ・ inside a name
    Particles   g が, w は or も, o を, に or から, f の, q と, k か
    Adverbs     d any, y よく, R ゆっくり and its kind
    Predicates  A adjective, Q 静か and its kind, V verb, S する or できる, T 思う or 言う,
                e ある, U 来る and its kind, which is b after て and V elsewhere,
                B なる, which is m after an adjective and V elsewhere,
                L 感じる, which is T after とは and V elsewhere
    Endings     n negation, p passive, z やすい or にくい, D たい, W ほしい, t て, i いる,
                c だ or です, b いただく and its kind, E こと, G わけ,
                m ます, た and other empty ones
    Any other token is a full stop.
"""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from language import stopwords
from language.memo import memoized
from language.opinions import Opinion, Stance, pair_key
from language.tagger import Inflection, Tagger

# A thing is a compound of up to four nouns.
_NOUNS = "H?P*(?:[NQ]X*j?){0,3}?[NQ]X*"
_CLAUSE = re.compile(
    rf"""
    (?:
        (?<!\#) (?P<thing> {_NOUNS}) (?:f?F)*
        (?: (?P<particle> [gwo] | f(?![dy])) w?
            (?: d[oc]? | y(?!w?e?m*n) )*            # the 良く of 良くない is no adverb
          | (?:d[oc]?)+
          | (?= [Ayne] | Q[c.])                     # 部屋狭い, 朝食最高です, 駐車場ありません
        )
    )?
    (?P<predicate>
        (?P<action> (?: {_NOUNS} | HV | R | (?:[Ay]|Qc)(?=StW)) S) p?z?   # 安くしてほしい too
      | (?P<quality> H?P* (?:Q|[NQ]+K) | HV) (?![NQXKSgf])
      | H? (?P<adjective> A | y(?![dy]*[VSNQT]))    # the よく of よく眠れた is an adverb
      | (?P<verb> V+|S) p?z?
      | (?P<presence> [en])
    )
    (?P<endings>
        (?: n(?:oV|E[gw]e?)m*n                      # ざるを得ない and ないことはない affirm
          | [mDn] | tw?[iebW] | ce | E[gw]?S
          | c?w?e?m*n                               # ではありません
        )*
    )
    (?P<doubt>
        c?qw?T(?:[mp]*n|z) | c?Gcw?e?m*n            # 良いとは言えない, 高いわけではない
      | (?<=[Ay]) w (?=[Ay]we?m*n)                  # 良くも悪くもない
    )?
    (?= (?P<question> [cm]*k) | c? (?P<described> H?P*N+X*) (?![NQXKS]) | )
    """,
    re.VERBOSE,
)
_LETTERS_BY_LEMMA = {
    "助詞": {"が": "g", "は": "w", "も": "w", "を": "o", "に": "o", "から": "o", "の": "f"}
    | {"と": "q", "か": "k", "て": "t", "で": "c"},
    "助動詞": {"ない": "n", "ず": "n", "だ": "c", "です": "c", "たい": "D", "てる": "m"}
    | {"れる": "p", "られる": "p", "ます": "m", "た": "m", "せる": "m", "させる": "m"},
    "動詞": {"為る": "S", "出来る": "S", "有る": "e", "御座る": "e", "居る": "i", "過ぎる": "m"}
    | {"思う": "T", "言う": "T", "感ずる": "L", "致す": "S", "成る": "B"}
    | dict.fromkeys(("来る", "行く", "見る", "置く"), "U")
    | dict.fromkeys(("頂く", "貰う", "呉れる", "下さる", "仕舞う"), "b"),
    "形容詞": {"無い": "n", "欲しい": "W"},
    "名詞": {"事": "E"},
    "接頭辞": {"御": "H"},
    "接尾辞": {"的": "K", "易い": "z", "難い": "z", "辛い": "z"},
}
_LETTERS_BY_SURFACE = (
    {"よく": "y", "良く": "y", "わけ": "G", "-": "j", "・": "j"}
    | dict.fromkeys(("さん", "様", "方", "達", "たち", "皆", "皆様", "皆さん"), "F")
    | dict.fromkeys(stopwords.JAPANESE_DEGREE_WORDS, "d")
    | dict.fromkeys(("いまいち", "イマイチ", "今ひとつ"), "Q")
)
_LETTERS_BY_CONTEXT = ("(?<=t)U", "b"), ("(?<=[Ay])B", "m"), ("(?<=qw)L", "T"), ("[UBL]", "V")
# The commonest answer of all has neither a thing nor a predicate that could stand alone.
_NO_COMMENT = re.compile(
    "(?<![^。])(?:特|とく)に(?:は|何も)?(?:[な無][しい]|ありません|ございません)"
)
_MEASURES = tuple(stopwords.JAPANESE_MEASURES)
_MANNER = re.compile("[ぁ-ゖ][っん][ぁ-ゖ]り")
# The last kana of a verb of five grades, and what it becomes before ない and before たい.
_BEFORE_NAI = str.maketrans("うくぐすつぬぶむる", "わかがさたなばまら")
_BEFORE_TAI = str.maketrans("うくぐすつぬぶむる", "いきぎしちにびみり")

_tagger = cache(Tagger)
_tagger_lock = threading.Lock()


class _Token(NamedTuple):
    letter: str
    word: Inflection


class _Predicate(NamedTuple):
    spelling: str
    key: str
    stance: Stance = Stance.JUDGEMENT
    stands_alone: bool = True  # unlike ない or する, which need a thing
    noun_stop: int = 0  # the token after a noun whose place it takes, if there is one


def find_japanese_opinions(texts: Sequence[str]) -> Iterator[Opinion]:
    """Yield the opinions in normalised texts, with offsets into the texts laid end to end."""
    for found in _NO_COMMENT.finditer("".join(texts)):
        yield Opinion(*found.span(), "特になし", "特になし", replaces_noun_at=found.end())
    with _tagger_lock:
        tags = _tagger().tag_with_inflections(texts)
    tokens = [*map(_read_token, tags)]
    offsets = [0, *accumulate([len(token.word.surface) for token in tokens])]
    letters = "".join([token.letter for token in tokens])
    for pattern, meant in _LETTERS_BY_CONTEXT:
        letters = re.sub(pattern, meant, letters)
    for clause in _CLAUSE.finditer(letters):
        if not (predicate := _read_predicate(clause, tokens)):
            continue
        spelling, key, stance, stands_alone, noun_stop = predicate
        start, stop = offsets[clause.start("predicate")], offsets[clause.end()]
        alone = Opinion(start, stop, spelling, key, stance, offsets[noun_stop])
        if clause["thing"] and (particle := _particle(clause, tokens)) is not None:
            thing, start = tokens[slice(*clause.span("thing"))], offsets[clause.start()]
        elif _describes_next_noun(clause, tokens):
            thing, particle = tokens[slice(*clause.span("described"))], "が"
            stop = offsets[clause.end("described")]
        else:
            thing, particle = [], ""
        if stands_alone and not _means_high(key, thing):
            yield alone
        if not thing:
            continue
        # The noun of a set phrase, such as もったいない, means nothing by itself.
        replaced = offsets[clause.end("thing")] if clause["presence"] and not particle else 0
        spelling, key = _written(thing) + particle + spelling, pair_key(_lemmas(thing), key)
        yield Opinion(start, stop, spelling, key, max(stance, Stance.EVENT), replaced)


def _means_high(key: str, thing: list[_Token]) -> bool:
    """Tell 質が高い from 料金が高い. If they shared 高い, praise would lie among complaints."""
    return key.removesuffix("ない") == "高い" and _written(thing).endswith(_MEASURES)


def _particle(clause: re.Match[str], tokens: list[_Token]) -> str | None:
    """Return the particle to show after the thing, or None if the predicate is not about it."""
    written = tokens[clause.start("particle")].word.surface if clause["particle"] else ""
    if clause["verb"] or clause["action"]:
        return written if written not in ("の", "") else None
    if clause["presence"] == "n" and clause.end("thing") == clause.start("presence"):
        return ""
    if written in ("に", "から") and clause["adjective"]:
        return written  # 駅から近い
    return None if clause["particle"] == "o" else "が"


def _describes_next_noun(clause: re.Match[str], tokens: list[_Token]) -> bool:
    """Return whether an adjective describes the next noun, as in 広い部屋 but not 広く部屋も."""
    if not clause["described"] or not (clause["quality"] or clause["adjective"]):
        return False
    return tokens[clause.start("described") - 1].word.form == "連体形"


def _read_predicate(clause: re.Match[str], tokens: list[_Token]) -> _Predicate | None:
    """Drop a predicate's politeness, and keep its negation and any wish. Its key has no tense.

    Returns None for a predicate that says nothing, such as 色々.
    """
    words, endings = tokens[slice(*clause.span("predicate"))], clause["endings"]
    n_negations = endings.count("n") + (clause["presence"] == "n") + bool(clause["doubt"])
    # The question 高くないですか says that it is expensive.
    is_negated = n_negations % 2 == 1 and not (clause["question"] and "n" in endings)
    key, negation = _lemmas(words), "ない" if is_negated else ""
    if key.removesuffix("する") in stopwords.JAPANESE_EMPTY_PREDICATES:
        return None
    if clause["presence"]:
        stance = Stance.JUDGEMENT if is_negated else Stance.EVENT
        return _Predicate(negation or "ある", negation or "ある", stance, stands_alone=False)
    if clause["quality"]:
        spelling = _written(words) + ("ではない" if is_negated else "")
        return _Predicate(spelling, key + negation, noun_stop=clause.end("quality"))
    if clause["adjective"] or words[-1].letter == "z":
        base = words[-1].word.base
        spelling = _written(words[:-1]) + (_negative_adjective(base) if is_negated else base)
        # A term is shown as most people spell it, and a search for 良い would miss 良かった.
        if any(token.word.surface.endswith("かっ") for token in tokens[slice(*clause.span())]):
            spelling = spelling[:-1] + "かった"
        return _Predicate(spelling, key + negation)

    following = tokens[clause.start("endings")].word.surface if endings else ""
    spelling, wish = _inflect_verb(words[-1].word, endings, following, is_negated=is_negated)
    spelling, key = _written(words[:-1]) + spelling, key + wish + negation
    is_plain = not wish and not is_negated
    if clause["action"]:
        # The noun of 宿泊する is a term already, and says as much as the verb.
        stands_alone = not is_plain or words[0].letter == "R" or clause["action"] == "HVS"
        stance = Stance.EVENT if is_plain else Stance.JUDGEMENT
        noun_stop = clause.end("action") - 1 if is_negated else 0
        return _Predicate(spelling, key, stance, stands_alone, noun_stop)
    is_light = words[0].letter == "S" or _lemmas(words) in stopwords.JAPANESE_LIGHT_VERBS
    return _Predicate(
        spelling, key, Stance.PLAIN_VERB if is_plain else Stance.JUDGEMENT, not is_light
    )


def _inflect_verb(
    verb: Inflection, endings: str, following: str, *, is_negated: bool
) -> tuple[str, str]:
    """Return the plain form of a verb with these endings, and the wish that it holds, if any.

    `following` is the first ending as written, which tells 泊まって from 選んで.
    """
    te_form = verb.surface + following if endings.startswith("t") else ""
    wish = "ほしい" if "W" in endings and te_form else "たい" if "D" in endings else ""
    if wish:
        stem = te_form if wish == "ほしい" else _verb_stem(verb, _BEFORE_TAI)
        return stem + (_negative_adjective(wish) if is_negated else wish), wish
    if te_form and "i" in endings:
        return te_form + ("いない" if is_negated else "いる"), ""
    if not is_negated:
        return verb.base, ""
    return verb.base + "ことができない" if "E" in endings else _verb_stem(
        verb, _BEFORE_NAI
    ) + "ない", ""


def _negative_adjective(base: str) -> str:
    return (
        base[:-2] + "よ" if base.endswith("いい") and "かわ" not in base else base[:-1]
    ) + "くない"


def _verb_stem(verb: Inflection, five_grades: dict[int, int]) -> str:
    """Return the form of a verb that takes ない or たい, whichever the table is for."""
    if verb.conjugation == "五段":
        return verb.base[:-1] + verb.base[-1].translate(five_grades)
    if verb.conjugation == "サ行変格":
        return verb.base[:-2] + ("じ" if verb.base.endswith("ずる") else "し")
    if verb.base == "くる" and verb.conjugation == "カ行変格":
        return "こ" if five_grades is _BEFORE_NAI else "き"
    return verb.base[:-1]


def _written(tokens: list[_Token]) -> str:
    return "".join([token.word.surface for token in tokens])


def _lemmas(tokens: list[_Token]) -> str:
    """Return a key for the words. お部屋 shares one with 部屋, and 満足できる with 満足する."""
    return "".join(
        [
            "する" if letter == "S" else word.lemma.lower()
            for letter, word in tokens
            if letter != "H"
        ]
    )


@memoized
def _read_token(tag: str) -> _Token:
    word = _tagger().read_inflection(tag)
    return _Token(_letter(word), word)


def _letter(word: Inflection) -> str:
    """Return the letter for a word's part in the grammar, as listed at the top of this file."""
    surface, category = word.surface, word.category
    if word.form == "仮定形" and word.conjugation in ("形容詞", "助動詞"):
        return "."  # 安ければ and 行かなければ do not say how things are
    if letter := _LETTERS_BY_LEMMA.get(category, {}).get(word.lemma):
        return letter
    if letter := _LETTERS_BY_SURFACE.get(surface):
        return letter
    if word.kind == "数詞" or surface.isdecimal():
        return "#"
    if not surface.isalpha() or word.kind == "助動詞語幹":
        return "."
    if category == "副詞" or word.use == "副詞可能":
        return "R" if _MANNER.fullmatch(surface) else "d"
    if surface in stopwords.JAPANESE_FUNCTION_WORDS:
        return "."
    if category == "形状詞" or word.use.endswith("形状詞可能"):
        return "Q"
    if category == "接尾辞":
        return "X" if word.kind == "名詞的" else "."
    return {"名詞": "N", "接頭辞": "P", "形容詞": "A", "動詞": "V"}.get(category, ".")
