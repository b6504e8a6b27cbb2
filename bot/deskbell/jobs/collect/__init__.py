"""Gets reviews into the store, from listings and from files."""
