"""The report on a study: one page, and a folder of its tables."""

from pathlib import Path

from texturist.core.files import PathLike
from texturist.reports.study.blocks import table
from texturist.reports.study.ratings import attribute_blocks, people_blocks, texturality_blocks
from texturist.reports.study.space import similarity_blocks, space_blocks
from texturist.reports.writing import check_page, write_page
from texturist.studies.analysis.result import Analysis

_SECTIONS = {
    "Agreement": ("", people_blocks),
    "Similarity": ("After Liu et al. (2015).", similarity_blocks),
    "The perceptual space": ("After Liu et al. (2015).", space_blocks),
    "Attributes": ("After Filip et al.", attribute_blocks),
    "Texturality": ("After Kurosawa et al. (2021).", texturality_blocks),
}


def study_report(analysis: Analysis, path: PathLike) -> Path:
    """Write a study's analysis as an HTML page, and its tables as CSV files.

    Parameters
    ----------
    analysis : Analysis
        What `analyze` returned.
    path : path
        The page to write, ending in ``.html``. It needs no other file.

    Returns
    -------
    pathlib.Path
        The folder of the tables. For ``PAGE.html`` it is ``PAGE_tables``.

    Examples
    --------
    >>> import texturist as tx
    >>> with open("ratings.csv", "w") as table:
    ...     print("stimulus,rough", "a,1", "b,4", "c,6", "d,7", sep="\\n", file=table)
    >>> tx.study_report(tx.analyze(ratings="ratings.csv"), "report.html").name
    'report_tables'
    """
    check_page(path, *analysis.inputs)
    sections = {
        title: (after, list(blocks(analysis))) for title, (after, blocks) in _SECTIONS.items()
    }
    if (means := analysis.tables.get("mean_ratings")) is not None:
        summary = means.describe().T[["count", "mean", "std", "min", "max"]].astype({"count": int})
        summary = summary.rename(columns={"count": "stimuli", "std": "sd"}).rename_axis("scale")
        block = table(summary, "Mean ratings,", "over the stimuli.", "mean_ratings", True)
        sections["Ratings"] = "", [block]
    folder = Path(path).with_name(f"{Path(path).stem}_tables")
    analysis.save(folder)
    write_page(path, "study.html", found=analysis, sections=sections, folder=folder.name)
    return folder
