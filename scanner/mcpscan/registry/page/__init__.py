"""The web page's files. It shares its frame, its lists and its graph with the HTML report."""

import json
from collections.abc import Callable
from pathlib import Path
from string import Template

from fastapi import APIRouter, Response

from mcpscan.render.html.assets import STYLE, digest, modules_with

_OWN = Path(__file__).parent
_MODULES = modules_with(_OWN)
_IMPORTS = json.dumps({"imports": {name: f"./static/{name}" for name in _MODULES}})
FILES = {
    "/": _OWN / "index.html",
    "/static/page.css": STYLE,
    "/static/registry.css": _OWN / "registry.css",
    **{f"/static/{name}": file for name, file in _MODULES.items()},
}
_TYPES = {".html": "text/html", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' 'sha256-{digest(_IMPORTS)}'; style-src 'self';"
        " connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    for path, file in FILES.items():
        router.add_api_route(path, _serving(file), methods=["GET", "HEAD"])
    return router


def _serving(file: Path) -> Callable[[], Response]:
    content = file.read_text("utf-8")
    if file.suffix == ".html":
        content = Template(content).substitute(imports=_IMPORTS)
    media_type = _TYPES.get(file.suffix, "text/javascript")
    return lambda: Response(content, media_type=media_type, headers=_HEADERS)
