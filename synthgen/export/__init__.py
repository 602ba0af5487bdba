"""Other tools' formats, mapped from a stored dataset."""
