"""The last board: who won and why, and the story of the game."""

from functools import partial

from bot.display import daily, pictures, rounds
from bot.display.card_by_card import card_by_card
from bot.display.post import (
    Button,
    Colour,
    Embed,
    Field,
    Picture,
    Post,
    Style,
    bold,
    join_lines,
    join_paragraphs,
    quote,
)
from bot.display.rounds import short_name
from bot.display.wording import MARKS, Wording
from bot.models.achievements import ACHIEVEMENTS
from bot.models.credit import Credit
from bot.models.match import FIRST_ROUND_THAT_RAISES, Status, Unranked
from bot.models.story import Story
from bot.models.views import MatchView
from engine import Ending, Result, Round
from engine.cards import SEATS, other
from engine.round import HAND

_COMEBACK_WORTH_TELLING = 0.25
_MOST_ACHIEVEMENTS_NAMED = 3


def last_board(words: Wording, match: MatchView) -> Post:
    if match.day:
        headline, why = daily.ending(words, match)
    elif match.status is Status.VOID:
        headline, why = "🛑 " + words.say("The game was called off"), words.say("It counts for nobody.")
    else:
        headline, why = _verdict(words, match), _why(words, match)
    last = _round_that_ended_it(match)
    description = join_lines(
        bold(headline),
        why,
        _rating_changes(words, match),
        _achievements(words, match),
        _last_round(words, match, last) if last else None,
    )
    if last and not words.pictures:
        description = join_paragraphs(description, card_by_card(words, last))
    title = daily.title(words, match.day) if match.day else "🏁 " + words.say("Game over")
    if last:
        title += " · " + words.say("Round {number}", number=last.number)
    colour = Colour.GREY if match.status is Status.VOID else Colour.GOLD
    embed = Embed(title, description, colour, picture=_picture(words, match, last))
    return Post(headline, (embed,), _buttons(words, match))


def story_embed(words: Wording, match: MatchView) -> Embed:
    """A finished game at a glance."""
    story = match.story
    moments = _moments(words, match, story)
    return Embed(
        "🏁 " + words.say("Game over"),
        join_lines(bold(_verdict(words, match)), _why(words, match)),
        Colour.GOLD,
        fields=(Field(words.say("How it went"), moments),) if moments else (),
        footer=words.say("Game {id}", id=match.id),
        picture=_chart(words, story) if story.rounds else None,
    )


def details_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Details"), "details", (match.id,))


def review_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Review"), "review", (match.id,))


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Details takes Flip's place, so that one press too many starts no rematch."""
    buttons = [details_button(words, match)]
    if match.status is Status.VOID:
        return tuple(buttons)
    if match.mode.has_choices and match.rounds_played:
        buttons.append(review_button(words, match))
    if match.daily_score:
        buttons.append(Button(words.say("Share"), "share_daily", (match.id,), Style.GO))
    if not match.fixture and not match.day and not any(player.erased for player in match.players):
        buttons.append(Button(words.say("Rematch"), "rematch", (match.id,), Style.GO))
        if match.private:
            buttons.append(Button(words.say("Share"), "share", (match.id,)))
    return tuple(buttons)


def _rating_changes(words: Wording, match: MatchView) -> str | None:
    if not match.rating_changes:
        return None
    first, second = (
        f"{mark}\u00a0**{after}**\u00a0({after - before:+})"
        for mark, (before, after) in zip(MARKS, match.rating_changes, strict=True)
    )
    return words.say("Rating: {first} {second}", first=first, second=second)


def _round_that_ended_it(match: MatchView) -> Round | None:
    """None if a person ended the game."""
    if match.outcome is None or match.outcome.ending is Ending.RESIGNED:
        return None
    return match.last_round


def _picture(words: Wording, match: MatchView, last: Round | None) -> Picture | None:
    """The table crowns whoever took it, so it is shown only if that is the game's winner, or nobody."""
    if match.outcome is None:
        return None
    if last and last.winner in (None, match.outcome.winner):
        return rounds.table_picture(words, last, match.last_kept)
    return _chart(words, match.story) if match.rounds_played else rounds.deal_picture(words)


def _chart(words: Wording, story: Story) -> Picture:
    wars = [len(played.wars) for played in story.rounds]
    alt = words.say("A chart of the chance to win, round by round, with the wars marked.")
    return Picture("chart.png", partial(pictures.draw_chart, story.chances, wars, story.turning_point), alt)


def _last_round(words: Wording, match: MatchView, last: Round) -> str | None:
    """An unfinished round is told as the ending, and nobody watched the last round of an abandoned game."""
    if match.abandoned:
        return None
    if last.result is Result.UNFINISHED:
        return rounds.reserves(words, last, match.last_kept)
    headline = rounds.headline(words, last, match.players)
    return quote(join_lines(headline, rounds.account(words, last, match.players, match.last_kept)))


