"""The words for each refusal: the cause, then the way on."""

from collections.abc import Iterable

from bot.display.post import Button, Post, join_lines
from bot.display.wording import Wording, hand
from bot.languages import translatable
from bot.models.refusal import Reason, Refusal
from engine import Card

WORDS = {
    Reason.SELF_CHALLENGE: translatable(
        "You can't challenge yourself. Pick someone else, or pick me for a practice game."
    ),
    Reason.BOT_CHALLENGE: translatable("Other bots can't play. Pick a person, or pick me for a practice game."),
    Reason.LEVEL_NEEDS_BOT: translatable("`level` says how well I play. Leave it out, or pick me as the opponent."),
    Reason.LEVEL_NEEDS_TACTICS: translatable("`level` is only for Tactics. Leave it out, or pick Tactics."),
    Reason.NOBODY_ELSE_HERE: translatable(
        "Only you and I are in this chat. Leave the opponent out to play me, or challenge them where you both are."
    ),
    Reason.SLOW_NEEDS_THREAD: translatable(
        "A slow game needs a thread of its own, and I can't make one here. Use a server's text channel where I have"
        " Create Public Threads and Send Messages in Threads, or play live."
    ),
    Reason.SLOW_THREADS_OFF: translatable(
        "A slow game needs a thread of its own, and this server has turned my threads off. Ask an admin, or play live."
    ),
    Reason.ONE_GAME_HERE: translatable(
        "A game is on here, and there is room for only one. Accept again once it is over: the challenge lapses"
        " <t:{lapses}:R>."
    ),
    Reason.NO_ROOM: translatable(
        "A game is on in this channel, and I can't give yours a thread. Accept again once that game is over: the"
        " challenge lapses <t:{lapses}:R>. Or close it, and `/challenge` in another channel."
    ),
    Reason.ALREADY_CHALLENGED: translatable("You two already have a challenge waiting. [Go to it]({link})"),
    Reason.CHALLENGED_FIRST: translatable("They have already challenged you. [Go to it]({link}) and press Accept."),
    Reason.NOT_TAKING_CHALLENGES: translatable("That player isn't taking challenges. Pick someone else, or pick me."),
    Reason.TOO_MANY_BLOCKS: translatable(
        "You block {most} people, which is the limit. Allow one again, or use `/block` with nobody named."
    ),
    Reason.CANNOT_BLOCK: translatable(
        "You can't block yourself or a bot. Pick someone else, or leave `player` out to block everybody."
    ),
    Reason.TOO_MANY_OFFERS: translatable(
        "You have {most} challenges waiting, which is the limit. Press **Withdraw** on one, or let one lapse."
    ),
    Reason.OWN_OFFER: translatable(
        "Your challenge is still waiting for your opponent to accept. **Withdraw** takes it back."
    ),
    Reason.NOT_YOUR_OFFER: translatable("That challenge isn't yours to answer. Make your own with `/challenge`."),
    Reason.NOT_THE_CHALLENGER: translatable(
        "Only whoever made a challenge can withdraw it. If it's to you, press **Decline**."
    ),
    Reason.OFFER_LAPSED: translatable("That challenge has lapsed. Make a new one with `/challenge`."),
    Reason.OFFER_CLOSED: translatable("That challenge is closed. Make a new one with `/challenge`."),
    Reason.OFFER_TAKEN: translatable("Someone else has accepted that challenge. Make your own with `/challenge`."),
    Reason.OPPONENT_ERASED: translatable("That player has erased their data. Find an opponent with `/challenge`."),
    Reason.NO_GAME: translatable("There's no game in this channel. Start one with `/challenge`."),
    Reason.NOTHING_TO_END: translatable(
        "There's nothing to call off here. For a game in a thread, type `/end` in that thread."
    ),
    Reason.GAME_ELSEWHERE: translatable("Your game is in another channel or a thread. [Go to it]({link})"),
    Reason.NOT_BEGUN: translatable(
        "No game has begun here: a challenge is still waiting for an answer. Use its buttons, or let it lapse."
    ),
    Reason.NOT_A_PLAYER: translatable(
        "You aren't playing in this game. Watch it with `/status`, or start your own with `/challenge`."
    ),
    Reason.NOT_YOUR_BUTTON: translatable(
        "That button is for this game's two players. Start a game of your own with `/challenge`."
    ),
    Reason.ALREADY_FLIPPED: translatable(
        "You've already flipped this round. Wait for your opponent: I'll move for them if they're away."
    ),
    Reason.ALREADY_CHOSEN: translatable(
        "You're keeping {card} this round. A choice is final: wait for your opponent's."
    ),
    Reason.NOT_YOUR_ROW: translatable(
        "That row is your opponent's hand. Use the other: the top row is 🔵's, and the second is 🔶's."
    ),
    Reason.NOT_YOUR_REVIEW: translatable("A review is for the game's own players. `/replay` shows you the game."),
    Reason.DAILY_USED: translatable("You've had your attempt at today's deal. The next deal comes <t:{next}:R>."),
    Reason.DAILY_GOES_ON: translatable(
        "You have no game here, and you can't resign a daily deal. Finish it with `/daily`, or just leave it."
    ),
    Reason.DAILY_CLOSED: translatable("That deal has closed. `/daily` gives you today's."),
    Reason.DAILY_STILL_SECRET: translatable(
        "That would give away a daily deal that can still be played. Ask again <t:{until}:R>, when it has closed."
    ),
    Reason.CANNOT_VOID_DAILY: translatable(
        "The daily deal counts everywhere, so no server can void it. `/moderate ban` takes a player off your"
        " leaderboards."
    ),
    Reason.NO_FINISHED_GAME: translatable("No game has finished here yet. Start one with `/challenge`."),
    Reason.UNKNOWN_GAME: translatable(
        "I can't find that finished game here. Pick one from the list, or open it from `/history`."
    ),
    Reason.BOT_RECORD: translatable(
        "Bots have no stats or history. Pick a person, or leave `player` out to see your own."
    ),
    Reason.FILE_UNDER_WAY: translatable("I'm still making your file. It will appear here as soon as it's ready."),
    Reason.TOURNAMENT_HERE: translatable(
        "A tournament is already on here: `/status` shows it. Open yours in another channel."
    ),
    Reason.SLOW_GAME_HERE: translatable("This thread belongs to a slow game. Open your tournament in its channel."),
    Reason.TOURNAMENT_CLOSED: translatable("That sign-up has closed. `/tournament` opens another."),
    Reason.TOURNAMENT_FULL: translatable(
        "This tournament is full, at {most} players. Open another with `/tournament` in another channel."
    ),
    Reason.NOT_THE_OPENER: translatable(
        "Only whoever opened this tournament, or a moderator, can start it. Ask one of them."
    ),
    Reason.TOO_FEW_ENTRANTS: translatable(
        "A tournament needs two players. Wait for someone to press **Join or leave**."
    ),
    Reason.NEEDS_THREADS: translatable(
        "I can't make threads here, so {most} players is the limit. For more, use a text channel where I have"
        " Create Public Threads and Send Messages in Threads."
    ),
    Reason.CANNOT_HOST: translatable(
        "To run a tournament here I need View Channel, Send Messages and Embed Links, and in a voice channel Connect."
        " Ask an admin, or use another channel."
    ),
    Reason.CANNOT_HOST_OR_SEE: translatable(
        "I can't see this channel, so I can't run a tournament here. If I'm not in the member list, an admin can"
        " [add me](<{link}>). Otherwise I need View Channel, Send Messages and Embed Links."
    ),
    Reason.CANNOT_CANCEL: translatable(
        "Only whoever opened this tournament, or a moderator, can cancel it. To leave it, press **Join or leave**."
    ),
    Reason.NOT_STILL_IN: translatable(
        "You have no games left in this tournament, so there's nothing to withdraw from. `/status` shows it."
    ),
    Reason.GAME_IS_DEALT: translatable("Your game is already dealt. To leave, [go to it]({link}) and use `/resign`."),
    Reason.NOT_YET_DEALT: translatable("Your tournament game isn't dealt yet. I'll ping you when it is."),
    Reason.CANNOT_SCHEDULE: translatable(
        "Scheduling a tournament needs the Manage Messages permission. Ask a moderator, or leave out `day`, `time`"
        " and `weekly` to open one now."
    ),
    Reason.ALREADY_SCHEDULED: translatable(
        "This channel already has a scheduled tournament: `/status` shows it. Call that off with `/end`, or use"
        " another channel."
    ),
    Reason.STARTS_BY_ITSELF: translatable(
        "That tournament is scheduled, so it can't start early. To play now, open another with `/tournament`."
    ),
    Reason.WHICH_TO_END: translatable(
        "I called nothing off. For a game in a thread, type `/end` in that thread. For the scheduled tournament, press"
        " **Cancel** on its sign-up, which `/status` shows."
    ),
    Reason.NEEDS_TIME: translatable("To schedule it I need a time too, as in `/tournament day:friday time:20:00`."),
    Reason.UNREADABLE_TIME: translatable(
        "I can't read that time. Type it like `20:00`, `8pm` or `20h30`, with no date or time zone: `day` picks the"
        " day, and `/settings` has the server's `timezone`."
    ),
    Reason.AMBIGUOUS_TIME: translatable(
        "`{hour}` could be by day or by night. Type `{hour}am` or `{hour}pm`, or use the 24-hour clock, as in `20:00`."
    ),
    Reason.TIME_IS_PAST: translatable(
        "That time has passed: it's {now} in this server's time zone, `{zone}`. Pick a later time or another day, as"
        " in `/tournament day:tomorrow time:20:00`."
    ),
    Reason.UNKNOWN_TIMEZONE: translatable(
        "I can't tell which time zone that is. Type a large city near you and pick from the list, as in"
        " `Europe/Berlin` or `New York`."
    ),
    Reason.CANNOT_ANNOUNCE_THERE: translatable(
        "I can only announce in a text channel of this server that I can see, so nothing is saved. Give me View"
        " Channel and Send Messages there, or pick another."
    ),
    Reason.CANNOT_CHECK_CHANNEL: translatable(
        "Discord didn't answer when I asked about that channel, so nothing is saved. Try again in a moment."
    ),
    Reason.NEEDS_ADMINISTRATOR: translatable(
        "A role can carry permissions, so only an Administrator may set `champion_role`. Nothing is saved: ask one of"
        " them."
    ),
    Reason.CANNOT_GIVE_ROLE: translatable(
        "Nobody can hand out that role: it's everybody's, or Discord manages it for a bot, an integration or boosters."
        " Make a role for the champions, and pick that."
    ),
    Reason.BANNED: translatable("This server's admins have banned you from playing here. Ask one of them."),
    Reason.OPPONENT_BANNED: translatable("That player can't play on this server. Pick someone else, or pick me."),
    Reason.CANNOT_BAN: translatable("You can't ban a bot. Pick a person."),
    Reason.NOT_BANNED: translatable("That person isn't banned here. Pick one who is, or paste their user id."),
    Reason.NOTHING_TO_VOID: translatable("That game already counts for nobody. Pick another from the list."),
    Reason.ALREADY_RESET: translatable(
        "The leaderboards have been reset since I asked. To reset them again, use `/moderate reset`."
    ),
    Reason.SERVERS_ONLY: translatable(
        "That works only on a server that I've been added to. `/help` says what works here."
    ),
    Reason.NEEDS_MANAGE_MESSAGES: translatable(
        "`/end` needs the Manage Messages permission. Ask a moderator, or `/resign` if the game is yours."
    ),
    Reason.NEEDS_MANAGE_SERVER: translatable("That needs the Manage Server permission. Ask an admin."),
    Reason.TOO_FAST: translatable("That's too many commands at once. Wait a few seconds, then carry on."),
    Reason.STILL_WORKING: translatable(
        "I'm still working on what you asked for just now. Try again in a moment: your games carry on as usual."
    ),
    Reason.NOT_ALLOWED: translatable("You can't use that here. Ask an admin, or see `/help` for what you can do."),
    Reason.COOLDOWN: translatable("You've only just used that. Try again in {seconds} s."),
    Reason.OUTDATED: translatable("I don't know that command or button. Reload Discord, then see `/help`."),
    Reason.BAD_OPTION: translatable("I can't use that value. Pick one that Discord offers as you type the command."),
    Reason.NOT_SAVED: translatable(
        "I couldn't reach my database, so that did not count. Nothing is lost: try again in a moment."
    ),
    Reason.MAYBE_SAVED: translatable(
        "I lost touch with my database and can't tell if that counted. Check with `/status` in a moment."
    ),
    Reason.HALF_ERASED: translatable(
        "I lost touch with my database halfway: you have left some of your games, but your data is still there. Press"
        " **Erase everything** again in a moment."
    ),
    Reason.BROKEN: translatable(
        "Something went wrong on my side, and I've logged it. Your game is safe: see `/status`."
    ),
}

