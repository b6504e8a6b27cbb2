"""Fills the outbox with digests and reminders, and empties it into Slack."""
