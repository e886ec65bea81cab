"""Finds a model's files, and refuses a model that is incomplete or would run code."""

from __future__ import annotations

import json
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from dcli import Context, InputError
from dcli_models import hub

_SETTINGS = ["*.json", "*.txt", "*.model", "*.codes", "*.jinja"]
_NEEDED = [*_SETTINGS, "*.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]
_STAGE_FILES = {
    "Transformer": ["*config.json", "*.safetensors"],
    "Dense": ["config.json", "*.safetensors"],
    "Pooling": ["config.json"],
}
_VOCABULARIES = ["*tokenizer.json", "vocab.*", "*.model"]


@dataclass(frozen=True)
class Model:
    """A model on disk."""

    name: str
    folder: Path
    from_hub: bool

    def damaged(self, reason: str) -> InputError:
        """Return the error for a model that cannot be read, with the way to mend it."""
        hint = "restore the folder's files, or save the model there again with SentenceTransformer.save"
        if self.from_hub:
            hint = f"delete {hub.cache_folder(self.name)} and run again to download it afresh"
        return InputError(f"cannot load the model {self.name!r}: {reason}", hint=hint)

    def modules(self) -> list[tuple[str, Path]]:
        """Return the class and the folder of each stage. A plain transformer lists none, and is one."""
        listing = self.folder / "modules.json"
        if not listing.exists():
            return [("sentence_transformers.models.Transformer", self.folder)]
        try:
            return [(str(module["type"]), self.folder / module["path"]) for module in json.loads(listing.read_bytes())]
        except (ValueError, TypeError, KeyError):
            raise self.damaged("modules.json is damaged") from None

    def files(self) -> list[Path]:
        """Return the files that decide the model's vectors."""
        found = {path for path in self.folder.iterdir() if path.is_file()}
        for _, folder in self.modules():
            found.update(path for path in folder.rglob("*") if folder != self.folder and path.is_file())
        return sorted(path for path in found if any(fnmatch(path.name, pattern) for pattern in _NEEDED))

    def lack(self) -> str | None:
        """Name a part that is missing, as after an interrupted download."""
        names = [path.name for path in self.files()]
        if not any(name.endswith(".safetensors") for name in names):
            return "its weights in safetensors form"
        if not any(fnmatch(name, pattern) for name in names for pattern in _VOCABULARIES):
            return "its tokenizer"
        for kind, folder in self.modules():
            stage = kind.rpartition(".")[2]
            for pattern in _STAGE_FILES.get(stage, ()):
                if not any(path.is_file() for path in folder.glob(pattern)):
                    return f"the {pattern} of its {stage} stage"
        return None

    def refuse_code(self) -> None:
        """Refuse stages that are not the library's own, and weights that are pickled."""
        for kind, folder in self.modules():
            if not kind.startswith("sentence_transformers."):
                raise InputError(
                    f"the model {self.name!r} needs code of its own ({kind}), which is never run",
                    hint="choose a model that loads without trust_remote_code",
                )
            pickles = folder.glob("*.bin") if folder == self.folder else folder.rglob("*.bin")
            if any("model" in path.name and not any(path.parent.glob("*.safetensors")) for path in pickles):
                raise InputError(
                    f"the model {self.name!r} has pickled weights, which are never loaded",
                    hint="if you trust it, convert it with SentenceTransformer(NAME).save(FOLDER), and name the folder",
                )


def locate(name: str, context: Context) -> Model:
    """Find a model by folder or hub name. The network is used only for one that is not wholly cached."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        model = Model(name, folder.resolve(), from_hub=False)
    else:
        repository = name if "/" in name else f"sentence-transformers/{name}"
        if not hub.is_hub_name(repository) or folder.exists():
            raise InputError(f"there is no model folder {name!r}", hint="give a folder, or a hub name as owner/model")
        found = hub.cached(repository)
        if found is None or Model(repository, found, from_hub=True).lack():
            hub.download(repository, _SETTINGS, context, _OTHER_RUNTIMES)  # First, so that weights imply the rest.
            found = hub.download(repository, _NEEDED, context, _OTHER_RUNTIMES)
        model = Model(repository, found, from_hub=True)
    model.refuse_code()
    if lack := model.lack():
        raise model.damaged(f"it lacks {lack}")
    return model
