// A participant's way through a study. The server knows how far they are; this browser, who they are.
import { el } from "../dom.js";
import { identify, stateOf } from "./arrival.js";
import { calibrate, card } from "./cards.js";
import { grouping } from "./grouping.js";
import { claimTab, recall, remember } from "./memory.js";
import { requestJson, send } from "./server.js";
import { forgetAllBut, media, preload } from "./stimuli.js";
import { trial } from "./trial.js";

const AHEAD = 8; // steps whose stimuli are fetched beforehand
const OUT_OF_DATE = 409;

function setBackground(grey) {
  document.documentElement.style.setProperty("--ground", `rgb(${grey} ${grey} ${grey})`);
  document.documentElement.classList.toggle("dark", grey < 118);
}

function stimuliOf(step, task) {
  return step.show ?? task.stimuli.slice(0, step.count ?? 0);
}

async function pause(step, task, front) {
  const start = performance.now();
  if (step.kind === "intro") {
    const practice = task.practice ? `First come ${task.practice} for practice.` : "";
    await card(front.title, [step.task ? "" : front.instructions, task.instructions, practice].join("\n\n"), ["Start"]);
  } else if (step.practice) await card("Practice is over", "From here on, your answers count.", ["Start"]);
  else await card("Take a break", "Rest your eyes for as long as you like.", ["Go on"]);
  return { milliseconds: Math.round(performance.now() - start) };
}

async function run(front, token) {
  claimTab(token);
  if (recall(token).unsent) await send(token, recall(token).unsent);
  let { display, tasks, done, steps, groups } = await stateOf(token);
  setBackground(display.grey);
  if (display.degrees && !display.pixels_per_degree) {
    remember(token, { calibration: recall(token).calibration ?? (await calibrate()) });
    display.pixels_per_degree = recall(token).calibration;
  }
  const progress = document.getElementById("progress");
  progress.max = done + steps.length;
  const strips = new Map();
  for (const [place, step] of steps.entries()) {
    const number = (progress.value = done + place);
    const task = tasks[step.task];
    const coming = steps.slice(place, place + AHEAD).flatMap((each) => stimuliOf(each, tasks[each.task]));
    forgetAllBut(coming);
    coming.forEach(preload);
    const draft = {
      read: () => (recall(token).draft?.number === number ? recall(token).draft : null),
      write: (contents) => remember(token, { draft: { ...contents, number } }),
    };
    let answer;
    if (step.kind === "trial") {
      if (task.reference && !strips.has(task)) {
        const small = await Promise.all(task.stimuli.map((name) => media(`${name}?small`)));
        strips.set(task, el("div.strip", { "aria-label": "The whole set", role: "img" }, small));
      }
      const countShowing = () => {
        draft.write({ showings: (draft.read()?.showings ?? 0) + 1 });
        return draft.read().showings;
      };
      answer = await trial(step, task, display, strips.get(task), countShowing);
    } else if (step.count) {
      answer = await grouping(step, task, display, groups, draft);
      groups = answer.groups;
    } else answer = await pause(step, task, front);
    await send(token, { step: number, ...answer });
  }
  progress.value = progress.max;
  remember(token, { draft: null });
  card(front.title, front.thanks);
}

// A page that Back or Forward brings out of the browser's cache may be an earlier participant's.
window.onpageshow = (event) => event.persisted && location.reload();

try {
  const front = await requestJson("front");
  document.title = front.title;
  setBackground(front.display.grey);
  await run(front, await identify(front));
} catch (error) {
  if (error.status === OUT_OF_DATE) {
    const text = "This step had already been answered in another tab, so what you did here was not saved.";
    await card("This tab was out of date", text, ["Go on from my saved answers"]);
  } else await card("Something went wrong", `${error.message}\n\nYour earlier answers are saved.`, ["Reload"]);
  location.reload();
}
