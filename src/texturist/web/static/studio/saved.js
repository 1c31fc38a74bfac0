// What the page keeps across a reload. It lies in this tab's session storage, and goes with the tab.

const stored = JSON.parse(sessionStorage.getItem("studio") ?? "{}");
const readers = {};

// An object that has the entries it had before the reload, or else these defaults.
export function saved(name, defaults) {
  const state = { ...defaults, ...stored[name] };
  readers[name] = () => state;
  return state;
}

// The same for controls, by name: text fields, lists, checkboxes, sliders and choices.
export function saveControls(group, controls) {
  for (const [name, control] of Object.entries(controls)) {
    const [key, value] = [`${group}.${name}`, stored[`${group}.${name}`]];
    const [owner, property] = control.input ? [control.input, "checked"] : [control, "value"];
    if (value !== undefined) control.set ? control.set(value) : (owner[property] = value);
    readers[key] = () => owner[property];
  }
}

function write() {
  const entries = Object.entries(readers).map(([name, read]) => [name, read()]);
  // Until every view has started, some entries have no reader yet.
  sessionStorage.setItem("studio", JSON.stringify({ ...stored, ...Object.fromEntries(entries) }));
}

addEventListener("pagehide", write);
document.addEventListener("visibilitychange", write);
