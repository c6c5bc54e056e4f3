"""Where to look first: the agents, worst first, and their sum."""

from collections import Counter

from sqlalchemy.orm import Session

from mcpscan.model.findings import SEVERITIES
from mcpscan.registry import schemas
from mcpscan.registry.listings import Window, agents_matching

_NOTHING_KNOWN = schemas.Posture(findings={}, capabilities=[], gaps={}, counts={})


def overview(session: Session, window: Window) -> schemas.Overview:
    rows = session.scalars(agents_matching(window.words))
    agents = [schemas.AgentSummary.model_validate(row, from_attributes=True) for row in rows]
    postures = [agent.posture for agent in agents if agent.posture]
    findings = sum((Counter(posture.findings) for posture in postures), Counter())
    able = Counter(name for posture in postures for name in posture.capabilities)
    return schemas.Overview(
        items=list(window.cut(sorted(agents, key=_concern, reverse=True))),
        posture=schemas.Posture(
            findings={name: findings[name] for name in reversed(SEVERITIES) if findings[name]},
            capabilities=sorted(able),
            gaps=sum((Counter(posture.gaps) for posture in postures), Counter[str]()),
            counts=sum((Counter(posture.counts) for posture in postures), Counter[str]()),
        ),
        statuses=Counter(agent.status for agent in agents),
        able=able,
        **window.paging(len(agents)),
    )


def _concern(agent: schemas.AgentSummary) -> tuple[int, ...]:
    """What went unread could hide anything, so it comes right after what is known to be serious."""
    posture = agent.posture or _NOTHING_KNOWN
    critical, high, medium, low, _ = (posture.findings.get(s, 0) for s in reversed(SEVERITIES))
    unread = agent.status != "ok", "unread" in posture.gaps
    return critical, high, *unread, medium, sum(posture.gaps.values()), low
