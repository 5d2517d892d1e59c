"""Each month's champions: announcing them once, and keeping a role with the latest."""

from bot.models.champions import SETTLE_SECONDS, Ceremony, Champions, Crowning, Holder, month_after, settled_at
from bot.models.people import Action, Person
from bot.models.ranking import Period
from bot.models.settings import Settings
from bot.services.base import Service
from bot.services.clock import LEASE_SECONDS
from bot.storage.transaction import Transaction


class Crownings(Service):
    async def take(self, guild_id: int) -> Ceremony | None:
        """Whoever gets it carries it out, then calls `put_back`. If they do not, it comes due again."""

        async def work(tx: Transaction) -> Ceremony | None:
            now, crowning = self._clock.now(), await tx.champions.crowning(guild_id)
            if not crowning or crowning.due_at is None or crowning.due_at > now:
                return None
            settings, present = await tx.people.settings(guild_id), Period.MONTH.key(now - SETTLE_SECONDS)
            to_announce = None
            if settings.announcements and crowning.month < present:
                champions = await _latest_champions(tx, guild_id, before=month_after(crowning.month))
                if champions and champions.month == crowning.month and champions.people:
                    to_announce = champions
            wanted, held = (
                await _rightful_holders(tx, guild_id, settings, present),
                await tx.champions.holders(guild_id),
            )
            crowning = tx.champions.save(crowning._replace(due_at=now + LEASE_SECONDS))
            for holder in wanted:
                if holder not in held:  # noted first, so that no crash leaves a role that nobody will take back
                    tx.champions.add_holder(guild_id, holder, given=False)
            to_give = [holder for holder in wanted if not held.get(holder)]
            to_take = [holder for holder in held if holder not in wanted]
            return Ceremony(crowning, settings, present, to_announce, to_give, to_take)

        return await self._db.transact(work, queue=guild_id)

    async def month_done(self, ceremony: Ceremony) -> None:
        """It has been announced, or never will be. A month that is not over stays to come."""
        taken = ceremony.crowning

        async def work(tx: Transaction) -> None:
            current = await tx.champions.crowning(taken.guild_id)
            if current and current.month == taken.month < ceremony.present_month:
                tx.champions.save(current._replace(month=month_after(taken.month)))

        await self._db.transact(work, queue=taken.guild_id)

    async def put_back(self, ceremony: Ceremony) -> None:
        taken, settings = ceremony.crowning, ceremony.settings

        async def work(tx: Transaction) -> None:
            current = await tx.champions.crowning(taken.guild_id)
            if current and current.due_at == taken.due_at:  # or else it has been woken meanwhile
                is_wanted = settings.announcements or settings.champion_role
                due_at = settled_at(min(current.month, ceremony.present_month)) if is_wanted else None
                tx.champions.save(current._replace(due_at=due_at))

        await self._db.transact(work, queue=taken.guild_id)

    async def role_given(self, guild_id: int, holder: Holder) -> None:
        async with self._db.writing() as tx:
            tx.champions.note_given(guild_id, holder)

    async def role_not_held(self, guild_id: int, holder: Holder) -> None:
        async with self._db.writing() as tx:
            tx.champions.drop_holder(guild_id, holder)

    async def role_stuck(self, guild_id: int, holder: Holder) -> None:
        """Discord would not take it back. The next ceremony tries again, unless that means keeping an erased id."""
        if await self._db.read().people.name(guild_id, holder.user_id) is None:
            await self.role_not_held(guild_id, holder)


async def follow_settings(tx: Transaction, action: Action, before: Settings, now: float) -> None:
    """Call it when `announcements` or `champion_role` is set or cleared."""
    present = Period.MONTH.key(now)
    crowning = await tx.champions.crowning(action.guild_id) or Crowning(action.guild_id, action.guild_locale, present)
    # A month that ended while nobody had asked for announcements is never announced.
    month = crowning.month if before.announcements else max(crowning.month, present)
    tx.champions.save(crowning._replace(guild_locale=action.guild_locale, month=month, due_at=now))


async def _rightful_holders(tx: Transaction, guild_id: int, settings: Settings, present_month: int) -> list[Holder]:
    if not settings.champion_role:
        return []
    champions = await _latest_champions(tx, guild_id, before=present_month)
    return [Holder(settings.champion_role, each.id) for each in champions.people] if champions else []


async def _latest_champions(tx: Transaction, guild_id: int, before: int) -> Champions | None:
    """Those whom the leaderboard names, and all who are level with them."""
    seasons = await tx.records.seasons_before(guild_id, before, limit=1)
    if not seasons:
        return None
    month, best = seasons[0].month, seasons[0].champions[0].score
    people: list[Person] = []
    number = 0
    while True:
        page = await tx.records.ladder(guild_id, month, number)
        level = [each.player for each in page.rows if each.score.for_ranking == best.for_ranking]
        people += level
        if len(level) < len(page.rows) or number >= page.last:
            return Champions(month, best.wins, tuple(people))
        number += 1
