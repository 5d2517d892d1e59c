"""The board and the chart as PNG bytes. Every function here is pure and safe to call from any thread.

A picture holds digits, ranks and symbols but no words, so it serves every language. It is drawn at twice
the 270 px that a phone shows, and whatever a colour says, a shape says too.
"""

from bot.display.pictures.chart import draw_chart
from bot.display.pictures.table import draw_deal, draw_hands, draw_round
from bot.display.pictures.warm_up import prepare

__all__ = ["draw_chart", "draw_deal", "draw_hands", "draw_round", "prepare"]
