"""Text as editors and shells really save it."""

import codecs


def encoding_of(start: bytes) -> str:
    """PowerShell writes UTF-16, and Notepad may put a byte-order mark before UTF-8."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    try:
        return content.decode(encoding_of(content))
    except UnicodeError:
        return content.decode("cp1252", errors="replace")  # what Notepad calls ANSI
