"""Tells admins of a change, signed as Standard Webhooks lays down, at least once."""

import base64
import hmac
import json
import time
from collections.abc import Callable
from datetime import datetime, timedelta

import httpx2
from sqlalchemy import delete, select

from mcpscan.model.errors import McpscanError
from mcpscan.model.version import __version__
from mcpscan.registry.database import Database
from mcpscan.registry.schemas import Changes
from mcpscan.registry.tables import AgentRow, AuditRow, DeliveryRow, iso, new_id, now

# Seconds before each further try: about 21 hours in all.
RETRY_DELAYS = (1, 5, 30, 120, 600, 3600, 4 * 3600, 16 * 3600)
_TIME_LIMIT = 10
_ENCODED = "whsec_"


def delivery_of(agent: AgentRow, changes: Changes, moment: datetime) -> DeliveryRow:
    about = {"id": agent.id, "name": agent.name, "code_repository": agent.code_repository}
    data = {"agent": about, "commit": agent.commit, **changes.model_dump()}
    talks_to_changed = changes.added or changes.removed or changes.changed
    kind = "talks_to.changed" if talks_to_changed else "risk.increased"
    body = json.dumps({"type": kind, "timestamp": iso(moment), "data": data})
    return DeliveryRow(id=new_id(), body=body, attempts=0, due_at=moment)


class Webhook:
    def __init__(self, url: str, secret: str) -> None:
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL:
            self._url = httpx2.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise McpscanError("--webhook takes an http or https URL")
        self._key = _key(secret)

    def deliver_due(self, database: Database, warn: Callable[[str], None]) -> bool:
        """Tries the delivery that has waited longest. False if none is due."""
        due = select(DeliveryRow).where(DeliveryRow.due_at <= now()).order_by(DeliveryRow.due_at)
        with database.reading() as session:
            if session.scalar(due.limit(1)) is None:
                return False
        with database.writing() as session:
            if (row := session.scalar(due.limit(1))) is None:
                return False
            # Claimed for as long as a try can take, and due again if this process is killed.
            row.due_at = now() + timedelta(seconds=3 * _TIME_LIMIT)
            delivery_id, body = row.id, row.body
        problem = self._post(delivery_id, body)
        with database.writing() as session:
            row = session.get(DeliveryRow, delivery_id)
            if row and problem and row.attempts < len(RETRY_DELAYS):
                warn(f"webhook: {problem}; next try in {RETRY_DELAYS[row.attempts]} s")
                row.due_at = now() + timedelta(seconds=RETRY_DELAYS[row.attempts])
                row.attempts += 1
                return True
            if row and problem:
                warn(f"webhook: {problem}; given up")
                session.add(_abandonment(body, problem))
            session.execute(delete(DeliveryRow).filter_by(id=delivery_id))
        return True

    def _post(self, delivery_id: str, body: str) -> str | None:
        """What went wrong, in words that do not hold the URL, which may be a secret."""
        moment = str(int(time.time()))
        signature = hmac.digest(self._key, f"{delivery_id}.{moment}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "user-agent": f"mcpscan/{__version__}",
            "webhook-id": delivery_id,
            "webhook-timestamp": moment,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            with httpx2.stream(
                "POST", self._url, content=body, headers=headers, timeout=_TIME_LIMIT
            ) as response:
                return None if response.is_success else f"status {response.status_code}"
        except httpx2.HTTPError as error:
            return type(error).__name__


def _key(secret: str) -> bytes:
    try:
        encoded = secret.removeprefix(_ENCODED)
        key = secret.encode() if encoded == secret else base64.b64decode(encoded + "==")
    except ValueError:
        key = b""
    if not key:
        raise McpscanError("--webhook needs MCPSCAN_WEBHOOK_SECRET: text, or whsec_ and base64")
    return key


def _abandonment(body: str, problem: str) -> AuditRow:
    event = json.loads(body)
    agent = event["data"]["agent"]
    return AuditRow(
        at=now(),
        action="webhook.abandoned",
        trigger="background",
        agent_id=agent["id"],
        agent_name=agent["name"],
        details={"error": problem, "timestamp": event["timestamp"]},
    )
