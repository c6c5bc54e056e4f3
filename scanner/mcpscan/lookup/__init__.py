"""Asks advisory databases and package registries about packages. Used only on request."""
