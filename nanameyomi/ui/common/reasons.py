"""Puts into words a branch's rule, and why a text took each step down the tree."""

from clustering import ROOT
from nanameyomi.analysis.explanations import TopicStep, VarianceStep
from nanameyomi.analysis.selection import Selection
from nanameyomi.figures.names import node_name
from nanameyomi.messages import Translator
from nanameyomi.ui.common.protocol import KeywordChip, ReasonRow, RuleView
from nanameyomi.ui.common.stretches import MAIN, SUB

_MAX_NEAR_MISSES = 8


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
    if threshold is not None:
        summary = text("rule_variance", term=snapshot.keywords(node)[0], n=int(threshold) + 1)
        return {"summary": summary, "keywords": []}
    keywords: list[KeywordChip] = [
        {"term": snapshot.terms.vocabulary[term], "value": f"×{weight:.0f}", "help": text("weight")}
        for term, weight in zip(rule.terms, rule.values, strict=True)
    ]
    return {"summary": text("rule_topic", n=len(keywords)), "keywords": keywords}


def describe_steps(
    selection: Selection, steps: list[TopicStep | VarianceStep], text: Translator
) -> list[ReasonRow]:
    """Give each step's branch, a sentence on why the text went there, and the words that count."""
    return [_reason(selection, step, text, is_main=step is steps[0]) for step in steps]


def _reason(
    selection: Selection, step: TopicStep | VarianceStep, text: Translator, *, is_main: bool
) -> ReasonRow:
    verdict, keywords = (
        _topic_reason(selection, step, text)
        if isinstance(step, TopicStep)
        else _variance_reason(selection, step, text)
    )
    return {
        "node": step.branch,
        "name": node_name(selection, step.branch, text),
        "mark": MAIN if is_main else SUB,
        "verdict": verdict,
        "keywords": keywords,
    }


def _topic_reason(
    selection: Selection, step: TopicStep, text: Translator
) -> tuple[str, list[KeywordChip]]:
    vocabulary = selection.snapshot.terms.vocabulary
    if not step.evidence:
        is_rest = selection.snapshot.tree.is_rest(step.branch)
        verdict = text("why_rest" if is_rest else "why_no_score")
    elif step.runner_up is None:
        verdict = text("why_unrivalled", n=step.score)
    else:
        key = "why_tie" if step.score == step.runner_up_score else "why_score"
        rival = node_name(selection, step.runner_up, text)
        verdict = text(key, n=step.score, rival=rival, rival_score=step.runner_up_score)
    return verdict, [
        {
            "term": vocabulary[item.term],
            "value": f"+{item.points}",
            "help": text("why_points", n=item.count, strength=item.strength, weight=item.weight),
        }
        for item in step.evidence
    ]


def _variance_reason(
    selection: Selection, step: VarianceStep, text: Translator
) -> tuple[str, list[KeywordChip]]:
    keywords = selection.snapshot.keywords(step.branch)
    sentences = [text("why_count", term=keywords[0], n=step.count)] if keywords else []
    if step.n_failed:
        sentences.append(text("why_failed", n=step.n_failed))
    return " ".join(sentences), [
        {"term": node_name(selection, branch, text), "value": text("why_too_few", n=count)}
        for branch, count in step.near_misses[:_MAX_NEAR_MISSES]
    ]
