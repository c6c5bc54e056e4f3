"""The user's prompt template and cache folder, which a scanned repository must not supply."""

import os
from pathlib import Path

from mcpscan.model.errors import McpscanError
from mcpscan.tree.decoding import to_text

_MAX_TEMPLATE_BYTES = 16_000


def check_outside(path: str, scanned: str, setting: str) -> None:
    """All of a git repository counts. The home folder, and one above it, does not."""
    if not os.path.isdir(scanned):
        return
    starts = Path(os.path.abspath(scanned)), Path(scanned).resolve()
    tops = [above for start in starts for above in start.parents if (above / ".git").exists()]
    folders = [f for f in (*starts, *tops) if not Path.home().resolve().is_relative_to(f.resolve())]
    # A link may lead into the repository, or lie in it.
    named = os.path.expanduser(path)
    forms = Path(os.path.abspath(named)), Path(os.path.realpath(named))
    if any(form.is_relative_to(folder) for form in forms for folder in folders):
        raise McpscanError(
            f"{setting} must lie outside the scanned repository, which could alter it"
        )


def read_template(path: str) -> str:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_MAX_TEMPLATE_BYTES + 1)
    except OSError as error:
        raise McpscanError(f"the prompt template cannot be read: {error.strerror}") from None
    if len(data) > _MAX_TEMPLATE_BYTES:
        raise McpscanError(
            f"the prompt template is over the limit of {_MAX_TEMPLATE_BYTES:,} bytes"
        )
    if not (text := to_text(data).strip()):
        raise McpscanError("the prompt template is empty")
    return text
