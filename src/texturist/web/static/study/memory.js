// What this browser keeps about each participant who has used it, and which of them this tab serves.

const KEY = `texturist ${location.pathname}`;
const RECORD = `${KEY} participant `; // followed by their token
const CLAIM = `${KEY} tab `;
const read = (storage, key) => JSON.parse(storage.getItem(key)) ?? {};

// A record holds when they `began`, their `calibration`, a `draft` of their step, and an `unsent` answer.
export const recall = (token) => read(localStorage, RECORD + token);

export function remember(token, changes) {
  localStorage.setItem(RECORD + token, JSON.stringify({ ...recall(token), ...changes }));
}

export function forget(token) {
  localStorage.removeItem(RECORD + token);
  localStorage.removeItem(CLAIM + token);
}

// Everyone's token, the latest first.
export function knownTokens() {
  const tokens = Object.keys(localStorage).filter((key) => key.startsWith(RECORD)).map((key) => key.slice(RECORD.length));
  return tokens.sort((a, b) => (recall(b).began ?? 0) - (recall(a).began ?? 0));
}

export function randomToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// After a reload, the `token` that this tab served, and whether another tab has `overtaken` it.
// A link that was opened afresh may be someone else's, so then the tab serves nobody yet.
export function beforeReload() {
  const tab = read(sessionStorage, CLAIM);
  if (performance.getEntriesByType("navigation")[0]?.type === "reload" && tab.link === location.search) return tab;
  releaseTab();
  return {};
}

export const releaseTab = () => sessionStorage.removeItem(CLAIM);

// A participant works in one tab at a time. Any other steps aside, as it would fall out of date.
export function claimTab(token) {
  const keep = (overtaken) => sessionStorage.setItem(CLAIM, JSON.stringify({ token, link: location.search, overtaken }));
  keep(false);
  localStorage.setItem(CLAIM + token, randomToken());
  window.onstorage = ({ key }) => key === CLAIM + token && (keep(true), location.reload());
}

// The first version of this page kept one participant, under the bare key.
for (const storage of [localStorage, sessionStorage]) {
  const { token, ...record } = read(storage, KEY);
  if (token) remember(token, record);
  storage.removeItem(KEY);
}
