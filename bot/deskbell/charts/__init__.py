"""Charts as PNG, drawn to be read on a phone and without telling colours apart."""
