const byId = (id) => document.getElementById(id);
const { names, points, clusters, hues, sprites } = JSON.parse(byId("data").textContent);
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
const isLit = (place) => (chosen === null || clusters[place] === chosen) && names[place].toLowerCase().includes(byId("find").value.toLowerCase());
const onScreen = (place) => [0, 1].map((axis) => view.shift[axis] + view.scale[axis] * points[place][axis]);

function fit() {
  const sides = [map.clientWidth, map.clientHeight];
  const scale = sides.map((side, axis) => (side - 90) / (Math.max(...points.map((point) => point[axis])) || 1));
  view = { scale, shift: [45, 45], zoom: 1 };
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

function point(at) {
  const within = (reach) => (place) => onScreen(place).every((own, axis) => Math.abs(own - at[axis]) < reach);
  const place = shown.findLast(within(view.side / 2)) ?? precedence.find(within(4));
  tip.hidden = place === undefined;
  if (tip.hidden) return;
  paint(tip.firstChild.getContext("2d"), place, 0, 0, 192);
  tip.lastChild.textContent = `${names[place]} (cluster ${clusters[place] + 1})`;
}

const fingers = new Map();
const where = (event) => [event.offsetX, event.offsetY];
map.onpointerdown = (event) => (map.setPointerCapture(event.pointerId), fingers.set(event.pointerId, where(event)), point(where(event)));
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
  if (by || factor) event.preventDefault(), by ? move(by) : zoom(factor);
};
byId("in").onclick = () => zoom(1.8);
byId("out").onclick = () => zoom(1 / 1.8);
byId("all").onclick = () => choose(null);
byId("find").oninput = window.onresize = fit;

const buttons = [...document.querySelectorAll(".cluster button")];
function choose(cluster) {
  chosen = cluster;
  buttons.forEach((button, number) => button.setAttribute("aria-pressed", number === chosen));
  map.scrollIntoView({ block: "nearest" });
  fit();
}
buttons.forEach((button, number) => (button.onclick = () => choose(chosen === number ? null : number)));
for (const cell of document.querySelectorAll("[data-place]")) paint(cell.getContext("2d"), Number(cell.dataset.place), 0, 0, 128);
fit();
