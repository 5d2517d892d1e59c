"""Discord's size and shape limits, as pure functions that list what is wrong with a payload."""

import re
import unicodedata
from collections import Counter

FILE_BYTES = 10 * 2**20
REQUEST_BYTES = 25 * 2**20
EMPTY = "the message is empty"
BUTTON = 2
LINK_STYLE = 5
MENUS = (2, 3)  # types of command
LOCALES = re.compile(
    "id|da|de|en-GB|en-US|es-ES|es-419|fr|hr|it|lt|hu|nl|no|pl|pt-BR|ro|fi|sv-SE|vi|tr|cs|el|bg|ru|uk|hi|th"
    "|zh-CN|ja|zh-TW|ko"
)


def message_faults(payload, filenames=()):
    """Return what is wrong with a whole message, given the names of the files that it carries."""
    embeds = payload.get("embeds") or []
    rows = payload.get("components") or []
    faults = [
        *_size("content", payload.get("content"), 2000),
        *_size("nonce", str(payload.get("nonce") or ""), 25),
        *_size("allowed users", (payload.get("allowed_mentions") or {}).get("users"), 100),
        *_size("embeds", embeds, 10),
        *_size("text of all embeds", "".join(text for embed in embeds for text in embed_texts(embed)), 6000),
        *_size("files", filenames, 10),
        *_row_faults(rows),
    ]
    for embed in embeds:
        faults += _embed_faults(embed, filenames)
    for attachment in payload.get("attachments") or []:
        faults += _size("alt text", attachment.get("description"), 1024)
    if not ((payload.get("content") or "").strip() or embeds or rows or filenames):
        faults.append(EMPTY)
    return faults


def file_faults(files):
    """Return what is wrong with uploads, given as name -> bytes."""
    return [fault for name, data in files.items() for fault in _size(f"file {name}", data, FILE_BYTES, 1)]


def choice_faults(choices):
    faults = _size("choices", choices, 25)
    for choice in choices or []:
        for name in _translations(choice, "name"):
            faults += _size("choice name", name, 100, 1)
        faults += _size("choice value", str(choice.get("value", "")), 100)
    return faults


def thread_faults(thread):
    faults = _size("thread name", thread.get("name"), 100, 1)
    if thread.get("auto_archive_duration") not in (None, 60, 1440, 4320, 10080):
        faults.append("auto_archive_duration is not 60, 1440, 4320 or 10080")
    return faults


def command_faults(commands):
    """Return what is wrong with a list of global slash commands, translations included."""
    faults = _size("commands", commands, 100) + _repeats("command", [c.get("name") for c in commands])
    for command in commands:
        found = _menu_faults(command) if command.get("type") in MENUS else _option_faults(command, depth=0)
        if (total := _command_length(command)) > 8000:
            found.append(f"{total} characters in all, over 8000")
        faults += [f"/{command.get('name')}: {fault}" for fault in found]
    return faults


def place_faults(commands, enabled_types):
    """Return what is wrong with where commands say that they work, given the application's integration types."""
    return [
        f"/{command.get('name')}: {key} {command[key]} is empty, or not among {allowed}"
        for command in commands
        for key, allowed in (("integration_types", enabled_types), ("contexts", [0, 1, 2]))
        if command.get(key) is not None and not (command[key] and set(command[key]) <= set(allowed))
    ]


def embed_texts(embed):
    """Return the texts of an embed in reading order. They are what counts towards the limit of 6000."""
    texts = [(embed.get("author") or {}).get("name"), embed.get("title"), embed.get("description")]
    for field in embed.get("fields") or []:
        texts += [field.get("name"), field.get("value")]
    texts.append((embed.get("footer") or {}).get("text"))
    return [text for text in texts if text]


def _size(what, value, most, least=0):
    size = len(value or ())
    return [] if least <= size <= most else [f"{what}: size {size}, outside {least}-{most}"]


def _repeats(what, values):
    return [f"{what} {value!r} is not unique" for value, count in Counter(values).items() if count > 1]


