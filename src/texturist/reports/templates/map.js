const byId = (id) => document.getElementById(id);
const { names, folder, links, points, clusters, hues, sprites } = JSON.parse(byId("data").textContent);
const MARGIN = 64, CLOSEST_FIT = 40, SLIP = 5; // a pointer may slip by so many pixels in a click
const map = byId("map");
const tip = byId("tip");
const sheets = await Promise.all(sprites.sheets.map((src) =>
  new Promise((loaded) => Object.assign(new Image(), { onload: (event) => loaded(event.target), src }))));

function paint(context, place, x, y, side) {
  const { cells, side: own } = sprites;
  const [column, row] = [place % cells, Math.floor(place / cells) % cells];
  context.drawImage(sheets[Math.floor(place / cells ** 2)], column * own, row * own, own, own, x, y, side, side);
}

// A fixed, scattered order of precedence, so that the thumbnails on show stay as the map moves.
const precedence = names.map((_, place) => place).sort((a, b) => ((a * 0.618034) % 1) - ((b * 0.618034) % 1));
let view, chosen = null, shown = [], waiting = false;
const isLit = (place) => (chosen === null || clusters[place] === chosen) && names[place].toLowerCase().includes(byId("find").value.trim().toLowerCase());
const onScreen = (place) => [0, 1].map((axis) => view.shift[axis] + view.scale[axis] * points[place][axis]);

function bounds(places) {
  return [0, 1].map((axis) => places.map((place) => points[place][axis])).map((all) => [Math.min(...all), Math.max(...all)]);
}

// Brings the images that are lit to the middle, as large as they fit. If none is, the view stays.
function fit() {
  const lit = precedence.filter(isLit);
  const count = `${lit.length} of ${names.length}`;
  byId("found").textContent = lit.length === names.length ? "" : lit.length ? count : "No name has that in it.";
  if (lit.length) {
    const [sides, own] = [[map.clientWidth, map.clientHeight], bounds(lit)];
    const whole = bounds(precedence).map(([low, high]) => high - low || 1);
    const zoom = Math.min(CLOSEST_FIT, ...own.map(([low, high], axis) => whole[axis] / (high - low)));
    const scale = sides.map((side, axis) => (zoom * (side - 2 * MARGIN)) / whole[axis]);
    view = { zoom, scale, shift: own.map(([low, high], axis) => (sides[axis] - scale[axis] * (low + high)) / 2) };
  }
  redraw();
}

function zoom(factor, at = [map.clientWidth / 2, map.clientHeight / 2]) {
  factor = Math.min(400, Math.max(0.5, view.zoom * factor)) / view.zoom;
  view = { zoom: view.zoom * factor, scale: view.scale.map((s) => s * factor), shift: view.shift.map((s, axis) => at[axis] + (s - at[axis]) * factor) };
  redraw();
}

function move(by) {
  view.shift = view.shift.map((shift, axis) => shift + by[axis]);
  redraw();
}

function redraw() {
  if (!waiting) requestAnimationFrame(draw);
  waiting = true;
}

// Those that get a thumbnail: each in turn, unless it would cover much of an earlier one.
function spread(places, side) {
  const taken = new Map();
  return places.filter((place) => {
    const at = [0, 1].map((axis) => (view.scale[axis] * points[place][axis]) / (0.9 * side));
    const [column, row] = at.map(Math.floor);
    for (let n = 0; n < 9; n++) {
      const other = taken.get((column + (n % 3) - 1) * 1e6 + row + Math.floor(n / 3) - 1);
      if (other && Math.abs(other[0] - at[0]) < 1 && Math.abs(other[1] - at[1]) < 1) return false;
    }
    return taken.set(column * 1e6 + row, at);
  });
}