PERMISSIONS = {
    "view_channel": translatable("View Channel"),
    "send_messages": translatable("Send Messages"),
    "send_messages_in_threads": translatable("Send Messages in Threads"),
    "embed_links": translatable("Embed Links"),
    "connect": translatable("Connect"),
}


def refusal(words: Wording, refused: Refusal) -> Post:
    blanks = {name: hand([value]) if isinstance(value, Card) else value for name, value in refused.details.items()}
    text = words.say(WORDS[refused.reason], **blanks)
    if refused.reason in (Reason.ALREADY_CHALLENGED, Reason.CHALLENGED_FIRST):
        # The challenge's own message, with its buttons, may have been deleted.
        return Post(text, buttons=(Button(words.say("Close that challenge"), "close_offer", (str(blanks["offer"]),)),))
    return Post(text)


def without_download(words: Wording, post: Post) -> Post:
    if not post.download:
        return post
    note = words.say("Discord won't let me upload the file on this server. Ask me for it on another, or try later.")
    return post._replace(content=join_lines(post.content, "⚠️ " + note), download=None)


def cannot_see(words: Wording, invite_link: str) -> str:
    return "⚠️ " + words.say(
        "I can't see this channel, so I can't post the moves that I make for you. If I'm not in the member list, an"
        " admin can [add me](<{link}>). Otherwise I need **View Channel** and **Send Messages**.",
        link=invite_link,
    )


def cannot_post(words: Wording, missing: Iterable[str]) -> str:
    if names := ", ".join(f"**{words.say(PERMISSIONS[each])}**" for each in missing):
        return "⚠️ " + words.say(
            "Without {permissions} here I can't show the moves that I make for you. The game still works by"
            " command, and `/status` shows it.",
            permissions=names,
        )
    return "⚠️ " + words.say(
        "Discord wouldn't let me post here, so you may have missed a move. Please check my permissions."
    )
