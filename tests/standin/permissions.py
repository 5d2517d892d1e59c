"""Discord's permission bits, and the sets of them that the stand-in hands out."""

from enum import IntFlag


class Permission(IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_CHANNELS = 1 << 4
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    MENTION_EVERYONE = 1 << 17
    USE_EXTERNAL_EMOJIS = 1 << 18
    MANAGE_THREADS = 1 << 34
    CREATE_PUBLIC_THREADS = 1 << 35
    CREATE_PRIVATE_THREADS = 1 << 36
    SEND_MESSAGES_IN_THREADS = 1 << 38
    USE_EXTERNAL_APPS = 1 << 50


# View, send, embed, attach, read history, create public threads and send in them.
BOT_PERMISSIONS = 309237763072
# What every member has, unless a channel denies it.
EVERYONES_PERMISSIONS = int(BOT_PERMISSIONS | Permission.USE_EXTERNAL_APPS)
# What interactions tell the app that it has in people's DMs and groups, and in its own DM.
DM_PERMISSIONS = int(Permission.EMBED_LINKS | Permission.ATTACH_FILES | Permission.MENTION_EVERYONE)
BOT_DM_PERMISSIONS = int(DM_PERMISSIONS | Permission.USE_EXTERNAL_EMOJIS)


def effective(permissions):
    """Return the permissions as Discord reports them: an administrator has every one."""
    return (1 << 53) - 1 if int(permissions) & Permission.ADMINISTRATOR.value else int(permissions)
