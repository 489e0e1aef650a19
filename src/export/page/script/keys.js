// The keys that all views share, and which element gets a key.

// Undoes one thing at a time.
function stepBack() {
  if (now.view === flame && now.zoom.parent) go({zoom: ''});
  else if (state.q) go({q: ''});
  else go({from: '', until: '', thread: '', where: ''});
}

function focusSearch() {
  byId('search').focus();
  byId('search').select();
}

// Each is a key, what it does, and its help.
const SHARED_KEYS = [
  ['/', focusSearch, 'search'],
  ['r', () => byId('regex').click(), 'search by text, or by regex'],
  ['n', () => stepThroughMatches(1), 'next match'],
  ['N', () => stepThroughMatches(-1), 'previous match'],
  ['t', () => chart.bars.focus(), 'go to the timeline: ← → move the range, and with Shift its end'],
  ['m', () => toggle('mine'), 'only my code'],
  ['i', () => toggle('busy'), 'set idle threads aside'],
  ['w', toggleWholeName, 'show the whole name'],
  ['c', copyName, 'copy the name'],
  ['Escape', stepBack, 'undo the zoom, then the search, then the filters'],
  ['?', () => byId('help').showModal(), 'these keys'],
];

const searchKeys = {
  Enter: ({shiftKey}) => {
    now.view.panel.focus();
    stepThroughMatches(shiftKey ? -1 : 1);
  },
  Escape: () => {
    now.view.panel.focus();
    go({q: ''});
  },
};

function stepTab(step) {
  const shown = views.filter(view => view.suits(now.sheet));
  switchTo(shown.at((shown.indexOf(now.view) + step) % shown.length));
  tabOf(now.view).focus();
}

const tabKeys = {ArrowLeft: () => stepTab(-1), ArrowRight: () => stepTab(1)};

// A control, or text that scrolls, keeps the keys that work it.
function actionFor({key, target}) {
  if (target === byId('search')) return searchKeys[key];
  if (byId('help').open || target.matches('select, [type=text]')) return null;
  const view = /^[1-9]$/.test(key) && views[key - 1];
  const own = target === chart.bars ? chart.keys : target.role === 'tab' ? tabKeys : {};
  const keeps = target.matches(key === 'Enter' ? 'button, a, summary' : '#listing, #name, header');
  return own[key] ?? SHARED_KEYS.find(([shared]) => shared === key)?.[1] ??
    (view ? () => view.suits(now.sheet) && switchTo(view) : !keeps && now.view.keys[key]);
}

document.onkeydown = event => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action(event);
};

function showHelpOn(shown) {
  const rows = [
    ...shown.map(view => [String(views.indexOf(view) + 1), `${view.title}: ${view.help}`]),
    ...SHARED_KEYS.map(([key, , help]) => [key, help])];
  fill('key-list',
    rows.flatMap(([key, help]) => [element('dt', {}, key), element('dd', {}, help)]));
}

byId('show-help').onclick = () => byId('help').showModal();
