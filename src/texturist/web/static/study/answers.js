// The scales of a trial, answered by pointer or by keyboard.
import { el } from "../dom.js";
import { slider } from "./slider.js";

// `answer()` opens the form, and resolves to the ratings and the time at which they were sent.
export function answerForm(task, practice) {
  const atOnce = task.scales.length === 1 && !task.slider;
  const rows = task.scales.map((scale, n) =>
    task.slider ? sliderRow(scale, n, task.range, update) : pointsRow(scale, n, task.range, chosen));
  const next = el("button.primary", { disabled: true, hidden: atOnce }, "Next");
  const badge = practice && el("p.badge", {}, "Practice");
  const node = el("form.answers", { inert: true }, badge, el("div.scales", {}, rows.map((row) => row.node)), next);
  const unanswered = () => rows.filter((row) => row.value() === null);
  let current = null; // the scale that a number key answers; none once all are answered
  let resolve;

  function update() {
    next.disabled = unanswered().length > 0;
  }

  function makeCurrent(row) {
    current = row;
    rows.forEach((each) => each.node.classList.toggle("current", each === row));
  }

  // The keys move on to a scale that has no answer, so that they never replace one unasked.
  function chosen(event, answered) {
    update();
    if (atOnce) return finish(event);
    const following = unanswered().find((row) => rows.indexOf(row) > rows.indexOf(answered)) ?? unanswered()[0];
    makeCurrent(following);
    (following?.node ?? next).focus({ preventScroll: event.detail > 0 }); // never under a pointer
  }

  function finish(event) {
    event.preventDefault();
    if (unanswered().length) return;
    node.inert = true;
    document.onkeydown = null;
    resolve({ ratings: rows.map((row) => row.value()), time: event.timeStamp });
  }

  function keyPressed(event) {
    if (document.querySelector("dialog[open]")) return;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key !== "Enter") current?.press?.(event);
    else if (!event.target.matches("button")) finish(event); // on a button, Enter presses it
  }

  function answer() {
    node.onsubmit = finish;
    node.addEventListener("focusin", ({ target }) => makeCurrent(rows.find((row) => row.node.contains(target))));
    document.onkeydown = keyPressed;
    node.inert = false;
    makeCurrent(rows[0]);
    (rows[0].input ?? rows[0].node).focus({ preventScroll: true });
    return new Promise((done) => (resolve = done));
  }

  return { node, answer };
}

function pointsRow(scale, number, [low, high], chosen) {
  const binary = low === 0 && high === 1;
  const keys = Array.from({ length: high - low + 1 }, (_, n) => (binary ? "fj"[n] : `${low + n}`));
  let value = null;
  const choose = (place, event) => {
    value = low + place;
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", n === place));
    chosen(event, row);
  };
  const buttons = keys.map((key, n) =>
    el("button", { type: "button", onclick: (event) => choose(n, event), "aria-pressed": false },
      binary ? [[scale.low, scale.high][n], el("kbd", {}, key.toUpperCase())] : key));
  const press = (event) => {
    const place = keys.indexOf(event.key.toLowerCase());
    if (place >= 0) choose(place, event);
  };
  const row = { node: scaleRow(scale, number, el("div.points", {}, buttons), !binary), press, value: () => value };
  return row;
}

function sliderRow(scale, number, [min, max], changed) {
  const control = slider({ min, max, "aria-labelledby": `q${number}` }, changed);
  return { ...control, node: scaleRow(scale, number, control.node, true) };
}

function scaleRow(scale, number, control, withEnds) {
  return el("div.scale", { role: "group", tabIndex: -1, "aria-labelledby": `q${number}` },
    el("p", { id: `q${number}` }, scale.question || scale.name),
    el("div.control", {}, withEnds && el("span", {}, scale.low), control, withEnds && el("span", {}, scale.high)));
}
