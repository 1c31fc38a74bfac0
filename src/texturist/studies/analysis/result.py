"""What an analysis finds."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from texturist.core.files import PathLike, check_output, replacing
from texturist.core.provenance import Origin, making
from texturist.core.tables import as_text
from texturist.psychometrics.clustering import Tree


@dataclass(eq=False)
class Analysis:
    """docs/analysis.md says what each table and figure is."""

    title: str
    figures: dict[str, float] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)
    notes: list[str] = field(default_factory=list)
    """What was assumed or left out, and why."""
    trees: dict[str, Tree] = field(default_factory=dict, repr=False)
    """Each is over the rows of the table of its name."""
    images: dict[str, Path] = field(default_factory=dict, repr=False)
    inputs: list[Path] = field(default_factory=list, repr=False)

    def add(self, name: str, table: pd.DataFrame, rows: str) -> None:
        self.tables[name] = table.rename_axis(index=rows, columns=None)

    def save(self, folder: PathLike) -> list[Path]:
        """Write each table as NAME.csv, and the figures as summary.csv."""
        summary = pd.Series(self.figures, name="value").rename_axis("figure").to_frame()
        files = {
            Path(folder, f"{n}.csv"): t for n, t in {"summary": summary, **self.tables}.items()
        }
        for path in files:
            check_output(path, self.inputs)
        with making(list(files), Origin("study analyze")):
            for path, table in files.items():
                safe = table.rename(index=as_text, columns=as_text)
                for column in safe.select_dtypes(exclude=["number", "bool"]):
                    safe[column] = safe[column].map(as_text)
                with replacing(path) as temporary:
                    _shortened(safe).to_csv(
                        temporary, lineterminator="\n", errors="backslashreplace"
                    )
        return list(files)


def _shortened(table: pd.DataFrame) -> pd.DataFrame:
    """A matrix gets four decimals; spelling each distinct value once is ten times as quick."""
    if table.size < 10_000 or not all(kind == "float64" for kind in table.dtypes):
        return table
    codes, values = pd.factorize(table.to_numpy().round(4).ravel())
    text = pd.Index([*map("{:.10g}".format, values), ""]).to_numpy(object)[codes]
    return pd.DataFrame(text.reshape(table.shape), table.index, table.columns, object)
