"""An offer, open or closed."""

from bot.display.post import Button, Colour, Embed, Field, Post, Style, lines, paragraphs
from bot.display.voice import MARKS, Voice, mention, moment
from bot.models.career import Score
from bot.models.deadlines import OFFER_SECONDS
from bot.models.match import Match, Status, Unranked
from bot.models.ranking import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY
from engine import commitment


def offer(voice: Voice, match: Match, score: Score | None = None) -> Post:
    if match.status is not Status.OFFERED:
        return closed(voice, match)
    challenger = f"{MARKS[0]} {voice.name(match.challenger)}"
    accept = Button(voice.say("Accept"), "accept", (match.id,), Style.GO)
    if match.practice:
        title = voice.say("A practice game")
        text = voice.say("{player} plays me. Press **Flip** or type `/flip` to begin.", player=challenger)
        accept = Button(voice.say("Flip"), "flip", (match.id, 1), Style.MAIN)
    elif match.opponent:
        title = voice.say("A rematch") if score else voice.say("A challenge")
        text = voice.say(
            "{player} challenges {opponent}. Press **Accept** or type `/flip` to play.",
            player=challenger,
            opponent=voice.seat(match.players, 1),
        )
    else:
        title = voice.say("An open challenge")
        text = voice.say("{player} will play anyone. Press **Accept** or type `/flip` to play.", player=challenger)
    description = paragraphs(
        text,
        score and running_score(voice, voice.name(match.challenger), voice.name(match.players[1]), score),
        lines(terms(voice, match), voice.say("The challenge lapses {when}.", when=moment(match.since + OFFER_SECONDS))),
    )
    embed = Embed("🃏 " + title, description, Colour.FELT, commitment_field(voice, match.secret))
    post = Post(embeds=(embed,), buttons=(accept, Button(voice.say("Decline"), "decline", (match.id,))))
    if match.opponent and not match.practice:
        return post._replace(content=mention(match.opponent), pings=(match.opponent.id,))
    return post


def closed(voice: Voice, match: Match) -> Post:
    player = voice.name(match.challenger)
    if match.is_dealt:
        text = voice.say("{player}'s game has begun, on a new board below.", player=player)
    elif match.status is Status.DECLINED:
        text = voice.say(
            "{opponent} declined {player}'s challenge.", player=player, opponent=voice.name(match.players[1])
        )
    elif match.status is Status.LAPSED:
        text = voice.say("{player}'s challenge has lapsed. `/challenge` makes a new one.", player=player)
    elif match.status is Status.SUPERSEDED:
        text = voice.say("{player}'s challenge was withdrawn: another game began here.", player=player)
    else:
        text = voice.say("{player} withdrew the challenge.", player=player)
    # Players may still want to check a game that began against what they were promised.
    fields = commitment_field(voice, match.secret) if match.is_dealt else ()
    return Post(embeds=(Embed("", text, Colour.GREY, fields),))


def terms(voice: Voice, match: Match) -> str:
    if match.round_limit:
        length = voice.plural("At most {n} round.", "At most {n} rounds.", match.round_limit)
    else:
        length = voice.say("No round limit.")
    if match.unranked is Unranked.SHORT:
        counts = voice.say("Unranked: the limit is under {number} rounds.", number=RANKED_FROM_ROUNDS)
    elif match.unranked is Unranked.DAILY_LIMIT:
        counts = voice.say(
            "Unranked: only a pair's first {number} games of a UTC day count.", number=RANKED_GAMES_A_DAY
        )
    elif match.unranked:
        counts = voice.say("Unranked: practice doesn't count.")
    else:
        counts = voice.say("It counts for the leaderboard.")
    return f"{length} {counts}"


def running_score(voice: Voice, player: str, rival: str, score: Score) -> str:
    tally = f"{player} **{score.wins}–{score.losses}** {rival}"
    if score.draws:
        tally += " · " + voice.plural("{n} draw", "{n} draws", score.draws)
    return voice.say("So far: {score}", score=tally)


def commitment_field(voice: Voice, secret: str | None) -> tuple[Field, ...]:
    return (Field("🔒 " + voice.say("The deal's commitment"), f"`{commitment(secret)}`"),) if secret else ()


def secret_field(voice: Voice, secret: str | None, salt: str | None) -> tuple[Field, ...]:
    if not secret:
        return ()
    revealed = lines(
        voice.say("Secret: `{secret}`", secret=secret),
        salt and voice.say("Salt: `{salt}`", salt=salt),
        voice.say("Commitment: `{commitment}`", commitment=commitment(secret)),
    )
    return (Field("🔓 " + voice.say("Check the deal"), revealed),)
