"""The public surface as facts, one to a line, so that an addition takes no line away."""

import dataclasses
import importlib
import inspect
import re
import threading
from unittest import mock

import typer
import uvicorn

from vision_ref.app.pipeline import Pipeline
from vision_ref.app.run import Playback, run_table
from vision_ref.app.setup import Setup
from vision_ref.cli.main import build_app
from vision_ref.dataset.store import Store
from vision_ref.store.settings import Settings
from vision_ref.web.label_routes import serve_labelling

_NAMES = {
    "app.analyse": ["analyse", "Analysis"],
    "app.setup": ["Setup"],
    "match.config": ["make_config"],
    "video.frame": ["Frame"],
    "domain.table": ["parse_table"],
    "sim.clips": ["film"],
    "sim.faults": ["Fault", "with_faults"],
    "sim.kit": ["ENGLISH"],
    "sim.physics": ["CueStroke"],
    "sim.script": ["Script"],
}
_ALL_CLASSES_OF = ("balls", "table", "events", "shots", "observations", "errors")
_CHOICE = re.compile(r"[\w-]+(?=\|)|(?<=\|)[\w-]+")
_PIPELINE = ("feed", "finish", "balls", "calibration")


def python_facts():
    for module, names in _NAMES.items():
        for name in names:
            yield from facts_of(f"{module}.{name}", getattr(importlib.import_module(f"vision_ref.{module}"), name))
    for module in _ALL_CLASSES_OF:
        for name, kind in inspect.getmembers(importlib.import_module(f"vision_ref.domain.{module}"), inspect.isclass):
            if kind.__module__.startswith("vision_ref") and not name.startswith("_"):
                yield from facts_of(f"domain.{module}.{name}", kind)
    yield from _signature_facts("app.pipeline.Pipeline", Pipeline)
    pipeline = Pipeline(Setup())
    for name in _PIPELINE:
        yield from facts_of(f"app.pipeline.Pipeline.{name}", getattr(pipeline, name))


def facts_of(name, thing):
    if inspect.isroutine(thing):
        yield from _signature_facts(name, thing)
    elif not inspect.isclass(thing):
        yield name
    else:
        yield from (f"{name} is a {base.__name__}" for base in thing.__bases__ if base is not object)
        constants = {key: one for key in dir(thing) if isinstance(one := getattr(thing, key, None), thing)}
        yield from (f"{name}.{key} = {one.value}" for key, one in constants.items())
        if dataclasses.is_dataclass(thing):
            yield from _signature_facts(name, thing)
        for member in {*vars(thing), *getattr(thing, "__dataclass_fields__", ())} - constants.keys():
            if not member.startswith("_"):
                yield from facts_of(f"{name}.{member}", getattr(thing, member, None))


def _signature_facts(name, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    yield f"{name}({', '.join(one.name for one in parameters if one.default is one.empty)})"
    for index, one in enumerate(parameters):
        if one.default is not one.empty:
            place = "by name" if one.kind is one.KEYWORD_ONLY else f"as argument {index + 1}"
            yield f"{name} takes {one.name}={one.default!r} {place}"


def command_facts(command=None, name="vision-ref"):
    command = command or typer.main.get_command(build_app())
    yield " ".join([name, *(one.name.upper() for one in command.params if one.required)])
    # An argument that was needed may become optional.
    yield " ".join([name, *(one.name.upper() for one in command.params if one.param_type_name == "argument")])
    for one in command.params:
        takes = "" if getattr(one, "is_flag", False) else " VALUE" + "..." * (one.multiple or one.nargs == -1)
        default = "" if one.default is None else f" (default {one.default})"
        yield from (f"{name} {flag}{takes}{default}" for flag in (*one.opts, *one.secondary_opts))
        usage = (one.get_help_record(typer.Context(command)) or [""])[0]
        yield from (f"{name} {one.opts[0]} {choice}" for choice in _CHOICE.findall(usage))
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from command_facts(subcommand, f"{name} {word}")


def route_facts(data):
    """Of the servers that `run` and `dataset label` really start."""
    stopped = threading.Event()
    stopped.set()
    with mock.patch.object(uvicorn, "Config", wraps=uvicorn.Config) as configured:
        run_table(data, Settings(port=0), Setup(), Playback(), stopped)
        with serve_labelling(Store(data), 0):
            pass
    for server, call in zip(("run", "label"), configured.call_args_list, strict=True):
        for path, methods in call.args[0].openapi()["paths"].items():
            for method, operation in methods.items():
                route = f"{server}: {method.upper()} {path}"
                yield route
                yield from (f"{route}?{one['name']}" for one in operation.get("parameters", ()) if one["in"] == "query")
