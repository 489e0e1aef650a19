// Reads a sheet, which page.h describes.
//
// Views draw from a slice: a tree, and lists that are made when they are first asked for. A sheet's
// `whole` is the slice with no filter, and all its figures are the ones that proftree wrote.

const costAt = (values, at) => newCost(values[at], values[at + 1], values[at + 2]);

// Parents come before their children.
function readNodes(values) {
  const byRow = [];
  for (let at = 0; at < values.length; at += data.compared ? 9 : 6) {
    byRow.push(newNode(
      byRow.length, at ? byRow[values[at]] : null, frames[values[at + 1]] ?? smaller,
      values[at + 2], costAt(values, at + 3), data.compared ? costAt(values, at + 6) : null));
  }
  return byRow;
}

const readFunction = row => ({frame: frames[row[0]], flags: row[1], after: costAt(row, 2),
  before: data.compared ? costAt(row, 5) : null, cause: row[8]});

const readLine = ([frame, file, line, estimated, self, total, source]) => ({
  ...newItem(frames[frame], estimated ? ESTIMATED : 0, newCost(self, total)),
  file: visible(file), line, source: data.sources?.[source]});

const newThread = (thread, total, hottest, self) =>
  ({...newItem(null, 0, newCost(null, total)), thread, hottest, hottestSelf: self});

const readThreads = values => records(values, 4, at =>
  newThread(frames[values[at]], values[at + 1], frames[values[at + 2]], values[at + 3]));

// As the fragment spells a label. The key alone stands for the cost that has no value for it.
const labelText = (key, value) => visible(value === null ? key : `${key}=${value}`);

const newLabel = ([key, value, total]) =>
  ({...newItem(null, 0, newCost(null, total)), key, value, text: labelText(key, value)});

// The callers of a function, or its callees, each with the cost of the calls between the two.
function readLinks(values, frame, wantsCallers) {
  const links = [], [own, other] = wantsCallers ? [1, 0] : [0, 1];
  for (let at = 0; at < values.length; at += 5) {
    if (frames[values[at + own]] !== frame) continue;
    links.push(newItem(frames[values[at + other]], values[at + 2],
      newCost(null, values[at + 3], values[at + 4])));
  }
  return links;
}

// Likewise, where the sheet has no links: under a filter, and in a comparison.
function sumLinks(nodes, frame, wantsCallers) {
  const links = sumOnce(nodes, ({frame: callee, parent}) =>
    parent.parent && parent.frame.kind !== THREAD &&
    (wantsCallers ? callee === frame && parent.frame : parent.frame === frame && callee));
  for (const link of links) {
    link.flags &= GUESSED | ESTIMATED;
    for (const side of SIDES) link[side].self = null;
  }
  return heaviestFirst(markLow(links, nodes));
}

function newSlice(byRow) {
  const nodes = preorder(byRow[0]);
  return {byRow, nodes, root: byRow[0],
    links: (frame, wantsCallers) => sumLinks(nodes, frame, wantsCallers)};
}

function readSheet(number) {
  const sheet = {...readDocument('sheet-' + number), ...data.sheets[number], number};
  sheet.whole = {
    ...newSlice(readNodes(sheet.nodes)),
    filtered: false,
    functions: memo(() => sheet.functions.map(readFunction)),
    lines: memo(() => sheet.lines.map(readLine)),
    threads: memo(() => readThreads(sheet.threads)),
    labels: memo(() => sheet.labels.map(newLabel)),
  };
  if (sheet.links)
    sheet.whole.links = (frame, wantsCallers) => readLinks(sheet.links, frame, wantsCallers);
  sheet.nodes = null;
  return sheet;
}

const sheetsRead = new Map();

// The one that is asked for, or the nearest: a switch that would change nothing has no sheet.
function sheetFor({metric, busy, mine}) {
  const name = data.sheets.some(key => key.metric === metric) ? metric : data.sheets[0].metric;
  const fitting = data.sheets.filter(key =>
    key.metric === name && (busy || !key.busy) && (mine || !key.mine));
  const number = data.sheets.indexOf(largest(fitting, key => 2 * key.busy + key.mine));
  return getOrMake(sheetsRead, number, () => readSheet(number));
}
