// The call tree and the bottom-up tree.

// Beside what every view has, `spec` gives root(), columns(root), select(item), find(root),
// open(item), and isHot(item), which says whether the hot path goes on to the item's first child.
function treeView(spec) {
  const panel = byId(spec.id), reveal = item => adjust(spec.select(item));
  const table = new Table(panel,
    {onChoose: reveal, onOpen: spec.open, onTwist: item => setOpen(item, !item.open)});
  const columnsOf = memo(spec.columns);
  const rowsOf = memo(root => preorder(root, item => item.open).slice(1));
  let version = 0; // of which items are open

  function mark(item, open) {
    version += item.open !== open;
    item.open = open;
  }

  function setOpen(item, open) {
    mark(item, open);
    reveal(item);
  }

  function openHotPath(item, levels) {
    for (; levels-- && goesOn(item) && spec.isHot(item); item = item.children[0]) mark(item, true);
    return item;
  }

  function show() {
    const root = spec.root(), current = spec.find(root);
    if (!root.open) openHotPath(root, spec.firstLevels);
    mark(root, true);
    for (let above = current?.parent; above; above = above.parent) mark(above, true);
    table.show(columnsOf(root), rowsOf(root, version), current);
  }

  const onCurrent = act => () => table.current ? act(table.current) : table.moveTo(0);
  return {
    panel, show, reveal,
    draw: () => table.draw(),
    current: () => table.current,
    keys: {
      ...table.keys,
      ArrowRight: onCurrent(item =>
        goesOn(item) && (item.open ? reveal(item.children[0]) : setOpen(item, true))),
      ArrowLeft: onCurrent(item =>
        item.open && goesOn(item) ? setOpen(item, false) : item.depth > 1 && reveal(item.parent)),
      '*': onCurrent(item => reveal(openHotPath(item, spec.levelsAtOnce))),
    },
    ...spec,
  };
}

const tree = treeView({
  id: 'tree', title: 'Tree', firstLevels: 100, levelsAtOnce: Infinity,
  help: '→ opens · ← closes · * opens the hot path · Enter zooms the flame graph to it',
  suits: () => true,
  caption: () => [data.compared ? span('', 'Before, after and change are of total cost.')
    : sharesCaption()],
  root: () => now.slice.root,
  columns: () => [functionColumn(), ...mainColumns('total'), ...sideColumns('self'),
    ...callColumns(now.slice.nodes)],
  select: selectNode,
  find: () => now.node,
  open: node => switchTo(flame, {...selectNode(node), zoom: node.id}),
  isHot: node => !node.parent || node.children[0].after.total >= node.after.self,
  subject: () => now.node,
  matches: () => matchingNodes(now.search, now.slice),
});

// A branch is spelled as its place among its siblings, at each level.
const placeOfBranch = branch =>
  pathTo(branch).slice(1).map(each => each.parent.children.indexOf(each)).join('.');

const bottomUp = treeView({
  id: 'bottom-up', title: 'Bottom-up', firstLevels: 1, levelsAtOnce: 100,
  help: '→ opens its callers · ← closes · * follows the heaviest · Enter shows all its calls',
  suits: sheet => !sheet.flat,
  caption: () => [
    span('', 'Self cost, and the callers that it came through.'), sharesCaption(), cutCaption(),
    now.frame && !bottomUp.current() && span('', `${now.frame.caption} has no self cost.`)],
  root: () => invertedOf(now.slice),
  columns: () => [functionColumn('function, then its callers'), ...mainColumns('total', 'self'),
    ...callColumns(now.slice.nodes).filter(column => column.title !== 'per call')],
  select: branch =>
    ({...selectFrame(branch.frame), row: branch.depth > 1 && placeOfBranch(branch)}),
  find(root) {
    const placed = state.row.split('.').reduce((branch, i) => branch?.children[parseInt(i)], root);
    return placed?.frame === now.frame ? placed
      : root.children.find(top => top.frame === now.frame);
  },
  open: branch => switchTo(callsView, selectFrame(branch.frame)),
  isHot: branch => branch.children.length > 0,
  subject: () => null,
  matches: () => invertedOf(now.slice).children.filter(isMatch),
});
