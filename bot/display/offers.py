"""An offer, open or closed."""

from bot.display.modes import HABITS
from bot.display.post import Button, Colour, Embed, Post, Style, join_lines, join_paragraphs, join_sentences
from bot.display.proofs import commitment_field
from bot.display.wording import MARKS, Wording, mention, moment
from bot.models.career import Score
from bot.models.match import Status
from bot.models.pace import Pace
from bot.models.ranking import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY
from bot.models.terms import Unranked
from bot.models.views import MatchView

_THREAD_NAME = 20  # a thread's name holds 100 characters


def offer(words: Wording, match: MatchView, score: Score | None = None) -> Post:
    if match.status is not Status.OFFERED:
        return closed(words, match)
    if match.practice:
        return _practice(words, match)
    challenger = f"{MARKS[0]} {words.name(match.challenger)}"
    accept = Button(words.say("Accept"), "accept", (match.id,), Style.GO)
    if not match.opponent:
        text = join_sentences(words.say("{player} will play anyone.", player=challenger), _how_to_accept(words, match))
        embed = _invitation(words, match, words.say("A challenge"), text)
        return Post(embeds=(embed,), buttons=(accept, _withdraw_button(words, match)))
    text = join_sentences(
        words.say("{player} challenges {opponent}.", player=challenger, opponent=words.seat(match.players, 1)),
        _how_to_accept(words, match),
    )
    if score:
        so_far = running_score(words, words.name(match.challenger), words.name(match.opponent), score)
        embed = _invitation(words, match, words.say("A rematch"), join_paragraphs(text, so_far))
    else:
        embed = _invitation(words, match, words.say("A challenge"), text)
    buttons = accept, Button(words.say("Decline"), "decline", (match.id,)), _withdraw_button(words, match)
    if not match.pings:
        embed = embed._replace(footer=words.say("No ping this time: too many recent challenges went unanswered."))
        return Post(embeds=(embed,), buttons=buttons)
    return Post(mention(match.opponent), (embed,), buttons, pings=(match.opponent.id,))


def closed(words: Wording, match: MatchView) -> Post:
    if match.is_dealt:
        # Players may still want to check the game against what they were promised.
        first, second = words.seat(match.players, 0), words.seat(match.players, 1)
        text = words.say("The cards were dealt to {first} and {second}.", first=first, second=second)
        return Post(embeds=(Embed("", text, Colour.GREY, commitment_field(words, match.commitment)),))
    text = _why_no_practice(words, match) if match.practice else _why_no_game(words, match)
    return Post(embeds=(Embed("", text, Colour.GREY),))


def thread_name(words: Wording, match: MatchView) -> str:
    first, second = (words.plain_name(player, _THREAD_NAME) for player in match.players)
    return f"{first} – {second}"


def terms(words: Wording, match: MatchView) -> str:
    return join_sentences(_round_limit(words, match), whether_ranked(words, match))


def whether_ranked(words: Wording, match: MatchView) -> str:
    if match.day:
        return words.say("Your score is your lead in cards. `/leaderboard mode:daily` ranks it.")
    if match.unranked is Unranked.NO_SERVER:
        return words.say("Unranked: only games on my servers count.")
    if match.unranked is Unranked.SHORT:
        return words.say("Unranked: the limit is under {number} rounds.", number=RANKED_FROM_ROUNDS)
    if match.unranked is Unranked.DAILY_LIMIT:
        return words.say("Unranked: only a pair's first {number} games of a UTC day count.", number=RANKED_GAMES_A_DAY)
    if match.unranked:
        return words.say("Unranked: practice doesn't count.")
    if match.mode.has_choices:
        return words.say("It counts for your Tactics rating.")
    return words.say("It counts for the leaderboard.")


