// Who is at the screen: someone new, or someone who began in this browser. It never guesses.
import { calibrate, card, consent } from "./cards.js";
import { beforeReload, forget, knownTokens, randomToken, recall, releaseTab, remember } from "./memory.js";
import { Refusal, request, requestJson, send } from "./server.js";

const NEW = "I am a new participant";
const folded = (code) => code?.trim().toLowerCase();

// Resolves to the participant's token.
export async function identify(front) {
  const tab = beforeReload();
  // Someone who left may never be back to send their last answer, so it goes now.
  for (const token of knownTokens()) {
    if (token !== tab.token && recall(token).unsent) await send(token, recall(token).unsent).catch(() => {});
  }
  const states = await Promise.all(knownTokens().map(async (token) => ({ token, ...(await stateOf(token)) })));
  const people = states.filter((person) => person.steps);
  const holderOf = (code) => people.filter((person) => code && folded(person.code) === folded(code));
  const own = people.find((person) => person.token === tab.token);
  if (own?.steps.length) {
    const text = "You went on with it there. Close this tab, or bring the study back to it.";
    if (tab.overtaken) await card("This study is open in another tab", text, ["Go on here"]);
    return own.token;
  }
  releaseTab();
  let code = front.code ? (new URLSearchParams(location.search).get("code") ?? "") : "";
  let candidates = own ? [own] : code ? holderOf(code) : people;
  for (let problem = ""; ; ) {
    if (candidates.length) {
      const returning = await whoOf(candidates, front, candidates.includes(own));
      if (returning) return returning.token;
      if (holderOf(code).length) code = "";
    }
    code = await consent(front, code, problem);
    problem = "";
    if ((candidates = holderOf(code)).length) continue;
    try {
      return await join(front, code);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    }
  }
}

// Where a participant stands, or null if the server does not know them.
export async function stateOf(token) {
  try {
    return await requestJson("state", token);
  } catch (error) {
    if (error.status !== 401) throw error;
    forget(token);
    return null;
  }
}

// Resolves to the one who has come back, or to nothing for someone new.
async function whoOf(people, front, justFinished) {
  const unfinished = people.filter((person) => person.steps.length);
  if (!unfinished.length) {
    const who = people.length === 1 && people[0].code ? `Participant ${people[0].code}` : "Someone";
    const text = justFinished ? front.thanks : `${who} has finished this study in this browser.`;
    await card(front.title, text, ["Start as a new participant"]);
    return null;
  }
  const label = ({ token, code }) => {
    const { began } = recall(token);
    const about = code ?? (began && `begun ${new Date(began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`);
    return `Go on where I stopped${about ? ` (${about})` : ""}`;
  };
  return unfinished[await card(front.title, "This study was begun in this browser.", [...unfinished.map(label), NEW])];
}

let calibration = null; // kept while a code is corrected

async function join(front, code) {
  if (front.display.degrees && !front.display.pixels_per_degree) calibration ??= await calibrate();
  const token = randomToken();
  remember(token, { began: Date.now(), calibration }); // first, in case the reply is lost
  const own = {
    screen_width: Math.round(screen.width * devicePixelRatio),
    screen_height: Math.round(screen.height * devicePixelRatio),
    pixel_ratio: devicePixelRatio,
    pixels_per_degree: calibration ?? front.display.pixels_per_degree,
  };
  await request("participants", token, { code, screen: own });
  return token;
}
