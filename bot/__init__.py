"""The Casualty War bot. Its layers are described in docs/architecture.md."""

__version__ = "1.0.0"
