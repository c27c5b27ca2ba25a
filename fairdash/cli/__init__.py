"""The `fairdash` command."""

from fairdash.cli.commands import main

__all__ = ["main"]
