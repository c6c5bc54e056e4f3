"""The safety net: a file that plainly has a client, and gave nothing, is a warning."""

from collections.abc import Sequence

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction
from mcpscan.tree.sources import SourceBytes


def unresolved_clients(sources: SourceBytes, extractions: Sequence[Extraction]) -> list[Diagnostic]:
    """Runs after the extractors, on the files that none of them had anything to say about."""
    if not sources.tree.paths:
        return []
    from mcpscan.extract.unresolved.signs import warnings_for

    evidence = [sighting.evidence for found in extractions for sighting in found.sightings]
    explained = {item.path for item in evidence}
    explained |= {step.path for item in evidence for step in item.trace}
    explained |= {item.path for found in extractions for item in found.diagnostics}
    return list(warnings_for(sources, explained))
