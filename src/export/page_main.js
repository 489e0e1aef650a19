
// The heading, the tabs, the search box and the keys that all views share.
const views = [flame, tree, functionTable];
const tabOf = each => byId('tab-' + each.panel.id);
let view = flame;

function switchTo(next) {
  view = next;
  for (const each of views) {
    each.panel.hidden = each !== view;
    tabOf(each).setAttribute('aria-selected', each === view);
  }
  byId('keys').textContent = `${view.help} · / searches · n, N step through matches · 1 2 3 views`;
  byId('reset').hidden = view !== flame;
  byId('widths').hidden = byId('legend').hidden = view !== flame || !data.compared;
  view.show();
  view.panel.focus();
}

function showMatches() {
  const count = state.matches?.size;
  let text = count === 0 ? 'no match' : '';
  if (count) {
    const doubted = nodes.some(node => isMatch(node) && node.flags & (GUESSED | ESTIMATED));
    const cost = matchedCost('after'), mark = (data.cut ? 'at least ' : '') + (doubted ? '~' : '');
    const figures = data.compared ? `${formatValue(matchedCost('before'))} → ${formatValue(cost)}`
                                  : `${formatValue(cost)} (${formatShare(shareOf(cost))})`;
    text = `${formatCount(count)} ${count === 1 ? 'function' : 'functions'}, ${mark}${figures}`;
  }
  byId('found').textContent = text;
  if (view === functionTable) view.show();
  else view.draw();
}

// Widest first.
function stepThroughMatches(step) {
  const found = nodes.filter(isMatch).sort((a, b) => b.width - a.width);
  const at = found.indexOf(state.chosen);
  if (found.length) view.choose?.(found.at(at < 0 ? Math.min(step, 0) : (at + step) % found.length));
}

function showInFlame(node) {
  switchTo(flame);
  flame.zoom(node);
}

function findInFlame({frame}) {
  byId('search').value = frame.name;
  state.matches = new Set([frame]);
  showInFlame(root);
  showMatches();
  stepThroughMatches(1);
}

function clearSearch() {
  search(byId('search').value = '');
  showMatches();
}

function setDark(dark) {
  document.documentElement.classList.toggle('dark', dark);
  view.draw();
}

function setWidths(choice) {
  flame.layOut(choice === 'both' ? ['after', 'before'] : [choice]);
  flame.zoom(state.zoom);
}

const sharedKeys = {
  '/': () => {
    byId('search').focus();
    byId('search').select();
  },
  n: () => stepThroughMatches(1),
  N: () => stepThroughMatches(-1),
  1: () => switchTo(flame),
  2: () => switchTo(tree),
  3: () => switchTo(functionTable),
  Escape: () => view === flame && state.zoom !== root ? flame.zoom(root) : clearSearch(),
};

const searchKeys = {
  Enter: () => {
    view.panel.focus();
    stepThroughMatches(1);
  },
  Escape: () => {
    view.panel.focus();
    clearSearch();
  },
};

// A focused button or list keeps the keys that work it.
function actionFor({key, target}) {
  if (target === byId('search')) return searchKeys[key];
  if (target === byId('widths') || (key === 'Enter' && target.tagName === 'BUTTON')) return null;
  return sharedKeys[key] ?? view.keys[key];
}

document.onkeydown = event => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};

byId('title').textContent = visible(data.title);
byId('facts').textContent = visible(data.facts);
byId('selection').textContent = visible(data.selection);
byId('caveats').append(...data.caveats.map(text => element('li', '', visible(text))));
for (const each of views) tabOf(each).onclick = () => switchTo(each);
byId('search').oninput = event => {
  search(event.target.value);
  showMatches();
};
byId('reset').onclick = () => showInFlame(root);
byId('widths').onchange = event => setWidths(event.target.value);
byId('theme').onclick = () => setDark(!document.documentElement.classList.contains('dark'));

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.onchange = () => setDark(prefersDark.matches);
setWidths(data.compared ? byId('widths').value : 'after');
setDark(prefersDark.matches);
switchTo(flame);
new ResizeObserver(() => view.draw()).observe(document.querySelector('main'));
