"""What the measures of appearance mean, in plain words."""

# The keys are prefixes of the measures' names. The longest prefix that matches is used.
MEANINGS = {
    "amplitude": "strength of pattern, by octave",
    "colour": "mean colour",
    "colour.chroma": "vividness",
    "colour.log_chroma": "vividness",
    "colour.saturation": "vividness",
    "colour.top_chroma": "vividness",
    "colour.spread": "variety of colour",
    "crossed": "straight lines, one way or at right angles",
    "detail": "strength of the finest detail",
    "detail.clipped": "burnt-out highlights",
    "detail.colour": "coloured specks",
    "detail.peakedness": "tiny bright specks",
    "detail.polarity": "tiny bright specks",
    "detail.specks": "tiny bright specks",
    "direction": "which way the lines run",
    "edginess": "steps rather than lines",
    "elongation": "elongated elements",
    "flow": "neighbours running the same way",
    "layout": "difference between large parts",
    "network": "what the vision network recognises",
    "patchiness": "detail gathered in patches",
    "pattern": "local shapes: spots, corners and edges",
    "peakedness": "a few marks standing out",
    "peaks": "periodicity",
    "period": "periodicity",
    "polarity": "light marks rather than dark",
    "ps": "Portilla-Simoncelli summaries",
    "recurrence": "elements that come again",
    "sparseness": "empty ground between marks",
    "straight": "how few directions there are",
    "striped": "bias towards one direction",
    "threefold": "lines in up to three directions",
    "tone": "lightness",
    "tone.contrast": "contrast",
    "tone.relative_contrast": "contrast",
    "tone.shadows": "contrast",
    "tone.highlights": "highlights",
    "tone.kurtosis": "highlights",
    "tone.skew": "highlights",
    "tone.shading": "a ramp of light across the image",
    "unevenness": "detail gathered in patches",
    "wavelength": "size of the elements",
}


def meaning_of(name: str) -> str:
    return MEANINGS[
        max((start for start in MEANINGS if f"{name}.".startswith(f"{start}.")), key=len)
    ]
