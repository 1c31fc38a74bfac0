"""Running an ONNX graph on as many threads as the job may use."""

import os
from collections.abc import Mapping
from threading import Lock
from typing import Any

from texturist.core.arrays import Array
from texturist.core.threads import thread_count

_MOST_THREADS = 4  # these graphs are too small to keep more of them busy


class Runtime:
    def __init__(self, graph: bytes) -> None:
        self._graph, self._lock = graph, Lock()
        self._sessions: dict[tuple[int, int], Any] = {}

    def __call__(self, inputs: Mapping[str, Array]) -> list[Array]:
        outputs: list[Array] = self._session().run(None, inputs)
        return outputs

    def _session(self) -> Any:
        import onnxruntime

        # A session's threads are fixed when it is made, and do not survive a fork.
        key = os.getpid(), min(thread_count(), _MOST_THREADS)
        with self._lock:
            if key not in self._sessions:
                onnxruntime.disable_telemetry_events()
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads, options.log_severity_level = key[1], 3
                options.add_session_config_entry("session.force_spinning_stop", "1")
                self._sessions[key] = onnxruntime.InferenceSession(
                    self._graph, options, ["CPUExecutionProvider"]
                )
            return self._sessions[key]
