"""All SQL. SQLite and PostgreSQL stand behind `Backend`, and the queries are written once."""
