"""Every query, gathered around one list of writes."""

from bot.storage.backend import Reader, Write
from bot.storage.boards import BoardQueries
from bot.storage.champions import ChampionQueries
from bot.storage.daily import DailyQueries
from bot.storage.lookups import Lookups
from bot.storage.manners import MannersQueries
from bot.storage.matches import MatchQueries
from bot.storage.moderation import ModerationQueries
from bot.storage.people import PeopleQueries
from bot.storage.player_games import PlayerGameQueries
from bot.storage.ratings import RatingQueries
from bot.storage.records import RecordQueries
from bot.storage.tournaments import TournamentQueries
from bot.storage.upkeep import UpkeepQueries


class Transaction:
    """Its reads do not see its own writes, which wait for the commit."""

    def __init__(self, reader: Reader, lookups: Lookups | None = None) -> None:
        self.writes: list[Write] = []
        lookups = lookups or Lookups(reader)
        self.matches = MatchQueries(reader, self.writes, lookups)
        self.boards = BoardQueries(reader, self.writes, lookups)
        self.daily = DailyQueries(reader, self.writes)
        self.champions = ChampionQueries(reader, self.writes)
        self.manners = MannersQueries(reader, self.writes)
        self.moderation = ModerationQueries(reader, self.writes)
        self.people = PeopleQueries(reader, self.writes)
        self.player_games = PlayerGameQueries(reader, self.writes)
        self.ratings = RatingQueries(reader, self.writes)
        self.records = RecordQueries(reader, self.writes)
        self.tournaments = TournamentQueries(reader, self.writes)
        self.upkeep = UpkeepQueries(reader, self.writes)
