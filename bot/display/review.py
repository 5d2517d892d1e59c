"""A player's choices, marked. Each mark has a sign as well as a colour."""

from bot.display.post import Colour, Embed, Field, Post, bold, join_lines, join_paragraphs
from bot.display.wording import Wording, hand
from bot.languages import translatable
from bot.models.review import Judged, Review
from engine.review import Mark, Why

_SQUARES = {Mark.BEST: "🟩", Mark.FAIR: "🟨", Mark.POOR: "🟥"}
_SIGNS = {Mark.BEST: "✓", Mark.FAIR: "~", Mark.POOR: "✗"}
SYMBOLS = {mark: _SQUARES[mark] + _SIGNS[mark] for mark in Mark}
_MOST_ROUNDS_LISTED = 40  # with their cards; any more get only their marks
_REASONS = {
    Why.DODGES_WAR: translatable("Keeping {best} steers away from a war that was bad for you."),
    Why.SEEKS_WAR: translatable("Keeping {best} steers towards a war that was worth fighting."),
    Why.WINS_TOTALS: translatable("Keeping {best} and flipping {kept} gives you a better chance on the totals."),
    Why.STRONGER_IN_WAR: translatable("In a war the card you keep fights face up, and {best} is higher than {kept}."),
    Why.SAVES_HIGH_CARD: translatable(
        "With no war the card you keep is safe and returns to your hand, and {best} is higher than {kept}."
    ),
}


def review(words: Wording, reviewed: Review) -> Post:
    title = "🧭 " + words.say("Review")
    if not reviewed.choices:
        return Post(embeds=(Embed(title, words.say("You made no choice yourself in this game."), Colour.GREY),))
    listed, rest = reviewed.choices[:_MOST_ROUNDS_LISTED], reviewed.choices[_MOST_ROUNDS_LISTED:]
    description = join_paragraphs(
        tally(words, reviewed),
        join_lines(
            bold(words.say("Round by round")),
            *(_row(words, each) for each in listed),
            "".join(SYMBOLS[each.verdict.mark] for each in rest),
        ),
    )
    footer = words.say("Judged on what you could know at the time, not on how the cards fell.")
    if len(reviewed.choices) < reviewed.rounds_played:
        footer += " " + words.say("Rounds in which you did not choose are left out.")
    fields = (_costliest(words, reviewed.costliest),) if reviewed.costliest else ()
    return Post(embeds=(Embed(title, description, Colour.BLUE, fields, footer),))


def tally(words: Wording, reviewed: Review) -> str:
    """It is the key to the signs, too."""
    counts = {
        Mark.BEST: words.say("{number} best", number=reviewed.marked(Mark.BEST)),
        Mark.FAIR: words.say("{number} fair", number=reviewed.marked(Mark.FAIR)),
        Mark.POOR: words.say("{number} poor", number=reviewed.marked(Mark.POOR)),
    }
    return " · ".join(f"{_SIGNS[mark]} {count}" for mark, count in counts.items())


def _row(words: Wording, choice: Judged) -> str:
    kept, mark = hand([choice.kept]), choice.verdict.mark
    if mark is Mark.BEST:
        told = words.say("kept {kept}", kept=kept)
    else:
        told = words.say("kept {kept}, better {best}", kept=kept, best=hand([choice.better]))
    return f"{SYMBOLS[mark]} **{choice.number}** {told}"


def _costliest(words: Wording, choice: Judged) -> Field:
    why = choice.verdict.why
    kept, best = hand([choice.kept]), hand([choice.better])
    text = join_lines(
        words.say("Your hand: {cards}", cards=hand(choice.hand)),
        words.say("Theirs: {cards}", cards=hand(choice.rival_hand)),
        words.plural(
            "You kept {kept}. Keeping {best} was worth about {n} card more.",
            "You kept {kept}. Keeping {best} was worth about {n} cards more.",
            max(round(choice.verdict.cost), 1),
            kept=kept,
            best=best,
        ),
        words.say(_REASONS[why], kept=kept, best=best) if why else None,
    )
    return Field(words.say("Your costliest choice: round {number}", number=choice.number), text)
