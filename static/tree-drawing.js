// Turns a scene's JSON into SVG elements. All geometry and all words come from the scene.

const SVG = "http://www.w3.org/2000/svg";
const SPARE_WIDTH = 6; // how much wider than measured a line may be before it is narrowed

export function element(tag, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

function withText(made, text) {
  made.textContent = text;
  return made;
}

const ruler = document.createElement("canvas").getContext("2d");

function line({ text, x, y, width, size, colour, bold }, font) {
  const weight = bold ? 600 : 400;
  const made = element("text", { x, y, fill: colour, "font-size": size, "font-weight": weight });
  ruler.font = `${weight} ${size}px ${font}`;
  if (ruler.measureText(text).width > width + SPARE_WIDTH) {
    made.setAttribute("textLength", width + SPARE_WIDTH);
    made.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  return withText(made, text);
}

function drawing(scene, { x, y, shapes, texts }, name) {
  const paths = shapes.map((placed) => {
    const shape = scene.shapes[placed.shape];
    return element("path", {
      d: shape.path,
      transform: `translate(${placed.x} ${placed.y})`,
      fill: shape.fill,
      stroke: shape.stroke,
      "stroke-width": shape.line,
      "stroke-dasharray": shape.dashed ? "4 3" : null,
    });
  });
  const lines = texts.flatMap((text) => [line(text, scene.font), " "]); // so that words do not run together
  return element("g", { class: name, transform: `translate(${x} ${y})` }, ...paths, ...lines);
}

function edge({ node, lit, edge: { path, colour, line: width } }) {
  const name = lit ? "edge lit" : "edge";
  return element("path", { class: name, "data-edge": node, d: path, stroke: colour, "stroke-width": width });
}

// The keyboard folds the focused node itself, so handles are for pointers only.
function handle(scene, { node, state, lit, box, tag }) {
  if (state === "folded") {
    const { x, y, width, height } = tag;
    const target = element("rect", { class: "target", x, y, width, height: height + 10 });
    const title = withText(element("title"), scene.words.unfold);
    return element("g", { class: "handle", "data-unfold": node }, title, target, drawing(scene, tag, "tag"));
  }
  if (state !== "open" || lit) return null;
  const transform = `translate(${box.x + box.width / 2} ${box.y + box.height + 2})`;
  return element(
    "g",
    { class: "handle", "data-fold": node, transform },
    withText(element("title"), scene.words.fold),
    element("circle", { class: "target", r: 13, cy: 4 }),
    element("circle", { class: "knob", r: 7 }),
    element("path", { class: "sign", d: "M-3.5 0h7" }),
  );
}

function item(scene, entry, href) {
  const { node, state, lit, name, level, box, halo, label } = entry;
  const attributes = {
    class: lit ? `node ${state} lit` : `node ${state}`,
    "data-node": node,
    href: href?.(node),
    role: "treeitem",
    tabindex: -1,
    // The name is what can be seen, so that it can be spoken as a command. The title describes the node in full.
    "aria-label": [...box.texts, ...(label?.texts ?? [])].map(({ text }) => text).join(" "),
    "aria-level": level + 1,
    "aria-expanded": state === "leaf" ? null : state === "open",
  };
  const parts = [drawing(scene, halo, "halo"), drawing(scene, box, "box")];
  if (label) parts.push(drawing(scene, label, "label"));
  return element("a", attributes, withText(element("title"), name), ...parts);
}

/** The whole scene as one group, and the element of each node by its number. */
export function draw(scene, href) {
  const items = new Map(scene.nodes.map((entry) => [entry.node, item(scene, entry, href)]));
  const edges = scene.nodes.filter((entry) => entry.edge).sort((a, b) => a.lit - b.lit);
  const handles = scene.nodes.map((entry) => handle(scene, entry)).filter(Boolean);
  const roles = { role: "tree", "aria-label": scene.words.tree, "aria-description": scene.words.keys };
  const group = element(
    "g",
    { "font-family": scene.font, "text-anchor": "middle" },
    ...scene.headings.map((heading) => drawing(scene, heading, "heading")),
    element("g", { "aria-hidden": true }, ...edges.map(edge)),
    element("g", roles, ...items.values()),
    element("g", { "aria-hidden": true }, ...handles),
  );
  return { group, items };
}
