"""One scan from start to end: its settings, its base, the pipeline and the Python API."""
