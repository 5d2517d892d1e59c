"""A helper that checks a post against Discord's limits."""

import json
import re

from bot.core.wording import Wording
from bot.discord_ui.sending.messages import build_message
from tests.standin import message_faults


def size_faults(post, locale):
    """Return the reasons for which Discord would refuse this post, or show it blank."""
    message = build_message(lambda _: post, Wording(locale, pictures=False)).for_send()
    sent = {
        "content": message["content"],
        "embeds": [each.to_dict() for each in message["embeds"]],
        "components": message["view"].to_components() if post.buttons else [],
    }
    # Counting each emoji as two, in case Discord counts as JavaScript does.
    doubled = json.loads(re.sub("[\U00010000-\U0010ffff]", "xx", json.dumps(sent, ensure_ascii=False)))
    return message_faults(doubled) + ([] if post.content else ["with link previews hidden, it would be blank"])
