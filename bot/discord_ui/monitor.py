"""What the bot reports about itself."""


class Monitor:
    """A receiver of the bot's measurements that keeps none of them. cli/metrics.py has the one for Prometheus."""

    def answered(self, name: str, seconds: float) -> None:
        """Record that the command or button with this name was answered, and how long that took."""

    def failed(self, kind: str) -> None:
        """Count a failure of this kind. The caller logs it."""

    def scheduler_is_alive(self, lag: float) -> None:
        """Record that the scheduler is running, and that the oldest due timer has waited for `lag` seconds.

        The scheduler calls this several times a second.
        """
