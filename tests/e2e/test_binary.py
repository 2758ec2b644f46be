"""The binary by itself, with no controller."""

import pytest


@pytest.mark.each_user
def test_unknown_command_is_refused_and_leaves_nothing_behind(client):
    result = client.fails("no-such-command")
    assert result.stderr.startswith("ERROR ")
    assert result.stdout == ""
    assert [*client.home.iterdir(), *client.data.iterdir()] == []