def _embed_faults(embed, filenames):
    author, footer, image, thumbnail = (embed.get(key) or {} for key in ("author", "footer", "image", "thumbnail"))
    faults = [
        *_size("embed title", embed.get("title"), 256),
        *_size("embed description", embed.get("description"), 4096),
        *_size("embed fields", embed.get("fields"), 25),
        *_size("embed footer", footer.get("text"), 2048),
        *_size("embed author", author.get("name"), 256),
    ]
    for field in embed.get("fields") or []:
        faults += _size("field name", field.get("name"), 256) + _size("field value", field.get("value"), 1024)
    for url in (image.get("url"), thumbnail.get("url"), author.get("icon_url"), footer.get("icon_url")):
        if url and url.startswith("attachment://"):
            name = url.removeprefix("attachment://")
            if name not in filenames:
                faults.append(f"{url} has no file")
            elif not re.fullmatch(r"[\w.-]+", name, re.ASCII):
                faults.append(f"{url} has a name that Discord would change")
    if not (embed_texts(embed) or image or thumbnail):
        faults.append("an embed is empty")
    return faults


def _row_faults(rows):
    faults = _size("rows", rows, 5)
    custom_ids = []
    for row in rows:
        items = row.get("components") or []
        faults += _size("row", items, 5 if all(item["type"] == BUTTON for item in items) else 1, 1)
        for item in items:
            if item["type"] == BUTTON:
                faults += _size("button label", item.get("label"), 80, 0 if item.get("emoji") else 1)
            if item.get("style") != LINK_STYLE:
                faults += _size("custom_id", item.get("custom_id"), 100, 1)
                custom_ids.append(item.get("custom_id"))
    return faults + _repeats("custom_id", custom_ids)


def _translations(thing, key):
    return [thing.get(key) or "", *(thing.get(f"{key}_localizations") or {}).values()]


def _is_name(name):
    # Hindi and Thai write vowels as combining marks, which Discord allows in those scripts only.
    letters = re.sub("[-_'\\u0900-\\u097f\\u0e00-\\u0e7f]", "", name)
    allowed = (unicodedata.category(letter)[0] in "LN" for letter in letters)
    return 1 <= len(name) <= 32 and name == name.lower() and all(allowed)


def _menu_faults(command):
    """Return what is wrong with an entry of the Apps menu, which may have any name but no description."""
    faults = [fault for name in _translations(command, "name") for fault in _size("name", name, 32, 1)]
    return faults + _size("description", command.get("description"), 0)


def _option_faults(thing, depth):
    """Return what is wrong with a command, group, subcommand or option, which all follow the same rules."""
    options = thing.get("options") or []
    faults = [f"bad name {name!r}" for name in _translations(thing, "name") if not _is_name(name)]
    for description in _translations(thing, "description"):
        faults += _size(f"description of {thing.get('name')}", description, 100, 1)
    for key in ("name_localizations", "description_localizations"):
        faults += [f"unknown locale {code}" for code in thing.get(key) or {} if not LOCALES.fullmatch(code)]
    faults += _size("options", options, 25) + choice_faults(thing.get("choices"))
    faults += _repeats("option", [name for option in options for name in set(_translations(option, "name"))])
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        faults.append("a required option follows an optional one")
    for option in options:
        is_subcommand = option["type"] == 1
        is_group = option["type"] == 2
        if depth > 0 and (is_group or (is_subcommand and thing["type"] != 2)):
            faults.append(f"{option.get('name')} is nested too deeply")
        faults += _option_faults(option, depth + 1)
    return faults


def _command_length(thing):
    """Return a command's length as Discord counts it, by the longest translation of each text."""
    own = sum(max(map(len, _translations(thing, key))) for key in ("name", "description"))
    parts = (thing.get("options") or []) + (thing.get("choices") or [])
    return own + len(str(thing.get("value", ""))) + sum(map(_command_length, parts))
