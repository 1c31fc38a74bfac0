"""Measure textures, synthesise more of them, and generate new ones.

Names are imported on first use, so importing the package itself costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from texturist.core.version import VERSION

__version__ = VERSION

_HOMES = {
    "Analysis": "studies.analysis.result",
    "Batch": "core.batch",
    "BoundaryScore": "segmentation.scoring",
    "Box": "workflows.inspection.flaws",
    "Candidate": "atlas.design",
    "Classifier": "studies.classifier",
    "Comparison": "perception.comparison",
    "Description": "perception.description",
    "Difference": "workflows.inspection.matching",
    "Errors": "catalog.stacks",
    "Family": "procedural.materials",
    "FeatureMaps": "descriptors.dense.maps",
    "FilterBank": "filters.banks",
    "Frame": "catalog.stacks",
    "Hit": "catalog.searching",
    "Indexed": "catalog.indexing",
    "Inspection": "workflows.inspection.flaws",
    "Inspector": "workflows.inspection.flaws",
    "LaplacianPyramid": "filters.laplacian",
    "Library": "catalog.library",
    "Light": "workflows.material.shading",
    "Links": "web.study",
    "Match": "workflows.inspection.matching",
    "Material": "workflows.material.photo",
    "MaterialMaps": "rendering.maps",
    "MaterialRatings": "perception.material",
    "Measurement": "descriptors.measurement",
    "Model": "procedural.family",
    "Option": "core.registry",
    "Parameter": "core.registry",
    "Patch": "perception.patches",
    "RatingModel": "perception.rating_model",
    "Recipe": "procedural.recipe",
    "Rectification": "segmentation.rectification",
    "ReducedStack": "catalog.stacks",
    "RegionTree": "segmentation.regions",
    "ScaleRatings": "perception.scales",
    "Shot": "workflows.inspection.shots",
    "Standard": "workflows.inspection.matching",
    "SteerablePyramid": "filters.steerable",
    "Synthesis": "synthesis.result",
    "TextonDictionary": "descriptors.textons.dictionary",
    "TextureFeatures": "descriptors.transformer",
    "TexturistError": "core.errors",
    "Tree": "psychometrics.clustering",
    "add_layers": "procedural.layers",
    "analyze": "studies.analysis.pipeline",
    "back_up_study": "studies.store",
    "best_patch": "perception.patches",
    "compare": "perception.comparison",
    "cooccurrence_matrices": "descriptors.cooccurrence",
    "describe": "perception.description",
    "describe_files": "perception.files",
    "design": "atlas.design",
    "draw": "reports.sheets",
    "draw_candidates": "reports.candidates",
    "draw_flaws": "reports.flaws",
    "draw_hits": "reports.hits",
    "draw_methods": "reports.methods",
    "draw_regions": "reports.boundaries",
    "draw_steps": "reports.boundaries",
    "draw_texturality": "reports.texturality",
    "embed": "perception.embedding",
    "even_lighting": "filters.lighting",
    "export_study": "studies.export",
    "feature_maps": "descriptors.dense.maps",
    "file_options": "core.file_options",
    "filter_bank": "filters.banks",
    "find_boundaries": "segmentation.detectors",
    "find_boundaries_files": "segmentation.files",
    "fit_classifier": "studies.classifier",
    "fit_ratings": "studies.fitting",
    "fold": "procedural.operators",
    "frames": "images.frames",
    "fuse": "procedural.operators",
    "generate": "procedural.family",
    "histogram_distance": "descriptors.distances",
    "index": "catalog.indexing",
    "inpaint": "synthesis.inpainting",
    "inspect_files": "reports.inspection_files",
    "laplacian_pyramid": "filters.laplacian",
    "learn_surface": "workflows.inspection.flaws",
    "learn_textons": "descriptors.textons.learning",
    "load_classifier": "studies.classifier",
    "load_rating_model": "perception.rating_model",
    "load_recipe": "procedural.recipe",
    "load_stack": "catalog.stacks",
    "load_textons": "descriptors.textons.dictionary",
    "locate": "perception.space",
    "make_material": "workflows.material.photo",
    "make_stimuli": "workflows.stimuli.sets",
    "make_tileable": "synthesis.tiling",
    "map_library": "reports.library",
    "markov_chain": "synthesis.copying.markov",
    "match_files": "workflows.inspection.files",
    "material_maps": "rendering.maps",
    "materials": "procedural.materials",
    "measure": "descriptors.family",
    "measure_files": "descriptors.files",
    "metamers": "synthesis.ps.batches",
    "models": "procedural.family",
    "near_duplicates": "catalog.duplicates",
    "new_study": "studies.creation",
    "open_library": "catalog.library",
    "perceptual_model": "perception.models",
    "periodic_component": "filters.periodic",
    "place": "procedural.placement",
    "procedural_set": "workflows.procedural_set",
    "ps_loss": "synthesis.ps.loss",
    "rate_material": "perception.material",
    "rate_scales": "perception.scales",
    "read": "images.reading",
    "read_shots": "workflows.inspection.shots",
    "rectify": "segmentation.rectification",
    "reduce_stack": "catalog.reduction",
    "region_tree": "segmentation.regions",
    "render": "rendering.render",
    "report": "reports.page",
    "resemblance": "workflows.resemblance",
    "sample": "samples",
    "score_boundaries": "segmentation.scoring",
    "score_boundaries_files": "segmentation.benchmarking",
    "search": "catalog.searching",
    "segment": "segmentation.regions",
    "segment_file": "reports.region_files",
    "serve_study": "web.study",
    "steerable_pyramid": "filters.steerable",
    "studio": "web.studio.server",
    "study_report": "reports.study.page",
    "synthesize": "synthesis.family",
    "synthesize_files": "synthesis.files",
    "texturality": "perception.texturality",
    "texturality_map": "perception.patches",
    "threads": "core.threads",
    "write": "images.writing",
}
__all__ = sorted(_HOMES)

if TYPE_CHECKING:
    from texturist.atlas.design import Candidate as Candidate
    from texturist.atlas.design import design as design
    from texturist.catalog.duplicates import near_duplicates as near_duplicates
    from texturist.catalog.indexing import Indexed as Indexed
    from texturist.catalog.indexing import index as index
    from texturist.catalog.library import Library as Library
    from texturist.catalog.library import open_library as open_library
    from texturist.catalog.reduction import reduce_stack as reduce_stack
    from texturist.catalog.searching import Hit as Hit
    from texturist.catalog.searching import search as search
    from texturist.catalog.stacks import Errors as Errors
    from texturist.catalog.stacks import Frame as Frame
    from texturist.catalog.stacks import ReducedStack as ReducedStack
    from texturist.catalog.stacks import load_stack as load_stack
    from texturist.core.batch import Batch as Batch
    from texturist.core.errors import TexturistError as TexturistError
    from texturist.core.file_options import file_options as file_options
    from texturist.core.registry import Option as Option
    from texturist.core.registry import Parameter as Parameter
    from texturist.core.threads import threads as threads
    from texturist.descriptors.cooccurrence import cooccurrence_matrices as cooccurrence_matrices
    from texturist.descriptors.dense.maps import FeatureMaps as FeatureMaps
    from texturist.descriptors.dense.maps import feature_maps as feature_maps
    from texturist.descriptors.distances import histogram_distance as histogram_distance
    from texturist.descriptors.family import measure as measure
    from texturist.descriptors.files import measure_files as measure_files
    from texturist.descriptors.measurement import Measurement as Measurement
    from texturist.descriptors.textons.dictionary import TextonDictionary as TextonDictionary
    from texturist.descriptors.textons.dictionary import load_textons as load_textons
    from texturist.descriptors.textons.learning import learn_textons as learn_textons
    from texturist.descriptors.transformer import TextureFeatures as TextureFeatures
    from texturist.filters.banks import FilterBank as FilterBank
    from texturist.filters.banks import filter_bank as filter_bank
    from texturist.filters.laplacian import LaplacianPyramid as LaplacianPyramid
    from texturist.filters.laplacian import laplacian_pyramid as laplacian_pyramid
    from texturist.filters.lighting import even_lighting as even_lighting
    from texturist.filters.periodic import periodic_component as periodic_component
    from texturist.filters.steerable import SteerablePyramid as SteerablePyramid
    from texturist.filters.steerable import steerable_pyramid as steerable_pyramid
    from texturist.images.frames import frames as frames
    from texturist.images.reading import read as read
    from texturist.images.writing import write as write
    from texturist.perception.comparison import Comparison as Comparison
    from texturist.perception.comparison import compare as compare
    from texturist.perception.description import Description as Description
    from texturist.perception.description import describe as describe
    from texturist.perception.embedding import embed as embed
    from texturist.perception.files import describe_files as describe_files
    from texturist.perception.material import MaterialRatings as MaterialRatings
    from texturist.perception.material import rate_material as rate_material
    from texturist.perception.models import perceptual_model as perceptual_model
    from texturist.perception.patches import Patch as Patch
    from texturist.perception.patches import best_patch as best_patch
    from texturist.perception.patches import texturality_map as texturality_map
    from texturist.perception.rating_model import RatingModel as RatingModel
    from texturist.perception.rating_model import load_rating_model as load_rating_model
    from texturist.perception.scales import ScaleRatings as ScaleRatings
    from texturist.perception.scales import rate_scales as rate_scales
    from texturist.perception.space import locate as locate
    from texturist.perception.texturality import texturality as texturality
    from texturist.procedural.family import Model as Model
    from texturist.procedural.family import generate as generate
    from texturist.procedural.family import models as models
    from texturist.procedural.layers import add_layers as add_layers
    from texturist.procedural.materials import Family as Family
    from texturist.procedural.materials import materials as materials
    from texturist.procedural.operators import fold as fold
    from texturist.procedural.operators import fuse as fuse
    from texturist.procedural.placement import place as place
    from texturist.procedural.recipe import Recipe as Recipe
    from texturist.procedural.recipe import load_recipe as load_recipe
    from texturist.psychometrics.clustering import Tree as Tree
    from texturist.rendering.maps import MaterialMaps as MaterialMaps
    from texturist.rendering.maps import material_maps as material_maps
    from texturist.rendering.render import render as render
    from texturist.reports.boundaries import draw_regions as draw_regions
    from texturist.reports.boundaries import draw_steps as draw_steps
    from texturist.reports.candidates import draw_candidates as draw_candidates
    from texturist.reports.flaws import draw_flaws as draw_flaws
    from texturist.reports.hits import draw_hits as draw_hits
    from texturist.reports.inspection_files import inspect_files as inspect_files
    from texturist.reports.library import map_library as map_library
    from texturist.reports.methods import draw_methods as draw_methods
    from texturist.reports.page import report as report
    from texturist.reports.region_files import segment_file as segment_file
    from texturist.reports.sheets import draw as draw
    from texturist.reports.study.page import study_report as study_report
    from texturist.reports.texturality import draw_texturality as draw_texturality
    from texturist.samples import sample as sample
    from texturist.segmentation.benchmarking import score_boundaries_files as score_boundaries_files
    from texturist.segmentation.detectors import find_boundaries as find_boundaries
    from texturist.segmentation.files import find_boundaries_files as find_boundaries_files
    from texturist.segmentation.rectification import Rectification as Rectification
    from texturist.segmentation.rectification import rectify as rectify
    from texturist.segmentation.regions import RegionTree as RegionTree
    from texturist.segmentation.regions import region_tree as region_tree
    from texturist.segmentation.regions import segment as segment
    from texturist.segmentation.scoring import BoundaryScore as BoundaryScore
    from texturist.segmentation.scoring import score_boundaries as score_boundaries
    from texturist.studies.analysis.pipeline import analyze as analyze
    from texturist.studies.analysis.result import Analysis as Analysis
    from texturist.studies.classifier import Classifier as Classifier
    from texturist.studies.classifier import fit_classifier as fit_classifier
    from texturist.studies.classifier import load_classifier as load_classifier
    from texturist.studies.creation import new_study as new_study
    from texturist.studies.export import export_study as export_study
    from texturist.studies.fitting import fit_ratings as fit_ratings
    from texturist.studies.store import back_up_study as back_up_study
    from texturist.synthesis.copying.markov import markov_chain as markov_chain
    from texturist.synthesis.family import synthesize as synthesize
    from texturist.synthesis.files import synthesize_files as synthesize_files
    from texturist.synthesis.inpainting import inpaint as inpaint
    from texturist.synthesis.ps.batches import metamers as metamers
    from texturist.synthesis.ps.loss import ps_loss as ps_loss
    from texturist.synthesis.result import Synthesis as Synthesis
    from texturist.synthesis.tiling import make_tileable as make_tileable
    from texturist.web.studio.server import studio as studio
    from texturist.web.study import Links as Links
    from texturist.web.study import serve_study as serve_study
    from texturist.workflows.inspection.files import match_files as match_files
    from texturist.workflows.inspection.flaws import Box as Box
    from texturist.workflows.inspection.flaws import Inspection as Inspection
    from texturist.workflows.inspection.flaws import Inspector as Inspector
    from texturist.workflows.inspection.flaws import learn_surface as learn_surface
    from texturist.workflows.inspection.matching import Difference as Difference
    from texturist.workflows.inspection.matching import Match as Match
    from texturist.workflows.inspection.matching import Standard as Standard
    from texturist.workflows.inspection.shots import Shot as Shot
    from texturist.workflows.inspection.shots import read_shots as read_shots
    from texturist.workflows.material.photo import Material as Material
    from texturist.workflows.material.photo import make_material as make_material
    from texturist.workflows.material.shading import Light as Light
    from texturist.workflows.procedural_set import procedural_set as procedural_set
    from texturist.workflows.resemblance import resemblance as resemblance
    from texturist.workflows.stimuli.sets import make_stimuli as make_stimuli


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'texturist' has no attribute {name!r}")
    return getattr(import_module(f"texturist.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
