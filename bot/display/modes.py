"""What the modes, the paces and the bot's levels are called."""

from bot.languages import translatable
from bot.models.modes import Mode
from bot.models.pace import Pace
from engine import Level

MODES = {Mode.CLASSIC: translatable("Classic"), Mode.TACTICS: translatable("Tactics")}
PACES = {Pace.LIVE: translatable("Live"), Pace.SLOW: translatable("Slow")}
LEVELS = {
    Level.RECRUIT: translatable("Recruit"),
    Level.CAPTAIN: translatable("Captain"),
    Level.GENERAL: translatable("General"),
}
HABITS = {
    Level.RECRUIT: translatable("The Recruit chooses at random."),
    Level.CAPTAIN: translatable("The Captain always keeps its highest card."),
    Level.GENERAL: translatable("The General weighs both hands, and is hard to predict."),
}
