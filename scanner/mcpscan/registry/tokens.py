"""Bearer tokens: the operator's, and those that admins make. The database keeps only digests."""

import hashlib
import re
import secrets
from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from sqlalchemy import select

from mcpscan.model.errors import McpscanError
from mcpscan.registry import schemas
from mcpscan.registry.audit import Caller, Journal
from mcpscan.registry.database import Database
from mcpscan.registry.listings import row_with
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.tables import SettingRow, TokenRow, new_id

OPERATOR = Caller(None, "operator", "admin")
_SETTING = "token_sha256"
_RANDOM_BYTES = 32


def given_token_digest(token: str) -> str:
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise McpscanError("MCPSCAN_TOKEN must be ASCII, without spaces, and not empty")
    return digest_of(token)


def stored_token_digest(database: Database, show: Callable[[str], None], *, renew: bool) -> str:
    with database.writing() as session:
        stored = session.get(SettingRow, _SETTING)
        if stored is None or renew:
            token = secrets.token_urlsafe(_RANDOM_BYTES)
            # Shown before the commit: a token that nobody saw would lock everybody out.
            show(token)
            stored = session.merge(SettingRow(name=_SETTING, value=digest_of(token)))
        return stored.value


def digest_of(token: str) -> str:
    return hashlib.sha256(token.strip().encode()).hexdigest()


def caller_with(database: Database, digest: str) -> Caller | None:
    with database.reading() as session:
        row = session.scalar(select(TokenRow).filter_by(digest=digest))
        return Caller(row.id, row.name, cast(schemas.Scope, row.scope)) if row else None


def issue(database: Database, new: schemas.NewToken, caller: Caller) -> schemas.IssuedToken:
    """Two may share a name, so that one can replace the other without a gap."""
    if new.name.casefold() == OPERATOR.name:
        problem = "the audit log gives this name to the token that the registry was started with"
        raise Refusal(HTTPStatus.CONFLICT, problem, "name")
    token = f"mcpscan_{secrets.token_urlsafe(_RANDOM_BYTES)}"
    with database.writing() as session:
        journal = Journal(session, "request", caller)
        fields = {"id": new_id(), **new.model_dump()}
        session.add(TokenRow(**fields, digest=digest_of(token), created_at=journal.moment))
        journal.write("token.created", **fields)
        return schemas.IssuedToken(**fields, created_at=journal.moment, token=token)


def revoke(database: Database, token_id: str, caller: Caller) -> None:
    with database.writing() as session:
        row = row_with(session, TokenRow, token_id, "token")
        journal = Journal(session, "request", caller)
        journal.write("token.revoked", id=row.id, name=row.name, scope=row.scope)
        session.delete(row)
