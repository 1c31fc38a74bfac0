// One trial: a stimulus or a pair, and its scales.
import { el, sleep } from "../dom.js";
import { show } from "./cards.js";
import { media, snap, trueSize } from "./stimuli.js";

const BLANK = 250; // milliseconds before each stimulus; twice that, with a cross, if it is timed
const frame = () => new Promise(requestAnimationFrame);
const tenths = (value) => Math.max(0, Math.round(10 * value) / 10);

export async function trial(step, task, display, strip) {
  const stimuli = await Promise.all(step.show.map(media));
  const view = el("div.view.waiting", {}, stimuli, task.duration && el("span.cross", {}, "+"));
  const form = answerForm(task);
  const screen = el(task.scales.length > 1 ? "div.trial.beside" : "div.trial", {}, view, form.node);
  show(...(strip ? [strip] : []), screen, step.practice ? el("p.badge", {}, "Practice") : "");
  let fits;
  const place = () => {
    const [width] = stimuli.map((node) => trueSize(node, display));
    view.style.gap = `${display.gap * width}px`;
    view.classList.toggle("low", view.offsetHeight < 0.7 * innerHeight); // stays as the scales scroll
    fits = stimuli.map(snap).every(Boolean);
  };
  (window.onresize = place)(); // zooming the page is a resize too
  await sleep(task.duration ? 2 * BLANK : BLANK);
  const onset = await frame();
  view.classList.replace("waiting", "showing");
  stimuli.forEach((node) => node.play?.());
  let shown;
  if (task.duration) hideAfter(view, onset, 1000 * task.duration).then((time) => (shown = time));
  const { ratings, time } = await form.answer();
  view.classList.replace("showing", "over");
  window.onresize = null;
  const milliseconds = tenths(time - onset);
  return { ratings, milliseconds, fits, ...(task.duration && { shown: shown ?? milliseconds }) };
}

// Hides the view on the frame that is nearest to the wanted time, and resolves to the real time.
async function hideAfter(view, onset, duration) {
  for (let before = onset; view.isConnected; ) {
    const now = await frame();
    if (now - onset + (now - before) / 2 >= duration) {
      view.classList.replace("showing", "over");
      return tenths(now - onset);
    }
    before = now;
  }
}

function answerForm(task) {
  const rows = task.scales.map((scale, n) => (task.slider ? sliderRow : pointsRow)(scale, n, task.range));
  const atOnce = rows.length === 1 && !task.slider;
  const next = el("button.primary", { disabled: true, hidden: atOnce }, "Next");
  const node = el("form.answers", { inert: true }, rows.map((row) => row.node), next);
  const answer = () => new Promise((resolve) => {
    const finish = (event) => {
      event.preventDefault();
      if (rows.some((row) => row.value() === null)) return;
      node.inert = true;
      document.onkeydown = null;
      resolve({ ratings: rows.map((row) => row.value()), time: event.timeStamp });
    };
    const changed = (event) => {
      next.disabled = rows.some((row) => row.value() === null);
      if (atOnce && event.type === "click") finish(event);
    };
    node.onclick = node.oninput = changed;
    node.onsubmit = finish;
    document.onkeydown = (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const row = rows.find((each) => each.node.contains(document.activeElement)) ?? rows[0];
      if (event.key === "Enter" && !atOnce && !next.disabled) return finish(event);
      if (!row.press?.(event.key.toLowerCase())) return;
      if (atOnce) return finish(event);
      changed(event);
      (rows[rows.indexOf(row) + 1] ?? next).focus();
    };
    node.inert = false;
    if (!atOnce) rows[0].focus();
  });
  return { node, answer };
}

function pointsRow(scale, number, [low, high]) {
  const binary = low === 0 && high === 1;
  const keys = Array.from({ length: high - low + 1 }, (_, n) => (binary ? "fj"[n] : `${low + n}`));
  let value = null;
  const choose = (place) => {
    value = low + place;
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", n === place));
  };
  const buttons = keys.map((key, n) =>
    el("button", { type: "button", onclick: () => choose(n), "aria-pressed": false },
      binary ? [[scale.low, scale.high][n], el("kbd", {}, key.toUpperCase())] : key));
  const node = scaleRow(scale, number, el("div.points", {}, buttons), !binary);
  const press = (key) => keys.includes(key) && (choose(keys.indexOf(key)), true);
  return { node, press, value: () => value, focus: () => node.focus({ preventScroll: number === 0 }) };
}

// A slider shows no value until it is touched, so that its start is nobody's answer.
function sliderRow(scale, number, [low, high]) {
  const input = el("input.untouched", { type: "range", min: low, max: high, "aria-labelledby": `q${number}` });
  input.oninput = input.onclick = () => input.classList.remove("untouched");
  const value = () => (input.classList.contains("untouched") ? null : Number(input.value));
  return { node: scaleRow(scale, number, input, true), value, focus: () => input.focus({ preventScroll: true }) };
}

function scaleRow(scale, number, control, withEnds) {
  return el("div.scale", { role: "group", tabIndex: -1, "aria-labelledby": `q${number}` },
    el("p", { id: `q${number}` }, scale.question || scale.name),
    el("div.control", {}, withEnds && el("span", {}, scale.low), control, withEnds && el("span", {}, scale.high)));
}
