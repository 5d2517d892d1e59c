"""The commands of the console script, which are the only place that wires things together."""
