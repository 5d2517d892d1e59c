"""Games as words, embeds and pictures. Pure: nothing here knows Discord or the database."""
