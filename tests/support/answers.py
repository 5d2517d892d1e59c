"""A helper that waits for an interaction's public answer."""

from contextlib import suppress

from tests.standin import until


async def public_answer(interaction):
    """Await an answer that must be public. A deferred one comes a moment after its private placeholder."""
    await interaction
    if interaction.deferred and interaction.private:
        with suppress(TimeoutError):
            public = await until(lambda: [each for each in interaction.messages if not each.private])
            interaction.message = public[0]
    assert not interaction.private, interaction.message
    return interaction
