"""The routes that change the inventory."""

import asyncio
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response

from mcpscan.registry import schemas
from mcpscan.registry.access import Access
from mcpscan.registry.background import Scheduler
from mcpscan.registry.detector import Detector
from mcpscan.registry.evidence import Terms
from mcpscan.registry.ledger import Ledger
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.routes import Asking, api_router

_REPORT = {
    "required": True,
    "description": "What `mcpscan scan --format json` prints.",
    "content": {"application/json": {"schema": {"type": "object"}}},
}


def writing_routes(
    ledger: Ledger, access: Access, detector: Detector, scheduler: Scheduler
) -> APIRouter:
    router = api_router()

    async def checked_repository(written: str | None) -> dict[str, Any]:
        if written is None:
            return {}
        field = "code_repository"
        return {field: await asyncio.to_thread(access.location, written, field)}

    @router.post(
        "/agents",
        status_code=HTTPStatus.CREATED,
        responses={200: {"model": schemas.AgentOut, "description": "It was registered before."}},
    )
    async def register_agent(
        agent: schemas.NewAgent, caller: Asking, response: Response
    ) -> schemas.AgentOut:
        """Also starts a detection in the background."""
        agent = agent.model_copy(update=await checked_repository(agent.code_repository))
        registered, created = await asyncio.to_thread(ledger.register, agent, caller)
        scheduler.wake()
        response.status_code = HTTPStatus.CREATED if created else HTTPStatus.OK
        return registered

    @router.patch("/agents/{id}")
    async def edit_agent(id: str, edit: schemas.AgentEdit, caller: Asking) -> schemas.AgentOut:
        """Another `code_repository` starts a detection in the background."""
        fields = edit.model_dump(exclude_unset=True) | await checked_repository(
            edit.code_repository
        )
        edited = await asyncio.to_thread(ledger.edit, id, fields, caller)
        scheduler.wake()
        return edited

    @router.delete("/agents/{id}", status_code=HTTPStatus.NO_CONTENT)
    def remove_agent(id: str, caller: Asking) -> None:
        """Its audit entries stay."""
        ledger.remove(id, caller)

    @router.post("/agents/{id}/mcp-servers/detect-intelligent")
    async def detect(
        id: str, caller: Asking, request: schemas.DetectionRequest | None = None
    ) -> schemas.DetectionOut:
        """Scans the agent's code, waits, and updates its `talks_to` and its findings."""
        return await detector.detect(id, request or schemas.DetectionRequest(), caller)

    @router.post("/agents/{id}/reports", openapi_extra={"requestBody": _REPORT})
    async def upload_report(
        id: str, request: Request, caller: Asking, auto_register: bool = True, dry_run: bool = False
    ) -> schemas.DetectionOut:
        """Takes a report in place of a scan, and judges it afresh."""
        if not set(request.query_params) <= {"auto_register", "dry_run"}:
            problem = "the query takes only auto_register and dry_run"
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, problem)
        terms = Terms("upload", caller, auto_register, dry_run)
        return await detector.upload(id, await request.body(), terms)

    return router
