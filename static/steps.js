// Step through the growth of a tree from the keyboard, or let it play.

import { inPlace, scene } from "./in-place.js";
import { TreeView } from "./tree-view.js";

const PAUSE = 2500; // milliseconds on each step
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, Home: -Infinity, End: Infinity };
const stage = document.querySelector("[data-stage]");
const button = document.querySelector("[data-play]");
const nodes = stage.dataset.nodes.split(" ").map(Number);
const go = inPlace(() => view.show(scene()));
let timer = null;

const present = () => Number(location.pathname.split("/").at(-1));
const address = (step) => new URL(`${Math.min(Math.max(step, 1), nodes.length)}${location.search}`, location);
const view = new TreeView(stage, {
  href: (node) => address(nodes.indexOf(node) + 1).href,
  onSelect: (node) => go(address(nodes.indexOf(node) + 1)),
});

function play(on) {
  clearInterval(timer);
  timer = null;
  button.textContent = on ? button.dataset.pause : button.dataset.play;
  if (!on) return;
  const advance = () => (present() < nodes.length ? go(address(present() + 1), "replaceState") : play(false));
  timer = setInterval(advance, PAUSE);
  if (present() === nodes.length) go(address(1));
  else advance();
}

button.addEventListener("click", () => play(!timer));
document.getElementById("controls").addEventListener("click", () => play(false));
// Before the tree's own keys, which would move between nodes.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  if (event.key.toLowerCase() === "p") play(!timer);
  else if (event.key in KEYS) {
    play(false);
    go(address(present() + KEYS[event.key]));
  } else return;
  event.preventDefault();
  event.stopPropagation();
}, true);

button.hidden = document.querySelector("[data-keys]").hidden = false;
view.zoomWith(document.querySelector("[data-zoom]"));
view.show(scene());
view.follow(scene().chosen);
