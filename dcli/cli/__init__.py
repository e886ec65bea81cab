"""The command line, and the pieces that command plugins build on."""

from dcli.cli.app import main
from dcli.cli.command import Command, command
from dcli.cli.flags import inputs_argument, k_option, links_option, output_option
from dcli.cli.plugin_flags import Plugins

__all__ = ["Command", "Plugins", "command", "inputs_argument", "k_option", "links_option", "main", "output_option"]
