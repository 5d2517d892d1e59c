"""All that a board leaves out, for whoever asks."""

from bot.display import guides, highlights, offers, proofs, rounds
from bot.display.card_by_card import card_by_card
from bot.display.post import Colour, Embed, Field, Post, fields_of, join_lines, join_paragraphs
from bot.display.stats import achievement_line
from bot.display.wording import MARKS, Wording, moment
from bot.models.achievements import ACHIEVEMENTS
from bot.models.match import Status
from bot.models.views import MatchView
from engine.cards import SEATS


def details(words: Wording, match: MatchView) -> Post:
    embeds = [_latest_round(words, match)]
    if match.mode.has_choices and match.status is Status.PLAYING:
        embeds.append(Embed("🃏 " + words.say("Tactics"), guides.tactics_in_short(words), Colour.FELT))
    if words.pictures:
        embeds.append(Embed("🔎 " + words.say("The key to the picture"), _key(words, match), Colour.GREY))
    if match.outcome:
        story = highlights.story_embed(words, match)
        embeds.append(story._replace(fields=(*story.fields, *_achievements(words, match))))
    embeds.append(_deal(words, match))
    return Post(embeds=tuple(embeds))


def _latest_round(words: Wording, match: MatchView) -> Embed:
    last, players = match.last_round, match.players
    if last is None:
        description = join_lines(words.versus(players), words.say("No round has been played."))
        return Embed("🃏 " + words.say("The cards are dealt"), description, Colour.FELT)
    description = join_paragraphs(
        words.versus(players),
        rounds.telling(words, last, players, match.last_kept),
        card_by_card(words, last),
    )
    return Embed(rounds.title(words, last), description, rounds.colour(last))


def _key(words: Wording, match: MatchView) -> str:
    entries = (
        words.say("**Circle and diamond:** the two players, left and right."),
        words.say("**Crown, pile and number:** how many cards that side takes. Two piles are a split or a stalemate."),
        words.say("**Skulls:** this round's casualties, counted at the top and marked on each card."),
        words.say("**Cards on gold:** the matches. A gold tag with swords and a rank names each war."),
        words.say("**A gold card in a war:** one that was kept back.") if match.mode.has_choices else None,
        words.say("**Lit side:** the higher total, which wins."),
        words.say("**Small shaded cards:** the face-down ones, turned over. A crowded picture leaves them out."),
        words.say("`= ×2` stands for two ties that aren't shown."),
        words.say("**Gold banner with stars:** a knockout. `4/6` is four cards held of the six needed."),
    )
    return join_lines(*(f"- {entry}" for entry in entries if entry))


def _achievements(words: Wording, match: MatchView) -> list[Field]:
    rows = []
    for achievement in ACHIEVEMENTS:
        earners = "".join(MARKS[seat] for seat in SEATS if achievement.key in match.earned[seat])
        if earners:
            rows.append(f"{earners} {achievement_line(words, achievement)}")
    return fields_of(words.say("New achievements"), rows)


def _deal(words: Wording, match: MatchView) -> Embed:
    """The terms and the promise, and once the game is over the proof."""
    if match.record is None:
        later = words.say("When the game is over, **Details** shows the secret behind this code.")
        if match.day:
            later = words.say(
                "This deal closes {when}, and then **Details** shows its secret.", when=moment(match.day.closes_at)
            )
        description = join_lines(offers.terms(words, match), later if match.commitment else None)
        return Embed("", description, Colour.FELT, proofs.commitment_field(words, match.commitment))
    return Embed("", "", Colour.FELT, proofs.proof_fields(words, match))
