// The controls that the views share.
import { el } from "../dom.js";
import { awaitJob } from "./api.js";

export const words = (name) => name.replaceAll("_", " ");
export const button = (label, onclick, kind = "") => el(`button${kind}`, { type: "button", onclick }, label);
export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

export function check(label, checked = false) {
  const input = el("input", { type: "checkbox", checked });
  return Object.assign(el("label.check", {}, input, label), { input });
}

export const select = (options, value) =>
  Object.assign(el("select", {}, options.map((option) => el("option", { value: option }, option))), { value: value ?? options[0] });

// Buttons of which one is pressed.
export function choice(label, options, onchange) {
  const node = el("div.choice", { role: "group", "aria-label": label });
  node.set = (value) => {
    node.value = value;
    Object.keys(options).forEach((key, n) => node.children[n].setAttribute("aria-pressed", key === value));
  };
  node.append(...Object.entries(options).map(([value, text]) => button(text, () => (node.set(value), onchange(value)))));
  node.set(Object.keys(options)[0]);
  return node;
}

// With `ratio`, equal moves multiply it alike.
export function slider(label, { low, high, value, whole, ratio, title = "" }, oninput) {
  const [to, from] = ratio ? [Math.log, Math.exp] : [(x) => x, (x) => x];
  const input = el("input", { type: "range", min: to(low), max: to(high), step: whole && !ratio ? 1 : "any", "aria-label": label });
  const shown = el("output");
  const node = el("div.slider", { title }, el("span", {}, label), input, shown);
  const show = (number) => {
    node.value = Math.min(high, Math.max(low, whole ? Math.round(number) : Number(number.toPrecision(3))));
    input.setAttribute("aria-valuetext", (shown.textContent = node.value));
  };
  node.set = (number) => (show(number), (input.value = to(number)));
  node.set(value);
  input.oninput = () => (show(from(Number(input.value))), oninput(node.value));
  return node;
}

export function copyButton(label, textOf) {
  const copy = button(label, async () => {
    await navigator.clipboard.writeText(textOf());
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = label), 1200);
  });
  return copy;
}

export function commandBox() {
  const text = el("code");
  const copy = copyButton("Copy", () => text.textContent);
  const node = el("div.command", { hidden: true, role: "group", "aria-label": "The same as a command" }, text, copy);
  node.set = (...lines) => (node.hidden = !(text.textContent = lines.filter(Boolean).join("\n")));
  return node;
}

// A bar with a Cancel button, which shows while a job is going. `blocked` are disabled meanwhile.
// `running` is the key of a job that was started before the page was loaded, if there is one.
export function jobBar(running, blocked, onDone) {
  const bar = el("progress", { max: 1, "aria-label": "Progress" });
  const cancel = button("Cancel", () => node.cancel());
  const node = el("div.job", { hidden: true }, bar, cancel);
  const setBusy = (busy) => ((node.hidden = !busy), blocked.forEach((each) => (each.disabled = busy)));
  let latest;
  node.cancel = () => latest?.abort();
  // `start` asks the server for a job. It takes the place of any that the bar still shows.
  node.run = async (start) => {
    node.cancel();
    const [stopper, focused] = [(latest = new AbortController()), document.activeElement];
    bar.removeAttribute("value");
    setBusy(true);
    if (blocked.includes(focused)) cancel.focus({ preventScroll: true });
    try {
      const made = await awaitJob((await start()).job, (share) => share && (bar.value = share), stopper.signal);
      if (made) await onDone(made);
    } finally {
      const refocus = document.activeElement === cancel;
      if (latest === stopper) setBusy(false);
      if (refocus) focused.focus({ preventScroll: true });
    }
  };
  if (running) setTimeout(node.run, 0, () => ({ job: running })); // once its view is whole
  return node;
}

// A picture, alone or as 2 by 2 tiles. One too thin to be seen whole is scrolled.
export function viewer(alt) {
  const images = [alt, "", "", ""].map((text) => el("img", { alt: text, draggable: false }));
  const frame = el("div.frame", {}, images);
  const node = Object.assign(el("div.viewer", {}, frame), { frame });
  let latest;
  node.show = async (coming) => {
    const url = await (latest = coming);
    if (latest !== coming) return;
    images.forEach((image) => (image.src = url));
    await images[0].decode().then(() => node.style.setProperty("--shape", images[0].naturalWidth / images[0].naturalHeight), () => {});
  };
  node.tile = (tiled) => frame.classList.toggle("tiled", tiled);
  return node;
}

export const note = (text = "") => el("p.note", { role: "status" }, text);
