"""What a manager is shown, worked out from the store for Slack, the commands and the jobs."""
