// One trial: a stimulus or a pair, shown whole, and its scales.
import { el, sleep } from "../dom.js";
import { answerForm } from "./answers.js";
import { show } from "./cards.js";
import { media, snap, trueSize } from "./stimuli.js";

const BLANK = 250; // milliseconds before each stimulus; twice that, with a cross, if it is timed
const BESIDE = 400; // pixels of width that the scales need, to stand beside the stimulus
const frame = () => new Promise(requestAnimationFrame);
const tenths = (value) => Math.max(0, Math.round(10 * value) / 10);

// `countShowing` is called as the stimulus appears, and returns how often this trial's has.
export async function trial(step, task, display, strip, countShowing) {
  const stimuli = await Promise.all(step.show.map(media));
  const view = el("div.view.waiting", {}, stimuli, task.duration && el("span.cross", {}, "+"));
  const form = answerForm(task, step.practice);
  const panes = el("div.panes", {}, view, form.node);
  const notice = tooSmallNotice();
  show(el(task.scales.length > 1 ? "div.trial.several" : "div.trial", {}, strip, panes), notice);

  let width;
  let fits = true;
  // While the window is too small, a notice covers the trial and takes no answer.
  function place() {
    [width] = stimuli.map((node) => trueSize(node, display));
    view.style.gap = `${display.gap * width}px`;
    const isWhole = arrange(panes, view, form.node, task.scales.length > 1) && stimuli.map(snap).every(Boolean);
    if (isWhole || view.matches(".over")) return notice.close();
    if (!notice.open) notice.showModal();
    if (task.duration && view.matches(".showing")) fits = false;
  }
  notice.onclose = place; // Escape must not dismiss it
  (window.onresize = place)(); // zooming the page, or turning a phone, is a resize too

  let onset;
  do {
    while (notice.open) await frame();
    await sleep(task.duration ? 2 * BLANK : BLANK);
    onset = await frame();
  } while (notice.open);
  view.classList.replace("waiting", "showing");
  stimuli.forEach((node) => node.play?.());
  const showings = countShowing();
  let shown;
  if (task.duration) hideAfter(view, onset, 1000 * task.duration).then((time) => ((shown = time), notice.close()));
  const { ratings, time } = await form.answer();
  view.classList.replace("showing", "over");
  window.onresize = null;
  const milliseconds = tenths(time - onset);
  return {
    ratings, milliseconds, fits, showings,
    width: Math.round(width * devicePixelRatio),
    ...(task.duration && { shown: shown ?? milliseconds }),
  };
}

// Puts the scales under the stimulus or beside it. Returns whether both are inside the window.
function arrange(panes, view, answers, several) {
  panes.classList.remove("beside");
  const roomBeside = panes.clientWidth - view.offsetWidth >= BESIDE;
  const overflows = [panes, answers.querySelector(".scales")].some((node) => node.scrollHeight > node.clientHeight);
  panes.classList.toggle("beside", roomBeside && (several || overflows));
  return answers.getBoundingClientRect().bottom <= panes.parentNode.getBoundingClientRect().bottom + 1;
}

function tooSmallNotice() {
  const fullScreen = () => document.documentElement.requestFullscreen();
  return el("dialog.notice", {},
    el("section.card", {},
      el("h1", {}, "This window is too small"),
      el("p", {}, "The pictures must be seen whole. Make the window larger, or turn your device. The study goes on as soon as they fit."),
      el("p", {}, "If they cannot fit on this screen, please tell the researcher."),
      document.fullscreenEnabled && el("p.buttons", {}, el("button.primary", { onclick: fullScreen }, "Use the full screen"))));
}

// Hides the view on the frame that is nearest to the wanted time, and resolves to the real time.
async function hideAfter(view, onset, duration) {
  for (let before = onset; view.isConnected; ) {
    const now = await frame();
    if (now - onset + (now - before) / 2 >= duration) {
      view.classList.replace("showing", "over");
      return tenths(now - onset);
    }
    before = now;
  }
}
