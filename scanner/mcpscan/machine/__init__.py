"""Evidence from the machine that mcpscan runs on: what is installed, and what is running."""
