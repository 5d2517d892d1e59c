"""Who has installed the app, and so which install, if any, stands behind an interaction."""

SERVER_INSTALL = 0
USER_INSTALL = 1
IN_SERVER = 0
IN_BOT_DM = 1
IN_OTHER_DM = 2

# Tests run commands that they never registered. Those work where the bot is a member.
UNREGISTERED = {"integration_types": [SERVER_INSTALL], "contexts": [IN_SERVER]}


def integration_types_config(world):
    add_to_server = {"scopes": ["applications.commands", "bot"], "permissions": "309237763072"}
    config = {"0": {"oauth2_install_params": add_to_server}}
    if world.user_install:
        config["1"] = {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}}
    return world.application_settings.get("integration_types_config", config)


def enabled_types(world):
    return [int(key) for key in integration_types_config(world)]


def owners_of_command(member, channel, name):
    """Return a command's `authorizing_integration_owners`. Raise if Discord would not offer it here."""
    command = next((known for known in channel.world.commands if known["name"] == name), UNREGISTERED)
    contexts = command.get("contexts")
    types = command["integration_types"]
    owners = {key: owner for key, owner in _owners(channel, [member.id]).items() if int(key) in types}
    if not owners or (contexts and channel.context not in contexts):
        raise ValueError(f"Discord does not offer /{name} to {member!r} in {channel!r}")
    return owners


def owners_of_click(member, message):
    """Return a click's `authorizing_integration_owners`.

    A button works on the install that its message came from, whoever presses it.
    """
    earlier = (message.interaction_metadata or {}).get("authorizing_integration_owners", {})
    owners = _owners(message.channel, [int(earlier.get("1", member.id)), member.id])
    if not owners:
        raise ValueError(f"no install is left to take a click on {message!r}")
    return owners


def _owners(channel, user_ids):
    world = channel.world
    owners = {}
    if channel.server_owner is not None:
        owners["0"] = str(channel.server_owner)
    installers = [each for each in user_ids if each in world.installers]
    if installers and USER_INSTALL in enabled_types(world):
        owners["1"] = str(installers[0])
    return owners
