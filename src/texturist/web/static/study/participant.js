// A participant's way through a study. The server knows how far they are; this browser, who they are.
import { el } from "../dom.js";
import { calibrate, card, consent } from "./cards.js";
import { grouping } from "./grouping.js";
import { Refusal, request, requestJson } from "./server.js";
import { forgetAllBut, media, preload } from "./stimuli.js";
import { trial } from "./trial.js";

const AHEAD = 8; // steps whose stimuli are fetched beforehand
const KEY = `texturist ${location.pathname}`;

// The tab's own copy comes first, so that two tabs can be two people. The browser's outlives it.
const memory = JSON.parse(sessionStorage[KEY] ?? localStorage[KEY] ?? "{}");

function remember(changes) {
  sessionStorage[KEY] = localStorage[KEY] = JSON.stringify(Object.assign(memory, changes));
}

async function join(front) {
  remember({ token: null, draft: null, unsent: null, calibration: null });
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  for (let problem = ""; ; ) {
    const code = await consent(front, problem);
    const measuring = front.display.degrees && !front.display.pixels_per_degree;
    remember({ token, calibration: memory.calibration ?? (measuring ? await calibrate() : null) });
    const own = {
      screen_width: Math.round(screen.width * devicePixelRatio),
      screen_height: Math.round(screen.height * devicePixelRatio),
      pixel_ratio: devicePixelRatio,
      pixels_per_degree: memory.calibration ?? front.display.pixels_per_degree,
    };
    try {
      return await request("participants", token, { code, screen: own });
    } catch (error) {
      problem = error.message;
    }
  }
}

// Where this browser's participant stands, after any answer that a reload cut off is sent.
async function currentState() {
  if (!memory.token) return null;
  try {
    if (memory.unsent) await send(memory.unsent);
    return await requestJson("state", memory.token);
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return null;
    throw error;
  }
}

async function send(response) {
  remember({ unsent: response });
  await request("responses", memory.token, response).finally(() => remember({ unsent: null }));
}

async function isSamePerson(front, state) {
  if (!state.steps.length) {
    await card(front.title, "Someone has finished this study in this browser.", ["Start as a new participant"]);
    return false;
  }
  const choices = ["Go on where I stopped", "I am a new participant"];
  return (await card(front.title, "This study was begun in this browser.", choices)) === 0;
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

async function run(front, { tasks, done, steps, groups }) {
  const display = { ...front.display };
  if (display.degrees && !display.pixels_per_degree) {
    remember({ calibration: memory.calibration ?? (await calibrate()) });
    display.pixels_per_degree = memory.calibration;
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
    let answer;
    if (step.kind === "trial") {
      if (task.reference && !strips.has(task)) {
        const small = await Promise.all(task.stimuli.map((name) => media(`${name}?small`)));
        strips.set(task, el("div.strip", { "aria-label": "The whole set", role: "img" }, small));
      }
      answer = await trial(step, task, display, strips.get(task));
    } else if (step.count) {
      const read = () => (memory.draft?.number === number ? memory.draft : null);
      const write = (draft) => remember({ draft: { ...draft, number } });
      answer = await grouping(step, task, display, groups, { read, write });
      groups = answer.groups;
    } else answer = await pause(step, task, front);
    await send({ step: number, ...answer });
  }
  progress.value = progress.max;
  remember({ draft: null });
  card(front.title, front.thanks);
}

try {
  const front = await requestJson("front");
  const grey = front.display.grey;
  document.title = front.title;
  document.documentElement.style.setProperty("--ground", `rgb(${grey} ${grey} ${grey})`);
  document.documentElement.classList.toggle("dark", grey < 118);
  const isReload = KEY in sessionStorage;
  let state = await currentState();
  if (state && !isReload) {
    delete sessionStorage[KEY];
    if (!(await isSamePerson(front, state))) state = null;
  }
  if (!state) await join(front);
  remember({});
  await run(front, state ?? (await currentState()));
} catch (error) {
  await card("Something went wrong", `${error.message}\n\nYour answers so far are saved.`, ["Reload"]);
  location.reload();
}
