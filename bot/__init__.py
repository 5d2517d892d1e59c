"""The Casualty War bot. Its layers are described in docs/architecture.md."""
