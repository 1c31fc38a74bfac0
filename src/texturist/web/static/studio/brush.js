// Painting a hole over a picture, by pointer or by keyboard. A radius is a share of the shorter side.
import { el } from "../dom.js";

export function brush(radius) {
  const node = el("canvas.brush", {
    tabIndex: 0, role: "application", "aria-label": "Paint the hole. Arrow keys move the brush; with Shift they paint, as Space does.",
  });
  let cursor = [0.5, 0.5], stroke = null;
  node.strokes = [];

  node.redraw = () => {
    [node.width, node.height] = [node.clientWidth, node.clientHeight];
    const context = node.getContext("2d");
    const shorter = Math.min(node.width, node.height);
    const place = ([x, y]) => [x * node.width, y * node.height];
    Object.assign(context, { lineCap: "round", lineJoin: "round", strokeStyle: "#ff5a36" });
    for (const each of node.strokes) {
      context.lineWidth = 2 * each.radius * shorter;
      context.beginPath();
      context.moveTo(...place(each.points[0]).map((at) => at + 0.01));
      each.points.forEach((point) => context.lineTo(...place(point)));
      context.stroke();
    }
    for (const [strokeStyle, lineWidth] of node.matches(":hover, :focus-visible") ? [["#000", 3], ["#fff", 1.5]] : []) {
      Object.assign(context, { strokeStyle, lineWidth }).beginPath();
      context.arc(...place(cursor), radius() * shorter, 0, 2 * Math.PI);
      context.stroke();
    }
  };

  const begin = () => node.strokes.push((stroke = { radius: radius(), points: [cursor] }));
  const moveTo = (point) => {
    cursor = point.map((share) => Number(Math.min(1, Math.max(0, share)).toFixed(4)));
    stroke?.points.push(cursor);
    node.redraw();
  };
  const under = (event) => [event.offsetX / node.clientWidth, event.offsetY / node.clientHeight];
  node.onpointerdown = (event) => (node.setPointerCapture(event.pointerId), moveTo(under(event)), begin(), node.redraw());
  node.onpointermove = (event) => moveTo(under(event));
  node.onpointerup = node.onpointercancel = () => (stroke = null);
  node.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], " ": [0, 0] }[event.key];
    if (!way) return;
    event.preventDefault();
    if (event.shiftKey || event.key === " ") begin();
    moveTo(cursor.map((share, axis) => share + 0.02 * way[axis]));
    stroke = null;
  };
  node.onfocus = node.onblur = node.onpointerleave = node.redraw;
  new ResizeObserver(node.redraw).observe(node);
  return node;
}
