"""Turns source code into one IR, and config files into data with line numbers."""
