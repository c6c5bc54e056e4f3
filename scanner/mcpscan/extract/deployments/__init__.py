"""What committed deployment files make of a server that comes from an environment variable."""

from collections.abc import Sequence

from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree


def add_deployed_values(tree: Tree, extractions: Sequence[Extraction]) -> None:
    """Runs after the extractors, and replaces the sightings that a deployment has a value for."""
    if any(sighting.template for found in extractions for sighting in found.sightings):
        from mcpscan.extract.deployments.values import fill_in

        fill_in(tree, extractions)
