"""Making and answering a challenge."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.people import Action
from bot.core.post import Render
from bot.core.refusals import OUTDATED, Refusal
from bot.discord_ui.actions import action_of, choices_of, is_click_in_private, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.live import store as live_store
from bot.discord_ui.permissions import bot_may_post, can_make_threads, require_member_may_post
from bot.discord_ui.registration import anywhere
from bot.discord_ui.sending.response import Response
from bot.games.boards import challenges, notices
from bot.games.commands import showing
from bot.games.commands.threads import accept_with_thread
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.match import AnyGame, Match
from bot.games.model.modes import MODE_NAMES, TACTICS, mode_named, usual_mode
from bot.games.model.origin import Friendly, Practice
from bot.games.model.refusals import BOT_CHALLENGE, NOBODY_ELSE_HERE, NOT_YOUR_CHALLENGE, OPPONENT_ERASED
from bot.games.model.terms import LEVELS, PACES, Pace, Terms
from bot.games.model.visible import match_view
from bot.games.service import challenging, lookup, moves, pairing
from bot.games.service.accepting import ThreadOptions
from bot.games.service.challenging import AlreadyChallenged
from bot.games.service.live_messages import ChallengeSource
from bot.games.store import matches, results
from bot.storage import members
from bot.storage.backend import StorageError
from engine.game import MAX_ROUNDS
from engine.opponents import Level


class Challenges(Cog):
    """The command and buttons that make a challenge, or answer one."""

    async def cog_load(self) -> None:
        """Add Challenge to the Apps menu of a user. A cog cannot declare such an entry with a decorator."""
        await super().cog_load()
        menu_entry = app_commands.ContextMenu(name="Challenge", callback=self.from_apps_menu)
        self.bot.tree.add_command(anywhere(menu_entry))

    @app_commands.command(description=_("Challenge someone to a game"))
    @app_commands.describe(
        opponent=_("Leave it out to play anyone, or pick me to practise"),
        rounds=_("Stop after this many rounds. Under 40, the game is unranked"),
        mode=_("In Tactics you choose a card each round. Leave it out for this server's mode"),
        pace=_("Live, unless you pick slow: a day for each move, in a thread"),
        level=_("How well I play Tactics. Captain, unless you pick another"),
    )
    @app_commands.choices(mode=choices_of(MODE_NAMES), pace=choices_of(PACES), level=choices_of(LEVELS))
    @anywhere
    async def challenge(
        self,
        interaction: discord.Interaction,
        opponent: discord.User | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] | None = None,
        mode: str | None = None,
        pace: str = Pace.LIVE.value,
        level: str | None = None,
    ) -> None:
        bot_level = Level(level) if level else None
        await self._challenge(interaction, opponent, rounds, mode, Pace(pace), bot_level)

    async def from_apps_menu(self, interaction: discord.Interaction, opponent: discord.User) -> None:
        """Challenge the user whose Apps menu was opened."""
        await self._challenge(interaction, opponent)

    @button("find_game")
    async def find_game(self, interaction: discord.Interaction) -> None:
        """Challenge anyone in this channel."""
        if is_click_in_private(interaction):
            require_member_may_post(interaction)
            if bot_may_post(interaction):
                await self._find_game_from_private(interaction)
                return
        await self._challenge(interaction, None)

    @button("find_game_in_parent")
    async def find_game_in_parent(self, interaction: discord.Interaction) -> None:
        """Challenge anyone in the channel that this thread belongs to, and answer with a link to the challenge."""
        if not isinstance(interaction.channel, discord.Thread):
            raise Refusal(OUTDATED)
        # The answer stays in the thread, so the token would not lead to the challenge's message.
        action = replace(action_of(interaction), channel_id=interaction.channel.parent_id, token=None)
        game = await self._challenge_anyone(action, ThreadOptions(can_make_thread=True))
        link = await lookup.link_to(self.db.read(), game)
        await self.replies.private(interaction, partial(challenges.looking_in_parent, link=link))
        await self.bot.live.repaint_soon(game.id)

    @button("play_bot")
    async def play_bot(self, interaction: discord.Interaction) -> None:
        await self._challenge(interaction, self.bot.user)

    @button("play_bot_at")
    async def play_bot_at(self, interaction: discord.Interaction, mode: str) -> None:
        """Challenge the bot in the mode that the button names."""
        await self._challenge(interaction, self.bot.user, mode=mode)

    @button("rematch")
    async def rematch(self, interaction: discord.Interaction, match_id: int) -> None:
        await self._rematch(interaction, match_id, step_up=False)

    @button("challenge_back")
    async def challenge_back(
        self, interaction: discord.Interaction, rival_id: int, challenged_id: int, mode: str, rounds: int, pace: Pace
    ) -> None:
        """Challenge whoever made a challenge that has lapsed. That is soon forgotten, so the button holds its terms."""
        action = action_of(interaction)
        if action.person.id != challenged_id:
            raise Refusal(NOT_YOUR_CHALLENGE)
        rival = await members.find(self.db.read(), action.guild_id, rival_id)
        if not rival:
            raise Refusal(OPPONENT_ERASED)
        terms = Terms(mode_named(mode), rounds or None, pace=pace)
        thread_options = ThreadOptions(can_make_threads(interaction))
        make = partial(challenging.challenge, self.db, action, rival, terms, Friendly(), thread_options)
        await self._make_and_show(interaction, make)

    @button("step_up")
    async def step_up(self, interaction: discord.Interaction, match_id: int) -> None:
        """Ask for a rematch at the bot's next level, or in the next mode."""
        await self._rematch(interaction, match_id, step_up=True)

    @button("accept")
    async def accept(self, interaction: discord.Interaction, challenge_id: int) -> None:
        """Accept a challenge and show its first board. The game gets a thread if it needs one."""
        accept = partial(challenging.accept, self.db, action_of(interaction), challenge_id)
        match = await accept_with_thread(self.bot, interaction, accept)
        if is_click_in_private(interaction):
            await showing.show_after_question(self.bot, interaction, match)
        else:
            await showing.show(self.bot, interaction, match)

    @button("decline")
    async def decline(self, interaction: discord.Interaction, challenge_id: int) -> None:
        closed = await challenging.decline(self.db, action_of(interaction), challenge_id)
        await showing.show(self.bot, interaction, closed)

    @button("withdraw")
    async def withdraw(self, interaction: discord.Interaction, challenge_id: int) -> None:
        closed = await challenging.decline(self.db, action_of(interaction), challenge_id, own_only=True)
        await showing.show(self.bot, interaction, closed)

    @button("close_offer")
    async def close(self, interaction: discord.Interaction, challenge_id: int) -> None:
        """Close a challenge from the private refusal that said it was in the way of a new one."""
        closed = await challenging.decline(self.db, action_of(interaction), challenge_id)
        await self.replies.private(interaction, ChallengeSource(closed).render, edit=True)
        await self.bot.live.repaint_soon(closed.id)

    @button("carry_on")
    async def carry_on(self, interaction: discord.Interaction, match_id: int) -> None:
        """Show the caller the practice game that they have chosen to keep, in place of starting another."""
        match, _seat = await moves.own_game_in_play(self.db.read(), action_of(interaction), match_id)
        await showing.show(self.bot, interaction, match)

    @button("replace_practice")
    async def replace_practice(
        self, interaction: discord.Interaction, match_id: int, mode: str, level: str, rounds: int, stamp: str = ""
    ) -> None:
        """Resign the caller's practice game, and offer a new one on the terms that the button holds."""
        game_mode = mode_named(mode)
        bot_level = Level(level) if level else None
        terms = Terms(game_mode, rounds or None, bot_level)
        challenge = await challenging.replace_practice(self.db, action_of(interaction), match_id, terms, stamp)
        await showing.show(self.bot, interaction, challenge)

    async def _challenge(
        self,
        interaction: discord.Interaction,
        opponent: discord.abc.User | None,
        rounds: int | None = None,
        mode: str | None = None,
        pace: Pace = Pace.LIVE,
        level: Level | None = None,
    ) -> None:
        """Make and show a challenge to a person, to the bot, or with no opponent to anyone."""
        action = action_of(interaction)
        is_alone_with_bot = interaction.context.dm_channel
        # A level alone says it all: Tactics, against the bot.
        if not opponent and (level or is_alone_with_bot):
            opponent = self.bot.user
        if level:
            default_mode = TACTICS
        else:
            settings = await members.settings(self.db.read(), action.guild_id)
            default_mode = usual_mode(settings)
        game_mode = mode_named(mode) if mode else default_mode
        terms = Terms(game_mode, rounds, level, pace)

        is_practice = opponent is not None and opponent == self.bot.user
        if opponent and opponent.bot and not is_practice:
            raise Refusal(BOT_CHALLENGE)
        if is_alone_with_bot and not is_practice:
            raise Refusal(NOBODY_ELSE_HERE)

        rival = person_of(opponent, interaction) if opponent else None
        origin = Practice() if is_practice else Friendly()
        thread_options = ThreadOptions(can_make_threads(interaction))
        make = partial(challenging.challenge, self.db, action, rival, terms, origin, thread_options)
        await self._make_and_show(interaction, make)

    async def _rematch(self, interaction: discord.Interaction, match_id: int, *, step_up: bool) -> None:
        """Make and show a challenge to a rematch. If both players have now asked for it, the game begins."""
        rematch = partial(challenging.rematch, self.db, action_of(interaction), match_id, step_up)
        make = partial(accept_with_thread, self.bot, interaction, rematch)
        await self._make_and_show(interaction, make, is_rematch=True)

    async def _make_and_show(
        self, interaction: discord.Interaction, make: Callable[[], Awaitable[AnyGame]], *, is_rematch: bool = False
    ) -> None:
        """Call `make` to save a challenge, and answer with it in a new message, or with the board if a game began."""
        game = await self._make_replacing_deleted(make)
        if isinstance(game, Match):
            await showing.show(self.bot, interaction, game, new_message=True)
            return

        source = ChallengeSource(game)
        render: Render = source.render
        if is_rematch and game.opponent:
            with suppress(StorageError):  # the challenge is saved, so it is shown even without the pair's score
                db = self.db.read()
                score = await results.score_between(db, game.place.guild_id, game.challenger.id, game.opponent.id)
                if score:
                    render = partial(challenges.invitation, challenge=source.view, score=score)
        showing.prefetch_avatars(self.bot, game)
        await self.bot.live.answer(interaction, source, render, new_message=True)

        if Response.to(interaction).forced_private:  # Discord showed it to nobody else, so nobody could accept it
            await challenging.close(self.db, game, ChallengeStatus.HIDDEN)  # its message will say why
        elif not game.opponent:
            note = await self._note_about_wait(game)
            if note:
                await self.replies.follow_up(interaction, note)

    async def _find_game_from_private(self, interaction: discord.Interaction) -> None:
        """Challenge anyone, for a press on a private message.

        It answers in private and posts by channel, since a public answer would look like a reply to a deleted message.
        """
        action = replace(action_of(interaction), token=None)  # the answer will not be the challenge's message
        thread_options = ThreadOptions(can_make_threads(interaction))
        game = await self._make_replacing_deleted(partial(self._challenge_anyone, action, thread_options))
        if isinstance(game, Match):
            await self.replies.private(interaction, partial(notices.go_to_board, match=match_view(game), live_id=None))
            await showing.post_board(self.bot, game)
        else:
            note = await self._note_about_wait(game)
            await self.replies.private(interaction, note or challenges.has_an_opponent)
            await showing.post_challenge(self.bot, interaction, game)

    async def _challenge_anyone(self, action: Action, thread_options: ThreadOptions) -> AnyGame:
        """Save a challenge to anyone in the server's usual mode, and return it, or the match if one begins at once."""
        settings = await members.settings(self.db.read(), action.guild_id)
        terms = Terms(usual_mode(settings))
        return await challenging.challenge(self.db, action, None, terms, Friendly(), thread_options)

    async def _note_about_wait(self, challenge: Challenge) -> Render | None:
        """Return a note that says what a challenge to anyone is waiting for, or None if its game is beginning."""
        db = self.db.read()
        pair = await pairing.pair_of(db, challenge)
        if pair and not pair.can_use_threads and await matches.playing_in(db, challenge.place.channel_id):
            return challenges.until_the_channel_is_free
        if not pair and await pairing.own_on_these_terms(db, challenge):  # or else it has just been dealt
            return challenges.while_you_wait
        return None

    async def _make_replacing_deleted(self, make: Callable[[], Awaitable[AnyGame]]) -> AnyGame:
        """Call `make`. If an earlier challenge blocks it, and that one's message is deleted, close it and call again.

        The bot is not told when a message is deleted, so this is when it looks.
        """
        try:
            return await make()
        except AlreadyChallenged as refusal:
            earlier = refusal.earlier
            message_id = await live_store.live_id(self.db.read(), earlier.id)
            if not message_id or earlier.place.is_outside_servers:
                raise
            if not await self.bot.channels.is_deleted(earlier.place.channel_id, message_id):
                raise
        await challenging.close(self.db, earlier, ChallengeStatus.SUPERSEDED)
        return await make()
