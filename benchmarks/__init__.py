"""Races between topiclab and its peers. docs/benchmarks.md has the method and the results."""
