"""Named chess concepts, computed for many boards at once."""
