"""Announcing each month's champions, and their role. The clock starts on 10 March 2027."""

import json

import pytest

from bot.features.champions import store
from bot.features.servers import forget
from bot.storage import timers
from tests.standin import BOT_PERMISSIONS, Permission
from tests.standin.roles import MANAGE_ROLES, Roles
from tests.support.calendar import WAYS, at, be_down_until, go_to, move_by_export, posts
from tests.support.marks import both_databases
from tests.support.records import erase
from tests.support.texts import TEXTS

# When the last daily deal of the month before has closed.
APRIL, MAY, JUNE = (at(f"2027-{month:02}-01T01:00:10") for month in (4, 5, 6))


@pytest.fixture
def news(live):
    return live.guild.channel(name="news")


@pytest.fixture
def roles(live):
    live.channel.permissions = BOT_PERMISSIONS | MANAGE_ROLES
    return Roles(live.guild)


@pytest.fixture
def role(roles):
    return roles.add()


async def set_role(live, role, **options):
    admin = live.guild.member("Admin", Permission.ADMINISTRATOR)
    answer = await live.answer(live.guild.roles.slash(admin, live.channel, "settings", champion_role=role, **options))
    await live.wait(0)
    return answer.text


def role_requests(live):
    return [each for each in live.discord.requests if "/roles/" in each.path]


@both_databases
@pytest.mark.parametrize("way", WAYS)
async def test_each_month_is_announced_once_and_the_role_moves_on(live, news, role, way):
    assert "⚠️" not in await set_role(live, role, announcements=news)
    await live.win(live.ann, live.bob)
    await go_to(live, at("2027-03-31T23:59:59"), way)
    assert role.holders == set()
    await go_to(live, APRIL - 11, way)
    assert news.messages == []
    for moment in (APRIL, APRIL + 60):
        await go_to(live, moment, way)
    [march] = news.messages
    assert "**Ann** is the champion of March 2027: 1 opponent beaten!" in march.text
    assert march.pings == role.holders == {live.ann.id}

    await go_to(live, MAY, way)  # nobody played in April
    assert news.messages == [march]
    assert role.holders == {live.ann.id}
    for winner in (live.bob, live.cy):
        await live.win(winner, live.ann)
    await go_to(live, JUNE, way)
    _, may = news.messages
    assert "**Bob**, **Cy** are the champions of May 2027: 1 opponent beaten!" in may.text
    assert role.holders == {live.bob.id, live.cy.id}
    assert len(role_requests(live)) == 4


async def test_a_month_that_ended_while_it_was_down_is_announced_even_across_new_year(live, news):
    await go_to(live, at("2027-12-31T23:00"))
    assert news.id == int((await live.run(live.mod, "settings", announcements=news)).text.split("<#")[1].split(">")[0])
    await live.win(live.ann, live.bob)
    await be_down_until(live, at("2028-03-02T09:00"))
    [post] = news.messages
    assert "December 2027" in post.text


async def test_nothing_is_posted_unasked_or_for_a_month_before_it_was_set(live, news, role):
    await live.win(live.ann, live.bob)
    await live.wait(10)
    before = len(live.discord.requests)
    await go_to(live, APRIL)
    assert len(live.discord.requests) == before
    await set_role(live, role, announcements=news)
    assert news.messages == []
    assert role.holders == {live.ann.id}

    await live.win(live.bob, live.ann)
    assert "announcements: Off" in (await live.run(live.mod, "settings", clear="announcements")).text
    await go_to(live, MAY)
    await live.run(live.mod, "settings", announcements=news)
    await live.wait(60)
    assert news.messages == []
    assert role.holders == {live.bob.id}


async def test_every_joint_champion_gets_the_role(live, news, role):
    await live.run(live.mod, "settings", pictures=False)
    await set_role(live, role, announcements=news)
    winners = [live.guild.member(f"Player {number}") for number in range(21)]
    for winner in winners:
        await live.win(winner, live.guild.member("Loser"))
    await go_to(live, APRIL)
    assert role.holders == {each.id for each in winners}
    assert "and 9 others" in news.messages[0].text


async def test_a_lost_answer_is_tried_again_and_posted_once(live, news, role):
    await set_role(live, role, announcements=news)
    await live.win(live.ann, live.bob)
    for method, path in (("POST", f"{news.id}/messages$"), ("PUT", "/roles/")):
        live.discord.fail(method, path, status=503, after_landing=True)
    await go_to(live, APRIL)
    for _ in range(2):
        await live.restart()
        await live.wait(10)
    assert len(news.messages) == 1
    assert role.holders == {live.ann.id}
    assert [each["given"] for each in await live.export("role_holder")] == [True]


async def shown_settings(live):
    return (await live.run(live.mod, "settings")).text


