"""A tournament as a live message, and what it adds to the answers of other commands."""

from functools import partial

from bot.core.clock import DAY
from bot.core.people import Action
from bot.core.places import link
from bot.core.post import Post, join_lines
from bot.core.questions import Question
from bot.core.wording import LazyText, Wording
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.features.tournaments import arena_views, knockout_views, notices, service, store, views
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import FINAL, Knockout, field_of
from bot.features.tournaments.model import Phase
from bot.features.tournaments.views import tournament_view
from bot.games.hooks import ChannelTournament
from bot.games.model.achievements import StatsNote
from bot.games.model.match import Match, Status
from bot.games.model.origin import Fixture
from bot.games.model.refusals import NOT_YET_DEALT
from bot.games.model.visible import MatchView
from bot.storage.database import Reader, Transaction

_ARENA_EDIT_SECONDS = 5


class TournamentSource(ChannelTournament):
    """A tournament as it was stored at one moment, for its live message and for the commands of games."""

    kind = store.KIND

    def __init__(self, progress: Knockout | Arena) -> None:
        tournament = progress.tournament
        super().__init__(tournament.id, tournament.version, tournament.place, is_over=tournament.is_over)
        self.is_waited_for = not tournament.is_over
        self.view = tournament_view(progress)
        self._progress = progress
        if tournament.is_arena and tournament.salt:  # once it has started, every game changes its table
            self.seconds_between_edits = _ARENA_EDIT_SECONDS

    @classmethod
    async def load(cls, db: Reader, source_id: int) -> "TournamentSource | None":
        """Return the source of the tournament with this id, or None if that is gone or cannot be read."""
        tournament = await store.by_id(db, source_id)
        if not tournament:
            return None
        return cls(await store.load_progress(db, tournament))

    @property
    def as_posted(self) -> PostedMessage:
        """Return what to store about a message once it shows this version of the tournament."""
        return PostedMessage(Role.OVERVIEW, version=self.version)

    def render(self, words: Wording) -> Post:
        """Return the tournament's own message: its sign-up, bracket or table."""
        if self.view.is_arena:
            return arena_views.overview(words, self.view)
        return knockout_views.overview(words, self.view)

    def announcement(self, words: Wording, link: str) -> Post:
        """Return the post that says who has won the finished tournament. `link` leads to its own message."""
        if self.view.is_arena:
            return arena_views.announcement(words, self.view, link)
        return knockout_views.announcement(words, self.view, link)

    def summary(self, words: Wording, link: str) -> str:
        """Return the line about the tournament that `/play` shows to somebody who is not in it."""
        return notices.summary(words, self.view, link)

    def summary_row(self, user_id: int, link: str) -> LazyText | None:
        """Return a line about the tournament and how this person stands in it, or None if they have no place in it."""
        own_state = self._own_state(user_id, link)
        if not own_state:
            return None
        return partial(notices.summary, view=self.view, link=link, own_state=own_state)

    def _own_state(self, user_id: int, link: str) -> LazyText | None:
        """Return the words for this person's place: in the sign-up, an arena's table or a knockout's bracket."""
        progress = self._progress
        if self.has_signed_up(user_id):
            return partial(notices.you_have_joined, view=self.view)
        if isinstance(progress, Knockout):
            pairing = progress.next_pairing_of(user_id)
            if not pairing:
                return None
            return partial(knockout_views.own_place, field=pairing.field)
        standing = progress.standing_of(user_id)
        if not standing:
            return None
        is_waiting = progress.is_waiting(user_id)
        return partial(arena_views.own_place, view=self.view, standing=standing, table_link=link, is_waiting=is_waiting)

    def messages_to_retire(self, messages: MessageSet) -> list[PostedMessage]:
        """Return every message but the live one and, while people can join, the newest call to do so."""
        calls = [message for message in messages.messages if message.role is Role.CALL_NOTICE]
        kept = calls[-1:] if self.view.takes_entrants else []
        return [message for message in super().messages_to_retire(messages) if message not in kept]

    async def abandon(self, tx: Transaction) -> None:
        """Call the tournament off with no announcement: its channel is gone, so nobody can be told."""
        tournament = await service.load(tx, self.id)
        await service.call_off(tx, tournament._replace(announced=True))

    async def try_again(self, tx: Transaction) -> None:
        """Give the posts that Discord has refused for this tournament one more try."""
        await service.save_and_retry(tx, await service.load(tx, self.id))

    async def call_off(self, tx: Transaction) -> None:
        """Call off the tournament, as it is stored now, and its games in play."""
        await service.call_off(tx, await service.load(tx, self.id))

    def has_game(self, match: Match) -> bool:
        """Return whether the match is one of this tournament's games."""
        return isinstance(match.origin, Fixture) and match.origin.tournament_id == self.id

    def has_signed_up(self, user_id: int) -> bool:
        """Return whether this person has entered the tournament, and it has not started."""
        return self.view.phase is Phase.OPEN and user_id in self.view.entrants

    def own_copy(self, words: Wording, user_id: int) -> Post:
        """Return the tournament's message as `/status` shows it to this person.

        For somebody who is playing in it, or waiting to, the headline says so and there is no Join button.
        """
        post = self.render(words)
        if self._progress.is_waiting(user_id):
            headline = "⏳ " + words.say(NOT_YET_DEALT)
        elif self._progress.game_of(user_id):
            headline = words.say("Under way")
        else:
            return post
        join_button = views.join_button(words, self.view)
        buttons = tuple(button for button in post.buttons if button != join_button)
        return post._replace(content=join_lines(views.custom_name(words, self.view), headline), buttons=buttons)

    def resign_option(self) -> Question:
        """Return the question for somebody who is between games, and wants to leave the tournament."""
        return notices.withdraw_question(self.view)

    def cost_of_calling_off(self, words: Wording) -> str:
        """Say what would be lost by calling the tournament off."""
        return notices.cost_of_calling_off(words, self.view)


