// A slider that scrolling cannot move. A browser's own jumps to a finger as soon as it lands.
import { el } from "../dom.js";

const THUMB = 18; // pixels wide, as in the style sheet
const SLOP = 10; // pixels that a finger must go sideways before it is dragging

// The input serves the keyboard and screen readers. Pointers reach only the track around it.
// With no `value`, it shows none until it is set, so that its start is nobody's answer.
export function slider(properties, changed) {
  const input = el("input", { type: "range", ...properties });
  const node = el("div.slider", {}, input);
  const value = () => (input.classList.contains("untouched") ? null : Number(input.value));
  const show = (number) => {
    input.classList.toggle("untouched", number === null);
    input.value = number ?? (Number(input.min) + Number(input.max)) / 2;
  };
  const set = (number) => (show(number), changed());
  const moveTo = ({ clientX }) => {
    const { left, width } = node.getBoundingClientRect();
    set(Number(input.min) + ((input.max - input.min) * (clientX - left - THUMB / 2)) / (width - THUMB));
  };
  let press = null;
  node.onpointerdown = (event) => {
    if (event.button) return;
    press = { x: event.clientX, y: event.clientY, before: value(), dragging: event.pointerType === "mouse" };
    node.setPointerCapture(event.pointerId);
    if (press.dragging) moveTo(event);
  };
  node.onpointermove = (event) => {
    if (!press) return;
    press.dragging ||= Math.abs(event.clientX - press.x) > Math.max(SLOP, Math.abs(event.clientY - press.y));
    if (press.dragging) moveTo(event);
  };
  node.onpointerup = () => (press = null);
  node.onpointercancel = () => {
    if (press) set(press.before); // the browser took the gesture for a scroll
    press = null;
  };
  // A browser reports no click for a swipe, nor for a touch that only stops the page gliding.
  node.onclick = (event) => {
    if (event.target === node) moveTo(event);
    input.focus({ preventScroll: true });
  };
  input.oninput = () => set(Number(input.value));
  show(properties.value ?? null);
  return { node, input, value };
}
