"""Maps a repository's AI agents to the MCP servers they connect to.

Only the names in `__all__` are public.
"""

# Nothing from outside the package is imported here: under `python -m mcpscan` this file runs
# while the working folder, which may be the repository under scan, still leads `sys.path`.
from mcpscan.model.errors import McpscanError
from mcpscan.model.version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mcpscan.report.report import Report
    from mcpscan.scanning.api import scan
else:

    def __getattr__(name):
        from importlib import import_module

        homes = {"scan": "mcpscan.scanning.api", "Report": "mcpscan.report.report"}
        if name not in homes:
            raise AttributeError(f"module 'mcpscan' has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    def __dir__():
        return __all__


__all__ = ["McpscanError", "Report", "__version__", "scan"]
