// Library: browse an index, and search it by words, by the photo or by one of its own images.
import { el } from "../dom.js";
import { following, post } from "./api.js";
import { button, check, commandBox, field, note } from "./parts.js";
import { current, onPhoto } from "./photo.js";

export function library(about) {
  const [status, command] = [note(), commandBox()];
  if (!about.library) {
    command.set("texturist index FOLDER -o library.db", "texturist studio --library library.db");
    return [el("div.empty", {}, el("h2", {}, "No library is open"), el("p", {}, "Index a folder of images, and start the studio with it."), command)];
  }
  const input = (placeholder) => el("input", { type: "search", placeholder, maxLength: 1000, autocomplete: "off" });
  const [text, where] = [input("fine, dark, shiny"), input("shininess>0.5")];
  const like = check("Like my photo");
  const ignored = { colour: check("Ignore colour"), direction: check("Ignore direction") };
  const [grid, example] = [el("div.hits"), el("div.example", { hidden: true })];
  let own = null, page = 0, timer;

  const load = following(async () => {
    const ignore = Object.keys(ignored).filter((name) => ignored[name].input.checked).join();
    const photo = like.input.checked ? current.photo.photo : null;
    const request = { words: text.value, where: where.value, ignore, photo, like: own?.place, page };
    try {
      const found = await post("search", request);
      if (!request.page) grid.replaceChildren();
      grid.append(...found.images.map(card));
      more.hidden = !found.more;
      command.set(found.command);
      status.textContent = `${grid.children.length} of ${found.total.toLocaleString("en")} images. Choose one to find those like it.`;
      status.classList.remove("bad");
    } catch (error) {
      status.textContent = error.message;
      status.classList.add("bad");
    }
  });
  const search = () => ((page = 0), load());

  function choose(image) {
    own = image;
    example.hidden = !image;
    if (image) {
      like.input.checked = false;
      example.replaceChildren(el("img", { src: image.url, alt: "" }), el("span", {}, `Like ${image.name}`), button("Clear", () => choose(null)));
      example.lastChild.focus();
    }
    search();
  }

  const card = (image) => el("button", { type: "button", title: image.name, onclick: () => choose(image) },
    el("img", { src: image.url, alt: "" }), el("span", {}, image.name.split("/").pop()), "distance" in image && el("small", {}, image.distance.toFixed(2)));
  const more = button("Show more", async () => ((more.disabled = true), page++, await load(), (more.disabled = false)));
  text.oninput = where.oninput = () => (clearTimeout(timer), (timer = setTimeout(search, 300)));
  Object.values(ignored).forEach((each) => (each.onchange = search));
  like.onchange = () => choose(null);
  like.input.disabled = true;
  onPhoto(() => {
    like.input.disabled = false;
    like.input.checked ||= grid.offsetParent !== null;
    if (like.input.checked) choose(null);
  });
  search();

  return [el("div.side", {},
    el("div.panel", {}, field("Words", text), field("Filter", where), like, Object.values(ignored), example),
    el("div.stack", {}, status, command, grid, more))];
}
