"""All that a board leaves out, for whoever asks."""

from bot.core.post import Colour, Embed, Field, Post, fields_of, join_lines, join_paragraphs, join_sentences
from bot.core.wording import MARKS, Wording, moment
from bot.games.boards import challenges, highlights, proofs, rounds
from bot.games.boards.card_by_card import card_by_card
from bot.games.boards.modes import BOARDS
from bot.games.model.achievements import ACHIEVEMENTS, achievement_line
from bot.games.model.match import Status
from bot.games.model.terms import HABITS
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import SEATS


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
        story = highlights.story_embed(words, match)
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
