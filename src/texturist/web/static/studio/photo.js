// The one photo that all views work on: dropped, pasted, chosen, or one of the samples.
import { el } from "../dom.js";
import { post } from "./api.js";
import { button } from "./parts.js";

export const current = { photo: null };
export const onPhoto = (listener) => document.addEventListener("photo", () => listener(current.photo));

const picker = el("input", { type: "file", hidden: true, accept: "image/*,.tif,.tiff,.exr,.tga" });
let latest = 0;

async function adopt(request) {
  const ticket = ++latest;
  document.body.classList.add("loading");
  const photo = await request.finally(() => document.body.classList.remove("loading"));
  if (ticket !== latest) return;
  current.photo = photo;
  document.dispatchEvent(new Event("photo"));
}

export function setUpPhoto(about) {
  const upload = async (file) => {
    if (!file) return;
    if (file.size > about.upload_bytes) throw new Error(`${file.name} is over the limit of ${about.upload_bytes >> 20} MB.`);
    await adopt(post(`photos?name=${encodeURIComponent(file.name)}`, file));
  };
  picker.onchange = () => upload(picker.files[0]).finally(() => (picker.value = ""));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => (event.preventDefault(), upload(event.dataTransfer.files[0]));
  document.onpaste = (event) => upload(event.clipboardData.files[0]);
  const chip = button("Open a photo", () => picker.click());
  document.getElementById("photo").append(chip, picker);
  onPhoto(({ url, name, width, height }) => {
    chip.title = "Open another photo";
    chip.replaceChildren(el("img", { src: url, alt: "" }), el("span", {}, name.split(/[\\/]/).pop()), el("small", {}, `${width} × ${height}`));
  });
}

// Shows `content` once there is a photo, and until then asks for one.
export function needingPhoto(about, purpose, content) {
  const asking = el("div.empty", {},
    el("h2", {}, "Drop a photo here"), el("p", {}, purpose), button("Choose a file", () => picker.click(), ".primary"),
    el("p.samples", {}, "Or try ", about.samples.map((name) => button(name, () => adopt(post(`samples/${name}`))))),
    el("small", {}, `Up to ${about.upload_bytes >> 20} MB. It stays on this computer.`));
  content.hidden = true;
  onPhoto(() => ((asking.hidden = true), (content.hidden = false)));
  return [asking, content];
}
