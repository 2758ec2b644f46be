"""Plays one scenario on one side."""

import contextlib
import importlib
import pkgutil
from pathlib import Path

from . import scenarios
from .sides import Geas, Juju, running
from .stage import Observation, Stage

SCENARIOS = [module.name for module in pkgutil.iter_modules(scenarios.__path__)]


def play(name: str, side: Geas, standing: Path | None = None) -> dict[str, Observation]:
    """Closes the side. `standing` is the $JUJU_DATA of a Juju that may be borrowed."""
    scenario = importlib.import_module(f"{scenarios.__name__}.{name}")
    with running(side), contextlib.ExitStack() as cleanup:
        borrowed = standing and not getattr(scenario, "OWN_CONTROLLER", False)
        if standing and borrowed and isinstance(side, Juju):
            side.borrow(standing)
        else:
            side.bootstrap()
        stage = Stage(side, cleanup)
        if borrowed:
            cleanup.callback(stage.destroy_model)
        scenario.play(stage)
        return stage.observations
