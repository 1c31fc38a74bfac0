// The owner's page: who has taken part, and the tables. The token stays after the link's #.
import { download, el } from "../dom.js";

const get = (table) =>
  fetch(`results/${table}`, { headers: { Authorization: `Bearer ${location.hash.slice(1)}` } });

const reply = await get("participants");
const card = el("section.card.wide", {}, el("h1", {}, "Results"));
document.getElementById("stage").append(card);
if (reply.ok) {
  const people = await reply.json();
  const save = (name) => async () => download(await (await get(name)).blob(), name);
  const tables = ["participants", "ratings", "groups", "batches"].map((name) => `${name}.csv`);
  const row = (tag, ...cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  const when = (time) => (time ? new Date(time).toLocaleString() : "");
  card.append(
    el("p", {}, `${people.length} have begun, and ${people.filter((p) => p.finished).length} have finished.`),
    el("p.buttons", {}, tables.map((name) => el("button", { onclick: save(name) }, name))),
    el("table", {}, row("th", "Participant", "Steps", "Consented", "Last response"), people.map((p) =>
      row("td", p.participant, `${p.steps_done} of ${p.steps}`, when(p.consented), when(p.last_response)))),
  );
} else {
  card.append(el("p", {}, (await reply.json()).detail));
}
