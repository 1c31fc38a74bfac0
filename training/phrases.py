"""Phrases for textures, which the teacher network ranks images by. They are model-written."""

import numpy as np

from texturist.perception.vocabulary import COLOURS, PATTERNS


def _split(text):
    return [part.strip() for part in text.replace("\n", " ").split(",")]


THINGS = _split("""
denim, jeans fabric, corduroy, velvet, silk, satin, linen, canvas, burlap, tweed, wool, felt,
fleece, knitted sweater, crochet, lace, tartan, gingham, plaid flannel, houndstooth, paisley, floral
fabric, upholstery, carpet, rug, towel, mesh, netting, rope, cord, yarn, braided hair, hair, fur,
feathers, leather, suede, snakeskin, crocodile skin, fish scales, skin, leopard print, zebra
stripes, wicker, basket weave, rattan, bamboo, straw, hay, cork, sponge, foam, styrofoam, rubber,
plastic, vinyl, bubble wrap, paper, crumpled paper, cardboard, wallpaper, parchment, newspaper, oak,
pine, walnut, mahogany, birch, maple, plywood, chipboard, wood grain, wooden planks, parquet floor,
floorboards, driftwood, tree bark, logs, sawdust, wood chips, brick wall, bricks, stone wall,
cobblestones, paving stones, flagstones, floor tiles, bathroom tiles, mosaic, roof tiles, shingles,
slate, marble, granite, sandstone, limestone, basalt, obsidian, quartz, pumice, lava, coal, chalk,
rock face, cliff, boulders, pebbles, gravel, sand, sand dunes, soil, dirt, mud, dried mud, clay,
terracotta, asphalt, road, concrete, cement, plaster, stucco, paint, peeling paint, terrazzo,
ceramic, porcelain, steel, brushed metal, aluminium foil, copper, brass, gold, silver, chrome, iron,
rust, corroded metal, corrugated iron, tread plate, wire mesh, chain-link fence, grille, perforated
metal, chains, glass, frosted glass, stained glass, shattered glass, mirror, crystals, gemstones,
amethyst, salt, sugar, glitter, sequins, beads, pearls, ice, frost, snow, water, ripples, waves,
water drops, bubbles, soap suds, clouds, smoke, fire, sky, grass, lawn, moss, lichen, leaves, fallen
leaves, foliage, hedge, ivy, flowers, petals, pine needles, forest floor, coral, shells, spider web,
honeycomb, bread, cracker, cheese, orange peel, rice, beans, seeds, nuts, coffee beans, berries,
sweets, camouflage, graffiti, chessboard, polka dots, grid, graph paper, hatching, pencil drawing,
watercolour, noise, static, circuit board, maze, fingerprint, cells, veins, scratches, stains,
cracks, holes, wrinkles, pleats
""")
SCENES = _split("""
a dog, a cat, a bird, a horse, a person, a face, a crowd, a car, a boat, a house, a building, a
street, a room, a kitchen, a sofa, a table, a cup, a bottle, food on a plate, a landscape,
mountains, a beach, a lake, trees, a field, a painting, a poster, an advertisement, text, a logo, a
chart
""")
QUALITIES = _split("""
old, new, worn, faded, weathered, rusty, mossy, dirty, clean, stained, dusty, wet, dry, polished,
glossy, matte, rough, smooth, fine, coarse, cracked, peeling, scratched, burnt, painted, dark,
light, pale, bright, colourful, soft, hard, shiny, sparkly, metallic, fluffy, furry, fuzzy, grainy,
gritty, wrinkled, crumpled, folded, woven, knitted, quilted, embossed, ribbed, layered, porous,
jagged, frozen, natural, organic, geometric, ornate, plain, transparent, blurry, vertical,
horizontal, diagonal, swirly, spiralled, stratified, smeared, matted, flaky, spiky, waffled,
crystalline, blotchy
""")


def pattern_words():
    return [word for name, own in PATTERNS.items() for word in (name, *_split(own.synonyms))]


def written_phrases():
    """Each word alone, and random pairs and triples."""
    generator, colours, patterns = np.random.default_rng(0), list(COLOURS), pattern_words()
    forms = [(QUALITIES, THINGS)] * 3 + [(colours, THINGS)] * 2 + [(patterns, THINGS)]
    forms += [(QUALITIES, colours, THINGS), (colours, patterns)]
    joined = [" ".join(generator.choice(words) for words in form) for form in forms * 260]
    return list(dict.fromkeys([*THINGS, *SCENES, *QUALITIES, *colours, *patterns, *joined]))
