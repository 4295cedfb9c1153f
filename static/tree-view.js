// A tree in the browser, with pan, zoom and folding. The server lays it out; the page fetches each scene.

import { Camera } from "./tree-camera.js";
import { draw, element } from "./tree-drawing.js";

const READABLE = 0.6; // the smallest scale at which a tree first appears
const COMFORTABLE = 0.75;
const ZOOM_STEP = 1.25;
const PAN_STEP = 60;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const middle = ({ box }) => box.x + box.width / 2;

export class TreeView {
  #calls;
  #frame;
  #stage = element("g");
  #camera;
  #scene = null;
  #entries = new Map();
  #items = new Map();
  #chosen = null;
  #current = null; // the node that Tab reaches
  #toggled = null; // the node that was folded or unfolded for the scene to come

  /** `calls` may have onSelect, onFold, onUnfold, onStartAt and href, each taking a node's number. */
  constructor(container, calls = {}) {
    this.#calls = calls;
    this.#frame = element("svg", { class: "tree-view" }, this.#stage);
    this.#camera = new Camera(this.#frame, this.#stage);
    container.replaceChildren(this.#frame);
    this.#frame.addEventListener("click", (event) => this.#click(event));
    this.#frame.addEventListener("dblclick", (event) => this.#startAt(this.#entryAt(event.target)));
    this.#frame.addEventListener("keydown", (event) => this.#key(event));
    // On the container, because a focus listener would make the SVG element itself a stop for Tab.
    container.addEventListener("focusin", (event) => this.#focused(event.target));
    new ResizeObserver(() => this.#scene && !this.#camera.moved && this.#frameFirst()).observe(container);
  }

  /** Draw a scene. One with the same root as the last keeps its zoom, its focus and the toggled node's place. */
  show(scene) {
    const before = this.#scene?.root === scene.root ? this.#entries : new Map();
    const hadFocus = this.#frame.contains(document.activeElement);
    const toggled = this.#toggled;
    const { group, items } = draw(scene, this.#calls.href);
    const resized = this.#scene?.width !== scene.width || this.#scene?.height !== scene.height;
    this.#scene = scene;
    this.#items = items;
    this.#entries = new Map(scene.nodes.map((entry) => [entry.node, entry]));
    this.#toggled = null;
    this.#stage.replaceChildren(group);
    this.#camera.content = scene;
    const newlyChosen = scene.chosen !== this.#chosen;
    const wanted = [toggled, hadFocus ? this.#current : null, scene.chosen, scene.root];
    this.#mark(scene.chosen);
    this.#makeCurrent(wanted.find((node) => items.has(node)));
    const anchor = wanted.find((node) => items.has(node) && before.has(node));
    if (anchor === undefined || (resized && toggled === null && !this.#camera.moved)) {
      this.#frameFirst();
    } else {
      this.#keepStill(before.get(anchor), this.#entries.get(anchor));
      if (toggled !== null) this.#revealChildren(anchor);
      else if (newlyChosen) this.#reveal(scene.chosen);
    }
    if (hadFocus) items.get(this.#current).focus({ preventScroll: true });
  }

  /** Mark a node as the chosen one, and bring it into sight. */
  select(node) {
    this.#mark(node);
    if (this.#items.has(node)) this.#makeCurrent(node);
    this.#reveal(node);
  }

  /** Bring a node into sight at a size that can be read, with as much of the way to it as fits. */
  follow(node) {
    const entry = this.#entries.get(node);
    if (!entry || this.#camera.fitting >= COMFORTABLE) return;
    this.#camera.frameAround(middle(entry), entry.box.y, COMFORTABLE);
    this.#reveal(node);
  }

  /** Show the whole scene, however small that makes it. */
  fit() {
    this.#camera.frameAround(0, 0, this.#camera.fitting);
    this.#camera.moved = this.#camera.scale < READABLE;
  }

  zoomBy(factor) {
    this.#camera.zoomBy(factor);
  }

  /** Put a group of buttons to work: each has a `data-factor`, but for the one that fits. */
  zoomWith(buttons) {
    buttons.hidden = false;
    buttons.addEventListener("click", ({ target }) => {
      if (target.dataset.factor) this.zoomBy(Number(target.dataset.factor));
      else if (target.matches("button")) this.fit();
    });
  }

  #frameFirst() {
    const entry = this.#entries.get(this.#chosen) ?? this.#scene.nodes[0];
    this.#camera.frameAround(middle(entry), entry.box.y, Math.max(this.#camera.fitting, READABLE));
  }

  #keepStill(was, is) {
    const { scale } = this.#camera;
    const [right, down] = [middle(was) - middle(is), was.box.y - is.box.y];
    if (right || down) this.#camera.panBy(right * scale, down * scale);
  }

  #reveal(node) {
    if (this.#entries.has(node)) this.#camera.reveal(this.#entries.get(node).halo);
  }

  /** Pan only if a node's children are out of the frame, and never so far that the node leaves it. */
  #revealChildren(node) {
    const children = this.#scene.nodes.filter(({ parent }) => parent === node);
    for (const child of [children.at(-1), children[0]]) this.#reveal(child?.node);
    if (children.length) this.#reveal(node);
  }

  #mark(node) {
    this.#items.get(this.#chosen)?.removeAttribute("aria-current");
    this.#chosen = node;
    this.#items.get(node)?.setAttribute("aria-current", "true");
  }

  #makeCurrent(node) {
    this.#items.get(this.#current)?.setAttribute("tabindex", -1);
    this.#current = node;
    this.#items.get(node).setAttribute("tabindex", 0);
  }

  #entryAt(target) {
    const item = target.closest("[data-node]");
    return item && this.#entries.get(Number(item.dataset.node));
  }

  #focused(target) {
    const entry = this.#entryAt(target);
    if (!entry) return;
    this.#makeCurrent(entry.node);
    if (target.matches(":focus-visible")) this.#reveal(entry.node);
  }

  #click(event) {
    const handle = event.target.closest(".handle");
    if (handle) {
      const entry = this.#entries.get(Number(handle.dataset.fold ?? handle.dataset.unfold));
      this.#items.get(entry.node).focus({ preventScroll: true, focusVisible: false });
      this.#toggle(entry);
      return;
    }
    const entry = this.#entryAt(event.target);
    if (!entry || event.ctrlKey || event.metaKey || event.shiftKey) return; // those open the node's link
    event.preventDefault();
    this.#choose(entry);
  }

  #choose(entry) {
    if (entry.state === "bundle") return this.#toggle(entry);
    this.select(entry.node);
    this.#calls.onSelect?.(entry.node);
  }

