"""The answer to Details: all that a board leaves out, with the highlights of a finished game."""

from bot.core.post import Colour, Embed, Field, Post, bold, fields_of, join_lines, join_paragraphs, join_sentences
from bot.core.wording import MARKS, Wording, moment
from bot.games import pictures
from bot.games.boards import challenges, proofs, rounds
from bot.games.boards.endings import explanation, verdict
from bot.games.boards.modes import BOARDS
from bot.games.model.achievements import ACHIEVEMENTS, achievement_line
from bot.games.model.match import Status
from bot.games.model.story import Story
from bot.games.model.terms import HABITS
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import SEATS
from engine.round import Result

_COMEBACK_WORTH_TELLING = 0.25  # a chance of winning


def details(words: Wording, match: MatchView) -> Post:
    """Return the answer to Details for a match: the last round card by card, and the terms and proof of the deal.

    Where they apply, it adds the mode's rules in short, the key to the picture, and the story of a finished game.
    """
    embeds = [_latest_round(words, match)]
    mode = match.terms.mode
    in_short = BOARDS[mode].in_short
    if in_short and match.status is Status.PLAYING:
        habit = words.say(HABITS[match.terms.level]) if match.terms.level else None
        embeds.append(Embed("🃏 " + words.say(mode.name), join_sentences(words.say(in_short), habit), Colour.FELT))
    if words.pictures:
        embeds.append(Embed("🔎 " + words.say("The key to the picture"), _picture_key(words), Colour.GREY))
    if match.outcome:
        story = story_embed(words, match)
        embeds.append(story._replace(fields=(*story.fields, *_achievements(words, match))))
    embeds.append(_deal_embed(words, match))
    return Post("🔎 " + words.versus(match.players), tuple(embeds), (proofs.check_button(words),))


def challenge_details(words: Wording, challenge: ChallengeView) -> Post:
    """Return the answer to Details for a challenge: its terms, and the whole code of its deal."""
    return proofs.proof(words, challenges.terms_in_full(words, challenge), challenge.commitment)


def _latest_round(words: Wording, match: MatchView) -> Embed:
    """Return an embed with the last round's result and every card of it."""
    last_round = match.last_round
    if last_round is None:
        return Embed("", words.say("No round has been played."), Colour.FELT)
    result = rounds.result(words, last_round, match.players, match.last_kept)
    description = join_paragraphs(result, rounds.card_by_card(words, last_round))
    return Embed(rounds.headline(words, last_round), description, rounds.colour(last_round))


def _picture_key(words: Wording) -> str:
    """Return a list that explains the picture on a board."""
    entries = (
        words.say("J counts 11, Q 12, K 13 and A 14."),
        words.say("After a war, every three of a kind on the table leaves the game, face-down cards included."),
        words.say("Grey cards don't count towards a total. Black ones with a cross have fallen."),
        words.say("The bars are the two decks."),
    )
    return join_lines(*(f"- {entry}" for entry in entries))


def _achievements(words: Wording, match: MatchView) -> list[Field]:
    """Return fields that list the achievements first earned in this match, each marked with who earned it."""
    rows = []
    for achievement in ACHIEVEMENTS:
        earners = "".join(MARKS[seat] for seat in SEATS if achievement.key in match.result.earned[seat])
        if earners:
            rows.append(f"{earners} {achievement_line(words, achievement)}")
    return fields_of(words.say("New achievements"), rows)


def _deal_embed(words: Wording, match: MatchView) -> Embed:
    """Return an embed with a match's terms and the code of its deal, and the secret once that may be shown."""
    terms = challenges.terms_in_full(words, match)
    day = match.origin.day
    if day and match.status is Status.PLAYING:
        terms = join_lines(terms, words.say("This deal closes {when}.", when=moment(match.origin.closes_at)))
    if day and not match.record:
        shown = words.say("Its secret is shown {when}, once every time zone has had it.", when=moment(day.revealed_at))
        terms = join_lines(terms, shown)
    if not match.commitment:
        terms = join_lines(terms, words.say("This game was imported without its secret, so I can't prove its deal."))
    secret = match.record.secret if match.record else None
    return Embed("", terms, Colour.FELT, proofs.proof_fields(words, match.commitment, secret, match.salt))


def story_embed(words: Wording, match: MatchView) -> Embed:
    """Return a finished game at a glance: who won and why, its great moments, and the chart of its chances."""
    story = match.story
    last_round = match.last_round
    knockout = None
    if last_round and last_round.result is Result.UNFINISHED:
        knockout = rounds.result(words, last_round, match.players)
    moments = _moments(words, match, story)
    fields = (Field(words.say("How it went"), moments),) if moments else ()
    chart = None if match.origin.day else pictures.chart_picture(words, match.players, story)
    return Embed(
        "🏁 " + words.say("Game over"),
        join_lines(bold(verdict(words, match)), knockout, explanation(words, match)),
        Colour.GOLD,
        fields=fields,
        footer=words.say("Game {id}", id=match.id),
        picture=chart,
    )


def _moments(words: Wording, match: MatchView, story: Story) -> str:
    """Return a line for each great moment of a game: its turning point, its bloodiest round and any comeback."""
    if match.origin.day:  # the daily deal is played for a score, and not for a win
        return _bloodiest(words, story) or ""
    return join_lines(_turning_point(words, story), _bloodiest(words, story), _comeback(words, match, story))


def _turning_point(words: Wording, story: Story) -> str | None:
    """Say which round raised the victor's chance the most, and by how much, or return None if there is none."""
    number = story.turning_point
    if story.victor is None or number is None:
        return None
    chances = story.chances_of(story.victor)
    text = words.say(
        "Turning point: round {number}, from {before} to {after} for {player}",
        number=number,
        before=words.percent(chances[number - 1]),
        after=words.percent(chances[number]),
        player=MARKS[story.victor],
    )
    return "📈 " + text


def _bloodiest(words: Wording, story: Story) -> str | None:
    """Say which round had the most casualties, or return None if no round had any."""
    bloodiest = story.bloodiest
    if bloodiest is None:
        return None
    return "💀 " + words.plural(
        "Bloodiest: round {number}, with {n} casualty",
        "Bloodiest: round {number}, with {n} casualties",
        len(bloodiest.casualties),
        number=bloodiest.number,
    )


def _comeback(words: Wording, match: MatchView, story: Story) -> str | None:
    """Say from how low a chance the victor came back, or return None if they were never far behind."""
    if story.victor is None:
        return None
    lowest = min(story.chances_of(story.victor))
    if lowest >= _COMEBACK_WORTH_TELLING:
        return None
    player = words.seat(match.players, story.victor)
    return "🧗 " + words.say("{player} came back from {chance}", player=player, chance=words.percent(lowest))
