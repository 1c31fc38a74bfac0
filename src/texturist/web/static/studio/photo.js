// The photos that were opened and the results made from them, and which of these steps is chosen.
import { el } from "../dom.js";
import { get, post } from "./api.js";
import { button } from "./parts.js";
import { saved } from "./saved.js";

const state = saved("photo", { chosen: null });
const picker = el("input", { type: "file", hidden: true });
const chip = button("Open a photo", () => picker.click());
let opening = null;

// `step` is the one that Grow has chosen, and `photo` the photo that it came from.
export const current = { steps: [], step: null, photo: null };
export const stepOf = (key) => current.steps.find((step) => step.key === key);
export const chainOf = (step) => (step ? [...chainOf(stepOf(step.source)), step] : []);
export const fileName = (name) => name.split(/[\\/]/).pop();
export const chooseFile = () => picker.click();

const announce = (kind, detail) => document.dispatchEvent(new CustomEvent(kind, { detail }));
const listen = (kind) => (listener) => document.addEventListener(kind, (event) => listener(event.detail));
export const [onPhoto, onStep, onOpened, onRecipeFile] = ["photo", "step", "opened", "recipe"].map(listen);

export function choose(step) {
  const before = current.photo;
  Object.assign(current, { step, photo: chainOf(step)[0] });
  state.chosen = step.key;
  if (current.photo.key !== before?.key) announce("photo", current.photo);
  announce("step", step);
}

// Fetches the steps again, and chooses this one; by default, the one that was chosen.
export async function loadSteps(key) {
  current.steps = await get("steps");
  const step = stepOf(key ?? state.chosen) ?? current.steps.at(-1);
  if (step) choose(step);
}

function label() {
  const { thumbnail, name, width, height } = current.photo ?? {};
  document.body.classList.toggle("loading", Boolean(opening));
  if (opening || !name) return chip.replaceChildren(opening ? "Opening…" : "Open a photo");
  chip.title = `${name}. Open another photo.`;
  chip.replaceChildren(el("img", { src: thumbnail, alt: "" }), el("span", {}, fileName(name)), el("small", {}, `${width} × ${height}`));
}

// Makes the server's answer to `request` the photo, unless another is asked for meanwhile.
export function openPhoto(request) {
  const own = request
    .then(async ({ photo }) => opening === own && (await loadSteps(photo), announce("opened")))
    .finally(() => opening === own && ((opening = null), label()));
  opening = own;
  label();
  return own;
}

// Waits for a photo that is on its way, and fails if that does, so that no job takes the old one.
export async function photoOpened() {
  while (opening) await opening;
}

export function setUpPhoto(about) {
  const open = async (file) => {
    if (!file) return;
    if (/\.json$/i.test(file.name)) return announce("recipe", file);
    if (file.size > about.upload_bytes) throw new Error(`${file.name} is over the limit of ${about.upload_bytes >> 20} MB.`);
    await openPhoto(post(`photos?name=${encodeURIComponent(file.name)}`, file));
  };
  picker.onchange = () => (open(picker.files[0]), (picker.value = ""));
  // A browser offers a picture that is dragged within the page as a file, and here that is only a preview.
  document.ondragstart = (event) => event.preventDefault();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => (event.preventDefault(), open(event.dataTransfer.files[0]));
  // Text that was copied in an office program comes with a picture of itself.
  document.onpaste = ({ clipboardData, target }) =>
    (target instanceof HTMLInputElement && clipboardData.types.includes("text/plain")) || open(clipboardData.files[0]);
  document.getElementById("photo").append(chip, picker);
  onPhoto(label);
}

// Shows `content` once there is a photo, and until then asks for one.
export function needingPhoto(about, purpose, content) {
  const asking = el("div.empty", {},
    el("h2", {}, "Drop a photo here"), el("p", {}, purpose), button("Choose a file", chooseFile, ".primary"),
    el("p.samples", {}, "Or try ", about.samples.map((name) => button(name, () => openPhoto(post(`samples/${name}`))))),
    el("small", {}, `Up to ${about.upload_bytes >> 20} MB. It stays on this computer.`));
  content.hidden = true;
  onPhoto(() => ((asking.hidden = true), (content.hidden = false)));
  return [asking, content];
}
