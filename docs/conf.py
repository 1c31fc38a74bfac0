"""Sphinx's settings for the manual. `make docs` builds it into build/docs."""

import sys
from pathlib import Path

import texturist

sys.path.insert(0, str(Path(__file__).parent / "site"))

project, release = "texturist", texturist.__version__
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx_gallery.gen_gallery",
    "generated_pages",
]
exclude_patterns = ["examples", "site/templates"]
templates_path = ["site/templates"]
myst_heading_anchors = 3
smartquotes = False  # it would turn --flag into a dash, and curl the quotes of strings

default_role = "py:obj"  # `name` in a docstring becomes a link, if there is such an object
autodoc_typehints = "none"  # each docstring gives the types in words
autodoc_member_order = "bysource"
numpydoc_show_class_members = False

sphinx_gallery_conf = {
    "examples_dirs": "examples",
    "gallery_dirs": "gallery",
    "filename_pattern": ".",  # run every example
    "within_subsection_order": "FileNameSortKey",
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": float("inf"),
    "show_signature": False,
    "doc_module": ("texturist",),
    "reference_url": {"texturist": None},  # names in the examples link to the API
}

html_theme = "pydata_sphinx_theme"
html_title = f"texturist {release}"
html_show_copyright = html_show_sourcelink = html_copy_source = False
html_sidebars = {"index": [], "options": [], "verbs": []}  # their formulas and tables are wide
html_theme_options = {"header_links_before_dropdown": 6, "navbar_align": "left"}
