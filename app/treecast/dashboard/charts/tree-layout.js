// Places a tree within a given width, with no label over another.
//
// A branch spreads to the right where it has the room. Where it has not, its children go beneath
// it, indented as in an outline. So a deep tree, or a phone, costs height and never legibility.

const GAP = 28;
const INDENT = { least: 8, most: 24 };
const CENTRED_UP_TO = 16;

/** Gives each node (`{width, children}`) its `x`, `row` and `spread`. Returns the rows used. */
export function layOut(root, width) {
  const { depth, widest } = measure(root);
  const indent = Math.max(INDENT.least, Math.min(INDENT.most, (width - widest) / (depth || 1)));
  let rows = 0;

  function place(node, x) {
    node.x = x;
    node.spread = node.children.length > 0 && x + node.reach <= width;
    if (!node.spread) node.row = rows++;
    for (const child of node.children) place(child, x + (node.spread ? node.width + GAP : indent));
    if (node.spread) {
      const [first, last] = [node.children[0].row, node.children.at(-1).row];
      // In a tall branch the parent stays at the top, where the path is.
      node.row = last - first > CENTRED_UP_TO ? first : (first + last) / 2;
    }
  }

  place(root, 0);
  return rows;
}

/** Notes each branch's `reach`: its width if all of it is spread. */
function measure(node) {
  const below = node.children.map(measure);
  node.reach = node.width + Math.max(0, ...node.children.map((child) => GAP + child.reach));
  return {
    depth: Math.max(0, ...below.map(({ depth }) => depth + 1)),
    widest: Math.max(node.width, ...below.map(({ widest }) => widest)),
  };
}
