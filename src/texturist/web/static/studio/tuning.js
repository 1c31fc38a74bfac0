// One design with its parameters and its light, previewed as they move.
import { download, el } from "../dom.js";
import { following, post, save } from "./api.js";
import { button, check, commandBox, field, jobBar, note, select, slider, viewer, words } from "./parts.js";
import { saveControls } from "./saved.js";

const SETTLED = 350; // milliseconds without a change, after which the full render is fetched

// `onSettled` is called with the design whenever it has stopped changing.
export function tuning(about, onSettled) {
  const [picture, command, status, tiled] = [viewer("The design, lit"), commandBox(), note(), check("2 × 2")];
  const [title, controls] = [el("h2"), el("div.stack.tight")];
  const size = select(["512", "1024", "2048", "4096"], "1024");
  let design, depth, timer, lastSet, version = 0;
  const order = () => ({ recipe: design.recipe, side: Number(size.value) });
  saveControls("tuning", { size, tiled });
  picture.tile(tiled.input.checked);

  async function preview(quick) {
    const own = version;
    try {
      const [made] = await Promise.all([post("preview", { ...order(), quick }), quick || onSettled(design)]);
      if (!quick && own !== version) return;
      status.textContent = "";
      command.set(made.command);
      if (!design.recipe.depth) depth.set(made.depth);
      await picture.show(made.url);
      picture.dataset.shown = `${own} ${quick ? "quick" : "full"}`;
    } catch (error) {
      status.textContent = error.message;
    }
  }

  const follow = following(async () => {
    clearTimeout(timer);
    await preview(true);
    timer = setTimeout(preview, SETTLED, false);
  });
  const changed = () => (version++, clearTimeout(timer), follow());

  // All the moves of one control in a row are one step for Undo.
  const setting = (name, target) => (value) => {
    if (lastSet !== name) design.earlier.push(structuredClone({ recipe: design.recipe, held: design.held }));
    [target[name], lastSet, undo.disabled] = [value, name, false];
    design.held = [...new Set([...design.held, name])];
    changed();
  };
  const undo = button("Undo", () => node.tune(Object.assign(design, design.earlier.pop())));

  function control({ name, kind, choices, option }) {
    const { parameters } = design.recipe;
    const value = parameters[name];
    if (kind === "choice") {
      const input = select(choices, value);
      input.onchange = () => setting(name, parameters)(input.value);
      return Object.assign(field(words(name), input), { title: option.help });
    }
    // Twice as far as the range that gives good pictures, where the model allows it.
    const [least, most] = option.good ?? [option.low, option.high];
    const [low, high] = [Math.min(value, Math.max(option.low, least / 2)), Math.max(value, Math.min(option.high, most * 2))];
    const range = { low, high, value, whole: kind === "int", ratio: kind !== "int" && low > 0 && high > 8 * low, title: option.help };
    return slider(words(name), range, setting(name, parameters));
  }

  const maps = button("↓ Material maps", () => job.run(() => post("maps", order())), ".primary");
  const job = jobBar(about.jobs.maps, [maps], (made) => save(made.job, made.file));
  const saveRecipe = () => download(new Blob([JSON.stringify(design.recipe, null, 2)]), "recipe.json");
  tiled.onchange = () => picture.tile(tiled.input.checked);
  size.onchange = changed;

  const node = el("div.tuning", {},
    el("div.stack", {}, picture, status),
    el("div.stack.tight", {}, el("div.row.spread", {}, title, el("div.row", {}, undo, tiled)), controls, field("size", size), el("div.row", {}, button("↓ Recipe", saveRecipe), maps), job),
    command);

  node.tune = (chosen) => {
    [design, lastSet, undo.disabled] = [chosen, null, !chosen.earlier.length];
    const { recipe } = design;
    const ramps = [...design.earlier.map((each) => each.recipe.ramp), recipe.ramp];
    const own = ramps.find((ramp) => !about.ramps.includes(ramp));
    const colours = select([...(own ? ["its own"] : []), ...about.ramps], recipe.ramp === own ? "its own" : recipe.ramp);
    colours.onchange = () => setting("ramp", recipe)(colours.value === "its own" ? own : colours.value);
    depth = slider("depth", { low: 0.0005, high: Math.max(0.4, recipe.depth ?? 0), value: recipe.depth ?? 0.02, ratio: true }, setting("depth", recipe));
    title.textContent = recipe.model;
    title.title = about.models[recipe.model].summary;
    controls.replaceChildren(
      ...about.models[recipe.model].parameters.map(control), el("hr"), depth,
      slider("light from", { low: 0, high: 360, value: ((recipe.tilt ?? 135) + 360) % 360, whole: true }, setting("tilt", recipe)),
      slider("light's slant", { low: 0, high: 89, value: recipe.slant ?? 45, whole: true }, setting("slant", recipe)),
      field("colours", colours));
    changed();
  };
  return node;
}
