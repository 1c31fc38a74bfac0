// The screens that only say something or ask one thing.
import { el } from "../dom.js";

const stage = document.getElementById("stage");
const CARD_WIDTH = 8.56; // centimetres, for any bank card

export function show(...nodes) {
  stage.replaceChildren(...nodes);
  scrollTo(0, 0);
}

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

export async function consent(front, problem) {
  const typed = new URLSearchParams(location.search).get("code") ?? "";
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
  const width = el("input", { type: "range", min: 150, max: 800, value: 324 });
  const distance = el("input", { type: "number", min: 15, max: 500, step: "any", required: true });
  (width.oninput = () => (shape.style.width = `${width.value}px`))();
  await card(
    "Measure your screen",
    "Hold a bank card against the screen, and make the shape just as wide. Then measure from your eyes to the screen, and keep that distance.",
    ["Go on"],
    el("label.field", {}, "Width of the shape", width), shape,
    el("label.field", {}, "Distance in centimetres", distance),
  );
  return ((width.value * devicePixelRatio) / CARD_WIDTH) * 2 * distance.value * Math.tan(Math.PI / 360);
}
