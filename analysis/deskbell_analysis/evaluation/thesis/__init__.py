"""Schuurman's own measurements and user study."""
