"""The actions of buttons that one folder posts and another answers. Both import them from here.

Any other button is posted only by the folder whose cog answers it.
"""

GO_BACK = "go_back"  # from any question
PANEL = "panel"
LEARN = "learn"
OPEN_LEADERBOARD = "open_leaderboard"
TABLE = "table"  # takes a mode's key, a period and a page
DAILY = "daily"
SHARE_DAILY = "share_daily"  # takes the attempt's id
OPEN_DAILY_TABLE = "open_daily_table"  # takes the day
