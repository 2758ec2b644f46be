"""Plays scenarios on Juju and on Geas, and reports what differs. See docs/comparing.md."""
