// Look: what people would say of the photo, and where its boundaries and regions lie.
import { el } from "../dom.js";
import { post, previewOf, save } from "./api.js";
import { button, choice, commandBox, jobBar, note, viewer, words } from "./parts.js";
import { current, needingPhoto, onPhoto } from "./photo.js";
import { saveControls, saved } from "./saved.js";

// A bar from `start` to `stop`, both as shares of its track.
function bar(name, start, stop, text, kind = "") {
  const fill = el("i");
  const [low, high] = [start, stop].map((share) => 100 * Math.min(1, Math.max(0, share))).sort((a, b) => a - b);
  Object.assign(fill.style, { left: `${low}%`, width: `${high - low}%` });
  return el("div.bar", {}, el("span", {}, words(name)), el(`b${kind}`, {}, fill), el("output", {}, text));
}

const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

export function look(about) {
  const [picture, command, status] = [viewer("The photo"), commandBox(), note()];
  const [sentence, tables] = [el("p.lead"), el("div.tables")];
  const layers = saved("look", {}); // the boundaries and regions that were found, by photo
  const layer = choice("Show", { photo: "Photo", boundaries: "Boundaries", regions: "Regions" }, findLayer);
  const shownLayer = () => layers[`${current.photo.key}/${layer.value}`];
  const download = button("↓ Image", () => save(shownLayer().job, shownLayer().file));
  const job = jobBar(about.jobs.look, [], (made) => ((layers[`${made.photo}/${made.layer}`] = made), refresh()));
  let found, hadPhoto = false;
  saveControls("look", { layer });

  function refresh() {
    const made = shownLayer();
    picture.show(previewOf(made?.job ?? current.photo.key));
    command.set(found?.command, made?.command);
    status.textContent = made?.count ? `${made.count} region${made.count > 1 ? "s" : ""}` : "";
    download.hidden = !made;
  }

  async function findLayer() {
    refresh();
    if (layer.value === "photo" || shownLayer()) return job.cancel();
    await job.run(() => post(`look/${current.photo.key}/${layer.value}`))
      .finally(() => job.hidden && !shownLayer() && layer.set("photo")); // it was cancelled, or failed
  }

  onPhoto(async (photo) => {
    if (hadPhoto) job.cancel();
    if ((hadPhoto || !about.jobs.look) && !shownLayer()) layer.set("photo");
    hadPhoto = true;
    found = undefined;
    sentence.textContent = "Looking…";
    tables.replaceChildren();
    refresh();
    const described = await post(`look/${photo.key}`);
    if (photo.key !== current.photo.key) return;
    found = described;
    sentence.textContent = found.sentence;
    tables.replaceChildren(
      el("div", {},
        el("h2", {}, "What is it?"),
        el("p", {}, "Pattern: ", el("b", {}, found.pattern), ". Likely material: ", el("b", {}, found.likely_material), "."),
        el("h2", {}, "Is it a texture?"), bar("texturality", 0, found.texturality, found.texturality.toFixed(2)),
        el("h2", {}, "Scales, from 1 to 9"),
        Object.entries(found.scales).map(([name, value]) => bar(name, 0, (value - 1) / 8, value.toFixed(1))),
        el("small", {}, `Predicted by the ${found.model} model; nobody has rated this image.`)),
      el(found.material_unfamiliar ? "div.doubtful" : "div", {},
        el("h2", {}, "As a material"),
        Object.entries(found.material).map(([name, value]) => bar(name, 0.5, 0.5 + value / 4, signed(value), ".signed")),
        el("small", {}, found.material_unfamiliar
          ? "This is unlike the materials that people rated, so do not rely on these."
          : "Predicted mean ratings. The line marks the average material.")));
    refresh();
  });

  const content = el("div.split", {},
    el("div.stack", {}, el("div.row", {}, layer, status, job, download), picture, command), el("div.stack", {}, sentence, tables));
  return needingPhoto(about, "See how it looks to people, and find its boundaries and regions.", content);
}
