"""The post. It has no embed, so it needs nothing but Send Messages, and it pings nobody."""

from bot.core.paging import place_heading
from bot.core.post import Post, bold, join_lines, join_paragraphs
from bot.core.wording import Wording
from bot.features.daily import views
from bot.features.daily.post_service import Digest
from bot.games.boards.daily import score, title

_PODIUM, _MOST_NAMED = 3, 5


def post(words: Wording, digest: Digest) -> Post:
    invitation = words.say("{deal} is ready.", deal=bold(title(words, digest.today)))
    streak = words.plural("This server's streak: {n} day", "This server's streak: {n} days", digest.streak)
    last_deal = _last_deal(words, digest) if digest.has_new_results else None
    content = join_paragraphs(invitation, last_deal, "🔥 " + streak if digest.streak else None)
    return Post(content, buttons=(views.play_button(words),))


def refused(words: Wording) -> str:
    return "⚠️ " + words.say(
        "Discord refused my last daily post. Give me **Send Messages** in that channel, or pick another."
    )


def _last_deal(words: Wording, digest: Digest) -> str:
    number, results = digest.closed.number, digest.results
    if not results:
        return words.say("Nobody here finished #{number}.", number=number)
    podium = [each for each in results[:_MOST_NAMED] if each.place <= _PODIUM]
    return join_lines(
        words.plural(
            "{n} person here played #{number}.", "{n} people here played #{number}.", len(results), number=number
        ),
        *(f"{place_heading(words, each.place, each.player)} {score(words, each.score)}" for each in podium),
        "🎯 " + views.par_line(words, digest.par) if digest.par else None,
    )
