"""Named colours that families share. They are albedos, and so duller than screen colours."""

STONES = {
    "grey": "#7c7b78",
    "buff": "#8c8575",
    "beige": "#a39478",
    "brown": "#75624f",
    "red": "#8c6252",
    "blue": "#626972",
    "black": "#444547",
    "white": "#bdb9ae",
}
WOODS = {
    "oak": "#a37c50",
    "pine": "#c9a26b",
    "maple": "#d2b68c",
    "cherry": "#96583a",
    "teak": "#85592f",
    "walnut": "#5c4130",
    "mahogany": "#62301f",
    "ebony": "#322823",
    "grey": "#7d756a",
}
METALS = {
    "steel": "#c4c6c8",
    "aluminium": "#e3e5e7",
    "iron": "#949392",
    "gold": "#f2cc7a",
    "brass": "#dbbf7d",
    "copper": "#e8a487",
    "bronze": "#b08c61",
    "black": "#404144",
}
DARK_DYES = {
    "red": "#962b2c",
    "navy": "#26334f",
    "blue": "#3d6091",
    "green": "#35573f",
    "teal": "#2c6568",
    "purple": "#583a69",
    "brown": "#5f4533",
    "charcoal": "#414245",
    "black": "#222224",
}
PALE_DYES = {
    "white": "#e2dfd8",
    "cream": "#dbcfb4",
    "beige": "#bfae92",
    "grey": "#a3a3a1",
    "pink": "#d9a5aa",
    "yellow": "#d9b852",
    "orange": "#d1823f",
    "sky": "#a1bdd4",
}
DYES = DARK_DYES | PALE_DYES
