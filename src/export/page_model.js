// The profile that html.c wrote, what the reader has chosen in it, and how its values are worded.
'use strict';

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);

// As in enum node_flag and enum frame_kind.
const GUESSED = 1, COLLAPSED = 2, SELF_GUESSED = 4, ESTIMATED = 8;
const FUNCTION = 0, MARKER = 1, THREAD = 2;

// Control characters, and those that reorder text, are shown as escapes.
const visible = text => text.replace(/[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, c =>
  (c > '\xff' ? '\\u' : '\\x') + c.charCodeAt(0).toString(16).padStart(2, '0'));

// A name is written in three parts, so that it can lose its package and then its class.
function readFrame([scope, owner, method, place, kind, hue]) {
  return {name: visible(scope + owner + method), brief: visible(owner + method),
          method: visible(method), scope: visible(scope).replace(/[.:/]+$/, ''),
          place: visible(place), kind, hue};
}

const frames = data.frames.map(readFrame);
const smaller = readFrame(['', '', '[smaller]', '', MARKER]);

// What nodes and functions have in common. An unknown total or count of calls is null.
function readItem(values, at) {
  const cost = from => ({self: values[from], total: values[from + 1], calls: values[from + 2]});
  return {frame: frames[values[at]] ?? smaller, flags: values[at + 1], after: cost(at + 2),
          before: data.compared ? cost(at + 5) : null};
}

// Parents come before their children, so that no walk needs recursion.
const nodes = [];
for (let at = 0; at < data.nodes.length; at += data.compared ? 9 : 6) {
  const parent = nodes[data.nodes[at]] ?? null;
  const node = Object.assign(readItem(data.nodes, at + 1), {
    parent, children: [], depth: parent ? parent.depth + 1 : 0, left: 0, width: 0, indent: 0,
    open: false, covered: false});
  parent?.children.push(node);
  nodes.push(node);
}
const root = nodes[0];
const functions = data.functions.map(row => ({...readItem(row, 0), cause: row[8]}));

const state = {zoom: root, chosen: root, matches: null};

// What a node adds to the width of its parent. The totals of a flat list overlap.
const weigh = (node, side) =>
  data.flat && node.parent ? node[side].self : node[side].total ?? node[side].self;
const isMatch = item => state.matches?.has(item.frame) ?? false;

// Text is looked for as it stands, and also as a pattern if it is one.
function search(text) {
  let pattern = null;
  try {
    pattern = new RegExp(text, 'i');
  } catch {
    // It is only text, such as "operator(".
  }
  const lower = text.toLowerCase();
  state.matches = !text ? null : new Set(frames.filter(frame => frame !== root.frame &&
    (frame.name.toLowerCase().includes(lower) || pattern?.test(frame.name))));
}

// The cost of the stacks that hold a match, each counted once.
function matchedCost(side) {
  let sum = 0;
  for (const node of nodes) {
    node.covered = node.parent?.covered || isMatch(node);
    if (node.covered && !node.parent.covered) sum += weigh(node, side);
  }
  return sum;
}

const UNITS = {ns: [' ns', ' µs', ' ms', ' s'], bytes: [' B', ' kB', ' MB', ' GB', ' TB']};
const digitFormats = [0, 1, 2].map(digits => new Intl.NumberFormat('en-US',
  {minimumFractionDigits: digits, maximumFractionDigits: digits}));
const formatCount = count => count === null ? '-' : digitFormats[0].format(count);

// At least three significant digits, as in the terminal.
function formatValue(value) {
  if (data.unit === 'ppm') return digitFormats[1].format(value / 1e4) + '%';
  const units = UNITS[data.unit] ?? [''];
  if (!value) return formatCount(value);
  let step = 0;
  for (; step < units.length - 1 && value >= 999.5; step++) value /= 1000;
  const whole = value >= 99.95 || (!step && Number.isInteger(value));
  return digitFormats[whole ? 0 : value >= 9.995 ? 1 : 2].format(value) + units[step];
}

const formatChange = change => (change > 0 ? '+' : change < 0 ? '-' : '') +
  formatValue(change && Math.abs(change));
const shareOf = (value, side = 'after') => value === null ? null : value / (root[side].total || 1);
const formatShare = share => share === null ? '-' : (100 * share).toFixed(1) + '%';
const changeOf = (item, key) =>
  item.after[key] === null || item.before[key] === null ? null : item.after[key] - item.before[key];

// "~" where a figure is not certain. A call graph knows the self of its functions, until a
// transform redraws it.
function doubt(item, key) {
  const apportioned = key === 'total' || item.children || !data.graph ? ESTIMATED : 0;
  return item.flags & (apportioned | (key === 'self' ? SELF_GUESSED : 0)) ? '~' : '';
}

function formatCost(item, key, side = 'after') {
  const value = item[side][key];
  return value === null ? '-' : doubt(item, key) + (key === 'calls' ? formatCount : formatValue)(value);
}

const suffixOf = item =>
  item.frame.kind === THREAD ? ' [thread]' : item.flags & COLLAPSED ? ' [+]' : '';
const nameOf = (item, form = 'name') =>
  (item.flags & GUESSED ? '~' : '') + item.frame[form] + suffixOf(item);

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), {className, textContent: text ?? ''});
}

function describeCost(item, key) {
  const after = formatCost(item, key);
  if (!data.compared)
    return key === 'calls' ? after : `${after} (${formatShare(shareOf(item.after[key]))})`;
  const change = key === 'calls' ? '' : ` (${formatChange(changeOf(item, key))})`;
  return `${formatCost(item, key, 'before')} → ${after}${change}`;
}

// Fills the footer.
function describe(item) {
  byId('name').replaceChildren(element('b', '', nameOf(item)),
                               element('span', 'faint', '  ' + item.frame.place));
  byId('figures').textContent = ['total', 'self', 'calls']
    .filter(key => (item.after[key] ?? item.before?.[key] ?? null) !== null)
    .map(key => `${key} ${describeCost(item, key)}`).join('    ');
}
