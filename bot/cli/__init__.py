"""The commands of the console script: the only place that wires things together."""
