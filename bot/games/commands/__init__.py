"""The cogs and the jobs, and how they show a game. Only this part of `games` talks to Discord."""
