"""Pretrained weights, from the Hugging Face hub or from a folder that the user names."""

import hashlib
import logging
import os
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from texturist.core.errors import TexturistError

FOLDER_VARIABLE = "TEXTURIST_WEIGHTS"
_SECONDS_TO_ANSWER = 4


class MissingWeightsError(TexturistError):
    """The weights are not on this computer, and cannot be fetched."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    name: str
    sha256: str
    """Of the file that our models were fitted with."""

    def read(self) -> bytes:
        """Its contents. They are downloaded once, into the hub's own cache."""
        contents = (path := self._path()).read_bytes()
        if hashlib.sha256(contents).hexdigest() != self.sha256:
            raise MissingWeightsError(
                f"{path} is not the file that texturist's models were fitted with. Delete it, and "
                f"get {self.name} from huggingface.co/{self.repository}."
            )
        return contents

    def _path(self) -> Path:
        if folder := os.environ.get(FOLDER_VARIABLE):
            path = Path(folder, self.repository.partition("/")[2], self.name)
            if not path.is_file():
                raise MissingWeightsError(
                    f"There is no {path}. Put it there from huggingface.co/{self.repository}."
                )
            return path
        import huggingface_hub

        cached = huggingface_hub.try_to_load_from_cache(self.repository, self.name)
        return Path(cached) if isinstance(cached, str) else self._downloaded()

    def _downloaded(self) -> Path:
        import huggingface_hub

        try:
            size = self._size_on_hub().result(_SECONDS_TO_ANSWER)
            message = "Downloading %s of %s (%.0f MB). It is kept for later runs."
            logging.getLogger("texturist").warning(message, self.name, self.repository, size / 1e6)
            return Path(huggingface_hub.hf_hub_download(self.repository, self.name))
        except Exception as error:  # its versions raise the errors of different HTTP libraries
            raise MissingWeightsError(
                f"{self.repository} cannot be downloaded from huggingface.co. Connect to the "
                f"internet, or name a folder that holds it in {FOLDER_VARIABLE}."
            ) from error

    def _size_on_hub(self) -> Future[int]:
        """Asked on a thread, because looking up a host can take a minute on a closed network."""
        import huggingface_hub

        answer: Future[int] = Future()

        def ask() -> None:
            try:
                url = huggingface_hub.hf_hub_url(self.repository, self.name)
                answer.set_result(huggingface_hub.get_hf_file_metadata(url).size or 0)
            except Exception as error:
                answer.set_exception(error)

        Thread(target=ask, daemon=True).start()
        return answer
