// The screens that only say something or ask one thing.
import { el } from "../dom.js";
import { slider } from "./slider.js";

const stage = document.getElementById("stage");
const CARD_LENGTH = 8.56; // centimetres, for any bank card

let firstClickIsHere = false;

export function show(...nodes) {
  stage.replaceChildren(...nodes);
  scrollTo(0, 0);
  firstClickIsHere = false;
}

// One gesture answers one screen. The second half of a double click, or a key that is still held
// down, must not press whatever the next screen has in that place.
for (const type of ["click", "dblclick"]) {
  document.addEventListener(type, (event) => {
    if (event.detail === 1) firstClickIsHere = true;
    if (event.detail === 2 && !firstClickIsHere) event.preventDefault(), event.stopPropagation();
  }, true);
}
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}, true);

const paragraphs = (text) => text.split(/\n\s*\n/).filter((part) => part.trim()).map((part) => el("p", {}, part.trim()));

// Resolves to the number of the button that is pressed.
export function card(title, text, buttons = [], ...fields) {
  return new Promise((resolve) => {
    const row = buttons.map((label, n) => el(n ? "button" : "button.primary", { value: n }, label));
    const heading = el("h1", { tabIndex: -1 }, title);
    const form = el("form.card", {}, heading, paragraphs(text), fields, el("p.buttons", {}, row));
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(Number(event.submitter.value));
    };
    show(form);
    heading.focus();
  });
}

// Resolves to the code, which starts as `typed`.
export async function consent(front, typed, problem) {
  const code = el("input", { required: true, maxLength: 64, value: typed, autocomplete: "off" });
  await card(
    front.title, front.consent, ["I agree, and want to take part"],
    front.code && el("label.field", {}, "Your participant code", code),
    problem && el("p.problem", { role: "alert" }, problem),
  );
  return front.code ? code.value : "";
}

// Resolves to the device pixels in one degree at the middle of the screen.
export async function calibrate() {
  const shape = el("div.bank-card");
  const label = el("span", { id: "length" });
  const length = slider({ min: 150, max: 800, value: 324, "aria-labelledby": "length" }, draw);
  const distance = el("input", { type: "number", min: 15, max: 500, step: "any", required: true });
  // A card is longer than an upright phone is wide, so there it stands on its end.
  function draw() {
    const upright = innerWidth < Math.min(700, innerHeight);
    label.textContent = upright ? "Height of the shape, with the card upright" : "Width of the shape";
    shape.classList.toggle("upright", upright);
    shape.style.setProperty("--length", `${length.value()}px`);
  }
  const measured = card(
    "Measure your screen",
    "Hold a bank card against the screen, and make the shape just as long. Then measure from your eyes to the screen, and keep that distance.",
    ["Go on"],
    el("div.field", {}, label, length.node), shape,
    el("label.field", {}, "Distance in centimetres", distance),
  );
  shape.parentNode.classList.add("wide");
  (window.onresize = draw)();
  await measured;
  window.onresize = null;
  const box = shape.getBoundingClientRect(); // what they saw, even if the window held it back
  const pixels = (shape.matches(".upright") ? box.height : box.width) * devicePixelRatio;
  return (pixels / CARD_LENGTH) * 2 * distance.value * Math.tan(Math.PI / 360);
}
