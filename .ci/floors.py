"""Print each dependency pinned at its floor, as constraints for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["dask"]:
    floor = re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", requirement)
    if floor is None:
        raise SystemExit(f"{requirement} has no floor. Write it as NAME>=VERSION.")
    print(f"{floor[1]}=={floor[2]}")
