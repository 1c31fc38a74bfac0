// Grow: more of the photo, a tile of it, a hole filled, or a whole material. Each result can be worked on further.
import { el } from "../dom.js";
import { post, previewOf, save } from "./api.js";
import { brush } from "./brush.js";
import { button, check, choice, commandBox, field, jobBar, note, select, slider, viewer } from "./parts.js";
import { chainOf, choose, current, fileName, loadSteps, needingPhoto, onStep, photoOpened, stepOf } from "./photo.js";
import { saveControls, saved } from "./saved.js";

const JOBS = {
  synthesize: ["More", "Grow it", "Makes new texture from this sample, at any size."],
  tile: ["Tile", "Make it tile", "Keeps the photo, and hides the seams at its edges."],
  inpaint: ["Fill", "Fill the hole", "Paint over what should go. It is filled from the rest."],
  material: ["Material", "Make the material", "Picks the texture, undoes slant and uneven light, grows a tile and estimates its maps."],
};

const titleOf = (step) => (step.job === "open" ? fileName(step.name)
  : `${JOBS[step.job][0]} ${current.steps.filter(({ job }) => job === step.job).indexOf(step) + 1}`);
const typed = (input) => (Number.isNaN(input.valueAsNumber) ? input.value : input.valueAsNumber);

export function grow(about) {
  const state = saved("grow", { strokes: {} }); // by the step that they were painted on
  const number = (value, min, max, label) => el("input", { type: "number", value, min, max, "aria-label": label });
  const [width, height, seed] = [number(1024, ...about.sides, "Width"), number(1024, ...about.sides, "Height"), number(0, 0, 2 ** 32, "Seed")];
  const method = select(about.methods);
  const checks = { tile: check("Wrap around", true), best_patch: check("Use only the best patch"), even_light: check("Even out the light") };
  const radius = slider("Brush", { low: 1, high: 15, value: 4, whole: true }, () => hole.redraw());
  const hole = brush(() => radius.value / 100);
  const erase = (from) => () => (hole.strokes.splice(from), hole.redraw());
  const controls = [
    [field("Method", method), "synthesize"],
    [el("div.field", {}, el("span", {}, "Size"), el("div.row", {}, width, "×", height)), "synthesize material"],
    [checks.tile, "synthesize"], [checks.best_patch, "synthesize"], [checks.even_light, "synthesize tile"],
    [radius, "inpaint"],
    [el("div.row", {}, button("Erase last stroke", erase(-1)), button("Clear", erase(0))), "inpaint"],
  ];
  const [picture, command, hint, start] = [viewer("The photo, or the result"), commandBox(), note(), note()];
  const [downloads, strip] = [el("div.row"), el("div.steps", { role: "group", "aria-label": "Photos and results" })];
  const go = el("button.primary");
  const kind = choice("Job", Object.fromEntries(Object.entries(JOBS).map(([key, [name]]) => [key, name])), () =>
    choose((current.step.job === "material" && kind.value !== "material" && stepOf(current.step.source)) || current.step));
  const shown = choice("Show", { before: "Before", result: "Result" }, refresh);
  const tiled = check("2 × 2");
  const undo = button("Undo", () => choose(stepOf(current.step.source)));
  const redo = button("Redo", () => choose(nextStep()));
  const nextStep = () => current.steps.findLast(({ source }) => source === current.step.key);
  saveControls("grow", { kind, width, height, seed, method, radius, tiled, ...checks });
  picture.frame.append(hole);
  tiled.onchange = refresh;

  // A job starts from the chosen step. Run again on its own result, it is another try from the same
  // start, as someone who changes the seed or the size means it; only fills add up.
  function source() {
    const again = current.step.job === kind.value && kind.value !== "inpaint";
    return (again && stepOf(current.step.source)) || current.step;
  }

  function refresh() {
    const { step } = current;
    const visible = (shown.value === "before" && stepOf(step.source)) || step;
    [, go.textContent, hint.textContent] = JOBS[kind.value];
    start.textContent = `Starts from ${titleOf(source())}.`;
    controls.forEach(([node, jobs]) => (node.hidden = !jobs.includes(kind.value)));
    shown.hidden = undo.disabled = !stepOf(step.source);
    redo.disabled = !nextStep();
    hole.hidden = kind.value !== "inpaint" || visible !== step;
    hole.strokes = state.strokes[step.key] ??= [];
    hole.redraw();
    tiled.input.disabled = !hole.hidden;
    picture.tile(tiled.input.checked && hole.hidden);
    picture.show(previewOf(visible.key));
    command.set(...chainOf(step).map((each) => each.command), kind.value !== "material" && step.maps_command);
    // Material offers only what it made, so that another job's maps are never taken for its own.
    const offered = step.files && (kind.value === "material") === (step.job === "material");
    downloads.replaceChildren(...(offered ? [
      ...Object.entries(step.files).map(([label, name]) => button(`↓ ${label}`, () => save(step.key, name))),
      ...(step.job === "material" ? [] : [button("↓ Material maps", () => go.disabled || job.run(() => post(`grown/${step.key}/maps`)))]),
    ] : []));
  }

  function listSteps() {
    const hadFocus = strip.contains(document.activeElement);
    strip.hidden = current.steps.length < 2;
    strip.replaceChildren(...current.steps.map((step) =>
      el("button", { type: "button", title: titleOf(step), "aria-pressed": step === current.step, onclick: () => choose(step) },
        el("img", { src: step.thumbnail, alt: "" }), el("span", {}, titleOf(step)))));
    if (hadFocus) strip.children[current.steps.indexOf(current.step)].focus();
  }

  const job = jobBar(about.jobs.grow, [go], async (made) => {
    await loadSteps();
    if (made.file) return save(made.job, made.file);
    const step = stepOf(made.job);
    if (chainOf(step)[0] !== current.photo) return; // another photo was opened meanwhile
    if (step.job === "tile") tiled.input.checked = true;
    choose(step);
  });

  const form = el("form.panel", { noValidate: true }, kind, hint, controls.map(([node]) => node), field("Seed", seed), go, start, job);
  form.onsubmit = (event) => {
    event.preventDefault();
    job.run(async () => {
      await photoOpened();
      return post("grow", {
        photo: source().key, job: kind.value, method: method.value, strokes: kind.value === "inpaint" ? hole.strokes : [],
        width: typed(width), height: typed(height), seed: typed(seed),
        ...Object.fromEntries(Object.entries(checks).map(([name, each]) => [name, each.input.checked])),
      });
    });
  };
  onStep((step) => {
    if (step.job === "material") kind.set("material");
    shown.set("result");
    refresh();
    listSteps();
  });

  const content = el("div.side", {}, el("div.stack", {}, form, strip),
    el("div.stack", {}, el("div.row.spread", {}, el("div.row", {}, el("div.row", {}, undo, redo), shown, tiled), downloads), picture, command));
  return needingPhoto(about, "Make more of it, make it tile, fill a hole, or turn it into a material.", content);
}
