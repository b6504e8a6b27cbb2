"""How deskbell itself is doing, from the database alone."""
