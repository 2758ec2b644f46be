"""One controller under thousands of agents."""
