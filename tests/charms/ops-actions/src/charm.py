"""Uses the parts of ops that rest on actions, state, goal-state, credential-get and reboots."""

import signal

import ops


class ActionsCharm(ops.CharmBase):
    stored = ops.StoredState()  # type: ignore[no-untyped-call]

    def __init__(self, framework: ops.Framework) -> None:
        super().__init__(framework)
        self.stored.set_default(count=0, starts=0)
        framework.observe(self.on.start, self.start)
        for action in (self.count, self.refuse, self.crash, self.linger, self.survey):
            framework.observe(self.on[action.__name__].action, action)

    def start(self, _: ops.StartEvent) -> None:
        self.stored.starts += 1
        if self.stored.starts == 1:
            self.unit.reboot()
        else:
            self.unit.status = ops.ActiveStatus(f"{self.stored.starts} starts")

    def count(self, event: ops.ActionEvent) -> None:
        event.log(f"counting from {self.stored.count}")
        self.stored.count += event.params["step"]
        event.set_results({"counter": {"value": self.stored.count}, "task": event.id})

    def refuse(self, event: ops.ActionEvent) -> None:
        event.fail("-not today")

    def crash(self, _: ops.ActionEvent) -> None:
        raise RuntimeError("crashed")

    def linger(self, _: ops.ActionEvent) -> None:
        signal.pause()

    def survey(self, event: ops.ActionEvent) -> None:
        try:
            cloud = self.model.get_cloud_spec().type
        except ops.ModelError:
            cloud = "untrusted"
        event.set_results({"planned": self.app.planned_units(), "cloud": cloud})


if __name__ == "__main__":
    ops.main(ActionsCharm, use_juju_for_storage=True)
