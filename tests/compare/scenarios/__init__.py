"""Each module has `play(s: Stage)`, and may set OWN_CONTROLLER."""
