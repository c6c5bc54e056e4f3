"""The routes that make, list and revoke tokens."""

from http import HTTPStatus

from fastapi import APIRouter

from mcpscan.registry import listings, schemas, tokens
from mcpscan.registry.database import Database
from mcpscan.registry.routes import Asking, Paged, api_router


def token_routes(database: Database) -> APIRouter:
    router = api_router()

    @router.post("/tokens", status_code=HTTPStatus.CREATED)
    def create_token(new: schemas.NewToken, caller: Asking) -> schemas.IssuedToken:
        return tokens.issue(database, new, caller)

    @router.get("/tokens")
    def list_tokens(window: Paged) -> schemas.Page[schemas.TokenOut]:
        """The token that the registry was started with is not among them."""
        with database.reading() as session:
            return listings.tokens(session, window)

    @router.delete("/tokens/{id}", status_code=HTTPStatus.NO_CONTENT)
    def revoke_token(id: str, caller: Asking) -> None:
        tokens.revoke(database, id, caller)

    return router
