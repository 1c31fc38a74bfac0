"""The registry of material families, and the step from a family's surface to its maps."""

from dataclasses import dataclass
from typing import Any, ClassVar

from texturist.core.member_help import documents_members
from texturist.core.registry import Registry
from texturist.procedural.family import Model

_MODULES = {
    "masonry": "bricks stone-wall cobblestones flagstones roof-tiles shingles",
    "floors": "tiles chequerboard terrazzo concrete plaster asphalt",
    "stone": "marble granite rock sandstone crystals lava",
    "ground": "gravel pebbles soil sand cracked-mud snow ice water",
    "plants": "grass moss leaves straw",
    "wood": "wood planks parquet bark chipboard cork bamboo wicker",
    "woven": "linen burlap denim tartan tweed carbon-fibre",
    "textiles": "knit rope carpet corduroy quilt satin lace waffle",
    "prints": "stripes polka-dots paisley camouflage swirls splatter crosshatch",
    "animals": "leather fur leopard zebra cowhide scales crocodile feathers",
    "nests": "honeycomb cobweb",
    "metals": "metal rust corrugated tread-plate perforated wire-mesh panels",
    "goods": "paper plastic sponge bubbles",
}

# Each takes a `Canvas` and its options, and returns a `Surface`.
FAMILIES = Registry(
    "family",
    {
        name: f"texturist.procedural.families.{module}:{name.replace('-', '_')}"
        for module, names in _MODULES.items()
        for name in names.split()
    },
)


@dataclass(frozen=True)
class Family(Model):
    """A family of materials and its options, as listed by `materials`.

    It has the `summary`, `parameters` and `sample` of a `Model`.

    Attributes
    ----------
    name : str
        The family's name, which `Recipe` takes.

    Examples
    --------
    >>> import texturist as tx
    >>> family = tx.materials()["zebra"]
    >>> family.summary
    'A short coat with bold stripes that fork and taper.'
    >>> tiger = tx.Recipe(family.name, family.words["tiger"])
    """

    _registry: ClassVar[Registry] = FAMILIES

    @property
    def words(self) -> dict[str, dict[str, Any]]:
        """The everyday words that it covers, each with the options that it needs."""
        words = vars(self._registry.function(self.name))["words"]
        return {word: dict(options) for word, options in words.items()}


@documents_members(FAMILIES)
def materials() -> dict[str, Family]:
    """List the material families.

    A family makes the colour, relief and gloss of one kind of surface, such as bricks or denim.

    Returns
    -------
    dict
        Each `Family`, by its name.

    See Also
    --------
    Recipe : Make a family's maps, or a picture of it.
    models : The procedural models, which make only heights.

    Examples
    --------
    >>> import texturist as tx
    >>> list(tx.materials()["marble"].parameters)
    ['frequency', 'veining', 'gloss', 'base_colour', 'vein_colour']
    >>> tx.Recipe("marble", {"base_colour": "green"}).render((64, 64)).shape
    (64, 64, 3)
    """
    return {name: Family(name) for name in FAMILIES}
