"""Each step of a text's way down the tree, in words."""

from typing import Any

from nanameyomi.analysis.explanations import TopicStep, VarianceStep
from nanameyomi.ui.common.labels import Labels
from nanameyomi.ui.common.stretches import MAIN, SUB

_MAX_NEAR_MISSES = 8


def describe_steps(labels: Labels, steps: list[TopicStep | VarianceStep]) -> list[dict[str, Any]]:
    return [_reason(labels, step, is_main=step is steps[0]) for step in steps]


def _reason(labels: Labels, step: TopicStep | VarianceStep, *, is_main: bool) -> dict[str, Any]:
    verdict, keywords = (
        _topic_reason(labels, step)
        if isinstance(step, TopicStep)
        else _variance_reason(labels, step)
    )
    return {
        "node": step.branch,
        "name": labels.name(step.branch),
        "mark": MAIN if is_main else SUB,
        "verdict": verdict,
        "keywords": keywords,
    }


def _topic_reason(labels: Labels, step: TopicStep) -> tuple[str, list[dict[str, str]]]:
    text, vocabulary = labels.text, labels.snapshot.terms.vocabulary
    if not step.evidence:
        is_rest = labels.snapshot.tree.is_rest(step.branch)
        verdict = text("why_rest" if is_rest else "why_no_score")
    elif step.runner_up is None:
        verdict = text("why_unrivalled", n=step.score)
    else:
        key = "why_tie" if step.score == step.runner_up_score else "why_score"
        rival = labels.name(step.runner_up)
        verdict = text(key, n=step.score, rival=rival, rival_score=step.runner_up_score)
    return verdict, [
        {
            "term": vocabulary[item.term],
            "value": f"+{item.points}",
            "help": text("why_points", n=item.count, strength=item.strength, weight=item.weight),
        }
        for item in step.evidence
    ]


def _variance_reason(labels: Labels, step: VarianceStep) -> tuple[str, list[dict[str, str]]]:
    text, keywords = labels.text, labels.snapshot.keywords(step.branch)
    sentences = [text("why_count", term=keywords[0], n=step.count)] if keywords else []
    if step.n_failed:
        sentences.append(text("why_failed", n=step.n_failed))
    return " ".join(sentences), [
        {"term": labels.name(branch), "value": text("why_too_few", n=count)}
        for branch, count in step.near_misses[:_MAX_NEAR_MISSES]
    ]
