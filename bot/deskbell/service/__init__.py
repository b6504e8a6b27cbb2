"""`deskbell run`: the process that times the jobs and answers Slack, and its check-up."""
