"""Why something about a tournament is refused: the cause, then the way on."""

from bot.core.languages import translatable

TOURNAMENT_HERE = translatable("A tournament is already on here: `/status` shows it. Open yours in another channel.")
SLOW_GAME_HERE = translatable("This thread belongs to a slow game. Open your tournament in its channel.")
TOURNAMENT_CLOSED = translatable("That sign-up has closed. `/tournament` opens another.")
TIME_IS_UP = translatable("Time is up. The podium follows the last game.")
TOURNAMENT_FULL = translatable(
    "This tournament is full, at {most} players. Open another with `/tournament` in another channel."
)
NOT_THE_OPENER = translatable("Only whoever opened this tournament, or a moderator, can start it. Ask one of them.")
TOO_FEW_ENTRANTS = translatable("A tournament needs two players. Wait for someone to press **Join or leave**.")
NEEDS_THREADS = translatable(
    "I can't make threads here, so {most} players is the limit. For more, use a text channel where I have"
    " Create Public Threads and Send Messages in Threads."
)
CANNOT_HOST = translatable(
    "To run a tournament here I need View Channel, Send Messages and Embed Links, and in a voice channel Connect."
    " Ask an admin, or use another channel."
)
CANNOT_HOST_OR_SEE = translatable(
    "I can't see this channel, so I can't run a tournament here. If I'm not in the member list, an admin can"
    " [add me](<{link}>). Otherwise I need View Channel, Send Messages and Embed Links."
)
CANNOT_CANCEL = translatable("Only whoever opened this tournament, or a moderator, can cancel it. You can leave it.")
FORFEITED_TWICE = translatable(
    "You have forfeited twice, so you can't rejoin this arena. Your points stand, and `/play` finds you another game."
)
NOT_ENTERED = translatable("You aren't in this tournament. Press **Join** to play.")
ONLY_AN_ARENA_HAS_MINUTES = translatable(
    "A knockout runs until one player is left. Leave out `minutes`, or pick `format:arena`."
)
NOT_STILL_IN = translatable(
    "You have no games left in this tournament, so there's nothing to withdraw from. `/status` shows it."
)
GAME_IS_DEALT = translatable("Your game is already dealt. To leave, [go to it]({link}) and use `/resign`.")
CANNOT_SCHEDULE = translatable(
    "Scheduling a tournament needs the Manage Messages permission. Ask a moderator, or leave out `day`, `time`"
    " and `weekly` to open one now."
)
ALREADY_SCHEDULED = translatable(
    "This channel already has a scheduled tournament: `/status` shows it. Call that off with `/end`, or use"
    " another channel."
)
STARTS_BY_ITSELF = translatable(
    "That tournament is scheduled, so it can't start early. To play now, open another with `/tournament`."
)
NEEDS_TIME = translatable("To schedule it I need a time too, as in `/tournament day:friday time:20:00`.")
TIME_IS_PAST = translatable(
    "That time has passed: it's {now} in this server's time zone, `{zone}`. Pick a later time or another day, as"
    " in `/tournament day:tomorrow time:20:00`."
)
