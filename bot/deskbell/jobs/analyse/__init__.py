"""Reads stored reviews, and raises an alert on those that deserve one."""
