// The tabs, the theme, and drawing the page from its state.

// In the order of their keys, 1 to 9.
const views =
  [flame, tree, functionTable, bottomUp, callsView, linesView, phases, threadsView, labelsView];
const tabOf = view => byId('tab-' + view.id);
const sectionOf = view => view.panel.closest('section');

function switchTo(view, changes) {
  go({tab: view !== flame && view.id, row: '', ...changes});
  view.arrive?.();
  view.panel.focus({preventScroll: true});
}

const drawTabs = memo((sheet, shown) => {
  const hadFocus = document.querySelector('main').contains(document.activeElement);
  for (const view of views) {
    sectionOf(view).hidden = view !== shown;
    Object.assign(tabOf(view), {hidden: !view.suits(sheet), ariaSelected: view === shown});
    tabOf(view).tabIndex = view === shown ? 0 : -1;
  }
  byId('keys').textContent = `${shown.help} · ? lists all keys`;
  showHelpOn(views.filter(view => view.suits(sheet)));
  if (hadFocus) shown.panel.focus({preventScroll: true});
});

// What stands around a view decides its height, and also tells of what the view has selected.
function render() {
  derive();
  drawTabs(now.sheet, now.view);
  drawHeading();
  chart.draw();
  byId('matches').hidden = !state.q;
  now.view.show();
  fill('caption', [...now.view.caption(),
    now.slice.nodes.length === 1 && caveat('Nothing here has any cost.')]);
  drawSearch();
  drawDetails();
  now.view.draw();
}

function setDark(dark) {
  document.documentElement.classList.toggle('dark', dark);
  now.view?.draw();
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.onchange = () => setDark(prefersDark.matches);
byId('theme').onclick = () => setDark(!document.documentElement.classList.contains('dark'));
setDark(prefersDark.matches);

fill('tabs', views.map(view =>
  button(view.title, () => switchTo(view), {id: 'tab-' + view.id, role: 'tab'})));
startHeading();
window.onhashchange = followFragment;
followFragment();
now.view.panel.focus({preventScroll: true});
new ResizeObserver(() => now.view.draw()).observe(document.querySelector('main'));
