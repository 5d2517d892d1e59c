"""Routing, sending, the scheduler and live messages. This package knows Discord, and no feature."""
