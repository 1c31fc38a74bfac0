// The studio's frame: its four views as tabs, and one place for whatever goes wrong.
import { el } from "../dom.js";
import { get } from "./api.js";
import { design } from "./design.js";
import { grow } from "./grow.js";
import { library } from "./library.js";
import { look } from "./look.js";
import { loadSteps, onRecipeFile, setUpPhoto } from "./photo.js";
import { saved } from "./saved.js";

const problem = document.getElementById("problem");
const complain = (error) => ((problem.textContent = error.message), (problem.hidden = false));
window.onunhandledrejection = (event) => (event.preventDefault(), complain(event.reason));
for (const kind of ["click", "input", "opened"]) document.addEventListener(kind, () => (problem.hidden = true), true);

window.onhashchange = () => location.reload(); // the link of a studio that was started again

async function start(about) {
  const state = saved("studio", { view: 0 });
  setUpPhoto(about);
  const views = Object.entries({ Look: look, Grow: grow, Design: design, Library: library });
  const panels = views.map(([name, view]) => el("section", { role: "tabpanel", "aria-label": name }, view(about)));
  const tabs = views.map(([name], number) => el("button", {
    role: "tab",
    onclick: () => open(number),
    onkeydown: ({ key }) => {
      const step = { ArrowLeft: views.length - 1, ArrowRight: 1 }[key];
      if (step) open((number + step) % views.length).focus();
    },
  }, name));

  function open(chosen) {
    state.view = chosen;
    tabs.forEach((tab, number) => {
      tab.setAttribute("aria-selected", number === chosen);
      tab.tabIndex = number === chosen ? 0 : -1;
      panels[number].hidden = number !== chosen;
    });
    return tabs[chosen];
  }

  document.querySelector("nav").append(...tabs);
  document.querySelector("main").append(...panels);
  open(state.view);
  onRecipeFile(() => open(views.findIndex(([name]) => name === "Design")));
  await loadSteps();
}

get("about").then(start);
