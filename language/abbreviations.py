"""Tells whether the full stop after an English word ends a sentence or only shortens the word."""

import re

# These stand before a name or an example, so no sentence ends in one.
_LEADING = re.compile(
    r"Mrs?|Ms|Messrs|Mmes?|Mlle|Dr|Prof|Mt|Ft|Gen|Gov|Sens?|Reps?|Rev|Fr|Hon|Pres|Amb|Atty|Supt"
    r"|Lt|Lieut|Col|Sgt|Capt|Maj|Adm|Brig|Cmdr|Cdr|Cpl|Pvt|Pfc|Det|Insp|Msgr|Asst"
    r"|vs?|cf|viz|e\.g|i\.e"
)
# These are abbreviations only before a number, since several are also words.
_BEFORE_NUMBER = re.compile(
    r"nos?|n°|nr|pp?|ca?|vols?|figs?|eqs?|art|sec|ch|chap|para|op|ver|tel|ext|est|approx|rs|mar",
    re.IGNORECASE,
)
# These can stand anywhere in a sentence, at its end too.
_FREE = re.compile(
    r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|St|Jr|Sr|Esq|Inc|Corp|Cos?|Ltd|Bros|Dept|Univ|Assn|Inst"
    r"|Ave|Blvd|Rd|Hwy|Jan|Feb|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Mon|Tues?|Wed|Thur?s?|Fri"
    r"|Ala|Ariz|Calif|Colo|Conn|Fla|Ga|Ill|Ind|Kan|Ky|La|Md|Mass|Mich|Minn|Miss|Mo|Mont|Neb|Nev"
    r"|Okla|Ore|Pa|Tenn|Tex|Va|Vt|Wash|Wis|Wyo|etc|al|co|st|ft|lbs?|oz|approx|dept|govt"
)
# Words that have a capital only because they open a sentence.
_OPENER = re.compile(
    r"(?:The|An?|This|That|These|Those|There|Here|I|We|You|He|She|It|They|My|Our|Your|His|Her|Its"
    r"|Their|But|And|Or|So|Yet|However|Then|Now|Thus|Also|Still|Meanwhile|Instead|Later|If|When"
    r"|While|Although|Though|Because|Since|After|Before|As|In|On|At|For|From|By|With|To|Of|During"
    r"|Under|Despite|According|How|What|Why|Who|Where|Which|Did|Do|Does|Is|Are|Was|Were|Can|Could"
    r"|Would|Should|Have|Has|Some|Many|Most|All|Both|Each|Other|Such|One|No|Not|Last|Please|Let)"
    r"(?![\w.-])"
)
_TITLE = re.compile(r"(?:Mrs?|Ms|Dr)\b")
_LAST_WORD = re.compile(r"(?<![A-Za-z'’.])[A-Za-z][A-Za-z.°]*\Z")
_NEXT_WORD = re.compile(r"\s*[\"“‘']?")
_LONGEST = 12  # characters of an abbreviation
# A phrase of up to this many words, such as "At 5 a.m.", is too short to be a sentence.
_MAX_PHRASE_WORDS = 4


def is_abbreviation(line: str, start: int, place: int) -> bool:
    """Return whether the sentence that begins at `start` goes on after the full stop at `place`."""
    last = _LAST_WORD.search(line, max(start, place - _LONGEST), place)
    if last is None:
        return False
    if _LEADING.fullmatch(word := last[0]):
        return True
    gap = _NEXT_WORD.match(line, place + 1)
    following = gap.end() if gap else place + 1
    if line[following : following + 1].isdigit() and _BEFORE_NUMBER.fullmatch(word):
        return True
    if not _FREE.fullmatch(word) or _OPENER.match(line, following):
        return False
    return not (_TITLE.match(line, following) and line.count(" ", start, place) > _MAX_PHRASE_WORDS)
