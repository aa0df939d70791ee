"""Models that say how documents are drawn at random."""
