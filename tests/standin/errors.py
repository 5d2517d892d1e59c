"""Discord's refusals, by JSON error code."""

ERRORS = {
    10003: (404, "Unknown Channel"),
    10004: (404, "Unknown Guild"),
    10008: (404, "Unknown Message"),
    10015: (404, "Unknown Webhook"),
    10062: (404, "Unknown interaction"),
    30046: (429, "Maximum number of edits to messages older than 1 hour reached"),
    40005: (413, "Request entity too large"),
    40060: (400, "Interaction has already been acknowledged"),
    40094: (400, "This interaction has hit the maximum number of follow up messages"),
    50001: (403, "Missing Access"),
    50006: (400, "Cannot send an empty message"),
    50007: (403, "Cannot send messages to this user"),
    50013: (403, "Missing Permissions"),
    50024: (400, "Cannot execute action on this channel type"),
    50027: (401, "Invalid Webhook Token"),
    50035: (400, "Invalid Form Body"),
    50083: (400, "Thread is archived"),
    50240: (400, "You cannot remove this app's Entry Point command in a bulk update operation"),
    50278: (403, "Cannot send messages to this user due to having no mutual guilds"),
    60003: (403, "Two factor is required for this operation"),
    160004: (400, "A thread has already been created for this message"),
    160005: (403, "Thread is locked"),
    160006: (400, "Maximum number of active threads reached"),
    200000: (400, "Message was blocked by automatic moderation"),
}


class ApiError(Exception):
    """An error answer. `blame` says what the bot did wrong; without it, the bot was only unlucky."""

    def __init__(self, code=0, *, status=None, blame=None):
        usual_status, text = ERRORS.get(code, (500, "Error"))
        self.code = code
        self.status = status or usual_status
        self.blame = blame
        self.body = {"code": code, "message": f"{text}: {blame}" if blame else text}
        self.headers = {}


class RateLimited(ApiError):
    def __init__(self, retry_after, *, code=0, is_global=False, blame=None):
        super().__init__(code, status=429, blame=blame)
        self.body |= {"retry_after": retry_after, "global": is_global}
        self.headers = {
            "Via": "1.1 google",  # without it, discord.py takes a 429 for a ban and does not retry
            "Retry-After": str(int(retry_after) + 1),
            "X-RateLimit-Scope": "global" if is_global else "user",
        }
        if is_global:
            self.headers["X-RateLimit-Global"] = "true"


def refuse(faults, code=50035):
    """Raise if a function of `limits` found anything."""
    if faults:
        raise ApiError(code, blame="; ".join(faults))
