
// The tree and the function table. Only the rows in view exist as elements.

// A column has a title, a value to sort by, and a way to make its cell.
const costColumn = (title, key, side = 'after') => ({
  title, value: item => item[side][key],
  cell: item => element('span', item[side][key] ? '' : 'faint', formatCost(item, key, side)),
});

const shareColumn = key => ({
  title: key + ' %', className: 'share', value: item => item.after[key],
  cell(item) {
    const share = shareOf(item.after[key]), cell = element('span', 'share', formatShare(share));
    cell.style.setProperty('--part', 100 * Math.min(share, 1) + '%');
    return cell;
  },
});

const changeColumn = key => ({
  title: key + ' change', value: item => Math.abs(changeOf(item, key)),
  cell(item) {
    const change = changeOf(item, key), real = change && !(key === 'self' && item.cause === 'noise');
    return element('span', !real ? 'faint' : change > 0 ? 'grew' : 'shrank',
                   (change ? doubt(item, key) : '') + formatChange(change));
  },
});

function perCall({after}) {
  return after.calls && after.total !== null ? after.total / after.calls : null;
}

function callColumns(items) {
  if (!items.some(item => item.after.calls || item.before?.calls)) return [];
  if (data.compared)
    return [costColumn('calls before', 'calls', 'before'), costColumn('calls after', 'calls')];
  const mark = item => perCall(item) ? doubt(item, 'total') : '';
  const cell = item => element('span', '', mark(item) + formatValue(perCall(item)));
  return [costColumn('calls', 'calls'), {title: 'per call', value: perCall, cell}];
}

// The first measure in full, and the second in brief.
const costColumns = (first, second) => data.compared
  ? [costColumn(first + ' before', first, 'before'), costColumn(first + ' after', first),
     changeColumn(first), changeColumn(second)]
  : [shareColumn(first), costColumn(first, first), shareColumn(second), costColumn(second, second)];

const nameColumn = decorate => ({
  title: 'function', className: 'name', value: item => item.frame.brief, ascends: true,
  cell(item) {
    const cell = element('span', 'name'), {scope, place} = item.frame;
    cell.append(element(isMatch(item) ? 'mark' : 'span', '', nameOf(item, 'brief')),
                element('span', 'faint', `  ${scope}${scope && '  '}${place}`));
    decorate?.(cell, item);
    return cell;
  },
});

class Table {
  static ROW = 24;
  items = [];
  at = 0;

