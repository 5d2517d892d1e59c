"""What lets a player check a deal: the commitment beforehand, and the secret afterwards. To players it is a "code"."""

from bot.core.post import Button, Colour, Embed, Field, Post, join_lines, join_paragraphs
from bot.core.wording import Wording

_DIGITS_ON_SHOW = 16  # Details has them all


def code_footer(words: Wording, promised: str | None) -> str:
    """Return an embed's footer with the first digits of a deal's commitment, or nothing if there is none."""
    if not promised:
        return ""
    return "🔒 " + words.say("Code {digits}…", digits=promised[:_DIGITS_ON_SHOW])


def details_button(words: Wording, game_id: int) -> Button:
    return Button(words.say("Details"), "details", (game_id,))


def check_button(words: Wording) -> Button:
    return Button(words.say("How to check"), "how_to_check")


def proof_fields(words: Wording, promised: str | None, secret: str | None, salt: str | None) -> tuple[Field, ...]:
    """Return the field that gives a deal's commitment, `promised`, with its secret and salt if they may be shown."""
    if not promised:
        return ()
    if not secret:
        why = words.say(
            "It proves that the shuffle can't be changed. Its secret appears here once nobody can play this deal."
        )
        return (Field("🔒 " + words.say("Code to check the deal later"), join_lines(f"`{promised}`", why)),)
    salt_line = words.say("Salt: `{salt}`", salt=salt) if salt else None
    revealed = join_lines(
        words.say("Secret: `{secret}`", secret=secret),
        salt_line,
        words.say("Code (commitment): `{commitment}`", commitment=promised),
    )
    return (Field("🔓 " + words.say("Check the deal"), revealed),)


def proof(words: Wording, headline: str, promised: str, secret: str | None = None, salt: str | None = None) -> Post:
    """Return a message with a deal's commitment, its secret if given, and a button that says how to check them."""
    embed = Embed("", "", Colour.FELT, proof_fields(words, promised, secret, salt))
    return Post(headline, (embed,), (check_button(words),))


def how_to_check(words: Wording) -> Post:
    """Return the instructions for checking a deal, by hand or with the command line."""
    by_hand = words.say(
        "The secret's SHA-256 is the code that was shown before the game. Number two fresh packs 0 to 103: clubs,"
        " diamonds, hearts, spades, each from 2 to A, and the same again. Sort the numbers by the SHA-256 of"
        " `secret:salt:number`. The first 52 are 🔵's deck, top card first."
    )
    by_program = words.say("Or press **Download** in `/replay`, and give that file to `casualty-war replay`.")
    return Post(join_paragraphs(by_hand, by_program))
