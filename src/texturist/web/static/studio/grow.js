// Grow: more of the photo, a tile of it, a hole filled, or a whole material.
import { el } from "../dom.js";
import { save } from "./api.js";
import { brush } from "./brush.js";
import { button, check, choice, commandBox, field, jobBar, note, select, slider, viewer } from "./parts.js";
import { current, needingPhoto, onPhoto } from "./photo.js";

const JOBS = {
  synthesize: ["More", "Grow it", "Makes new texture from this sample, at any size."],
  tile: ["Tile", "Make it tile", "Keeps the photo, and hides the seams at its edges."],
  inpaint: ["Fill", "Fill the hole", "Paint over what should go. It is filled from the rest."],
  material: ["Material", "Make the material", "Picks the texture, undoes slant and uneven light, grows a tile and estimates its maps."],
};
const FILES = { "grown.png": "Image", "mask.png": "Mask", "material.zip": "Material maps" };

export function grow(about) {
  const number = (value, min, max, label) => el("input", { type: "number", value, min, max, required: true, "aria-label": label });
  const [width, height, seed] = [number(1024, 16, 4096, "Width"), number(1024, 16, 4096, "Height"), number(0, 0, 2 ** 32, "Seed")];
  const method = select(about.methods);
  const checks = { tile: check("Wrap around", true), best_patch: check("Use only the best patch"), even_light: check("Even out the light") };
  const radius = slider("Brush", { low: 1, high: 15, value: 4, whole: true }, () => hole.redraw());
  const hole = brush(() => radius.value / 100);
  const edit = (change) => () => (change(), shown.choose("photo"), refresh(), hole.redraw());
  const controls = [
    [field("Method", method), "synthesize"],
    [el("div.field", {}, el("span", {}, "Size"), el("div.row", {}, width, "×", height)), "synthesize material"],
    [checks.tile, "synthesize"], [checks.best_patch, "synthesize"], [checks.even_light, "synthesize tile"],
    [radius, "inpaint"],
    [el("div.row", {}, button("Undo", edit(() => hole.strokes.pop())), button("Clear", edit(() => (hole.strokes = [])))), "inpaint"],
  ];
  const [picture, command, hint, downloads] = [viewer("The photo, or the result"), commandBox(), note(), el("div.row")];
  const go = el("button.primary");
  const job = jobBar(go);
  const kind = choice("Job", Object.fromEntries(Object.entries(JOBS).map(([key, [name]]) => [key, name])), () => (shown.choose("photo"), refresh()));
  const shown = choice("Show", { photo: "Photo", result: "Result" }, refresh);
  const tiled = check("2 × 2");
  let result = null;
  picture.append(hole);
  tiled.onchange = refresh;

  function refresh() {
    [, go.textContent, hint.textContent] = JOBS[kind.value];
    controls.forEach(([node, jobs]) => (node.hidden = !jobs.includes(kind.value)));
    shown.lastChild.disabled = !result;
    hole.hidden = kind.value !== "inpaint" || shown.value !== "photo";
    tiled.input.disabled = !hole.hidden;
    picture.tile(tiled.input.checked && hole.hidden);
    picture.show((shown.value === "result" ? result : current.photo).url);
    command.set(result?.command, result?.mapsCommand);
    const files = result?.files.map((name) => button(`↓ ${FILES[name]}`, () => save(result.job, name))) ?? [];
    downloads.replaceChildren(...files, ...(result?.files.includes("grown.png") ? [button("↓ Material maps", saveMaps)] : []));
  }

  async function saveMaps() {
    if (go.disabled) return;
    const [grown, maps] = [result, await job.run(`grown/${result.job}/maps`)];
    if (maps) (grown.mapsCommand = maps.command), refresh(), await save(maps.job, maps.files[0]);
  }

  const form = el("form.panel", {}, kind, hint, controls.map(([node]) => node), field("Seed", seed), go, job);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const made = await job.run("grow", {
      photo: current.photo.photo, job: kind.value, method: method.value, strokes: hole.strokes,
      width: width.valueAsNumber, height: height.valueAsNumber, seed: seed.valueAsNumber,
      ...Object.fromEntries(Object.entries(checks).map(([name, each]) => [name, each.input.checked])),
    });
    if (!made) return;
    result = made;
    tiled.input.checked = kind.value === "tile" || (tiled.input.checked && kind.value !== "inpaint");
    shown.choose("result");
    refresh();
  };
  onPhoto(edit(() => (job.cancel?.(), (result = null), (hole.strokes = []))));

  const content = el("div.side", {}, form, el("div.stack", {}, el("div.row.spread", {}, el("div.row", {}, shown, tiled), downloads), picture, command));
  return needingPhoto(about, "Make more of it, make it tile, fill a hole, or turn it into a material.", content);
}
