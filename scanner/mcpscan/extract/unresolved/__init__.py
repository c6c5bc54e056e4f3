"""The safety net: a file that plainly has a client, and gave nothing, is a warning."""

from collections.abc import Sequence

from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree


def unresolved_clients(tree: Tree, extractions: Sequence[Extraction]) -> Extraction:
    """Runs after the extractors, on the files that none of them had anything to say about."""
    if not tree.paths:
        return Extraction()
    from mcpscan.extract.unresolved.signs import warnings_for

    evidence = [sighting.evidence for found in extractions for sighting in found.sightings]
    explained = {item.path for item in evidence}
    explained |= {step.path for item in evidence for step in item.trace}
    explained |= {item.path for found in extractions for item in found.diagnostics}
    return Extraction(diagnostics=list(warnings_for(tree, explained)))
