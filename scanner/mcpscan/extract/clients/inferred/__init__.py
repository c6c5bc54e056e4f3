"""Connections that go through no library with a rule: table rows, config text, raw requests."""
