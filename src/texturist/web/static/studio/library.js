// Library: browse an index, and search it by words, by the photo or by one of its own images.
import { download, el } from "../dom.js";
import { file, following, get, post } from "./api.js";
import { button, check, commandBox, copyButton, field, note } from "./parts.js";
import { current, fileName, onOpened, onPhoto, openPhoto } from "./photo.js";
import { saveControls, saved } from "./saved.js";

// A hit's own file, large, with the ways to take it elsewhere. Its thumbnail shows until that is read.
async function enlarge(image) {
  const [picture, about] = [el("img", { src: image.url, alt: "" }), note("Reading the file…")];
  const shut = () => dialog.close();
  const dialog = el("dialog.enlarged", { "aria-label": image.name, onclose: () => dialog.remove() },
    picture, el("code", {}, image.path), about,
    el("div.row", {},
      copyButton("Copy path", () => image.path),
      button("↓ File", async () => (shut(), download(await file(`library/${image.key}/file`), fileName(image.name)))),
      button("Open as my photo", () => (shut(), openPhoto(post(`library/${image.key}/open`)))),
      button("Close", shut)));
  document.body.append(dialog);
  dialog.showModal();
  try {
    const { url, width, height } = await get(`library/${image.key}/preview`);
    [picture.src, about.textContent] = [url, `${width} × ${height} pixels`];
  } catch (error) {
    about.textContent = `This is the thumbnail. ${error.message}`;
  }
}

export function library(about) {
  const [status, command] = [note(), commandBox()];
  if (!about.library) {
    command.set("texturist index FOLDER -o library.db", "texturist studio --library library.db");
    return [el("div.empty", {}, el("h2", {}, "No library is open"), el("p", {}, "Index a folder of images, and start the studio with it."), command)];
  }
  const input = (placeholder) => el("input", { type: "search", placeholder, maxLength: 1000, autocomplete: "off" });
  const [text, where] = [input("faded denim, not shiny"), input("shininess>0.5")];
  const like = check("Like my photo");
  const ignored = { colour: check("Ignore colour"), direction: check("Ignore direction") };
  const [grid, example] = [el("div.hits"), el("div.example", { hidden: true })];
  const state = saved("library", { own: null }); // the library's own image that is searched by
  const listed = new Set();
  let page = 0, timer;
  saveControls("library", { text, where, like, ...ignored });

  const load = following(async () => {
    const ignore = Object.keys(ignored).filter((name) => ignored[name].input.checked).join();
    const photo = (like.input.checked && current.photo?.key) || null;
    const request = { words: text.value, where: where.value, ignore, photo, like: state.own?.key, page };
    try {
      const found = await post("search", request);
      if (!request.page) (grid.replaceChildren(), listed.clear());
      // If the index has changed since the last page, this one may overlap it.
      grid.append(...found.images.filter(({ key }) => !listed.has(key) && listed.add(key)).map(card));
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
    state.own = image;
    example.hidden = !image;
    if (image) {
      like.input.checked = false;
      example.replaceChildren(el("img", { src: image.url, alt: "" }), el("span", {}, `Like ${image.name}`), button("Clear", () => choose(null)));
      example.lastChild.focus();
    }
    search();
  }

  const card = (image) => el("div", {},
    el("button", { type: "button", title: image.name, onclick: () => choose(image) },
      el("img", { src: image.url, alt: "" }), el("span", {}, image.name), image.distance !== null && el("small", {}, image.distance.toFixed(2))),
    el("button.enlarge", { type: "button", "aria-label": `Enlarge ${image.name}`, onclick: () => enlarge(image) }, "Enlarge"));
  const more = button("Show more", async () => ((more.disabled = true), page++, await load(), (more.disabled = false)));
  text.oninput = where.oninput = () => (clearTimeout(timer), (timer = setTimeout(search, 300)));
  Object.values(ignored).forEach((each) => (each.onchange = search));
  like.onchange = () => choose(null);
  like.input.disabled = true;
  onPhoto(() => ((like.input.disabled = false), like.input.checked && search()));
  onOpened(() => grid.offsetParent && ((like.input.checked = true), choose(null)));
  choose(state.own);

  return [el("div.side", {},
    el("div.panel", {}, field("Words", text), field("Filter", where), like, Object.values(ignored), example),
    el("div.stack", {}, status, command, grid, more))];
}
