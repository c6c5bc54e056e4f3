"""Evidence from running processes and from logs. Only a caller's flag leads here."""
