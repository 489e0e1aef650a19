// Trees and sums over them. The input decides the depth, so no walk uses recursion.
//
// An item is whatever has a cost: a node, a function, a line. It has `frame`, `flags`, `after` and,
// in a comparison, `before`. An unknown total or count of calls is null.

const SIDES = data.compared ? ['after', 'before'] : ['after'];

const newCost = (self, total, calls = null) => ({self, total, calls});

const newItem = (frame, flags = 0, after = newCost(0, 0)) =>
  ({frame, flags, after, before: data.compared ? newCost(0, 0) : null});

// `id` is its row in the sheet, whatever the filter. `left` and `width` start as no integers, or
// the engine would convert every node when they first hold a large value.
function newNode(id, parent, frame, flags, after, before = null) {
  const node = {id, parent, frame, flags, after, before, children: [], open: false,
    depth: parent ? parent.depth + 1 : 0, left: NaN, width: NaN};
  parent?.children.push(node);
  return node;
}

function preorder(root, enters = () => true) {
  const nodes = [];
  for (const waiting = [root]; waiting.length;) {
    const node = waiting.pop();
    nodes.push(node);
    for (let i = enters(node) ? node.children.length : 0; i--;) waiting.push(node.children[i]);
  }
  return nodes;
}

// From the root down to the node.
function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path.reverse();
}

const heaviestFirst = (items, key = 'total') => items.sort((a, b) => b.after[key] - a.after[key]);

// What a node adds to the width of its parent. The totals of a flat list overlap.
const weigh = (node, side = 'after') =>
  now.sheet.flat && node.parent ? node[side].self : node[side].total ?? node[side].self;

// In a tree that the export cut, the cost that is known only as [smaller].
const costLeftOut = memo(nodes => Math.max(...SIDES.map(side =>
  nodes.reduce((sum, node) => sum + (node.frame === smaller ? node[side].self : 0), 0))));

// Any function may have more cost in there.
function markLow(items, nodes) {
  for (const item of costLeftOut(nodes) ? items : []) if (item.frame !== smaller) item.flags |= LOW;
  return items;
}

function addCalls(sum, cost) {
  if (cost.calls) sum.calls += cost.calls;
}

// Sums nodes, given in preorder, into an item for each frame that `groupOf` returns. A stack counts
// once in a total, however often it passes through the group.
function sumOnce(nodes, groupOf) {
  const sums = new Map(), path = [], onPath = new Set();
  for (const node of nodes) {
    while (path.length && path[path.length - 1].depth >= node.depth) onPath.delete(path.pop().sum);
    const frame = node.parent && groupOf(node);
    if (!frame) continue;
    const sum = getOrMake(sums, frame, () => newItem(frame)), outermost = !onPath.has(sum);
    sum.flags |= node.flags;
    for (const side of SIDES) {
      sum[side].self += node[side].self;
      addCalls(sum[side], node[side]);
      if (outermost) sum[side].total += weigh(node, side);
    }
    if (!outermost) continue;
    onPath.add(sum);
    path.push({depth: node.depth, sum});
  }
  return [...sums.values()];
}

// A copy of a tree with other costs, both by id, and without the nodes that then have none.
function withCosts(byRow, selfs, calls) {
  const totals = Float64Array.from(selfs), kept = new Uint8Array(byRow.length), copies = [];
  for (let id = byRow.length; --id;) {
    const parent = byRow[id].parent.id;
    totals[parent] += totals[id];
    if (kept[id] || totals[id] || calls?.[id]) kept[id] = kept[parent] = 1;
  }
  for (const {id, parent, frame, flags} of byRow) {
    copies.push(parent && !kept[id] ? null : newNode(
      id, parent && copies[parent.id], frame, flags,
      newCost(selfs[id], totals[id], frame !== smaller && calls?.[id] || null)));
  }
  for (const copy of copies) if (copy) heaviestFirst(copy.children);
  return copies;
}

// The node of another tree that has most of the same callers; frames that it lacks are skipped.
const samePlace = (node, root) => pathTo(node).reduce(
  (place, {frame}) => place.children.find(child => child.frame === frame) ?? place, root);
