"""The IR, and a package for each language that lowers to it."""
