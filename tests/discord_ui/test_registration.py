"""A start registers the commands for the places that the application allows, and undoes changes made elsewhere."""

import copy

import pytest

from bot.cli.demo.simulation import SkippingClock, simulation
from bot.discord_ui.client import Bot, Tree
from bot.discord_ui.registration import Translator
from tests.discord_ui.anywhere_cog import Roaming
from tests.support.live import A_WEDNESDAY_NOON


def named(commands, name):
    return next(each for each in commands if each["name"] == name)


def definitions(live):
    return copy.deepcopy([each | {"id": None, "version": None} for each in live.discord.commands])


def registrations(live):
    return sum(each.method == "PUT" for each in live.discord.requests)


MEDDLING = {
    "emptied": lambda commands: commands.clear(),
    "one removed": lambda commands: commands.remove(named(commands, "flip")),
    "one added": lambda commands: commands.append(named(commands, "flip") | {"id": "1", "name": "ping"}),
    "a description": lambda commands: named(commands, "flip").update(description="Something else"),
    "an option": lambda commands: named(commands, "challenge")["options"][1].update(max_value=3),
    "a choice": lambda commands: named(commands, "leaderboard")["options"][0]["choices"].pop(),
    "who may use it": lambda commands: named(commands, "flip").update(default_member_permissions="0"),
    "where it works": lambda commands: named(commands, "flip").update(contexts=[0]),
}


@pytest.mark.parametrize("meddle", MEDDLING.values(), ids=MEDDLING)
async def test_commands_that_were_changed_elsewhere_come_back_once(live, meddle):
    before = definitions(live)
    meddle(live.discord.commands)
    await live.restart(pictures=False)
    assert definitions(live) == before
    await live.restart(pictures=False)
    assert registrations(live) == 2


async def test_an_activitys_entry_point_is_kept_as_it_is(live):
    before = definitions(live)
    launch = {
        "id": "1", "application_id": str(live.discord.bot.id), "version": "1", "type": 4, "handler": 2,
        "name": "launch", "name_localizations": {"de": "starten"}, "description": "Launch an activity",
        "integration_types": [0], "contexts": [0, 1],
    }  # fmt: skip
    live.discord.commands[:] = [launch]
    for _ in range(2):
        await live.restart(pictures=False)
        assert live.discord.commands[-1] == launch
        assert definitions(live)[:-1] == before
        assert registrations(live) == 2


async def test_the_order_in_which_discord_lists_them_is_no_change(live):
    live.discord.commands.reverse()
    await live.restart(pictures=False)
    assert registrations(live) == 1


@pytest.mark.translates_commands
async def test_a_new_translation_is_registered_though_discord_does_not_list_translations(live, monkeypatch):
    translate = Translator.translate

    async def reworded(self, string, locale, context):
        return "Neu" if await translate(self, string, locale, context) else None

    monkeypatch.setattr(Translator, "translate", reworded)
    await live.restart(pictures=False)
    assert named(live.discord.commands, "flip")["description_localizations"]["de"] == "Neu"


@pytest.mark.logs_error
async def test_the_bot_starts_though_discord_will_not_list_the_commands(live):
    live.discord.fail("GET", "/commands$", code=50001)
    await live.restart(pictures=False)
    assert "Accept" in (await live.run(live.ann, "challenge")).buttons


@pytest.fixture
def roaming(monkeypatch):
    """Add the test's cog to every bot that starts from here on. It passes no gate, since only places matter here."""
    setup_hook = Bot.setup_hook

    async def with_the_cog(bot):
        await bot.add_cog(Roaming(bot))
        await setup_hook(bot)

    async def admit(tree, interaction):
        return True

    monkeypatch.setattr(Bot, "setup_hook", with_the_cog)
    monkeypatch.setattr(Tree, "interaction_check", admit)


def places(live, *names):
    commands = (named(live.discord.commands, name) for name in names)
    return [(each["integration_types"], each["contexts"]) for each in commands]


async def test_switching_user_install_registers_anew_at_the_next_start(roaming, live):
    for_servers = ([0], [0, 1])
    for_everybody = ([0, 1], [0, 1, 2])
    assert places(live, "below", "above", "whole", "home") == [for_servers] * 3 + [([0], [0])]
    for count, (user_install, expected) in enumerate([(True, for_everybody), (False, for_servers)], start=2):
        live.discord.user_install = user_install
        for _ in range(2):
            await live.restart(pictures=False)
            assert places(live, "below", "above", "whole", "home") == [expected] * 3 + [([0], [0])]
            assert registrations(live) == count


async def test_a_command_for_anywhere_is_heard_everywhere(roaming, live):
    discord = live.discord
    ann = live.ann
    bob = live.bob
    assert (await live.run(bob, "below", discord.dm_with_bot(bob))).text == "Context [1]"
    discord.user_install = True
    await live.restart(pictures=False)
    ann.install()
    elsewhere = discord.dm(ann, bob), discord.group(ann, bob, live.cy), discord.guild(has_bot=False).channel()
    for channel, context in zip(elsewhere, (2, 2, 0), strict=True):
        assert (await live.run(ann, "below", channel)).text == f"Context [{context}]"
        assert (await live.run(ann, "whole part", channel)).text == "Part"
        with pytest.raises(ValueError, match="does not offer"):
            await live.run(ann, "home", channel)


async def test_without_server_installs_the_servers_commands_are_left_out(roaming, live, caplog):
    live.discord.application_settings = {"integration_types_config": {"1": {}}}
    await live.restart(pictures=False)
    assert places(live, "below") == [([1], [0, 1, 2])]
    assert "home" not in [each["name"] for each in live.discord.commands]
    assert "Left out /home" in caplog.text


async def test_on_simcord_whose_application_lists_no_installs(roaming):
    async with simulation(SkippingClock(A_WEDNESDAY_NOON), "places", pictures=False) as sim:
        ann = sim.members[0]
        assert (await ann.slash(sim.channel, "home")).response.content == "Home"
        assert (await ann.user.slash("above")).response.content == "Above"
        # As JSON, since discord.py's fetch_commands() misreads these two lists.
        above = named(await sim.bot.http.get_global_commands(sim.bot.application_id), "above")
        assert above["integration_types"] == [0]
        assert above["contexts"] == [0, 1]