async def test_a_champion_who_left_and_came_back_gets_the_role_for_winning_again(live, roles, role):
    await set_role(live, role)
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    roles.leave(live.ann)
    roles.departed.clear()
    await live.win(live.ann, live.bob)
    await go_to(live, MAY)
    assert role.holders == {live.ann.id}


@both_databases
async def test_one_refusal_stops_nothing_else_and_each_is_shown_and_tried_again(live, news, roles, role):
    await set_role(live, role, announcements=news)
    for winner in (live.ann, live.bob):
        await live.win(winner, live.cy)
    news.permissions = 0
    roles.leave(live.ann)
    await go_to(live, APRIL)
    assert news.messages == []
    assert role.holders == {live.bob.id}
    await live.restart()
    shown = await shown_settings(live)
    for part in ("refused my announcement", "A champion has left", f"try again <t:{APRIL + 600}:R>"):
        assert part in shown

    news.permissions = BOT_PERMISSIONS
    roles.departed.clear()
    for moment in (APRIL + 600, MAY):
        await go_to(live, moment)
        assert len(news.messages) == 1
        assert role.holders == {live.ann.id, live.bob.id}
        assert "⚠️" not in await shown_settings(live)


async def test_what_is_refused_is_tried_less_and_less_often_down_to_once_a_day(live, roles, role):
    await set_role(live, role)
    for winner in (live.ann, live.bob):
        await live.win(winner, live.cy)
    role.position = 6
    minutes = []
    for _ in range(11):
        due_at = await timers.due_at(live.db.read(), store.timer(live.guild.id))
        await go_to(live, due_at)
        minutes.append((due_at - at("2027-04-01T00:00:10")) // 60)
    assert minutes == [0, 10, 20, 40, 60, 120, 240, 480, 960, 1920, 1920 + 24 * 60]  # the last deal closes at 60
    assert len(role_requests(live)) == 11
    assert "won't let me give the champions' role" in await shown_settings(live)
    role.position = 2
    assert "⚠️" not in await set_role(live, role)
    assert role.holders == {live.ann.id, live.bob.id}


async def test_a_refused_announcement_goes_to_a_new_channel_at_once(live, news):
    await live.run(live.mod, "settings", announcements=news)
    await live.win(live.ann, live.bob)
    news.delete()
    await go_to(live, APRIL)
    await live.run(live.mod, "settings", announcements=live.channel)
    await live.wait(0)
    assert len(posts(live.channel, "champion of March")) == 1


async def test_a_refused_announcement_is_dropped_when_the_next_month_ends(live, news):
    await live.run(live.mod, "settings", announcements=news)
    news.permissions = 0
    for month_ends in (APRIL, MAY):
        await live.win(live.ann, live.bob)
        await go_to(live, month_ends)
    news.permissions = BOT_PERMISSIONS
    await live.wait(86_400)
    [post] = news.messages
    assert "April 2027" in post.text


@both_databases
async def test_a_role_that_could_not_be_taken_back_is_taken_later_even_after_a_move(live, roles, role, tmp_path):
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    await set_role(live, role)
    live.discord.fail("GET", r"^/guilds/\d+$", code=50001)
    await go_to(live, MAY)  # a refusal to look must not make the bot forget who holds it
    role.position = 6
    await live.run(live.mod, "settings", clear="champion_role")
    await live.wait(0)
    await move_by_export(live, tmp_path / "moved.db")
    await live.wait(0)
    assert "or take it back" in await shown_settings(live)
    role.position = 1
    await live.wait(600)
    assert "⚠️" not in await shown_settings(live)
    assert role.holders == set()


async def test_settings_names_two_factor_authentication_and_a_deleted_role(live, roles, role):
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    roles.requires_2fa = True
    assert "requires 2FA" in await set_role(live, role)
    assert "requires 2FA" in await shown_settings(live)
    del roles.by_id[role.id]
    await live.wait(600)
    shown = await shown_settings(live)
    assert "has been deleted" in shown
    assert "2FA" not in shown


async def test_a_role_that_is_too_high_is_warned_of_and_the_old_one_still_taken_back(live, roles, role):
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    await set_role(live, role)
    too_high = roles.add(position=6)
    assert "drag my role above it" in await set_role(live, too_high)
    assert role.holders == set()
    assert too_high.holders == set()


async def test_who_may_set_which_role_and_what_is_missing(live, roles, role):
    refused = await live.answer(roles.slash(live.mod, live.channel, "settings", champion_role=role, pictures=False))
    assert refused.text == TEXTS.NEEDS_ADMINISTRATOR
    for each in (roles.everyone, roles.add(managed=True)):
        assert await set_role(live, each) == TEXTS.CANNOT_GIVE_ROLE
    assert await live.export("settings") == []
    live.discord.fail("GET", "/guilds/", status=503)
    assert "couldn't check the order" in await set_role(live, role)
    roles.own.permissions = BOT_PERMISSIONS
    assert "I need **Manage Roles**" in await set_role(live, role)
    live.channel.permissions = BOT_PERMISSIONS
    answer = await set_role(live, role)
    assert "I need **Manage Roles**" in answer
    assert f"<@&{role.id}>" in answer


async def test_which_channel_will_do(live, news, roles):
    async def answer(channel):
        return (await live.run(live.mod, "settings", announcements=channel)).text

    for channel in (live.discord.guild().channel(), live.guild.channel(permissions=0), live.guild.channel(type=2)):
        assert await answer(channel) == TEXTS.CANNOT_POST_THERE
    live.discord.fail("GET", "/channels/", status=503)
    assert await answer(news) == TEXTS.CANNOT_CHECK_CHANNEL
    assert await live.export("settings") == []
    roles.deny(news, Permission.SEND_MESSAGES)
    assert "Give me **Send Messages**" in await answer(news)
    assert "⚠️" not in await answer(live.channel)


@both_databases
async def test_the_role_follows_bans_voids_resets_and_the_setting(live, role):
    async def holders_after(command, **options):
        answer = await live.confirm(live.mod, command, **options)
        if "Reset" in "".join(answer.buttons):
            await live.press(live.mod, answer, "Reset")
        await live.wait(1)
        return role.holders

    for winner in (live.ann, live.ann, live.bob):
        await live.win(winner, live.cy)
    await go_to(live, APRIL)
    await set_role(live, role)
    assert await holders_after("moderate ban", player=live.ann) == {live.bob.id}
    assert await holders_after("moderate unban", player=live.ann) == {live.ann.id}
    first_game = (await live.export("game"))[0]["id"]
    assert await holders_after("moderate void", game=first_game) == {live.ann.id, live.bob.id}
    role.holders.add(live.cy.id)  # by hand, and so not the bot's to take
    assert await holders_after("settings", clear="champion_role") == {live.cy.id}
    await set_role(live, role)
    assert len(role.holders) == 3
    assert await holders_after("moderate reset") == {live.cy.id}


@both_databases
@pytest.mark.parametrize("may_take_it", [True, False])
async def test_an_erased_champion_loses_the_role_and_leaves_no_id(live, roles, role, may_take_it):
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    await set_role(live, role)
    [download] = (await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")).files.values()
    assert json.loads(download)["champion_roles"] == [{"guild_id": str(live.guild.id), "role_id": str(role.id)}]
    if not may_take_it:
        roles.own.permissions = BOT_PERMISSIONS
    await erase(live, live.ann)
    await live.wait(0)
    assert role.holders == (set() if may_take_it else {live.ann.id})
    assert str(live.ann.id) not in str(await live.export())


@both_databases
async def test_an_export_carries_it_on_and_forget_leaves_nothing(live, news, role, tmp_path):
    await set_role(live, role, announcements=news, timezone="Europe/Berlin")
    await live.win(live.ann, live.bob)
    await go_to(live, APRIL)
    await live.win(live.bob, live.ann)
    old = live.address
    await move_by_export(live, tmp_path / "moved.db")
    await go_to(live, APRIL + 60)
    await go_to(live, MAY)
    assert len(news.messages) == 2
    assert role.holders == {live.bob.id}

    live.address = old
    await live.restart()
    await forget(live.db, live.guild.id)
    assert [line["kind"] for line in await live.export()] == ["export", "end"]


async def test_it_warns_of_a_channel_without_overwrites_where_the_bot_cannot_send(live, news, roles):
    assert not news.to_json().get("permission_overwrites")
    assert "⚠️" not in (await live.run(live.mod, "settings", announcements=news)).text
    roles.own.permissions = BOT_PERMISSIONS & ~Permission.SEND_MESSAGES
    news.permissions = roles.own.permissions
    assert "Give me **Send Messages**" in (await live.run(live.mod, "settings", announcements=news)).text


async def test_as_many_wins_with_more_losses_earn_no_role(live, role):
    await live.win(live.ann, live.bob)
    await live.win(live.bob, live.cy)
    await go_to(live, APRIL)
    await set_role(live, role)
    assert role.holders == {live.ann.id}


async def test_the_leader_of_a_month_that_is_not_over_has_no_role(live, role):
    await live.win(live.ann, live.bob)
    await set_role(live, role)
    assert role.holders == set()


async def test_a_month_that_ended_while_announcements_were_off_is_never_announced(live, news):
    await live.run(live.mod, "settings", announcements=news)
    await live.run(live.mod, "settings", clear="announcements")
    await live.win(live.ann, live.bob)
    await live.wait(1)
    await go_to(live, APRIL)
    await live.run(live.mod, "settings", announcements=news)
    await live.wait(60)
    assert news.messages == []
