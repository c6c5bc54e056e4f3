"""The routes that a token with the `read` scope may call."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from pydantic import BeforeValidator

from mcpscan.model.findings import SEVERITIES, Severity
from mcpscan.model.records import METHOD_WEIGHTS
from mcpscan.registry import exports, listings, schemas
from mcpscan.registry.access import Access
from mcpscan.registry.database import Database
from mcpscan.registry.judging import Judge
from mcpscan.registry.overview import overview
from mcpscan.registry.questions import Questions
from mcpscan.registry.routes import LARGEST_NUMBER, Asking, Exportable, Paged, Text, api_router
from mcpscan.registry.tables import FindingRow, ServerRow

# `?severity=high,critical` says the same as `?severity=high&severity=critical`.
_Commas = BeforeValidator(lambda given: [v for text in given for v in text.lower().split(",") if v])
_Severities = Annotated[list[Severity], Query(default_factory=list), _Commas]
_States = Annotated[list[schemas.FindingState], Query(default_factory=list), _Commas]
_Listed = schemas.Page[Any] | Response


def _listed(page: schemas.Page[Any], window: listings.Window, sheet: exports.Sheet) -> _Listed:
    return _csv(sheet.text(page.items)) if window.as_csv else page


def _csv(text: str) -> Response:
    return Response(text, media_type="text/csv")


def reading_routes(database: Database, access: Access, judge: Judge) -> APIRouter:
    router, questions = api_router(), Questions()
    methods: dict[str, bool] = {method: method in access.methods for method in METHOD_WEIGHTS}

    @router.get("/status")
    def get_status(caller: Asking) -> schemas.StatusOut:
        is_admin = caller.scope == "admin"
        with database.reading() as session:
            return schemas.StatusOut(
                token=caller.name,
                scope=caller.scope,
                revision=listings.revision(session),
                problem=judge.problem,
                methods=methods,
                folders=access.folders if is_admin else [],
                hosts=access.hosts if is_admin else [],
            )

    @router.get("/overview")
    def get_overview(window: Paged) -> schemas.Overview:
        with database.reading() as session:
            return overview(session, window)

    @router.get("/agents", response_model=schemas.Page[schemas.AgentOut])
    def list_agents(window: Exportable) -> _Listed:
        """`search` also looks in their files, servers, SDKs and the agents in their code."""
        with database.reading() as session:
            page = listings.agents(session, window)
        return _listed(page, window, exports.AGENTS)

    @router.get("/agents/{id}")
    def get_agent(id: str) -> schemas.AgentOut:
        with database.reading() as session:
            return listings.agent_out(listings.agent_row(session, id))

    @router.get("/agents/{id}/report")
    def get_report(id: str) -> dict[str, Any]:
        """All that stands of its scans, judged, as an mcpscan report with `routes` added."""
        with database.reading() as session:
            return questions.report(session, id)

    @router.get("/mcp-servers", response_model=schemas.Page[schemas.ServerOut])
    def list_servers(window: Exportable) -> _Listed:
        """Each with the agents that use it. `search` also looks in those uses."""
        with database.reading() as session:
            page = listings.servers(session, window)
        return _listed(page, window, exports.SERVERS)

    @router.get("/mcp-servers/{id}")
    def get_server(id: str) -> schemas.ServerOut:
        with database.reading() as session:
            return listings.server_out(listings.row_with(session, ServerRow, id, "server"))

    @router.get("/findings", response_model=schemas.Page[schemas.FindingOut])
    def list_findings(
        window: Exportable, severity: _Severities, state: _States, agent_id: Text = ""
    ) -> _Listed:
        """The most severe first. Without `state`, the open ones."""
        with database.reading() as session:
            filters = severity or SEVERITIES, state or ["open"], agent_id
            page = listings.findings(session, window, *filters)
        return _listed(page, window, exports.FINDINGS)

    @router.get("/findings/{number}")
    def get_finding(number: Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]) -> schemas.FindingOut:
        with database.reading() as session:
            return listings.finding_out(listings.row_with(session, FindingRow, number, "finding"))

    @router.get("/exposure", response_model=schemas.ExposurePage)
    def get_exposure(package: Text, window: Exportable) -> _Listed:
        """Who uses a package, worst first. It is written as for `mcpscan exposure`."""
        with database.reading() as session:
            answer = questions.exposure(session, package, window)
        return _csv(answer) if isinstance(answer, str) else answer

    @router.get("/definitions", response_model=schemas.Page[schemas.AgentRecord])
    def list_definitions(window: Exportable, agent_id: Text = "") -> _Listed:
        """The servers that the agents' repositories build, open ones first."""
        with database.reading() as session:
            page = questions.records(session, window, "definitions", agent_id)
        return _listed(page, window, exports.DEFINITIONS)

    @router.get("/diagnostics", response_model=schemas.Page[schemas.AgentRecord])
    def list_diagnostics(window: Exportable, agent_id: Text = "") -> _Listed:
        """What the scans could not read or could not tell."""
        with database.reading() as session:
            page = questions.records(session, window, "diagnostics", agent_id)
        return _listed(page, window, exports.DIAGNOSTICS)

    @router.get("/audit", response_model=schemas.Page[schemas.AuditOut])
    def list_audit(window: Exportable, agent_id: Text = "", server_id: Text = "") -> _Listed:
        """Newest first."""
        with database.reading() as session:
            page = listings.audit(session, window, agent_id=agent_id, server_id=server_id)
        return _listed(page, window, exports.AUDIT)

    @router.get("/graph")
    def get_graph(window: Paged) -> schemas.GraphOut:
        """A report with each scanned agent as a repository, paged and searched as agents are."""
        with database.reading() as session:
            return questions.graph(session, window)

    @router.get("/detection-methods")
    def list_methods() -> dict[str, bool]:
        """Whether the operator allows each method."""
        return methods

    return router
