// The owner's page: who has taken part, the tables, and the analysis. The token stays after the link's #.
import { download, el, sleep } from "../dom.js";

const REFRESH = 4000; // milliseconds
const FILES = ["participants.csv", "ratings.csv", "groups.csv", "batches.csv"];
const problem = el("p.problem", { role: "alert" });
const trouble = document.getElementById("trouble");
const summary = el("p", { role: "status" });
const table = el("table");
let shown = "";

async function ask(path, body) {
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server is not answering.")));
  if (!reply.ok) throw new Error((await reply.json().catch(() => ({}))).detail ?? "The server failed. See its terminal.");
  return reply;
}

// It is disabled while it works, and says on the page why it failed.
function button(label, work, tag = "button") {
  const node = el(tag, {}, label);
  node.onclick = async () => {
    [node.disabled, problem.textContent] = [true, ""];
    await work().catch((error) => (problem.textContent = error.message));
    node.disabled = false;
  };
  return node;
}

const save = (name) => async () => download(await (await ask(`results/${name}`)).blob(), name);

function codeButtons({ participant, number, holds_code, awaited, finished }) {
  if (!holds_code) return [];
  const release = (resume, question) => async () => {
    if (confirm(question)) await ask("releases", { number, resume }).then(refresh);
  };
  const move = release(true, `Let whoever next enters ${participant}, in any browser, go on where they stopped?`);
  const free = release(false, `Let ${participant} be used for a fresh start? The answers so far are kept as "${participant} (freed ${number})".`);
  return [awaited ? "Waiting for the code " : !finished && button("Move to another browser", move), button("Free the code", free)];
}

function build({ title, link }) {
  document.title = `Results: ${title}`;
  document.getElementById("stage").append(el("section.card.wide", {},
    el("h1", {}, title),
    el("p", {}, "The participants' link is ", el("a", { href: link }, location.origin + link)),
    summary,
    el("h2", {}, "Results"),
    el("p.buttons", {},
      button("Analyse, and save the report", save("report.html"), "button.primary"),
      FILES.map((name) => button(name, save(name))),
      button("Back up responses.db", save("responses.db"))),
    el("p", {}, "For the report's tables, or to leave participants out, run ", el("code", {}, "texturist study analyze"), " on the study's folder."),
    problem,
    el("h2", {}, "Participants"),
    el("div.scrolling", {}, table)));
}

async function refresh() {
  const text = await (await ask("progress")).text();
  if (text === shown) return;
  const progress = JSON.parse(text);
  if (!shown) build(progress);
  shown = text;
  const people = progress.participants;
  const row = (tag, ...cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  const when = (time) => (time ? new Date(time).toLocaleString() : "");
  summary.textContent = `Begun: ${people.length}. Finished: ${people.filter((p) => p.finished).length}. This page keeps itself up to date.`;
  table.replaceChildren(row("th", "Participant", "Steps", "Consented", "Last response", ""), ...people.map((p) =>
    row("td", p.participant, `${p.steps_done} of ${p.steps}`, when(p.consented), when(p.last_response), codeButtons(p))));
}

for (;;) {
  if (!document.hidden || !shown) trouble.textContent = await refresh().then(() => "", (error) => error.message);
  trouble.hidden = !trouble.textContent;
  await sleep(REFRESH);
}
