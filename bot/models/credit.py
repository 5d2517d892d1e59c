"""What a finished game counts for. It is stored with the game, so a later rule changes no earlier result."""

from enum import StrEnum


class Credit(StrEnum):
    FULL = "full"
    PLAIN_WIN = "plain_win"  # a resignation that gives the other player a win, but no streak and no achievement
    LOSS_ONLY = "loss_only"  # one that gives them nothing: see `Match.left_by`
    UNPLAYED = "unplayed"  # neither player flipped or pressed Auto
    VOIDED = "voided"  # by an admin
