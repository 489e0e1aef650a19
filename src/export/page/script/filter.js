// The slice of a sheet that a range of time, a thread and labels choose, summed from its pieces.

// A context is a thread with a set of labels.
const contextsOf = memo(sheet => sheet.contexts.map(([thread, ...numbers]) => {
  const labels = new Map(numbers.reverse().map(number => sheet.labelTexts[number]));
  return {thread: frames[thread], labels};
}));

// The slots that a range touches, and the time that those cover. Null if it cannot be applied.
function rangeOf(sheet, fromText, untilText) {
  const from = fromText ? parseTime(fromText) : 0;
  const until = untilText ? parseTime(untilText) : Infinity;
  if (!sheet.slots || !(fromText || untilText) || from === null || until === null) return null;
  const {start, step} = sheet.slots, {timeline} = sheet;
  if (Math.max(from, timeline.from) >= Math.min(until, timeline.until)) return null;
  const first = Math.floor((from - start) / step), end = Math.ceil((until - start) / step);
  const covered = {from: Math.max(start + first * step, timeline.from),
    until: Math.min(start + end * step, timeline.until)};
  return {first, end, ...covered,
    rounded: covered.from < from || covered.until > until};
}

// By context, whether it is chosen; null if all are.
function chooseContexts(sheet, thread, wheres) {
  if (!thread && !wheres.length) return null;
  const keys = new Map(sheet.labelTexts.map(([key]) => [labelText(key, null), key]));
  const holds = (labels, where) => keys.has(where) ? !labels.has(keys.get(where))
    : [...labels].some(label => labelText(...label) === where);
  return contextsOf(sheet).map(context => (!thread || context.thread === thread) &&
    wheres.every(where => holds(context.labels, where)));
}

// `visit` is given one object again and again. Pieces before the range come with no self, since
// their calls may last into it.
function eachPiece(sheet, {range, contexts}, visit) {
  const values = sheet.pieces, size = sheet.piecesCountCalls ? 7 : 5, piece = {};
  for (let at = 0; at < values.length; at += size) {
    piece.context = values[at + 2];
    piece.slot = values[at + 3];
    if ((contexts && !contexts[piece.context]) || (range && piece.slot >= range.end)) continue;
    const before = range && piece.slot < range.first;
    piece.row = values[at];
    piece.trail = values[at + 1];
    piece.self = before ? 0 : values[at + 4];
    piece.calls = sheet.piecesCountCalls ? values[at + 5] - (before ? values[at + 6] : 0) : 0;
    visit(piece);
  }
}

function sumPieces(sheet, filter, count, by, what = 'self') {
  const sums = new Float64Array(count);
  eachPiece(sheet, filter, piece => sums[piece[by]] += piece[what]);
  return sums;
}

function sumFunctions(nodes) {
  const functions = sumOnce(nodes, ({frame}) => frame.kind !== THREAD && frame)
    .filter(({after}) => after.total || after.calls);
  for (const each of functions) each.flags &= ~GUESSED;
  return heaviestFirst(heaviestFirst(markLow(functions, nodes)), 'self');
}

// The trails are a tree like any other, whose frames are lines.
function sumLines(sheet, filter) {
  const {trails} = sheet, lines = sheet.whole.lines(), byRow = [];
  for (let at = 0; at < trails.length; at += 2)
    byRow.push(newNode(byRow.length, byRow[trails[at]] ?? null, lines[trails[at + 1]], 0, null));
  const [root] = withCosts(byRow, sumPieces(sheet, filter, byRow.length, 'trail'));
  return heaviestFirst(
    sumOnce(preorder(root), node => node.frame).map(({frame: line, after}) => ({...line, after})));
}

function sumThreads(sheet, filter) {
  const contexts = contextsOf(sheet), byThread = new Map();
  eachPiece(sheet, filter, ({context, row, self}) => {
    const {thread} = contexts[context], {frame} = sheet.whole.byRow[row];
    if (!self || thread.kind !== THREAD) return;
    const selfs = getOrMake(byThread, thread, () => new Map());
    selfs.set(frame, (selfs.get(frame) ?? 0) + self);
  });
  return heaviestFirst([...byThread].map(([thread, selfs]) => newThread(
    thread, [...selfs.values()].reduce((sum, self) => sum + self),
    ...largest([...selfs], ([, self]) => self))));
}

function sumLabels(sheet, filter, whole) {
  const contexts = contextsOf(sheet), byKey = new Map();
  sumPieces(sheet, filter, contexts.length, 'context').forEach((self, context) => {
    for (const [key, value] of self ? contexts[context].labels : []) {
      const totals = getOrMake(byKey, key, () => new Map());
      totals.set(value, (totals.get(value) ?? 0) + self);
    }
  });
  return [...byKey.keys()].sort().flatMap(key => {
    const rows = heaviestFirst([...byKey.get(key)].map(pair => newLabel([key, ...pair])));
    const without = rows.reduce((rest, row) => rest - row.after.total, whole);
    return without ? [...rows, newLabel([key, null, without])] : rows;
  });
}

function filterSlice(sheet, filter) {
  const {byRow} = sheet.whole, sum = what => sumPieces(sheet, filter, byRow.length, 'row', what);
  const slice = newSlice(withCosts(byRow, sum('self'), sheet.piecesCountCalls && sum('calls')));
  return {
    ...slice,
    filtered: true,
    functions: memo(() => sumFunctions(slice.nodes)),
    lines: memo(() => sheet.trails ? sumLines(sheet, filter) : []),
    threads: memo(() => sumThreads(sheet, filter)),
    labels: memo(() => sumLabels(sheet, filter, slice.root.after.total)),
  };
}

// What of the reader's filters this sheet can apply. `wheres` has a label on each line.
const filterOf = memo((sheet, from, until, threadKey, wheres) => {
  const named = frameOf(threadKey);
  const thread = sheet.pieces && sheet.threads && named?.kind === THREAD ? named : null;
  const labels = sheet.pieces && wheres ? wheres.split('\n') : [];
  const filter = {range: rangeOf(sheet, from, until), thread, labels,
    contexts: chooseContexts(sheet, thread, labels)};
  filter.slice = filter.range || filter.contexts ? filterSlice(sheet, filter) : sheet.whole;
  return filter;
});
