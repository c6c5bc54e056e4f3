"""Who changed what, written in the transaction that changes it."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from mcpscan.registry.schemas import Scope, Trigger
from mcpscan.registry.tables import AgentRow, AuditRow, ServerRow, now


class Caller(NamedTuple):
    """The token that a request came with. The operator's has no id."""

    id: str | None
    name: str
    scope: Scope


class Journal:
    """One transaction's entries, which all bear the same moment."""

    def __init__(self, session: Session, trigger: Trigger, caller: Caller | None) -> None:
        self.session, self._trigger, self._caller = session, trigger, caller
        self.moment = now()

    def write(
        self,
        action: str,
        agent: AgentRow | None = None,
        server: ServerRow | None = None,
        /,
        **details: object,
    ) -> None:
        self.session.add(
            AuditRow(
                at=self.moment,
                action=action,
                trigger=self._trigger,
                agent_id=agent.id if agent else "",
                agent_name=agent.name if agent else "",
                server_id=server.id if server else None,
                identity=server.identity if server else None,
                details=details,
                token=self._caller.name if self._caller else None,
                token_id=self._caller.id if self._caller else None,
            )
        )