def short_terms(words: Wording, match: MatchView) -> str:
    if match.day:
        return words.say("Score: your lead after {number} rounds.", number=match.round_limit)
    if match.level:
        return words.say(HABITS[match.level])
    counts = words.say("Unranked.") if match.unranked else words.say("Ranked.")
    return join_sentences(counts, _round_limit(words, match))


def running_score(words: Wording, player: str, rival: str, score: Score) -> str:
    tally = f"{player} **{score.wins}–{score.losses}** {rival}"
    if score.draws:
        tally += " · " + words.plural("{n} draw", "{n} draws", score.draws)
    return words.say("So far: {score}", score=tally)


def _how_to_accept(words: Wording, match: MatchView) -> str:
    """A typed flip takes up no open challenge on unusual terms, and outside servers a friend may have no commands."""
    is_unusual = match.mode.has_choices or match.pace is Pace.SLOW
    if match.outside_servers or (is_unusual and not match.opponent):
        return words.say("Press **Accept** to play.")
    return words.say("Press **Accept** or type `/flip` to play.")


def _practice(words: Wording, match: MatchView) -> Post:
    player = words.seat(match.players, 0)
    text = words.say("{player} plays me. Press **Flip** or type `/flip` to begin.", player=player)
    flip = Button(words.say("Flip"), "flip", (match.id, 1), Style.MAIN)
    embed = _invitation(words, match, words.say("A practice game"), text)
    return Post(embeds=(embed,), buttons=(flip, _withdraw_button(words, match)))


def _invitation(words: Wording, match: MatchView, title: str, text: str) -> Embed:
    assert match.wait_ends
    when = moment(match.wait_ends)
    if match.private:
        lapses = words.say("Only you can see it, and there is no clock. `/status` brings it back.")
    elif match.practice:
        lapses = words.say("Without a flip, the game lapses {when}.", when=when)
    else:
        lapses = words.say("The challenge lapses {when}.", when=when)
    if match.mode.has_choices:
        title += " · " + words.say("Tactics")
        what_it_is = words.say("In Tactics both hands are open, and each round you keep one card back in secret.")
        text = join_paragraphs(text, join_sentences(what_it_is, match.level and words.say(HABITS[match.level])))
    if match.pace is Pace.SLOW:
        text = join_paragraphs(text, "🐢 " + words.say("A slow game, in its own thread: you have a day for each move."))
    description = join_paragraphs(text, join_lines(terms(words, match), lapses))
    return Embed("🃏 " + title, description, Colour.FELT, commitment_field(words, match.commitment))


def _withdraw_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Withdraw"), "withdraw", (match.id,))


def _why_no_game(words: Wording, match: MatchView) -> str:
    player = words.name(match.challenger)
    if match.status is Status.DECLINED:
        opponent = words.name(match.players[1])
        return words.say("{opponent} declined {player}'s challenge.", player=player, opponent=opponent)
    if match.status is Status.LAPSED:
        return words.say("{player}'s challenge has lapsed. `/challenge` makes a new one.", player=player)
    if match.status is Status.HIDDEN:
        return words.say(
            "Nobody else can see this challenge, so I've withdrawn it. Discord hides my answers here, because you lack"
            " **Use External Apps** or can't send messages. Ask an admin, or challenge your friend in a DM."
        )
    if match.status is Status.SUPERSEDED:
        return words.say("A moderator closed {player}'s challenge.", player=player)
    return words.say("{player} withdrew the challenge.", player=player)


def _why_no_practice(words: Wording, match: MatchView) -> str:
    player = words.name(match.challenger)
    if match.status is Status.LAPSED:
        return words.say("{player}'s practice game has lapsed.", player=player)
    if match.status is Status.SUPERSEDED:
        return words.say("{player}'s practice game was closed before it began.", player=player)
    return words.say("{player} withdrew from the practice game.", player=player)


def _round_limit(words: Wording, match: MatchView) -> str | None:
    if not match.round_limit:
        return None
    return words.plural("At most {n} round.", "At most {n} rounds.", match.round_limit)
