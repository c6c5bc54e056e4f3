"""Made-up configs and advisories."""

import json

from support.repositories import servers


def config(**entries):
    return json.dumps(servers(**entries))