async def tournaments_in(db: Reader, channel_id: int) -> list[TournamentSource]:
    """Return the channel's tournaments that are on, or else one of the last day whose end the bot could not post."""
    tournaments = await store.active_in(db, channel_id)
    if not tournaments:
        tournaments = await store.refused_in(db, channel_id, since=db.now - DAY)
    return [TournamentSource(await store.load_progress(db, tournament)) for tournament in tournaments]


async def tournaments_awaited(db: Reader, action: Action) -> list[TournamentSource]:
    """Return the tournaments on this server in which the caller waits for their next game."""
    awaited = []
    for tournament in await store.active_with(db, action.person.id):
        if tournament.phase is Phase.RUNNING and tournament.place.guild_id == action.guild_id:
            progress = await store.load_progress(db, tournament)
            if progress.is_waiting(action.person.id):
                awaited.append(TournamentSource(progress))
    return awaited


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    """Return a line for each tournament in which the caller has a place, on any server, for `/games` and `/play`."""
    rows = []
    for tournament in await store.active_with(db, action.person.id):
        source = TournamentSource(await store.load_progress(db, tournament))
        message_id = await live_store.live_id(db, tournament.id)
        if row := source.summary_row(action.person.id, tournament.place.link(message_id)):
            rows.append(row)
    return rows


async def board_heading(db: Reader, match: MatchView) -> LazyText | None:
    """Return the line to put above the board of a tournament's game, or None for any other game.

    It links to the bracket or table, and once the game is over says what follows for its players.
    """
    fixture = match.origin
    if not isinstance(fixture, Fixture):
        return None
    messages = await live_store.find(db, fixture.tournament_id)
    if not messages:
        return None
    overview_link = link(messages.guild_id, messages.channel_id, messages.live_id)

    if knockout_size := await store.size_of_knockout(db, fixture.tournament_id):
        field = field_of(fixture.pairing, knockout_size)
        gave_title = False
        if field == FINAL and match.outcome is not None:
            gave_title = await _has_champion(db, fixture.tournament_id)
        return partial(
            knockout_views.board_heading, match=match, field=field, bracket_link=overview_link, gave_title=gave_title
        )

    if match.status is not Status.PLAYING:
        arena = await TournamentSource.load(db, fixture.tournament_id)
        if arena:
            return partial(arena_views.heading_after_game, match=match, view=arena.view, table_link=overview_link)
    return partial(arena_views.heading_in_play, table_link=overview_link)


async def _has_champion(db: Reader, tournament_id: int) -> bool:
    """Return whether somebody has the title, or will once the tournament's job has seen its last result."""
    tournament = await store.by_id(db, tournament_id)
    if not tournament:
        return False
    if tournament.phase is Phase.RUNNING:
        progress = await store.load_progress(db, tournament)
        return bool(progress.champions(db.now))
    return tournament.champion_id is not None


async def stats_note(db: Reader, guild_id: int, user_id: int) -> StatsNote | None:
    """Return the line of `/stats` that counts a player's titles on this server, or None if they have none."""
    titles = await store.count_titles(db, guild_id, user_id)
    if not titles:
        return None
    return StatsNote(partial(views.titles_line, titles=titles))
