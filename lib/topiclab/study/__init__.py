"""From a corpus to topics with no tuning: what to set aside, which model, and how many topics."""
