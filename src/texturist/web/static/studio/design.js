// Design: sliders, words or the photo give candidates, and one of them is tuned.
import { el } from "../dom.js";
import { following, post } from "./api.js";
import { button, check, commandBox, jobBar, note, slider } from "./parts.js";
import { current, onPhoto } from "./photo.js";
import { tuning } from "./tuning.js";

const IDEAS = ["cracked, brown", "woven, fine, blue", "starry, gold", "wood, vertical, brown"];
const TYPING = 300; // milliseconds of quiet before words are read

export function design(about) {
  const text = el("input", { type: "search", placeholder: "regular, fine, not directional", "aria-label": "Words", maxLength: 1000, autocomplete: "off" });
  const like = check("Like my photo");
  const [status, command, tuner] = [note(), commandBox(), tuning(about)];
  const gallery = el("div.candidates", { role: "group", "aria-label": "Candidates" });
  const ideas = el("div.empty", {}, el("h2", {}, "Say how it should look"),
    el("p", {}, "Type words, move any of the sliders, or open a photo. The scales that you leave alone are free."),
    el("p.samples", {}, IDEAS.map((idea) => button(idea, () => ((text.value = idea), search())))));
  let seed = 0, timer, asked = 0;

  const scales = about.scales.map((name) => {
    const used = el("input", { type: "checkbox", "aria-label": `Use ${name}`, onchange: () => search() });
    const node = slider(name, { low: 1, high: 9, value: 5 }, () => ((used.checked = true), search()));
    node.querySelector("input").step = 0.1;
    node.classList.add("optional");
    node.prepend(used);
    return { name, used, node };
  });

  const order = () => ({
    words: text.value, seed, photo: like.input.checked ? current.photo.photo : null,
    scales: Object.fromEntries(scales.filter(({ used }) => used.checked).map(({ name, node }) => [name, node.value])),
  });

  function present({ candidates, command: line }) {
    const pick = (number) => {
      [...gallery.children].forEach((each, n) => each.setAttribute("aria-pressed", n === number));
      const { recipe, reached, verdict } = candidates[number];
      scales.forEach(({ name, used, node }) => used.checked || node.set(Number(reached[name].toFixed(1))));
      status.textContent = verdict;
      tuner.tune(recipe);
    };
    gallery.replaceChildren(...candidates.map(({ recipe, url, verdict, missed }, number) =>
      el("button", { type: "button", title: verdict, onclick: () => pick(number) },
        el("img", { src: url, alt: "" }), el("span", {}, recipe.model), missed.length > 0 && el("small", {}, "misses"))));
    gallery.dataset.shown = ++asked;
    ideas.hidden = true;
    command.set(line);
    pick(0);
  }

  const search = following(async () => {
    const request = order();
    clearTimeout(timer);
    job.cancel?.();
    refine.disabled = others.disabled = !(request.words.trim() || request.photo || Object.keys(request.scales).length);
    status.classList.remove("bad");
    if (refine.disabled) return;
    try {
      present(await post("design", request));
    } catch (error) {
      status.textContent = error.message;
      status.classList.add("bad");
    }
  });

  const refine = button("Refine", async () => {
    const made = await job.run("design", { ...order(), refine: true });
    if (made) present(made);
  });
  const others = button("Others", () => (seed++, search()));
  const free = button("Free all", () => (scales.forEach(({ used }) => (used.checked = false)), search()));
  const job = jobBar(refine);
  refine.title = "Tune the candidates against full renders";
  refine.disabled = others.disabled = like.input.disabled = true;
  text.oninput = () => (clearTimeout(timer), (timer = setTimeout(search, TYPING)));
  like.onchange = search;
  onPhoto(() => {
    like.input.disabled = false;
    like.input.checked ||= gallery.offsetParent !== null;
    if (like.input.checked) search();
  });

  return [el("div.side", {},
    el("div.panel", {}, text, like, el("div.stack.tight", {}, scales.map(({ node }) => node)), el("div.row", {}, refine, others, free), job),
    el("div.stack", {}, gallery, status, ideas, command, tuner))];
}
