// Sorting items into groups: by dragging, by tapping items and then a group, or by keyboard.
import { el } from "../dom.js";
import { show } from "./cards.js";

const KEYS = "Keys: arrows move, Space selects, N makes a group, 1–9 adds to a group, U takes out, Z zooms.";
const GLANCE = 1000; // milliseconds before a board that needs no work can be called done

// `items` are nodes, and `groups` are { members, reason } with members as places among the items.
// Resolves to the groups. With `leaving`, items may stay outside any group.
export function board({ title, hint, items, groups, reasons, leaving, zoom, changed }) {
  const selected = new Set();
  let isTooSoon = leaving; // a second press of the last screen's Done would skip this one
  const tiles = items.map((item, place) => el("div.tile", {
    role: "option", draggable: true, place, "aria-label": `Item ${place + 1}`,
    onclick: () => toggle(place),
    ondblclick: () => zoom([place]),
    ondragstart: (event) => {
      event.dataTransfer.setData("text/plain", "");
      if (!selected.has(place)) selected.clear(), toggle(place);
    },
  }, item));
  const button = (label, onclick) => el("button", { type: "button", onclick }, label);
  const count = el("strong", { role: "status" });
  const make = button("New group", () => moveTo({ members: [], reason: "" }));
  const takeOut = button("Take out", () => moveTo(null));
  const enlarge = button("Zoom", () => zoom([...selected]));
  const done = el("button.primary", { type: "button" }, "Done");
  const size = el("input", { type: "range", min: 64, max: 320, value: sessionStorage.size ?? (innerWidth < 700 ? 76 : 120) });
  const tray = dropZone(el("div.tiles.tray", { role: "listbox", "aria-multiselectable": true, "aria-label": "Unplaced" }), null);
  const shelf = el("div.shelf");
  const root = el("div.board", {},
    el("header", {}, el("h1", {}, title), count, make, takeOut, enlarge, el("label", {}, "Size", size), done),
    el("p.hint", {}, hint, " ", el("span.keys", {}, KEYS)), tray, shelf);
  (size.oninput = () => root.style.setProperty("--tile", `${(sessionStorage.size = size.value)}px`))();

  function toggle(place) {
    if (!selected.delete(place)) selected.add(place);
    mark();
  }

  function mark() {
    tiles.forEach((tile, place) => tile.setAttribute("aria-selected", selected.has(place)));
    for (const each of [make, takeOut, enlarge, ...shelf.querySelectorAll("button")]) each.disabled = !selected.size;
  }

  function moveTo(target) {
    if (!selected.size) return;
    const next = [...tray.children].find((tile) => !selected.has(tile.place));
    const isNew = target && !groups.includes(target);
    for (const group of groups) group.members = group.members.filter((m) => !selected.has(m));
    target?.members.push(...selected);
    groups = [...groups, ...(isNew ? [target] : [])].filter((group) => group.members.length);
    selected.clear();
    isTooSoon = false;
    changed(groups);
    draw();
    if (isNew) shelf.lastChild.scrollIntoView({ block: "nearest" });
    (next ?? tray.firstChild ?? done).focus({ preventScroll: true });
  }

  function dropZone(node, target) {
    node.ondragover = (event) => event.preventDefault();
    node.ondrop = (event) => (event.preventDefault(), moveTo(target));
    return node;
  }

  function fill(list, places) {
    list.replaceChildren(...places.map((place) => tiles[place]));
    places.forEach((place, n) => (tiles[place].tabIndex = n ? -1 : 0)); // one stop for Tab in each
    return list;
  }

  function groupCard(group, n) {
    const name = `Group ${n + 1}`;
    const reason = el("input", {
      value: group.reason, maxLength: 500, placeholder: "What do they share? (optional)", "aria-label": `Reason for ${name}`,
      oninput: () => ((group.reason = reason.value), changed(groups)),
    });
    const list = el("div.tiles", { role: "listbox", "aria-multiselectable": true, "aria-label": name });
    const head = el("div.head", {}, el("h2", {}, name), reasons && reason, button("Add here", () => moveTo(group)));
    return dropZone(el("section.group", {}, head, fill(list, group.members)), group);
  }

  function draw() {
    const placed = new Set(groups.flatMap((group) => group.members));
    const loose = tiles.map((tile) => tile.place).filter((place) => !placed.has(place));
    const scrolled = [tray.scrollTop, shelf.scrollTop];
    fill(tray, loose);
    const fresh = dropZone(el("div.fresh", { onclick: make.onclick }, "Drop here, or tap, for a new group"), { members: [], reason: "" });
    shelf.replaceChildren(...groups.map(groupCard), fresh);
    [tray.scrollTop, shelf.scrollTop] = scrolled;
    count.textContent = `${loose.length} ${leaving ? "not merged" : "unplaced"}`;
    done.disabled = leaving ? isTooSoon : loose.length > 0;
    root.querySelectorAll("video").forEach((video) => video.play().catch(() => {}));
    mark();
  }

  root.onkeydown = (event) => {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const tile = event.target.closest(".tile");
    const withFocused = (action) => () => {
      if (tile && !selected.size) toggle(tile.place);
      action();
    };
    const actions = {
      n: withFocused(make.onclick),
      u: withFocused(takeOut.onclick),
      z: () => zoom(selected.size || !tile ? [...selected] : [tile.place]),
      escape: () => (selected.clear(), mark()),
      ...(groups[event.key - 1] && { [event.key]: withFocused(() => moveTo(groups[event.key - 1])) }),
      ...(tile && { " ": tile.onclick, enter: tile.onclick, ...arrows(tile) }),
    };
    const action = actions[event.key.toLowerCase()];
    if (action) event.preventDefault(), action();
  };

  show(root);
  draw();
  if (leaving) setTimeout(() => (done.disabled = isTooSoon = false), GLANCE);
  (tray.firstChild ?? done).focus({ preventScroll: true });
  return new Promise((resolve) => (done.onclick = () => ((root.inert = true), resolve(groups))));
}

function arrows(tile) {
  const tiles = [...tile.parentNode.children];
  const row = tiles.filter((each) => each.offsetTop === tiles[0].offsetTop).length;
  const go = (by) => () => tiles[tiles.indexOf(tile) + by]?.focus();
  return { arrowleft: go(-1), arrowright: go(1), arrowup: go(-row), arrowdown: go(row) };
}
