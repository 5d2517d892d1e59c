"""The only code that knows Discord: commands, buttons, answers and the bot's own posts."""
