"""The commands, built from the declared options. Nothing heavy loads until one runs."""

import inspect
import json
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

import fairdash
from fairdash.api.options import OPTIONS, Option
from fairdash.errors import InputError

COMMANDS = {
    "audit": "Measure decisions or scores that are already in the file. Trains nothing.",
    "train": "Train a model, apply mitigators, and measure on unseen rows.",
    "compare": "Run the mitigators over their strengths and find the frontier.",
}
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
FailOn = Annotated[
    list[str] | None,
    typer.Option(metavar="NOTION", help="Exit with status 1 if this notion's verdict is 'gap'."),
]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    access_code: Annotated[
        str | None,
        typer.Option(help="What visitors must type, or 'none'. Off loopback one is made up."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the fits to a Dask cluster.")
    ] = None,
) -> None:
    """Explore the fairness of decisions and models. With no command, serves the dashboard."""
    if context.invoked_subcommand is None:
        from fairdash.cli.serving import serve

        serve(host, port, browser, access_code, scheduler)


def _parameter(option: Option, panel: str) -> inspect.Parameter:
    flag = "--" + option.name.replace("_", "-")
    flag = {"day_first": f"{flag}/--month-first"}.get(option.name, flag)
    declared = typer.Option(
        None, flag, metavar=option.value or None, help=option.help, rich_help_panel=panel
    )
    kind: Any = list[str] if option.repeatable else option.kind
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=declared, annotation=kind | None
    )


def _command(name: str) -> Callable[..., None]:
    def run(file: str, as_json: AsJson = False, fail_on: FailOn = None, **options: Any) -> None:
        from fairdash.cli.printing import print_figures, showing_progress

        with showing_progress():
            figures = getattr(fairdash, name)(file, **options).to_dict()
        verdicts = [_verdict(figures, key) for key in fail_on or ()]
        _print(figures, as_json, print_figures)
        if "gap" in verdicts:
            raise typer.Exit(1)

    *own, _ = inspect.signature(run).parameters.values()
    declared = [
        _parameter(option, panel)
        for panel, options in OPTIONS.items()
        for option in options
        if name in option.commands
    ]
    run.__signature__ = inspect.Signature([*own, *declared])  # type: ignore[attr-defined]
    return run


def _verdict(figures: dict[str, Any], notion: str) -> str:
    key = notion.strip().lower().replace("-", "_")
    if key not in figures["notions"]:
        reason = figures.get("unavailable", {}).get(key) or "Choose from: {}.".format(
            ", ".join(figures["notions"])
        )
        raise InputError(f"--fail-on cannot judge {notion}. {reason}")
    return figures["notions"][key]["verdict"]


def _print(value: Any, as_json: bool, readable: Callable[[Any], None]) -> None:
    if as_json:
        print(json.dumps(value, indent=2, allow_nan=False))
    else:
        readable(value)


for _name, _help in COMMANDS.items():
    app.command(_name, help=_help)(_command(_name))


@app.command("methods")
def list_methods(as_json: AsJson = False) -> None:
    """List the mitigators."""
    from fairdash.cli.printing import print_methods

    _print(fairdash.methods(), as_json, print_methods)


def main() -> None:
    try:
        app(prog_name="fairdash")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
