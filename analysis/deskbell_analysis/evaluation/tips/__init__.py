"""Whether tips are true."""
