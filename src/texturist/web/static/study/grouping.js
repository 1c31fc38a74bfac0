// The steps of free grouping: a batch, or the merging of groups.
import { el } from "../dom.js";
import { board } from "./board.js";
import { card } from "./cards.js";
import { media, snap, trueSize } from "./stimuli.js";

// `draft` keeps unfinished sorting through a reload.
export async function grouping(step, task, display, earlier, draft) {
  const merging = step.kind === "merge";
  card("One moment", "The pictures are loading.");
  const names = task.stimuli.slice(0, step.count);
  const pictures = await Promise.all(names.map(media));
  const members = (place) => (merging ? earlier[place].members : [place]);
  const pile = (group) => el("div.pile", {},
    el("div", {}, group.members.slice(0, 4).map((member) => pictures[member])),
    el("span", {}, group.reason || `${group.members.length} in this group`));
  const start = performance.now() - (draft.read()?.spent ?? 0);
  const groups = await board({
    title: merging ? "Merge your groups" : `Sort the textures (${step.count} of ${task.stimuli.length})`,
    hint: merging
      ? "Put together any of your groups that are somewhat alike. Leave the others where they are."
      : "Drag textures to a group, or select some and then choose their group.",
    items: merging ? earlier.map(pile) : pictures,
    groups: draft.read()?.groups ?? (merging ? [] : structuredClone(earlier)),
    reasons: task.reason,
    leaving: merging,
    zoom: (places) => zoom(places.flatMap(members).map((place) => names[place]), display),
    changed: (groups) => draft.write({ groups, spent: performance.now() - start }),
  });
  return { groups, milliseconds: Math.round(performance.now() - start) };
}

async function zoom(names, display) {
  if (!names.length || document.querySelector("dialog")) return;
  const dialog = el("dialog", { onclose: () => dialog.remove(), onclick: () => dialog.close(), "aria-label": "True size" });
  document.body.append(dialog);
  const stimuli = await Promise.all(names.map(media));
  dialog.append(el("button", {}, "Close"), el("div", {}, stimuli));
  stimuli.forEach((node) => (trueSize(node, display), node.play?.()));
  dialog.showModal();
  stimuli.forEach(snap);
}
