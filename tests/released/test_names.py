"""Released names, parameters and flags are all still there."""

import inspect
import re
from importlib import import_module
from importlib.util import find_spec

import pytest

from solitaire_agents import load_agent
from solitaire_agents.sb3 import SolitaireVecEnv
from solitaire_env import Move, Simulator, SolitaireEnv, SolitaireVectorEnv
from solitaire_experiments.cli import main

# `solitaire_env.klondike` and `.nationale` had an `__all__` only to register their kernels.
MODULES = [
    "solitaire_env",
    "solitaire_env.records",
    "solitaire_env.render",
    "solitaire_agents",
    "solitaire_agents.sb3",
    "solitaire_experiments.cli",
    "solitaire_experiments.cluster",
    "solitaire_experiments.evaluation",
    "solitaire_experiments.export",
    "solitaire_experiments.report",
    "solitaire_experiments.training",
]
COMMANDS = ["deal", "hint", "solve", "catalogue", "train", "evaluate", "compare", "bench"]
COMMANDS += ["report", "replay", "export", "serve"]
# The first takes an internal type, and the second is the kernels' packing of a move.
INTERNAL = {"Game.()", "Move.code"}
BASES = {"str", "tuple", "ValueError", "SolitaireError", "Planner", "Env", "VectorEnv", "VecEnv"}
BASES |= {"MaskableActorCriticPolicy"}


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("solitaire_")


def describe_call(function):
    """Each parameter's place, whether it can be named, and its default."""
    described, required = {}, []
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        facts = described[f"{parameter.name}="] = {}
        if parameter.kind != parameter.KEYWORD_ONLY:
            facts["position"] = position
        if parameter.kind != parameter.POSITIONAL_ONLY:
            facts["keyword"] = True
        if parameter.default is parameter.empty:
            required.append(parameter.name)
        elif isinstance(parameter.default, int | float | str | tuple | None):
            facts["default"] = repr(parameter.default)
    return described | {"required": required}


def describe_class(cls, recording):
    """What other libraries' base classes bring is never pinned, but may serve a pinned name."""
    owners = [owner for owner in cls.__mro__ if is_ours(owner) or not recording]
    names = {name for owner in owners for name in (*vars(owner), *inspect.get_annotations(owner))}
    members = {}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(cls, name, None)
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        members[name] = describe_call(member) if is_method else {}
    makers = [vars(owner).get(name) for owner in owners for name in ("__init__", "__new__")]
    if any(makers) and not issubclass(cls, Exception) and not getattr(cls, "_is_protocol", False):
        members["()"] = describe_call(cls)
    return {
        "bases": [base.__name__ for base in cls.__mro__[1:] if base.__name__ in BASES],
        "required": sorted(getattr(cls, "__abstractmethods__", ())),
        "members": {k: v for k, v in members.items() if f"{cls.__name__}.{k}" not in INTERNAL},
    }


@pytest.mark.parametrize("name", MODULES)
def test_module(name, pin):
    def describe(thing):
        if inspect.isclass(thing):
            return describe_class(thing, pin.recording)
        return describe_call(thing) if callable(thing) else list(thing)

    module = import_module(name)
    pin.kept({public: describe(getattr(module, public)) for public in module.__all__})


def test_attributes_of_instances():
    game = "klondike-turn3"
    simulator = Simulator(game, "table", True)
    assert (simulator.game, simulator.moves, simulator.thoughtful) == (game, "table", True)
    assert (simulator.action_count, simulator.observation_size) == (158, 590)
    assert simulator.shapes["cards"] == (52, 8)
    owners = SolitaireEnv(game), SolitaireVectorEnv(game), SolitaireVecEnv(game, 2).batch
    assert {owner.simulator.game for owner in (*owners, load_agent(game, "ppo"))} == {game}
    move, draw = Move("7H:t3-t5"), Move("draw")
    assert (move.card, move.source, move.target) == ("7H", "t3", "t5")
    assert (draw.card, draw.source, draw.target) == (None, None, None)


@pytest.mark.parametrize("name", ["__main__", "studies"])
def test_modules_that_run(name):
    assert find_spec(f"solitaire_experiments.{name}")


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_flags(name, pin, capsys):
    assert main([*name.split(), "--help"]) == 0
    flags, required = {}, []
    for entry in re.split(r"\n  (?=-)", capsys.readouterr().out)[1:]:
        names, _, meaning = re.sub(r"\n +", "  ", entry).partition("  ")
        default = re.search(r"\[default:\s+(\d+\.?\d*)[];]", meaning)
        for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", names):
            flags[flag] = {"takes a value": not names.split()[-1].startswith("-")}
            flags[flag] |= {"default": float(default[1])} if default else {}
            required += [flag] * ("required]" in meaning)
    assert "--help" in flags
    pin.kept(flags | {"required": required})
