"""Learn, from `/play` to its end."""

import pytest

from bot.core.wording import AS_TEXT
from tests.support.boards import alt_text


@pytest.mark.parametrize(
    ("card", "told"),
    [
        ("A", ["Well chosen", "Ann wins **32** to **31**"]),
        ("9", ["dodged the war", "Captain wins **26** to **22**"]),
        ("6", ["The ace would have won", "Captain wins **31** to **24**"]),
        ("2", ["The ace would have won", "Captain wins **31** to **20**"]),
    ],
)
@pytest.mark.parametrize("pictures", [True, False])
async def test_each_sentence_is_true_of_its_round_and_nothing_is_stored(live, card, told, pictures):
    await live.run(live.mod, "settings", pictures=pictures)
    before = await live.export()
    lesson = await live.press(live.ann, await live.run(live.ann, "play"), "Learn")
    assert "🔵 Ann **52** · 🔶 Captain **52** cards" in lesson.text
    plain, war, casualties = [(await live.press(live.ann, lesson, "Flip")).text for _ in range(3)]
    assert "Ann wins **22** to **18** and takes 6" in plain
    assert "Ann wins **32** to **24** and takes 18" in war
    assert "💀" not in war
    assert "takes 15 · 💀\u00a03 fall" in casualties
    await live.press(live.ann, lesson, "Next")
    assert "A♦ 9♦ 6♦ 2♣" in (alt_text(lesson) if pictures else lesson.text).replace(AS_TEXT, "")
    await live.press(live.ann, lesson, card)
    assert [each for each in told if each not in lesson.text] == []
    assert lesson.private
    assert bool(lesson.files) == pictures
    assert await live.export() == before
