"""Fetches model files from the Hugging Face hub, and finds them again without the network."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from pathlib import Path

from dcli import Context, InputError
from dcli_models.messages import first_line, hushed


def is_hub_name(name: str) -> bool:
    """Say whether ``name`` has the form ``owner/model``."""
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) is not None


def cache_folder(repository: str) -> Path:
    """Return the folder in which the hub's client keeps all that it has of a repository."""
    from huggingface_hub import constants  # The client proper takes longer to import than a small job runs.

    return Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")


def cached(repository: str) -> Path | None:
    """Return the folder of a repository's files, if any of them were downloaded."""
    home = cache_folder(repository)
    with suppress(OSError, ValueError):
        commit = (home / "refs" / "main").read_text().strip()
        if commit and (home / "snapshots" / commit).is_dir():
            return home / "snapshots" / commit
    return None


def download(repository: str, wanted: list[str], context: Context, unwanted: list[str] | None = None) -> Path:
    """Download the files that match ``wanted`` and are not yet cached, and return their folder."""
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils import are_progress_bars_disabled, disable_progress_bars, enable_progress_bars

    hide = (context.quiet or not sys.stderr.isatty()) and not are_progress_bars_disabled()
    with hushed():
        try:
            if hide:
                disable_progress_bars()
            return Path(snapshot_download(repository, allow_patterns=wanted, ignore_patterns=unwanted))
        except errors.LocalEntryNotFoundError:
            raise InputError(
                f"the model {repository!r} is not {'wholly ' * bool(cached(repository))}downloaded, "
                "and the hub cannot be reached or does not offer it",
                hint="check the name and run again online, or give --model a folder that holds the model",
            ) from None
        except Exception as error:  # The client raises the errors of whichever HTTP library it is built on.
            raise InputError(
                f"cannot download the model {repository!r}: {first_line(error)}",
                hint="check the name and the network; a private model needs HF_TOKEN; a folder works too",
            ) from None
        finally:
            if hide:
                enable_progress_bars()
