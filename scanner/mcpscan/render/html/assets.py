"""The files that both pages are made of. Browsers load them as they are, with no build step."""

import base64
import hashlib
from pathlib import Path

FOLDER = Path(__file__).parent
STYLE = FOLDER / "page.css"
_LIBRARIES = {"preact": "preact.mjs", "preact/hooks": "hooks.mjs", "htm": "htm.mjs"}


def modules_with(own: Path) -> dict[str, Path]:
    """A page's own scripts, the common ones and the libraries, by the name that imports each."""
    scripts = sorted([*own.glob("*.js"), *(FOLDER / "ui").glob("*.js")])
    return {
        **{name: FOLDER / "vendor" / file for name, file in _LIBRARIES.items()},
        **{f"{script.parent.name}/{script.name}": script for script in scripts},
    }


def digest(source: str) -> str:
    """As a content security policy writes it."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
