"""The Casualty War bot. Its layers are described in docs/architecture.md."""

__version__ = "3.0.0"
