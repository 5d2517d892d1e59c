"""All the SQL on games, bans and blocks. To join one of these tables, use a piece of SQL from here."""
