"""Writing a template as one self-contained page."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_output, replacing
from texturist.core.version import VERSION


def check_page(path: PathLike, *inputs: object) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise TexturistError(f"{path} will be a web page. End its name with .html.")
    check_output(path, inputs)


def write_page(path: PathLike, template: str, /, **values: object) -> None:
    templates = Environment(
        loader=PackageLoader("texturist.reports"), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template(template).render(version=VERSION, **values)
    with replacing(path) as temporary:
        temporary.write_text(page, "utf-8", "replace")
