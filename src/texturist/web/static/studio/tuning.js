// One recipe with its parameters and its light, previewed as they move.
import { download, el } from "../dom.js";
import { following, post, save } from "./api.js";
import { button, check, commandBox, field, jobBar, note, select, slider, viewer, words } from "./parts.js";

const SETTLED = 350; // milliseconds without a change, after which the full render is fetched

export function tuning(about) {
  const [picture, command, status, tiled] = [viewer("The design, lit"), commandBox(), note(), check("2 × 2")];
  const [title, controls] = [el("h2"), el("div.stack.tight")];
  const size = select(["512", "1024", "2048", "4096"], "1024");
  const light = { slant: 45, tilt: 135 };
  let recipe, depth, timer, version = 0;
  const order = () => ({ recipe, ...light, side: Number(size.value) });

  async function preview(quick) {
    const own = version;
    try {
      const made = await post("preview", { ...order(), quick });
      if (!quick && own !== version) return;
      status.textContent = "";
      command.set(made.command);
      if (!recipe.depth) depth.set(made.depth);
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
  const setting = (target, key) => (value) => ((target[key] = value), changed());

  function control({ name, kind, choices, option }) {
    const value = recipe.parameters[name];
    if (kind === "choice") {
      const input = select(choices, value);
      input.onchange = () => setting(recipe.parameters, name)(input.value);
      return Object.assign(field(words(name), input), { title: option.help });
    }
    // Twice as far as the range that gives good pictures, where the model allows it.
    const [least, most] = option.good ?? [option.low, option.high];
    const [low, high] = [Math.min(value, Math.max(option.low, least / 2)), Math.max(value, Math.min(option.high, most * 2))];
    const range = { low, high, value, whole: kind === "int", ratio: kind !== "int" && low > 0 && high > 8 * low, title: option.help };
    return slider(words(name), range, setting(recipe.parameters, name));
  }

  const maps = button("↓ Material maps", async () => {
    const made = await job.run("maps", order());
    if (made) await save(made.job, made.files[0]);
  }, ".primary");
  const job = jobBar(maps);
  const saveRecipe = () => download(new Blob([JSON.stringify(recipe, null, 2)]), "recipe.json");
  tiled.onchange = () => picture.tile(tiled.input.checked);
  size.onchange = changed;

  const node = el("div.tuning", { hidden: true },
    el("div.stack", {}, picture, status),
    el("div.stack.tight", {}, el("div.row.spread", {}, title, tiled), controls, field("size", size), el("div.row", {}, button("↓ Recipe", saveRecipe), maps), job),
    command);

  node.tune = (chosen) => {
    recipe = structuredClone(chosen);
    const own = recipe.ramp;
    const colours = select([own ? "its own" : "none", ...about.ramps]);
    colours.onchange = () => setting(recipe, "ramp")(colours.selectedIndex ? colours.value : own);
    depth = slider("depth", { low: 0.0005, high: 0.4, value: recipe.depth ?? 0.02, ratio: true }, setting(recipe, "depth"));
    title.textContent = recipe.model;
    title.title = about.models[recipe.model].summary;
    controls.replaceChildren(
      ...about.models[recipe.model].parameters.map(control), el("hr"), depth,
      slider("light from", { low: 0, high: 360, value: light.tilt, whole: true }, setting(light, "tilt")),
      slider("light's slant", { low: 0, high: 85, value: light.slant, whole: true }, setting(light, "slant")),
      field("colours", colours));
    node.hidden = false;
    changed();
  };
  return node;
}
