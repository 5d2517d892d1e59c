"""Failures and delays that a test plans for requests yet to come."""

import asyncio
import re
from dataclasses import dataclass

from .errors import ApiError


@dataclass
class Fault:
    method: str
    path_regex: str
    times: float  # how many more requests it will hit; math.inf for all
    after_landing: bool
    seconds: float = 0.0
    error: ApiError | None = None

    def cancel(self):
        self.times = 0


class Faults(list):
    def take(self, method, path):
        """Use up and return what is planned for this request: any delays, and the first failure."""
        taken = []
        for fault in self:
            if fault.times > 0 and fault.method in (method, "*") and re.search(fault.path_regex, path):
                if fault.error and any(other.error for other in taken):
                    continue
                fault.times -= 1
                taken.append(fault)
        return taken


async def suffer(faults, *, landed):
    """Wait out the delays planned for this side of the landing, then raise its failure."""
    due = [fault for fault in faults if fault.after_landing == landed]
    if seconds := sum(fault.seconds for fault in due):
        await asyncio.sleep(seconds)
    for fault in due:
        if fault.error:
            raise fault.error.with_traceback(None)