  #toggle({ node, state, lit }) {
    if (state === "leaf" || (state === "open" && lit)) return;
    this.#toggled = node;
    (state === "open" ? this.#calls.onFold : this.#calls.onUnfold)?.(node);
  }

  /** Start the view at a node; from the node at which it starts, go up a level. */
  #startAt(entry) {
    if (!entry || entry.state === "leaf" || entry.state === "bundle") return;
    const node = entry.node === this.#scene.root ? this.#scene.above : entry.node;
    if (node !== null) this.#calls.onStartAt?.(node);
  }

  #key(event) {
    const entry = this.#entryAt(event.target);
    if (!entry || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) this.#camera.panBy(-arrow[0] * PAN_STEP, -arrow[1] * PAN_STEP);
    else if (arrow) this.#step(entry, ...arrow);
    else if (event.key === "Home") this.#focus(this.#scene.nodes[0]);
    else if (event.key === "End") this.#focus(this.#scene.nodes.at(-1));
    else if (event.key === "Enter" && event.shiftKey) this.#startAt(entry);
    else if (event.key === "Enter") this.#choose(entry);
    else if (event.key === " ") this.#toggle(entry);
    else if (event.key === "+" || event.key === "=") this.#zoomAt(entry, ZOOM_STEP);
    else if (event.key === "-") this.#zoomAt(entry, 1 / ZOOM_STEP);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }

  #zoomAt({ node }, factor) {
    this.zoomBy(factor);
    this.#reveal(node);
  }

  /** Arrows go the way they point: along a level, up to the parent, or down to the first child. */
  #step(entry, right, down) {
    const { nodes } = this.#scene;
    if (right) {
      const row = nodes.filter(({ level }) => level === entry.level);
      this.#focus(row[row.indexOf(entry) + right]);
    } else if (down < 0) {
      if (entry.parent === null) this.#startAt(entry);
      else this.#focus(this.#entries.get(entry.parent));
    } else if (entry.state === "open") {
      this.#focus(nodes[nodes.indexOf(entry) + 1]);
    } else {
      this.#toggle(entry);
    }
  }

  #focus(entry) {
    if (!entry) return;
    this.#items.get(entry.node).focus({ preventScroll: true });
    this.#reveal(entry.node);
  }
}
