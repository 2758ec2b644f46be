"""What reaches the logs, and how often."""

from support import eventually
from support.relay import Relay

SAY = "for level in DEBUG INFO WARNING; do juju-log -l $level said $1 at $level; done"


def test_logging_config_chooses_by_module(model):
    model.deploy("probe", "-n", 2)
    model.wait()

    def heard(config):
        model.run("model-config", f"logging-config={config}")
        model.wait()
        word = str(len(model.debug_log()))
        levels = []
        for number in (0, 1):
            model.exec(f"probe/{number}", SAY.replace("$1", word))
            model.wait()
            file = model.machine_path(number, f"/var/log/juju/unit-probe-{number}.log")
            kept, sent = (
                [line.split()[-1] for line in text.splitlines() if f"said {word} " in line]
                for text in (file.read_text(), model.debug_log("-i", f"probe/{number}"))
            )
            assert kept == sent
            levels.append(" ".join(kept))
        return levels

    assert heard("<root>=INFO") == ["INFO WARNING"] * 2
    assert heard("<root>=ERROR; unit=warning; unit.probe/1=DEBUG;") == [
        "WARNING",
        "DEBUG INFO WARNING",
    ]
    assert (
        'unknown severity level "LOUD"'
        in model.fails("model-config", "logging-config=unit=LOUD").stderr
    )


def test_line_whose_answer_is_lost_arrives_once(private_model):
    model = private_model
    model.deploy("probe")
    model.wait()
    script = "until [ -e /run/share/go ]; do sleep 0.01; done; juju-log just once"
    model.probe.script("probe", "config-changed", script)

    with Relay(model, 0) as relay:
        model.run("config", "probe", "text=new")
        model.probe.wait_for("probe/0", "config-changed", count=2)
        relay.limit = 0
        (model.client.share / "go").touch()
        eventually(lambda: "just once" in model.debug_log())
        relay.limit = float("inf")
        relay.cut()
        model.wait()
    assert model.debug_log().count("just once") == 1
