"""Puts into words a branch's rule, and why a text took each step down the tree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from clustering import ROOT
from language.keywords import without_overlaps
from nanameyomi.analysis.explanations import TopicStep, VarianceStep
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.shaping.reasons import EditEffect, Reasons, RuleStep
from nanameyomi.analysis.shaping.snapshot import made_by
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.api.types import Edit
from nanameyomi.figures.names import node_name
from nanameyomi.messages import Translator
from nanameyomi.ui.common.protocol import KeywordChip, ReasonRow, RuleView
from nanameyomi.ui.common.stretches import MAIN, SUB

_MAX_NEAR_MISSES = 8
_N_WORDS = 5  # that stand for a step until its points are asked for

Spellings = dict[int, str]  # by term
Spell = Callable[[int], str]


def describe_rule(selection: Selection, node: int, text: Translator) -> RuleView:
    """Say a branch's membership test in a sentence, with its weighted keywords if it has any."""
    snapshot = selection.snapshot
    rule, threshold = snapshot.tree.rule(node), snapshot.threshold(node)
    if node == ROOT:
        return {
            "summary": text("rule_root") if snapshot.tree.branches(ROOT) else "",
            "keywords": [],
        }
    if snapshot.tree.is_rest(node):
        return {"summary": text(f"rule_rest_{snapshot.criterion}"), "keywords": []}
    if edit := made_by(snapshot, node):
        summary = text("rule_made", n=len(edit.words), words=text("separator").join(edit.words))
        if edit.kind == "merge_branches":
            summary = text("rule_merged")
        elif made_by(snapshot, snapshot.tree.parent(node)) == edit:
            summary = text("rule_made_part", name=snapshot.name(node, text.language))
        return {"summary": summary, "keywords": []}
    if threshold is not None:
        summary = text("rule_variance", term=snapshot.keywords(node)[0], n=int(threshold) + 1)
        return {"summary": summary, "keywords": []}
    keywords: list[KeywordChip] = [
        {"term": snapshot.vocabulary[term], "value": f"×{weight:.0f}", "help": text("weight")}
        for term, weight in zip(rule.terms, rule.values, strict=True)
    ]
    sentences = [text("rule_topic", n=len(keywords))]
    if (min_score := int(snapshot.tree.min_scores[node])) > 1:
        sentences.append(text("rule_min_score", n=min_score))
    if snapshot.is_loose(node):
        sentences.insert(0, text("loose_help"))
    return {"summary": " ".join(sentences), "keywords": keywords}


def spellings_in(written: str, mentions: Iterable[Sequence[int]]) -> Spellings:
    """Find how a text first spells each of its terms, given the start, stop and term of each."""
    last_first = sorted(mentions, key=lambda mention: -mention[0])
    return {term: written[start:stop] for start, stop, term in last_first}


def describe_reasons(
    selection: Selection, reasons: Reasons, spellings: Spellings, text: Translator
) -> list[ReasonRow]:
    """Give each reason's branch, the words that count, a sentence, and the points behind it.

    Words are spelt as in the text, where its reader will look for them. The vocabulary's usual
    spelling may be another, such as コンピューター for コンピュータ.
    """

    def spell(term: int) -> str:
        return spellings.get(term) or selection.snapshot.vocabulary[term]

    return [
        _rule_reason(selection, reasons, reason, spell, text)
        if isinstance(reason, RuleStep)
        else _edit_reason(selection, reasons, reason, spell, text)
        for reason in reasons.listed
    ]


def _rule_reason(
    selection: Selection, reasons: Reasons, reason: RuleStep, spell: Spell, text: Translator
) -> ReasonRow:
    step, node = reason.step, reason.node
    under_rules = replace(selection, snapshot=reasons.rules)
    if isinstance(step, TopicStep):
        verdict, keywords = _topic_reason(under_rules, step, spell, text)
        name = under_rules.snapshot.name_words(step.branch)
        vocabulary = under_rules.snapshot.vocabulary
        scored = sorted(step.evidence, key=lambda item: vocabulary[item.term] not in name)
        words = without_overlaps((spell(item.term) for item in scored), _N_WORDS)
        if step.refusals and not words:  # whose scores also wait until the points are asked for
            words = [text("why_not_admitted")]
    else:
        (verdict, keywords), words = _variance_reason(under_rules, step, spell, text), []
    return {
        "node": node or ROOT,
        "name": node_name(selection, node, text)
        if node
        else node_name(under_rules, step.branch, text),
        "mark": MAIN if reason is reasons.first_with_words else SUB,
        "words": words,
        "verdict": verdict,
        "keywords": keywords,
    }


def _edit_reason(
    selection: Selection, reasons: Reasons, effect: EditEffect, spell: Spell, text: Translator
) -> ReasonRow:
    snapshot, edit, separator = selection.snapshot, effect.edit, text("separator")
    names = separator.join(place.name or text("rest") for place in edit.places)
    moved = "" if edit.row is None else headline_of_moved(snapshot, edit, text)
    verdict = text(
        f"why_edit_{effect.cause}",
        names=names,
        moved=moved,
        keywords=separator.join(edit.words),
        found=separator.join(map(spell, effect.counts)),
        by_rules=" › ".join(reasons.rules.path_names(reasons.leaf_by_rules, text.language)),
    )
    return {
        "node": effect.node,
        "name": node_name(selection, effect.node, text),
        "mark": MAIN if selection.tree.parent(effect.node) == ROOT else SUB,
        "words": [],
        "verdict": verdict,
        "keywords": [],
    }


def headline_of_moved(snapshot: Snapshot, move: Edit, text: Translator) -> str:
    """Read a moved article's headline. The edit does not keep it, so that an erasure is whole."""
    (article,) = snapshot.articles([snapshot.contents.corrections.current(move.row or 0)])
    return article.headline() or text("erased_article")


def _topic_reason(
    selection: Selection, step: TopicStep, spell: Spell, text: Translator
) -> tuple[str, list[KeywordChip]]:
    if step.refusals and not step.evidence:
        verdict = text("why_not_admitted")
    elif not step.evidence:
        is_rest = selection.snapshot.tree.is_rest(step.branch)
        verdict = text("why_rest" if is_rest else "why_no_score")
    elif step.runner_up is None:
        verdict = text("why_only_admitted" if step.refusals else "why_unrivalled", n=step.score)
    else:
        key = "why_tie" if step.score == step.runner_up_score else "why_score"
        rival = node_name(selection, step.runner_up, text)
        verdict = text(key, n=step.score, rival=rival, rival_score=step.runner_up_score)
    for refusal in step.refusals[:1]:
        rival = node_name(selection, refusal.branch, text)
        verdict += text("why_refused", rival=rival, n=refusal.score, needed=refusal.min_score)
    return verdict, [
        {
            "term": spell(item.term),
            "value": f"+{item.points}",
            "help": text("why_points", n=item.count, strength=item.strength, weight=item.weight),
        }
        for item in step.evidence
    ]


def _variance_reason(
    selection: Selection, step: VarianceStep, spell: Spell, text: Translator
) -> tuple[str, list[KeywordChip]]:
    terms = selection.snapshot.tree.rule(step.branch).terms.tolist()
    sentences = [text("why_count", term=spell(term), n=step.count) for term in terms]
    if step.n_failed:
        sentences.append(text("why_failed", n=step.n_failed))
    return " ".join(sentences), [
        {"term": node_name(selection, branch, text), "value": text("why_too_few", n=count)}
        for branch, count in step.near_misses[:_MAX_NEAR_MISSES]
    ]
