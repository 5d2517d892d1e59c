"""Why a challenge or a move is refused: the cause, then the way on."""

from bot.core.languages import translatable

# Challenges
SELF_CHALLENGE = translatable("You can't challenge yourself. Pick someone else, or pick me for a practice game.")
BOT_CHALLENGE = translatable("Other bots can't play. Pick a person, or pick me for a practice game.")
LEVEL_NEEDS_BOT = translatable("`level` says how well I play. Leave it out, or pick me as the opponent.")
LEVEL_NEEDS_TACTICS = translatable("`level` is only for Tactics. Leave it out, or pick Tactics.")
NOBODY_ELSE_HERE = translatable(
    "Only you and I are in this chat. Leave the opponent out to play me, or challenge them where you both are."
)
SLOW_NEEDS_THREAD = translatable(
    "A slow game needs a thread of its own, and I can't make one here. Use a server's text channel where I have"
    " Create Public Threads and Send Messages in Threads, or play live."
)
SLOW_THREADS_OFF = translatable(
    "A slow game needs a thread of its own, and this server has turned my threads off. Ask an admin, or play live."
)
ONE_GAME_HERE = translatable(
    "A game is on here, and there is room for only one. Accept again once it is over: the challenge lapses"
    " <t:{lapses}:R>."
)
NO_ROOM = translatable(
    "A game is on in this channel, and I can't give yours a thread. Accept again once that game is over: the"
    " challenge lapses <t:{lapses}:R>. Or close it, and `/challenge` in another channel."
)
THREADS_USED_UP = translatable(
    "Your game needs a thread, and Discord lets me make no more just now. Accept again <t:{again}:R>: the"
    " challenge lapses <t:{lapses}:R>."
)
THREAD_FAILED = translatable(
    "Your game needs a thread, and Discord didn't answer when I asked for one. Accept again in a moment: the"
    " challenge lapses <t:{lapses}:R>."
)
PLAYER_LACKS_THREADS = translatable(
    "This game needs a thread, and one of you lacks Send Messages in Threads here. Ask an admin, or play a live"
    " game in a free channel."
)
ALREADY_CHALLENGED = translatable("You two already have a challenge waiting. [Go to it]({link})")
ALREADY_LOOKING = translatable("You're already [looking for a game here]({link}). I'll ping you when it begins.")
CHALLENGED_FIRST = translatable("They have already challenged you. [Go to it]({link}) and press Accept.")
NOT_TAKING_CHALLENGES = translatable("That player isn't taking challenges. Pick someone else, or pick me.")
TOO_MANY_CHALLENGES = translatable(
    "You have {most} challenges waiting, which is the limit. Press **Withdraw** on one, or let one lapse."
)
OWN_CHALLENGE = translatable("Your challenge is still waiting for your opponent to accept. **Withdraw** takes it back.")
NOT_YOUR_CHALLENGE = translatable("That challenge isn't yours to answer. Make your own with `/challenge`.")
NOT_THE_CHALLENGER = translatable("Only whoever made a challenge can withdraw it. If it's to you, press **Decline**.")
CHALLENGE_LAPSED = translatable("That challenge has lapsed. Make a new one with `/challenge`.")
CHALLENGE_CLOSED = translatable("That challenge is closed. Make a new one with `/challenge`.")
CHALLENGE_TAKEN = translatable("Someone else has accepted that challenge. Make your own with `/challenge`.")
OPPONENT_ERASED = translatable("That player has erased their data. Find an opponent with `/challenge`.")
BANNED = translatable("This server's admins have banned you from playing here. Ask one of them.")
OPPONENT_BANNED = translatable("That player can't play on this server. Pick someone else, or pick me.")

# Games
NO_GAME = translatable("There's no game in this channel. Start one with `/challenge`.")
NOTHING_TO_END = translatable("There's nothing to call off here. For a game in a thread, type `/end` in that thread.")
ALREADY_OVER = translatable("That is already over, so I called nothing off. `/status` shows what is on now.")
UNREADABLE = translatable(
    "Something that I stored here is damaged, so it can't go on. A moderator can remove it with `/end`, and outside my"
    " servers your next game does."
)
GAME_ELSEWHERE = translatable("Your game is in another channel or a thread. [Go to it]({link})")
NOT_BEGUN = translatable(
    "No game has begun here: a challenge is still waiting for an answer. Use its buttons, or let it lapse."
)
NOT_A_PLAYER = translatable(
    "You aren't playing in this game. Watch it with `/status`, or start your own with `/challenge`."
)
NOT_YOUR_BUTTON = translatable(
    "That button is for this game's two players. Start a game of your own with `/challenge`."
)
ALREADY_FLIPPED = translatable(
    "You've already flipped this round. Wait for your opponent: I'll move for them if they're away."
)
ALREADY_CHOSEN = translatable("You're keeping {card} this round. A choice is final: wait for your opponent's.")
NOT_YOUR_ROW = translatable(
    "That row is your opponent's hand. Use the other: the top row is 🔵's, and the second is 🔶's."
)
ALREADY_SHARED = translatable("You've already shared that, so I haven't posted it again.")
SHARE_FAILED = translatable("Discord didn't take that, so it was not posted. Press **Share** again in a moment.")
NOTHING_TO_SHARE = translatable("Others can't look that up here, so I haven't posted it.")
NOT_YOUR_REVIEW = translatable("A review is for the game's own players. `/replay` shows you the game.")
NOT_YET_DEALT = translatable("You're in the tournament, and waiting for a game. I'll ping you when it is dealt.")
DAILY_GOES_ON = translatable(
    "You have no game here, and you can't resign a daily deal. Finish it with `/daily`, or just leave it."
)
DAILY_CLOSED = translatable("That deal has closed. `/daily` gives you today's.")
DAILY_STILL_SECRET = translatable(
    "That would give away a daily deal that can still be played. Ask again <t:{until}:R>, when it has closed in every"
    " time zone."
)
UNKNOWN_GAME = translatable("I can't find that finished game here. Pick one from the list, or open it from `/history`.")
BOT_RECORD = translatable("Bots have no stats or history. Pick a person, or leave `player` out to see your own.")
