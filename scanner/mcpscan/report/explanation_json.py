"""An explanation's JSON. One reader serves replies, the cache and saved reports."""

from typing import Any

from mcpscan.model.explanations import (
    LIKELIHOODS,
    CodeExample,
    Explanation,
    Metadata,
    Resource,
    Weakness,
)
from mcpscan.report.checking import Value


def explanation_to_dict(item: Explanation) -> dict[str, Any]:
    example, metadata = item.code_example, item.metadata
    return {
        "explanation": {
            "summary": item.summary,
            "technical_details": item.technical_details,
            "attack_scenario": item.attack_scenario,
            "impact": item.impact,
            "likelihood": item.likelihood,
        },
        "remediation": {
            "immediate_actions": list(item.immediate_actions),
            "permanent_fix": item.permanent_fix,
            "code_example": example
            and {
                "language": example.language,
                "before": example.before,
                "after": example.after,
                "explanation": example.explanation,
            },
            "verification": list(item.verification),
        },
        "education": {
            "related_weaknesses": [
                {"cwe_id": cwe_id, "name": name} for cwe_id, name in item.related_weaknesses
            ],
            "similar_patterns": list(item.similar_patterns),
            "best_practices": list(item.best_practices),
            "resources": [{"title": title, "url": url} for title, url in item.resources],
        },
        "metadata": {
            "model_written": True,
            "provider": metadata.provider,
            "model": metadata.model,
            "generated_at": metadata.generated_at,
            "prompt_version": metadata.prompt_version,
            "tokens_used": metadata.tokens_used,
            "cached": metadata.cached,
        },
    }


def read_explanation(value: Value, metadata: Metadata | None = None) -> Explanation:
    """For a reply, pass `metadata`: a model has no say in it."""
    risk, remedy, education = value["explanation"], value["remediation"], value["education"]
    return Explanation(
        summary=risk["summary"].text(),
        technical_details=risk["technical_details"].text(),
        attack_scenario=risk["attack_scenario"].text(),
        impact=risk["impact"].text(),
        likelihood=risk["likelihood"].one_of(LIKELIHOODS),
        immediate_actions=remedy["immediate_actions"].texts(),
        permanent_fix=remedy["permanent_fix"].text(),
        code_example=remedy["code_example"].optional(_code_example),
        verification=remedy["verification"].texts(),
        related_weaknesses=education["related_weaknesses"].each(
            lambda item: Weakness(item["cwe_id"].text(), item["name"].text())
        ),
        similar_patterns=education["similar_patterns"].texts(),
        best_practices=education["best_practices"].texts(),
        resources=education["resources"].each(
            lambda item: Resource(item["title"].text(), item["url"].text())
        ),
        metadata=metadata or _metadata(value["metadata"]),
    )


def _code_example(value: Value) -> CodeExample:
    return CodeExample(
        value["language"].text(),
        value["before"].text(),
        value["after"].text(),
        value["explanation"].text(),
    )


def _metadata(value: Value) -> Metadata:
    return Metadata(
        provider=value["provider"].text(),
        model=value["model"].text(),
        generated_at=value["generated_at"].text(),
        prompt_version=value["prompt_version"].integer(),
        tokens_used=value["tokens_used"].integer(),
        cached=value["cached"].flag(),
    )
