"""What answers each slash command, button, form and event. `dispatch` connects them to Bolt."""
