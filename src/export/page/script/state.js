// The view, which is the URL's fragment. Every change goes through `go` or `adjust`, and the page
// is drawn from the state alone, so Reload, Back and a pasted link all show the same.

const BLANK = {
  tab: '',
  metric: '', busy: '', mine: '', // choose the sheet
  from: '', until: '', thread: '', where: '', // filter it; `where` has a label on each line
  zoom: '', widths: '', sort: '',
  fn: '', node: '', row: '', // the selected function, its place in the tree, and this tab's row
  q: '', regex: '',
};
let state = BLANK;

// What follows from the state: view, sheet, filter, slice, zoom, frame, node and search.
const now = {};

const fragmentOf = values => '#' + new URLSearchParams(
  Object.keys(BLANK).filter(key => values[key]).map(key => [key, values[key]]));

function readFragment() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(Object.keys(BLANK).map(key => [key, given.get(key) ?? '']));
}

let pendingWrite = 0;

function writeFragment(method) {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  try {
    if (fragmentOf(state) !== (location.hash || '#')) history[method](null, '', fragmentOf(state));
  } catch {
    // A page in a sandboxed frame may have no history. It works without.
  }
}

function setState(changes) {
  state = {...state};
  for (const [key, value] of Object.entries(changes)) state[key] = value ? String(value) : '';
  render();
}

// A step that Back undoes.
function go(changes) {
  if (pendingWrite) writeFragment('replaceState');
  setState(changes);
  writeFragment('pushState');
}

// A small move. Browsers limit how often a URL may change, so it is written once they pause.
function adjust(changes) {
  setState(changes);
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(writeFragment, 100, 'replaceState');
}

function followFragment() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  readFragment();
  render();
}

const selectFrame = frame => ({fn: frame && keyOf(frame), node: '', row: ''});
const selectNode = node => ({...selectFrame(node.parent && node.frame), node: node.id});

const heaviestNodeOf = memo((slice, frame) => frame && largest(
  slice.nodes.filter(node => node.frame === frame),
  node => SIDES.reduce((sum, side) => sum + weigh(node, side), 0)));

const functionOf = memo((slice, frame) =>
  frame && slice.functions().find(each => each.frame === frame));

function derive() {
  const sheet = now.sheet = sheetFor(state);
  now.view = views.find(view => view.id === state.tab && view.suits(sheet)) ?? views[0];
  now.filter = filterOf(sheet, state.from, state.until, state.thread, state.where);
  const slice = now.slice = now.filter.slice, nodeAt = id => slice.byRow[Number(id)];
  now.zoom = nodeAt(state.zoom) ?? slice.root;
  now.frame = frameOf(state.fn);
  now.node = nodeAt(state.node)?.frame === now.frame ? nodeAt(state.node)
    : heaviestNodeOf(slice, now.frame);
  now.search = searchOf(state.q, Boolean(state.regex));
}

// Rows are numbered by sheet, so the zoom and the selected node are found again by their callers.
function switchSheet(changes) {
  const {root} = sheetFor({...state, ...changes}).whole;
  go({...changes, zoom: samePlace(now.zoom, root).id, row: '',
    node: now.node && samePlace(now.node, root).id});
}
