"""Cues, models, methods and answer sets in the reader's language."""

from nanameyomi.messages import Translator
from nanameyomi.segments import models
from segmentation.cues import products
from segmentation.cues.catalogue import factors, parse
from segmentation.labelled import MAJORITY
from segmentation.model import ALL_TEXTS, REGISTERS_AND_KINDS


def cue_label(name: str, text: Translator) -> str:
    """Put a cue's name, such as `next/conjunction/change`, into words."""
    if factors(name):
        return products.SIGN.join(cue_label(factor, text) for factor in name.split(products.SIGN))
    cue = parse(name)
    details = [
        text(f"part_{detail}") if detail.isidentifier() and not cue.is_wording else detail
        for detail in cue.details
    ]
    sentence = text(f"part_{cue.side}") if cue.side else ""
    first, second = [*details, "", ""][:2]
    label = text(f"cue_{cue.measure}", sentence=sentence, a=first, b=second)
    return label[0].upper() + label[1:]


def model_label(name: str, text: Translator) -> str:
    """Name a model. A saved one is marked if it would otherwise pass for a built-in one."""
    if name in models.BUILT_IN:
        return text(f"model_{name}")
    built_in = {model_label(known, text) for known in models.BUILT_IN}
    taken = built_in.union(models.names()) if name in built_in else set()
    while name in taken:
        name += text("saved_mark")
    return name


def method_label(method: str, text: Translator) -> str:
    return text(f"method_{method}")


def column_label(column: str, text: Translator) -> str:
    """Name one of a model's columns of weights."""
    if column in (*ALL_TEXTS, *REGISTERS_AND_KINDS):
        return text(f"column_{column}")
    return text("column_cluster", number=column.removeprefix("cluster "))


def answers_label(name: str, text: Translator) -> str:
    return text("majority") if name == MAJORITY else name