function draw() {
  waiting = false;
  const [width, height] = [map.clientWidth, map.clientHeight];
  [map.width, map.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const context = map.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingQuality = "high";
  const usual = Math.min(72, Math.max(30, 0.5 * Math.sqrt((width * height) / names.length)));
  const side = Math.min(Math.max(96, sprites.side), usual * view.zoom ** 0.4);
  const lit = names.map((_, place) => isLit(place));
  names.forEach((_, place) => {
    const [x, y] = onScreen(place);
    context.fillStyle = lit[place] ? hues[clusters[place]] : "#d8dbe0";
    context.fillRect(x - 1.5, y - 1.5, 3, 3);
  });
  const inView = ([x, y]) => x > -side && y > -side && x < width + side && y < height + side;
  shown = spread(precedence.filter((place) => lit[place]), side).filter((place) => inView(onScreen(place)));
  for (const place of shown) {
    const [x, y] = onScreen(place).map((at) => Math.round(at - side / 2));
    context.fillStyle = hues[clusters[place]];
    context.fillRect(x - 1, y - 1, Math.round(side) + 2, Math.round(side) + 2);
    paint(context, place, x, y, Math.round(side));
  }
  view.side = side;
  map.dataset.shown = shown.length;
}

function placeAt(at) {
  const within = (reach) => (place) => onScreen(place).every((own, axis) => Math.abs(own - at[axis]) < reach);
  return shown.findLast(within(view.side / 2)) ?? precedence.find(within(4));
}

function point(at) {
  const place = placeAt(at);
  tip.hidden = place === undefined;
  if (tip.hidden) return;
  paint(tip.firstChild.getContext("2d"), place, 0, 0, 192);
  tip.lastChild.textContent = `${names[place]} (cluster ${clusters[place] + 1})`;
}

// Shows the file itself if the browser can, and until then its thumbnail.
function enlarge(place) {
  if (place === undefined) return;
  const [dialog, link] = [byId("file"), new URL(folder + links[place], location.href)];
  const thumbnail = dialog.querySelector("canvas");
  paint(thumbnail.getContext("2d"), place, 0, 0, sprites.side);
  dialog.querySelector("img")?.remove();
  const original = Object.assign(new Image(), { alt: "", hidden: true, src: link.href });
  original.onload = () => original.isConnected && ([original.hidden, thumbnail.hidden] = [false, true]);
  original.onerror = () => original.isConnected && (byId("absent").hidden = false);
  dialog.prepend(original);
  [thumbnail.hidden, byId("absent").hidden] = [false, true];
  byId("name").textContent = `${names[place]} (cluster ${clusters[place] + 1})`;
  byId("open").href = link.href;
  byId("path").value = pathOf(place);
  byId("copy").textContent = "Copy path";
  dialog.showModal();
}

// As this computer's programs write it: C:\a\b.png or \\server\a\b.png on Windows.
function pathOf(place) {
  const link = new URL(folder, location.href);
  if (link.protocol !== "file:") return link.href + links[place];
  const bytes = link.pathname.match(/%..|./g).map((part) => (part.length > 1 ? parseInt(part.slice(1), 16) : part.charCodeAt(0)));
  const path = (link.host && `//${link.host}`) + new TextDecoder().decode(new Uint8Array(bytes)) + names[place];
  return /^\/([a-z]:|\/)/i.test(path) ? path.replace(/^\/(?=[a-z]:)/i, "").replaceAll("/", "\\") : path;
}

byId("copy").onclick = async () => {
  byId("path").select();
  await navigator.clipboard.writeText(byId("path").value);
  byId("copy").textContent = "Copied";
};

const fingers = new Map();
let pressedAt, clickTimer;
const where = (event) => [event.offsetX, event.offsetY];
map.onpointerdown = (event) => (map.setPointerCapture(event.pointerId), fingers.set(event.pointerId, (pressedAt = where(event))), point(pressedAt));
map.onclick = (event) => {
  clearTimeout(clickTimer); // the wait lets a double click zoom instead
  const still = where(event).every((at, axis) => Math.abs(at - pressedAt[axis]) < SLIP);
  if (still && event.detail < 2) clickTimer = setTimeout(enlarge, 300, placeAt(pressedAt));
};
map.onpointerup = map.onpointercancel = (event) => fingers.delete(event.pointerId);
map.onpointermove = (event) => {
  const [before, now] = [fingers.get(event.pointerId), where(event)];
  if (!before) return point(now);
  const other = [...fingers.values()].find((each) => each !== before);
  const apart = (at) => Math.hypot(at[0] - other[0], at[1] - other[1]) || 1;
  if (other) zoom(apart(now) / apart(before), other);
  else move([now[0] - before[0], now[1] - before[1]]);
  fingers.set(event.pointerId, now);
};
map.onwheel = (event) => (event.preventDefault(), zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), where(event)));
map.ondblclick = (event) => zoom(2, where(event));
map.onkeydown = (event) => {
  const by = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
  const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
  if (event.key === "Enter") {
    const offCentre = (place) => Math.hypot(onScreen(place)[0] - map.clientWidth / 2, onScreen(place)[1] - map.clientHeight / 2);
    event.preventDefault();
    enlarge([...shown].sort((a, b) => offCentre(a) - offCentre(b))[0]);
  }
  if (by || factor) event.preventDefault(), by ? move(by) : zoom(factor);
};
byId("in").onclick = () => zoom(1.8);
byId("out").onclick = () => zoom(1 / 1.8);
byId("all").onclick = () => choose(null);
byId("find").oninput = () => choose(null, byId("find").value);
window.onresize = fit;

const buttons = [...document.querySelectorAll(".cluster button")];
function choose(cluster, text = "") {
  [chosen, byId("find").value] = [cluster, text];
  buttons.forEach((button, number) => button.setAttribute("aria-pressed", number === chosen));
  map.scrollIntoView({ block: "nearest" });
  fit();
}
buttons.forEach((button, number) => (button.onclick = () => choose(chosen === number ? null : number)));
for (const cell of document.querySelectorAll("[data-place]")) {
  paint(cell.getContext("2d"), Number(cell.dataset.place), 0, 0, 128);
  cell.onclick = () => enlarge(Number(cell.dataset.place));
}
fit();
