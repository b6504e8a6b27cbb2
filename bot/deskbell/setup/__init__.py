"""Changes to a hotel, as Slack and the command line both make them."""