def _verdict(words: Wording, match: MatchView) -> str:
    assert match.outcome
    if match.outcome.winner is None:
        return "🤝 " + words.say("It's a draw")
    winner = short_name(words, match.players, match.outcome.winner)
    if _ended_in_mid_war(match):
        return "🏆 " + words.say("{player} wins by knockout", player=winner)
    return "🏆 " + words.say("{player} wins", player=winner)


def _ended_in_mid_war(match: MatchView) -> bool:
    return match.last_round is not None and match.last_round.result is Result.UNFINISHED


def _why(words: Wording, match: MatchView) -> str:
    assert match.outcome
    replayed = match.fixture is not None and match.outcome.winner is None
    return join_lines(
        _ending(words, match),
        words.say("Nobody moved, so I played it out.") if match.abandoned else None,
        what_it_counts_for(words, match),
        words.say("I'll deal again for a winner.") if replayed else None,
    )


def what_it_counts_for(words: Wording, match: MatchView) -> str | None:
    if match.unranked in (Unranked.PRACTICE, Unranked.WALKOVER):
        return None
    if match.mode.has_choices and match.credit is Credit.LOSS_ONLY:
        return words.say("Before round {number}, only the loss counts.", number=FIRST_ROUND_THAT_RAISES)
    if not match.mode.has_choices and match.outcome and match.outcome.winner is not None:
        winner = short_name(words, match.players, match.outcome.winner)
        if match.credit is Credit.PLAIN_WIN:
            return words.say("{player} would have won anyway, so the win counts.", player=winner)
        if match.credit is Credit.LOSS_ONLY:
            return words.say("{player} would not have won, so only the loss counts.", player=winner)
    if match.credit is Credit.VOIDED:
        return words.say("An admin made it count for nobody.")
    if match.credit is not Credit.UNPLAYED:
        return None
    if match.abandoned:  # the line above has said why
        return words.say("It counts for nobody.")
    return words.say("Nobody moved, so it counts for nobody.")


def _ending(words: Wording, match: MatchView) -> str:
    assert match.outcome
    winner, ending = match.outcome
    if match.last_round and _ended_in_mid_war(match):
        return rounds.reason(words, match.last_round, match.players)
    fewer, more = sorted(match.cards)
    if ending is Ending.ROUND_LIMIT:
        return words.say("The round limit is reached, with the decks at {more}–{fewer}.", more=more, fewer=fewer)
    if winner is None:
        return words.say("Both have too few cards to flip, and neither has more.")
    loser = short_name(words, match.players, other(winner))
    if ending is Ending.RESIGNED:
        return words.say("{player} resigned.", player=loser)
    if ending is Ending.OUT_OF_CARDS:
        return words.say("{player} has no cards left.", player=loser)
    if more < HAND:
        return words.say("Both have too few cards to flip, so more cards wins: {more}–{fewer}.", more=more, fewer=fewer)
    return words.plural(
        "{player} has {n} card left, too few to flip three.",
        "{player} has {n} cards left, too few to flip three.",
        fewer,
        player=loser,
    )


def _achievements(words: Wording, match: MatchView) -> str | None:
    """The rarest first. Details has them all."""
    earned = [
        f"{MARKS[seat]}\u00a0{words.say(achievement.name)}"
        for achievement in sorted(ACHIEVEMENTS, key=lambda each: each.share)
        for seat in SEATS
        if achievement.key in match.earned[seat]
    ]
    if not earned:
        return None
    if len(earned) <= _MOST_ACHIEVEMENTS_NAMED:
        return "🎖️ " + words.say("Earned: {achievements}", achievements=", ".join(earned))
    named = earned[: _MOST_ACHIEVEMENTS_NAMED - 1]  # the count takes the last one's place
    return "🎖️ " + words.plural(
        "Earned: {achievements} and {n} other",
        "Earned: {achievements} and {n} others",
        len(earned) - len(named),
        achievements=", ".join(named),
    )


def _moments(words: Wording, match: MatchView, story: Story) -> str:
    return join_lines(_turning_point(words, story), _bloodiest(words, story), _comeback(words, match, story))


def _turning_point(words: Wording, story: Story) -> str | None:
    number = story.turning_point
    if story.victor is None or number is None:
        return None
    chances = story.chances_of(story.victor)
    before, after = words.percent(chances[number - 1]), words.percent(chances[number])
    return "📈 " + words.say(
        "Turning point: round {number}, from {before} to {after}", number=number, before=before, after=after
    )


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
    lowest = story.comeback(story.victor)
    if lowest is None or lowest >= _COMEBACK_WORTH_TELLING:
        return None
    player = words.seat(match.players, story.victor)
    return "🧗 " + words.say("{player} came back from {chance}", player=player, chance=words.percent(lowest))
