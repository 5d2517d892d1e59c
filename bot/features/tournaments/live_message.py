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
    kind = store.KIND

    def __init__(self, progress: Knockout | Arena) -> None:
        tournament = progress.tournament
        super().__init__(tournament.id, tournament.version, tournament.place, is_over=tournament.is_over)
        self.is_waited_for = not tournament.is_over
        self.view = tournament_view(progress)
        self._progress = progress
        if tournament.is_arena and tournament.salt:
            self.seconds_between_edits = _ARENA_EDIT_SECONDS

    @classmethod
    async def load(cls, db: Reader, source_id: int) -> "TournamentSource | None":
        tournament = await store.by_id(db, source_id)
        return cls(await store.load_progress(db, tournament)) if tournament else None

    @property
    def as_posted(self) -> PostedMessage:
        return PostedMessage(Role.OVERVIEW, version=self.version)

    def render(self, words: Wording) -> Post:
        return (
            arena_views.overview(words, self.view) if self.view.is_arena else knockout_views.overview(words, self.view)
        )

    def last_word(self, words: Wording, link: str) -> Post:
        write = arena_views.last_word if self.view.is_arena else knockout_views.last_word
        return write(words, self.view, link)

    def summary_row(self, user_id: int, link: str) -> LazyText | None:
        progress = self._progress
        if self.has_signed_up(user_id):
            state: LazyText = partial(notices.has_joined, event=self.view)
        elif isinstance(progress, Arena) and (standing := progress.standing_of(user_id)):
            is_waiting = progress.is_waiting(user_id)
            state = partial(
                arena_views.own_place, event=self.view, standing=standing, table_link=link, is_waiting=is_waiting
            )
        elif isinstance(progress, Knockout) and (pairing := progress.next_pairing_of(user_id)):
            state = partial(knockout_views.own_place, field=pairing.field)
        else:
            return None
        return partial(notices.summary, event=self.view, link=link, state=state)

    def messages_to_retire(self, messages: MessageSet) -> list[PostedMessage]:
        """Return every message but the live one and, while people can join, the newest call to do so."""
        calls = [each for each in messages.messages if each.role is Role.CALL_NOTICE]
        kept = calls[-1:] if self.view.takes_entrants else []
        return [each for each in super().messages_to_retire(messages) if each not in kept]

    async def abandon(self, tx: Transaction) -> None:
        tournament = await service.load(tx, self.id)
        await service.call_off(tx, tournament._replace(announced=True))  # its channel is gone, so nobody can be told

    async def try_again(self, tx: Transaction) -> None:
        await service.wake(tx, await service.load(tx, self.id))

    def has_game(self, match: Match) -> bool:
        return isinstance(match.origin, Fixture) and match.origin.tournament_id == self.id

    def has_signed_up(self, user_id: int) -> bool:
        return self.view.phase is Phase.OPEN and user_id in self.view.entrants

    def own_copy(self, words: Wording, user_id: int) -> Post:
        """Return the message, but for somebody who is in it, with no call to join, and with word of any wait."""
        post = self.render(words)
        if self._progress.is_waiting(user_id):
            headline = "⏳ " + words.say(NOT_YET_DEALT)
        elif self._progress.game_of(user_id):
            headline = words.say("Under way")
        else:
            return post
        join = views.join_button(words, self.view)
        buttons = tuple(each for each in post.buttons if each != join)
        return post._replace(content=join_lines(views.own_name(words, self.view), headline), buttons=buttons)

    def resign_option(self) -> Question:
        return notices.withdraw_question(self.view)

    def cost_of_calling_off(self, words: Wording) -> str:
        return notices.cost_of_calling_off(words, self.view)

    async def call_off(self, tx: Transaction) -> None:
        await service.call_off(tx, await service.load(tx, self.id))

    def summary(self, words: Wording, link: str) -> str:
        return notices.summary(words, self.view, link)


async def tournaments_in(db: Reader, channel_id: int) -> list[TournamentSource]:
    found = await store.active_in(db, channel_id) or await store.unseen_in(db, channel_id, since=db.now - DAY)
    return [TournamentSource(await store.load_progress(db, tournament)) for tournament in found]


async def tournaments_awaited(db: Reader, action: Action) -> list[TournamentSource]:
    entered = await store.active_with(db, action.person.id)
    here = [each for each in entered if each.phase is Phase.RUNNING and each.place.guild_id == action.guild_id]
    under_way = [await store.load_progress(db, each) for each in here]
    return [TournamentSource(each) for each in under_way if each.is_waiting(action.person.id)]


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    lines = []
    for tournament in await store.active_with(db, action.person.id):
        event = TournamentSource(await store.load_progress(db, tournament))
        if line := event.summary_row(action.person.id, event.place.link(await live_store.live_id(db, event.id))):
            lines.append(line)
    return lines


async def board_heading(db: Reader, match: MatchView) -> LazyText | None:
    fixture = match.origin
    if not isinstance(fixture, Fixture) or not (messages := await live_store.find(db, fixture.tournament_id)):
        return None
    overview = link(messages.guild_id, messages.channel_id, messages.live_id)
    if size := await store.size_of_knockout(db, fixture.tournament_id):
        field = field_of(fixture.pairing, size)
        title = field == FINAL and match.outcome is not None and await _has_champion(db, fixture.tournament_id)
        return partial(knockout_views.board_heading, match=match, field=field, bracket_link=overview, gave_title=title)
    if match.status is not Status.PLAYING and (event := await TournamentSource.load(db, fixture.tournament_id)):
        return partial(arena_views.last_heading, match=match, event=event.view, table_link=overview)
    return partial(arena_views.heading_in_play, table_link=overview)


async def _has_champion(db: Reader, tournament_id: int) -> bool:
    """Return whether somebody has the title, or will once the tournament's job has seen its last result."""
    if not (tournament := await store.by_id(db, tournament_id)):
        return False
    if tournament.phase is Phase.RUNNING:
        return bool((await store.load_progress(db, tournament)).champions(db.now))
    return tournament.champion_id is not None


async def stats_note(db: Reader, guild_id: int, user_id: int) -> StatsNote | None:
    titles = await store.count_titles(db, guild_id, user_id)
    return StatsNote(partial(views.titles_line, titles=titles)) if titles else None