  // `hooks` has onChoose, onOpen and, if the titles sort, onSort.
  constructor(panel, columns, hooks) {
    Object.assign(this, {panel, columns, hooks, body: element('div', '')});
    this.head = element('div', 'row head');
    this.head.setAttribute('role', 'row');
    for (const column of columns) {
      const title = element(hooks.onSort ? 'button' : 'span', column.className ?? '', column.title);
      title.setAttribute('role', 'columnheader');
      title.onclick = () => hooks.onSort?.(column, title);
      this.head.append(title);
    }
    panel.append(this.head, this.body);
    panel.onscroll = () => this.draw();
    const page = () => Math.floor(panel.clientHeight / Table.ROW) - 2;
    this.keys = {
      ArrowUp: () => this.moveTo(this.at - 1),
      ArrowDown: () => this.moveTo(this.at + 1),
      PageUp: () => this.moveTo(this.at - page()),
      PageDown: () => this.moveTo(this.at + page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: () => this.items.length && hooks.onOpen(this.items[this.at]),
    };
  }

  makeRow(index) {
    const item = this.items[index], row = element('div', 'row');
    row.id = `${this.panel.id}-${index}`;
    row.setAttribute('role', 'row');
    row.setAttribute('aria-selected', index === this.at);
    if (item.children) row.setAttribute('aria-level', item.depth);
    if (item.children?.length) row.setAttribute('aria-expanded', item.open);
    row.append(...this.columns.map(column => column.cell(item)));
    for (const cell of row.children) cell.setAttribute('role', 'gridcell');
    row.onclick = event => event.detail > 1 ? this.hooks.onOpen(item) : this.moveTo(index);
    return row;
  }

  draw() {
    this.body.style.height = this.items.length * Table.ROW + 'px';
    const first = Math.min(Math.floor(this.panel.scrollTop / Table.ROW), this.items.length);
    const end = Math.min(first + this.panel.clientHeight / Table.ROW + 1, this.items.length);
    const rows = [];
    for (let index = first; index < end; index++) rows.push(this.makeRow(index));
    this.body.style.paddingTop = first * Table.ROW + 'px';
    this.body.replaceChildren(...rows);
  }

  moveTo(index) {
    this.at = Math.max(Math.min(index, this.items.length - 1), 0);
    this.draw();
    const y = this.at * Table.ROW, lowest = y + 3 * Table.ROW - this.panel.clientHeight;
    this.panel.scrollTop = Math.max(Math.min(this.panel.scrollTop, y), lowest);
    this.panel.setAttribute('aria-activedescendant', `${this.panel.id}-${this.at}`);
    if (!this.items.length) return;
    this.hooks.onChoose?.(this.items[this.at]);
    describe(this.items[this.at]);
  }
}

const tree = (() => {
  const STEP = 14, DEEPEST_INDENT = 30, FIRST_LEVELS = 100;

  function decorate(cell, node) {
    const twist = element('span', 'twist', !node.children.length ? '' : node.open ? '▾' : '▸');
    twist.style.marginLeft = Math.min(node.indent, DEEPEST_INDENT) * STEP + 'px';
    twist.onclick = event => {
      event.stopPropagation();
      setOpen(node, !node.open);
    };
    cell.prepend(twist);
  }

  const table = new Table(
    byId('tree'), [...costColumns('total', 'self'), ...callColumns(nodes), nameColumn(decorate)],
    {onChoose: node => state.chosen = node, onOpen: showInFlame});

  // An only child of an only child is not indented further, so that deep stacks stay in view.
  for (const node of nodes.slice(1)) {
    const {parent} = node;
    const inRun = parent.children.length === 1 && parent.parent?.children.length === 1;
    node.indent = parent === root ? 0 : parent.indent + !inRun;
  }

  function choose(node) {
    for (let above = node.parent; above; above = above.parent) above.open = true;
    table.items = [];
    for (const waiting = [...root.children].reverse(); waiting.length;) {
      const next = waiting.pop();
      table.items.push(next);
      for (let i = next.open ? next.children.length : 0; i--;) waiting.push(next.children[i]);
    }
    table.moveTo(table.items.indexOf(node));
  }

  function setOpen(node, open) {
    node.open = open;
    choose(node);
  }

  // Stops where a node's own cost outweighs its heaviest child.
  function openHotPath(node, levels = Infinity) {
    for (; levels-- && node.children[0]?.after.total >= node.after.self; node = node.children[0])
      node.open = true;
    return node;
  }

  openHotPath(root, FIRST_LEVELS);
  return {
    panel: table.panel, choose,
    draw: () => table.draw(),
    show: () => choose(state.chosen),
    help: '→ opens · ← closes · * opens the hot path · Enter shows it in the flame graph',
    keys: {
      ...table.keys,
      ArrowRight: () => state.chosen.open ? choose(state.chosen.children[0] ?? state.chosen)
                                          : setOpen(state.chosen, true),
      ArrowLeft: () => state.chosen.open && state.chosen.children.length
        ? setOpen(state.chosen, false)
        : choose(state.chosen.depth > 1 ? state.chosen.parent : state.chosen),
      '*': () => choose(openHotPath(state.chosen)),
    },
  };
})();

const functionTable = (() => {
  const cause = {title: 'cause', value: item => item.cause, ascends: true,
                 cell: item => element('span', 'faint', item.cause)};
  const columns = [...costColumns('self', 'total'), ...callColumns(functions),
                   ...data.compared ? [cause] : [], nameColumn()];
  const table = new Table(byId('functions'), columns, {onOpen: findInFlame, onSort: sort});

  function show() {
    const item = table.items[table.at];
    table.items = state.matches ? functions.filter(isMatch) : functions;
    table.moveTo(table.items.indexOf(item));
  }

  // A second click reverses the order. Unknown values stay last.
  function sort(column, title) {
    const was = title.getAttribute('aria-sort');
    const ascends = was ? was === 'descending' : column.ascends;
    for (const other of table.head.children) other.removeAttribute('aria-sort');
    title.setAttribute('aria-sort', ascends ? 'ascending' : 'descending');
    functions.sort((first, second) => {
      const a = column.value(first), b = column.value(second);
      return (a === null) - (b === null) || ((a > b) - (a < b)) * (ascends ? 1 : -1);
    });
    table.items = [];
    show();
  }

  table.head.children[data.compared ? 2 : 1].setAttribute('aria-sort', 'descending');
  return {
    panel: table.panel, show, keys: table.keys,
    draw: () => table.draw(),
    help: 'A title sorts · a search filters · Enter finds the function in the flame graph',
  };
})();
