"""Helpers for tests that drive the stand-in with a bare discord.py client."""

import discord as dpy
import pytest


async def refused(call):
    """Await a call that Discord must refuse, and return the error's code."""
    with pytest.raises(dpy.HTTPException) as caught:
        await call
    return caught.value.code


def view_of(*custom_ids):
    view = dpy.ui.View()
    for custom_id in custom_ids:
        view.add_item(dpy.ui.Button(label="Flip now", custom_id=custom_id))
    view.stop()
    return view
