"""Source, checksum and licence of every outside asset."""
