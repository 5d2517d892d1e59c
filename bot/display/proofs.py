"""What lets a player check a deal: the commitment beforehand, and the secret afterwards."""

from bot.display.post import Field, join_lines, join_sentences
from bot.display.wording import Wording
from bot.models.views import MatchView
from engine import commitment


def commitment_field(words: Wording, promised: str | None) -> tuple[Field, ...]:
    """To players a commitment is a "code"."""
    return (Field("🔒 " + words.say("Code to check the deal later"), f"`{promised}`"),) if promised else ()


def secret_field(words: Wording, secret: str | None, salt: str | None) -> tuple[Field, ...]:
    if not secret:
        return ()
    revealed = join_lines(
        words.say("Secret: `{secret}`", secret=secret),
        salt and words.say("Salt: `{salt}`", salt=salt),
        words.say("Code (commitment): `{commitment}`", commitment=commitment(secret)),
    )
    return (Field("🔓 " + words.say("Check the deal"), revealed),)


def proof_fields(words: Wording, match: MatchView, file_name: str | None = None) -> tuple[Field, ...]:
    """The secret and how to check it, or only the commitment while the secret is hidden."""
    if not match.record:
        return commitment_field(words, match.commitment)
    heading = words.say("How to check")
    if not match.record.secret:
        return (Field(heading, words.say("This game was imported without its secret, so I can't prove its deal.")),)
    how = words.say(
        "The secret's SHA-256 is the code that was shown before the game. Number two fresh packs 0 to 103: clubs,"
        " diamonds, hearts, spades, each from 2 to A, and the same again. Sort the numbers by the SHA-256 of"
        " `secret:salt:number`. The first 52 are the left player's deck, top card first."
    )
    if file_name:
        how = join_sentences(how, words.say("`casualty-war replay {file}` checks it all.", file=file_name))
    return *secret_field(words, match.record.secret, match.salt), Field(heading, how)
