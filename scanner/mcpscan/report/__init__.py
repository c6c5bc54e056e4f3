"""Merges evidence into a report."""
