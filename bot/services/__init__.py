"""What people and clocks do. Each action is one transaction, committed before anybody hears of it."""

import secrets
from collections.abc import Callable

from bot.services.boards import Boards
from bot.services.champions import Crownings
from bot.services.clock import Clock
from bot.services.daily import Daily
from bot.services.deadlines import Deadlines
from bot.services.manners import Blocks
from bot.services.matches import Matches
from bot.services.moderation import Moderation
from bot.services.offers import Offers
from bot.services.operator import Operator
from bot.services.pairings import Pairings
from bot.services.privacy import Privacy
from bot.services.records import Records
from bot.services.servers import Servers
from bot.services.tournaments import Tournaments
from bot.storage.database import Database


def secure_secret() -> str:
    return secrets.token_hex(32)


class Services:
    def __init__(self, db: Database, clock: Clock, new_secret: Callable[[], str] = secure_secret) -> None:
        self.clock = clock
        self.offers = Offers(db, clock, new_secret)
        self.blocks = Blocks(db, clock, new_secret)
        self.matches = Matches(db, clock, new_secret)
        self.daily = Daily(db, clock, new_secret)
        self.deadlines = Deadlines(db, clock, new_secret)
        self.boards = Boards(db, clock, new_secret)
        self.pairings = Pairings(db, clock, new_secret)
        self.records = Records(db, clock, new_secret)
        self.tournaments = Tournaments(db, clock, new_secret)
        self.crownings = Crownings(db, clock, new_secret)
        self.servers = Servers(db, clock, new_secret)
        self.moderation = Moderation(db, clock, new_secret)
        self.operator = Operator(db, clock, new_secret)
        self.privacy = Privacy(db, clock, new_secret)
