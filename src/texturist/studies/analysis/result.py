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
    """The result of `analyze`: tables, summary figures and notes.

    Attributes
    ----------
    title : str
        The name of the study or of the files.
    figures : dict of str to float
        Single numbers by name, such as ``stimuli``, ``participants`` and overall correlations.
    tables : dict of str to pandas.DataFrame
        The tables by name. Only those that the judgments allow are there; see Notes.
    notes : list of str
        How each file was read, and what was assumed or left out.
    trees : dict of str to Tree
        Dendrograms, each over the rows of the table with the same name.
    images : dict of str to pathlib.Path
        Each stimulus's image file, if images were given.
    inputs : list of pathlib.Path
        The tables that were read. `save` refuses to overwrite them.

    Notes
    -----
    Ratings give these tables:

    * ``mean_ratings``: each stimulus's mean on each scale.
    * ``participants`` and ``reliability``: each person's agreement with the others, and each
      scale's Krippendorff's alpha and ANOVA.
    * ``attribute_by_attribute`` and ``rating_similarity``: correlations between the scales'
      pairwise differences, and between stimuli.

    Ratings with images or statistics add:

    * ``statistics``, ``attribute_by_statistic``, ``statistic_similarity`` and
      ``predicted_similarity``: the statistics, and the same correlations for them.
    * ``regression``, ``linear_coefficients``, ``ridge_coefficients``, ``leave_one_statistic_out``
      and ``views``: the regressions of ratings on statistics.
    * ``statistic_spreads``, ``attribute_by_spread`` and ``adding_spreads``: for videos or several
      views, the statistics' standard deviations over the frames, and what those add.

    Similarities give:

    * ``similarity`` and ``pair_counts``: each pair's mean judgment, and how many people judged it.
    * ``model_similarity`` and ``models``: similarity between models, and their clusters.
    * ``space`` and ``residual_variance``: coordinates by Isomap, MDS and PCA, and their fit.

    Similarities with ratings add:

    * ``singular_values`` and ``components``: the SVD of the models' mean ratings.
    * ``axis_correlations``, ``axis_regressions`` and ``model_prediction``: how the scales relate to
      the axes, and how well each predicts the model.

    Texture and resemblance tasks give ``judgments``, ``judgment_correlations``,
    ``ranked_statistics``, ``svm_accuracy`` and ``svm_scores``.

    Examples
    --------
    >>> import texturist as tx
    >>> with open("ratings.csv", "w") as table:
    ...     print("stimulus,rough", "a,1", "b,5", "c,9", sep="\\n", file=table)
    >>> analysis = tx.analyze(ratings="ratings.csv")
    >>> analysis.tables["mean_ratings"]["rough"].tolist()
    [1.0, 5.0, 9.0]
    >>> analysis.add("doubled", 2 * analysis.tables["mean_ratings"], "stimulus")
    >>> [path.name for path in analysis.save("tables")]
    ['summary.csv', 'mean_ratings.csv', 'doubled.csv']
    """

    title: str
    figures: dict[str, float] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)
    notes: list[str] = field(default_factory=list)
    trees: dict[str, Tree] = field(default_factory=dict, repr=False)
    images: dict[str, Path] = field(default_factory=dict, repr=False)
    inputs: list[Path] = field(default_factory=list, repr=False)

    def add(self, name: str, table: pd.DataFrame, rows: str) -> None:
        """Add a table, which `save` then writes with the others.

        Parameters
        ----------
        name : str
            The table's key in ``tables``.
        table : pandas.DataFrame
            The table.
        rows : str
            What its rows are, such as ``"stimulus"``. It becomes the name of the index.
        """
        self.tables[name] = table.rename_axis(index=rows, columns=None)

    def save(self, folder: PathLike) -> list[Path]:
        """Write each table as ``NAME.csv``, and the figures as ``summary.csv``.

        Parameters
        ----------
        folder : path
            The folder to write to.

        Returns
        -------
        list of pathlib.Path
            The files that were written.
        """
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
    """Format a large matrix to four decimals. Formatting each distinct value once is faster."""
    if table.size < 10_000 or not all(kind == "float64" for kind in table.dtypes):
        return table
    codes, values = pd.factorize(table.to_numpy().round(4).ravel())
    text = pd.Index([*map("{:.10g}".format, values), ""]).to_numpy(object)[codes]
    return pd.DataFrame(text.reshape(table.shape), table.index, table.columns, object)
