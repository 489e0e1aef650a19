// Finds names, in any letter case, and says what they cost.

const searchOf = memo((text, isRegex) => {
  let pattern = null;
  try {
    pattern = text ? new RegExp(isRegex ? text : text.replace(/[^\w\s]/g, '\\$&'), 'i') : null;
  } catch {
    return {pattern, invalid: true};
  }
  const search = {pattern};
  for (const frame of pattern ? frames : []) if (pattern.test(frame.name)) frame.foundBy = search;
  return search;
});

// A row that is no function, such as a label's, matches by its text.
const isMatch = item => item.frame
  ? item.parent !== null && item.frame.foundBy === now.search
  : now.search.pattern?.test(item.thread?.name ?? item.text) ?? false;

// The stacks under a node that hold a match, each counted once.
function matchedUnder(top, nodes) {
  if (pathTo(top).some(isMatch)) return top;
  return sumOnce(nodes, node => isMatch(node) && smaller)[0] ?? newItem(smaller);
}

// The total of one function is known exactly, even where the tree is cut or estimated.
const describeMatches = memo((search, slice, zoom) => {
  const found = slice.functions().filter(isMatch), {flat, cut} = now.sheet;
  const threads = new Set(slice.nodes.filter(node => node.frame.kind === THREAD && isMatch(node))
    .map(node => node.frame));
  if (!found.length && !threads.size) return `no function${cut ? ' on this page' : ''} matches`;
  const words = (item, summed) => {
    const mark = item.flags & (GUESSED | ESTIMATED) ? '~' : '';
    return (summed && cut ? 'at least ' : '') + (flat ? 'self ' : '') +
      [...SIDES].reverse().map(side => mark + formatValue(item[side].total)).join(' → ');
  };
  const share = (item, top, name) =>
    data.compared ? '' : ` (${formatShare(shareOf(item.after.total, top.after.total))} of ${name})`;
  const known = found.length === 1 && !threads.size && !flat && found[0].after.total !== null;
  const all = known ? found[0] : matchedUnder(slice.root, slice.nodes);
  const what = [found.length && counted(found.length, 'function'),
    threads.size && counted(threads.size, 'thread')].filter(Boolean).join(' and ');
  const text =
    `${what}, ${words(all, !known || slice.filtered)}${share(all, slice.root, wholeName())}`;
  if (zoom === slice.root) return text;
  const part = matchedUnder(zoom, preorder(zoom));
  return `${text}; in the zoom ${words(part, true)}${share(part, zoom, 'the zoom')}`;
});

// Widest first.
const matchingNodes = memo((search, slice) => slice.nodes.filter(isMatch)
  .map(node => [node, SIDES.reduce((sum, side) => sum + weigh(node, side), 0)])
  .sort((a, b) => b[1] - a[1]).map(([node]) => node));

function stepThroughMatches(step) {
  const found = now.view.matches(), at = found.indexOf(now.view.current());
  const next = at < 0 ? Math.min(step, 0) : (at + step) % found.length;
  if (found.length) now.view.reveal(found.at(next));
}

function drawSearch() {
  const {search, view, slice} = now, found = search.pattern ? view.matches() : [];
  const at = found.indexOf(view.current());
  if (byId('search').value !== state.q) byId('search').value = state.q;
  byId('regex').checked = Boolean(state.regex);
  byId('previous').disabled = byId('next').disabled = !found.length;
  byId('position').textContent = at >= 0 ? `${formatCount(at + 1)} of ${formatCount(found.length)}`
    : found.length ? `${formatCount(found.length)} in this view` : '';
  byId('found').textContent = search.invalid ? 'not a valid regex' : !search.pattern ? ''
    : describeMatches(search, slice, view === flame ? now.zoom : slice.root);
}

// Back undoes a search as a whole, not letter by letter.
byId('search').oninput = ({target}) => (state.q ? adjust : go)({q: target.value});
byId('regex').onchange = ({target}) => go({regex: Number(target.checked)});
byId('previous').onclick = () => stepThroughMatches(-1);
byId('next').onclick = () => stepThroughMatches(1);
