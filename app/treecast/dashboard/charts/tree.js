// The signal tree, with the target attached and its path lit.

import { html, svg } from "../dom.js";
import { count, ratio } from "../format.js";
import { levelColour, responsive, shorten, textWidth } from "./canvas.js";
import { label } from "./marks.js";
import { layOut } from "./tree-layout.js";

const PILL = { height: 22, padding: 9, longestText: 240 };
const ROW = { least: 27, most: 44 };
const USUAL_HEIGHT = 290;

export function treeChart(tree, target) {
  const description =
    `A tree of ${count(tree.nodes.length, "signal")} with its root at ${tree.root}. ` +
    `The path from ${target} is: ${tree.path.join(", ")}.`;
  return responsive(html("div.tree"), (room) => {
    const nodes = linkedNodes(tree, target, Math.min(PILL.longestText, room / 2));
    const rows = layOut(
      nodes.find(({ parent }) => parent === null),
      room - 2,
    );
    const step = Math.max(ROW.least, Math.min(ROW.most, USUAL_HEIGHT / rows));
    for (const node of nodes) node.y = (node.row + 0.5) * step;
    const width = Math.max(...nodes.map((node) => node.x + node.width)) + 2;
    const edges = nodes.flatMap((node) => node.children.map((child) => [node, child]));
    return svg(
      "svg",
      { width, height: rows * step, role: "img", "aria-label": description },
      svg(
        "g",
        { transform: "translate(1)" },
        edges.toReversed().map(([parent, child]) => edge(parent, child)),
        nodes.map(pill),
      ),
    );
  });
}

/** The nodes with their `children`. The target hangs from the attachment, and its line leads. */
function linkedNodes(tree, target, longestText) {
  const sized = (node, name) => {
    const text = shorten(name, longestText);
    return { ...node, name, text, width: textWidth(text) + 2 * PILL.padding, children: [] };
  };
  const signals = new Map(
    tree.nodes.map((node) => [
      node.signal,
      sized({ ...node, level: tree.path.indexOf(node.signal) }, node.signal),
    ]),
  );
  const nodes = [...signals.values()];
  if (tree.attachment) nodes.push(sized({ parent: tree.attachment, isTarget: true }, target));
  for (let node = nodes.find((each) => each.isTarget); node; node = signals.get(node.parent)) {
    node.leads = true;
  }
  for (const node of nodes)
    signals.get(node.parent)?.children[node.leads ? "unshift" : "push"](node);
  return nodes;
}

function edge(parent, child) {
  const from = parent.x + parent.width;
  const middle = (from + child.x) / 2;
  const trunk = parent.x + (child.x - parent.x) / 2.5;
  const d = parent.spread
    ? `M${from},${parent.y}C${middle},${parent.y} ${middle},${child.y} ${child.x},${child.y}`
    : `M${trunk},${parent.y}V${child.y - 5}q0,5 5,5H${child.x}`;
  if (child.isTarget) return svg("path.edge.lit.attachment", { d });
  const lit = child.level >= 0 && parent.level >= 0;
  return svg(lit ? "path.edge.lit" : "path.edge", {
    d,
    "stroke-width": 1.2 + 3 * child.similarity,
  });
}

function pill(node) {
  const onPath = node.level >= 0;
  const kind = node.isTarget ? "target" : onPath ? `lit.${levelColour(node.level)}` : "unlit";
  const about = [
    node.name,
    node.isTarget && "the target",
    onPath && `level ${node.level}`,
    node.parent === null && "the root",
    Number.isFinite(node.similarity) && `similarity to ${node.parent} ${ratio(node.similarity)}`,
  ];
  const { height, padding } = PILL;
  return svg(
    `g.node.${kind}`,
    svg("title", about.filter(Boolean).join(" · ")),
    svg("rect", { x: node.x, y: node.y - height / 2, width: node.width, height, rx: 5 }),
    label("name", node.x + padding, node.y, node.text),
  );
}
