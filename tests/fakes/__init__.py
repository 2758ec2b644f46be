"""Stand-ins for services that cannot run in the tests."""
