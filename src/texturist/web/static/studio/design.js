// Design: sliders, words or the photo give candidates, and one of them is tuned.
//
// A design has a `recipe`, a thumbnail's `url`, and the scales that it has `reached`. Once it is tuned it has
// `earlier` versions, and it stays on the page, whatever is searched for, until it is removed.
import { el } from "../dom.js";
import { following, post } from "./api.js";
import { button, check, commandBox, jobBar, note, slider } from "./parts.js";
import { chooseFile, current, onOpened, onPhoto, onRecipeFile, stepOf } from "./photo.js";
import { saveControls, saved } from "./saved.js";
import { tuning } from "./tuning.js";

const IDEAS = ["cracked, brown", "woven, fine, blue", "starry, gold", "wood, vertical, brown"];
const TYPING = 300; // milliseconds of quiet before words are read

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const isKept = (design) => design.opened || design.earlier.length > 0;
const designOf = (entries) => ({ id: JSON.stringify(entries.recipe), earlier: [], held: [], missed: [], ...entries });

export function design(about) {
  // `found` are the ids of the candidates for `query`, and `chosen` that of the design being tuned.
  const state = saved("design", { designs: [], found: [], chosen: null, query: null, command: "" });
  const byId = (id) => state.designs.find((each) => each.id === id);
  const text = el("input", { type: "search", placeholder: "regular, fine, not directional", "aria-label": "Words", maxLength: 1000, autocomplete: "off" });
  const like = check("Like my photo");
  const [problem, verdict, command, tuner] = [note(), note(), commandBox(), tuning(about, assess)];
  const gallery = el("div.candidates", { role: "group", "aria-label": "Candidates" });
  const kept = el("div.kept", { role: "group", "aria-label": "Your designs" });
  const shelf = el("div.shelf", {}, el("h2", {}, "Your designs"), kept);
  const ideas = el("div.empty", {}, el("h2", {}, "Say how it should look"),
    el("p", {}, "Type words, move any of the sliders, or open a photo. The scales that you leave alone are free."),
    el("p.samples", {}, IDEAS.map((idea) => button(idea, () => ((text.value = idea), search())))));
  let timer, asked = 0, turnPage = false;

  const scales = about.scales.map((name) => {
    const input = el("input", { type: "checkbox", "aria-label": `Use ${name}`, onchange: () => search() });
    const node = slider(name, { low: 1, high: 9, value: 5 }, () => ((input.checked = true), search()));
    node.querySelector("input").step = 0.1;
    node.classList.add("optional");
    node.prepend(input);
    saveControls(`design.${name}`, { level: node, used: { input } });
    return { name, used: input, node };
  });
  saveControls("design", { text, like });

  const typedQuery = () => ({
    words: text.value.trim().replace(/\s+/g, " ").replace(/[ ,]+$/, ""),
    photo: (like.input.checked && current.photo?.key) || null,
    scales: Object.fromEntries(scales.filter(({ used }) => used.checked).map(({ name, node }) => [name, node.value])),
  });
  const judgedBy = () => (state.query ? { ...state.query, photo: stepOf(state.query.photo)?.key } : {});

  function card(each) {
    const badge = each.missed.length ? "misses" : each.earlier.length > 0 && "tuned";
    return el("button", { type: "button", title: each.verdict ?? "", "aria-pressed": each.id === state.chosen, onclick: () => pick(each) },
      el("img", { src: each.url ?? "data:,", alt: "" }), el("span", {}, each.recipe.model), badge && el("small", {}, badge));
  }

  function refresh() {
    const cards = () => [...gallery.children, ...kept.querySelectorAll("button")];
    const [focused, chosen] = [cards().indexOf(document.activeElement), byId(state.chosen)];
    const own = state.designs.filter(({ id }) => !state.found.includes(id));
    gallery.replaceChildren(...state.found.map((id) => card(byId(id))));
    kept.replaceChildren(...own.map((each) => el("div", {}, card(each),
      el("button.remove", { type: "button", "aria-label": `Remove ${each.recipe.model}`, onclick: () => remove(each) }, "×"))));
    cards()[focused]?.focus({ preventScroll: true });
    [shelf.hidden, ideas.hidden, tuner.hidden] = [!own.length, Boolean(chosen), !chosen];
    others.disabled = refine.disabled = !state.query;
    command.set(state.command);
    verdict.textContent = chosen?.verdict ?? "";
    scales.forEach(({ name, used, node }) => used.checked || !chosen?.reached || node.set(Number(chosen.reached[name].toFixed(1))));
  }

  function pick(each) {
    state.chosen = each?.id;
    refresh();
    if (each) tuner.tune(each);
  }

  function remove(each) {
    if (!confirm(`Remove this ${each.recipe.model} design? It is lost unless you have saved its recipe.`)) return;
    state.designs = state.designs.filter((other) => other !== each);
    pick(byId(state.chosen) ?? state.designs[0]);
  }

  // Measures a design as it has been tuned, so that the free scales and its thumbnail describe it.
  async function assess(each) {
    const order = structuredClone({ recipe: each.recipe, query: judgedBy() });
    if (same(each.assessedAs, order)) return;
    const { recipe, ...measured } = await post("assess", order);
    if (!same(each.recipe, order.recipe)) return;
    Object.assign(each, measured, { assessedAs: order });
    refresh();
  }

  const search = following(async () => {
    const [typed, { page = 0, ...before }] = [typedQuery(), state.query ?? {}];
    const turning = turnPage && same(typed, before);
    clearTimeout(timer);
    turnPage = false;
    problem.textContent = "";
    if (!(typed.words || typed.photo || Object.keys(typed.scales).length) || (same(typed, before) && !turning)) return refresh();
    try {
      const query = { ...typed, page: turning ? page + 1 : 1 };
      const made = await post("design", query);
      const found = made.candidates.map((each) => designOf({ ...each, assessedAs: { recipe: structuredClone(each.recipe), query } }));
      state.designs = state.designs.filter(isKept);
      state.designs.push(...found.filter(({ id }) => !byId(id)));
      Object.assign(state, { query, command: made.command, found: found.map(({ id }) => id) });
      pick(byId(state.found[0]));
      gallery.dataset.shown = ++asked;
    } catch (error) {
      problem.textContent = error.message;
    }
  });

  const refine = button("Refine", () => {
    const { recipe, held } = byId(state.chosen);
    job.run(() => post("refine", { recipe, held, query: judgedBy() }));
  });
  const job = jobBar(about.jobs.refine, [refine], ({ before, after }) => {
    const each = state.designs.find(({ recipe }) => same(recipe, before)); // none, if it was tuned meanwhile
    if (!each) return;
    if (!after) return (verdict.textContent = `Refining found nothing closer. ${each.verdict}`);
    each.earlier.push({ recipe: before, held: [...each.held] });
    each.recipe = after;
    pick(each);
  });
  const others = button("Others", () => ((turnPage = true), search()));
  const free = button("Free all", () => (scales.forEach(({ used }) => (used.checked = false)), search()));
  refine.title = "Move the chosen design closer to what you asked for. What you set by hand stays.";
  problem.classList.add("bad");
  like.input.disabled = true;
  text.oninput = () => (clearTimeout(timer), (timer = setTimeout(search, TYPING)));
  like.onchange = search;
  onPhoto(() => ((like.input.disabled = false), like.input.checked && search()));
  onOpened(() => panel.offsetParent && ((like.input.checked = true), search()));
  onRecipeFile(async (file) => {
    const each = designOf({ recipe: await post(`recipes?name=${encodeURIComponent(file.name)}`, file), opened: true });
    each.id = crypto.randomUUID();
    state.designs.push(each);
    pick(each);
  });

  const panel = el("div.panel", {}, text, problem, like, el("div.stack.tight", {}, scales.map(({ node }) => node)),
    el("small", {}, "A free scale shows the chosen design, measured in grey under the usual light."),
    el("div.row", {}, refine, others, free), job, button("Open a recipe", chooseFile));
  pick(byId(state.chosen));
  return [el("div.side", {}, panel, el("div.stack", {}, gallery, shelf, verdict, ideas, command, tuner))];
}
