// The table of functions.

const causeColumn = {title: 'cause', spare: 3, value: item => item.cause, text: item => item.cause,
  tone: () => 'faint'};

// A comparison comes with the largest change first, whichever way it went.
const CHANGE_ORDERS = [['Largest change', ''], ['Grew most', 'change'], ['Shrank most', '^change']];

const orderButtons = () => span('choices', ...CHANGE_ORDERS.map(([title, sort]) =>
  button(title, () => {
    functionTable.panel.focus();
    functionTable.sortBy(sort);
  }, {ariaPressed: state.sort === sort})));

const functionTable = listView({
  id: 'functions', title: 'Functions', order: data.compared ? '' : 'self', narrows: true,
  help: 'A title sorts · a search filters · Enter shows callers and callees',
  suits: () => true,
  caption: () => data.compared
    ? [orderButtons(), span('', 'Before, after and change are of self cost.')]
    : [sharesCaption(), now.slice.filtered && cutCaption()],
  items: slice => slice.functions(),
  columns: items => [
    functionColumn(), ...mainColumns('self'),
    ...items.some(item => item.after.total !== null) ? sideColumns('total') : [],
    ...callColumns(items), ...data.compared ? [causeColumn] : []],
  select: item => selectFrame(item.frame),
  find: items => items.find(item => item.frame === now.frame),
  open: item => switchTo(callsView.suits(now.sheet) ? callsView : flame, selectFrame(item.frame)),
});
