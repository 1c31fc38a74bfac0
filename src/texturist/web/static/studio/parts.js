// The controls that the views share.
import { el } from "../dom.js";
import { runJob } from "./api.js";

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
  node.choose = (value) => {
    node.value = value;
    Object.keys(options).forEach((key, n) => node.children[n].setAttribute("aria-pressed", key === value));
  };
  node.append(...Object.entries(options).map(([value, text]) => button(text, () => (node.choose(value), onchange(value)))));
  node.choose(Object.keys(options)[0]);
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

export function commandBox() {
  const text = el("code");
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(text.textContent);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1200);
  });
  const node = el("div.command", { hidden: true, role: "group", "aria-label": "The same as a command" }, text, copy);
  node.set = (...lines) => (node.hidden = !(text.textContent = lines.filter(Boolean).join("\n")));
  return node;
}

// A bar with a Cancel button, which shows while `run` has a job going. `blocked` are disabled meanwhile.
export function jobBar(...blocked) {
  const bar = el("progress", { max: 1, "aria-label": "Progress" });
  const cancel = button("Cancel");
  const node = el("div.job", { hidden: true }, bar, cancel);
  node.run = async (path, body) => {
    const [stopper, focused] = [new AbortController(), document.activeElement];
    const setBusy = (busy) => ((node.hidden = !busy), blocked.forEach((each) => (each.disabled = busy)));
    cancel.onclick = node.cancel = () => stopper.abort();
    bar.removeAttribute("value");
    setBusy(true);
    cancel.focus({ preventScroll: true });
    try {
      return await runJob(path, body, (share) => share && (bar.value = share), stopper.signal);
    } finally {
      const refocus = document.activeElement === cancel;
      setBusy(false);
      if (refocus) focused.focus({ preventScroll: true });
    }
  };
  return node;
}

// A picture, alone or as 2 by 2 tiles.
export function viewer(alt) {
  const images = [alt, "", "", ""].map((text) => el("img", { alt: text }));
  const node = el("div.viewer", {}, images);
  node.show = (url) => {
    images.forEach((image) => (image.src = url));
    return images[0].decode().then(() => node.style.setProperty("--shape", images[0].naturalWidth / images[0].naturalHeight), () => {});
  };
  node.tile = (tiled) => node.classList.toggle("tiled", tiled);
  return node;
}

export const note = (text = "") => el("p.note", { role: "status" }, text);
