"""Python and notebooks."""
