"""The answer to Details: all that a board leaves out, with the highlights of a finished game."""

from bot.core.post import Colour, Embed, Field, Post, bold, fields_of, join_lines, join_paragraphs, join_sentences
from bot.core.wording import MARKS, Wording, moment
from bot.games import pictures
from bot.games.boards import challenges, proofs, rounds
from bot.games.boards.endings import explanation, verdict
from bot.games.boards.modes import BOARDS
from bot.games.boards.rounds import card_by_card
from bot.games.model.achievements import ACHIEVEMENTS, achievement_line
from bot.games.model.match import Status
from bot.games.model.story import Story
from bot.games.model.terms import HABITS
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import SEATS
from engine.round import Result


def details(words: Wording, match: MatchView) -> Post:
    embeds = [_latest_round(words, match)]
    mode = match.terms.mode
    in_short = BOARDS[mode].in_short
    if in_short and match.status is Status.PLAYING:
        habit = words.say(HABITS[match.terms.level]) if match.terms.level else None
        embeds.append(Embed("🃏 " + words.say(mode.name), join_sentences(words.say(in_short), habit), Colour.FELT))
    if words.pictures:
        embeds.append(Embed("🔎 " + words.say("The key to the picture"), _key(words), Colour.GREY))
    if match.outcome:
        story = story_embed(words, match)
        embeds.append(story._replace(fields=(*story.fields, *_achievements(words, match))))
    embeds.append(_deal(words, match))
    return Post("🔎 " + words.versus(match.players), tuple(embeds), (proofs.check_button(words),))


def challenge_details(words: Wording, challenge: ChallengeView) -> Post:
    return proofs.proof(words, challenges.terms_in_full(words, challenge), challenge.commitment)


def _latest_round(words: Wording, match: MatchView) -> Embed:
    last, players = match.last_round, match.players
    if last is None:
        return Embed("", words.say("No round has been played."), Colour.FELT)
    description = join_paragraphs(rounds.result(words, last, players, match.last_kept), card_by_card(words, last))
    return Embed(rounds.headline(words, last), description, rounds.colour(last))


def _key(words: Wording) -> str:
    entries = (
        words.say("J counts 11, Q 12, K 13 and A 14."),
        words.say("After a war, every three of a kind on the table leaves the game, face-down cards included."),
        words.say("Grey cards don't count towards a total. Black ones with a cross have fallen."),
        words.say("The bars are the two decks."),
    )
    return join_lines(*(f"- {entry}" for entry in entries))


def _achievements(words: Wording, match: MatchView) -> list[Field]:
    rows = []
    for achievement in ACHIEVEMENTS:
        earners = "".join(MARKS[seat] for seat in SEATS if achievement.key in match.result.earned[seat])
        if earners:
            rows.append(f"{earners} {achievement_line(words, achievement)}")
    return fields_of(words.say("New achievements"), rows)


def _deal(words: Wording, match: MatchView) -> Embed:
    """The terms and the promise, and once the game is over the proof."""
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


_COMEBACK_WORTH_TELLING = 0.25


def story_embed(words: Wording, match: MatchView) -> Embed:
    """A finished game at a glance."""
    story = match.story
    last = match.last_round
    knockout = rounds.result(words, last, match.players) if last and last.result is Result.UNFINISHED else None
    moments = _moments(words, match, story)
    return Embed(
        "🏁 " + words.say("Game over"),
        join_lines(bold(verdict(words, match)), knockout, explanation(words, match)),
        Colour.GOLD,
        fields=(Field(words.say("How it went"), moments),) if moments else (),
        footer=words.say("Game {id}", id=match.id),
        picture=None if match.origin.day else pictures.chart_picture(words, match.players, story),
    )


def _moments(words: Wording, match: MatchView, story: Story) -> str:
    if match.origin.day:  # which is played for a score, and not for a win
        return _bloodiest(words, story) or ""
    return join_lines(_turning_point(words, story), _bloodiest(words, story), _comeback(words, match, story))


def _turning_point(words: Wording, story: Story) -> str | None:
    number = story.turning_point
    if story.victor is None or number is None:
        return None
    chances = story.chances_of(story.victor)
    before, after = words.percent(chances[number - 1]), words.percent(chances[number])
    text = words.say(
        "Turning point: round {number}, from {before} to {after} for {player}",
        number=number,
        before=before,
        after=after,
        player=MARKS[story.victor],
    )
    return "📈 " + text


def _bloodiest(words: Wording, story: Story) -> str | None:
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
    if story.victor is None:
        return None
    lowest = min(story.chances_of(story.victor))
    if lowest >= _COMEBACK_WORTH_TELLING:
        return None
    player = words.seat(match.players, story.victor)
    return "🧗 " + words.say("{player} came back from {chance}", player=player, chance=words.percent(lowest))
