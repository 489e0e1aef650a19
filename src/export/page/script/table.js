// A table of any length: only the rows in view exist as elements. Names come first, and in a narrow
// panel have a line to themselves. A figure is shown whole, or its column is left out.

const TABLE = {cell: characterWidth(12), narrow: 620, name: 280, margins: 32, indent: 14};

class Table {
  // `hooks` has onChoose and onOpen; and maybe onSort, onTwist, and `opensOnClick`.
  constructor(panel, hooks) {
    Object.assign(this, {panel, hooks, items: [], columns: [], at: -1, rowHeight: 24});
    this.head = element('div', {className: 'row head', role: 'row'});
    this.body = element('div', {role: 'rowgroup'});
    panel.append(this.head, this.body);
    panel.onscroll = () => panel.clientHeight && this.draw();
    const page = () => Math.max(Math.floor(panel.clientHeight / this.rowHeight) - 2, 1);
    this.keys = {
      ArrowUp: () => this.moveTo(this.at - 1),
      ArrowDown: () => this.moveTo(this.at + 1),
      PageUp: () => this.moveTo(this.at - page()),
      PageDown: () => this.moveTo(this.at + page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: () => this.current && hooks.onOpen(this.current),
    };
  }

  get current() { return this.items[this.at] ?? null; }

  moveTo(index) {
    if (this.items.length) this.hooks.onChoose(this.items[clamp(index, 0, this.items.length - 1)]);
  }

  setColumns(columns) {
    const {onSort} = this.hooks;
    this.columns = columns;
    this.widths = columns.map(column => column.title.length + 1);
    this.head.replaceChildren(...columns.map((column, i) => element(
      'span', {className: i ? '' : 'name', role: 'columnheader'},
      onSort ? button(column.title, () => onSort(column)) : column.title)));
  }

  // `order` is the column that the items are sorted by, and the direction. `draw` must follow.
  show(columns, items, current, order = {}) {
    const moved = items !== this.items || current !== this.current;
    if (columns !== this.columns) this.setColumns(columns);
    Object.assign(this, {items, order, at: items.indexOf(current)});
    columns.forEach((column, i) => {
      this.head.children[i].ariaSort =
        column !== order.column ? null : order.ascends ? 'ascending' : 'descending';
    });
    this.measure();
    const y = Math.max(this.at, 0) * this.rowHeight;
    if (moved) scrollToShow(this.panel, y, y + this.head.offsetHeight + 2 * this.rowHeight);
  }

  measure() {
    this.narrow = this.panel.classList.toggle('narrow', this.panel.clientWidth < TABLE.narrow);
    this.rowHeight = this.narrow ? 40 : 24;
    this.body.style.height = this.items.length * this.rowHeight + 'px';
  }

  // By column, its width in characters, or 0 if it is left out. A column only ever grows, so that
  // the table keeps still while it scrolls.
  fitColumns(texts) {
    for (const row of texts)
      row.forEach((text, i) => this.widths[i] = Math.max(this.widths[i], text.length));
    const widths = this.widths.map((width, i) => i && width + (this.narrow ? 1 : 2));
    const room = (this.panel.clientWidth - (this.narrow ? TABLE.margins : TABLE.name)) / TABLE.cell;
    const spare = i => this.columns[i] === this.order.column ? -1 : this.columns[i].spare ?? 0;
    const going = [...widths.keys()].slice(1).sort((a, b) => spare(a) - spare(b));
    while (going.length > 1 && widths.reduce((sum, width) => sum + width) > room)
      widths[going.pop()] = 0;
    return widths;
  }

  // Deep rows lose the indent that they share, and then take smaller steps, so names stay in view.
  fitIndent(items, widths) {
    const figures = this.narrow ? 0 : widths.reduce((sum, width) => sum + width) * TABLE.cell;
    const room = 0.3 * (this.panel.clientWidth - figures), depths = items.map(item => item.depth);
    const deepest = Math.max(...depths);
    const base = clamp(Math.ceil(deepest - room / TABLE.indent), 1, Math.min(...depths));
    const step = Math.min(room / (deepest - base), TABLE.indent);
    return item => (item.depth - base) * step;
  }

  addTwist(row, item, indent) {
    const opens = goesOn(item), twist = span('twist', opens && (item.open ? '▾' : '▸'));
    twist.style.paddingLeft = indent + 'px';
    twist.onclick = event => {
      event.stopPropagation();
      this.hooks.onTwist(item);
    };
    row.firstChild.prepend(twist);
    Object.assign(row, {ariaLevel: item.depth, ariaExpanded: opens ? item.open : null});
  }

  makeRow(index, texts) {
    const item = this.items[index], {onChoose, onOpen, opensOnClick} = this.hooks;
    const cells = this.columns.map((column, i) => {
      const cell = i ? span(column.tone?.(item) ?? '', texts[i])
        : span('name', ...column.parts(item));
      if (!i && item.frame) cell.title = item.frame.name;
      if (column.bar) cell.style.setProperty('--part', 100 * column.bar(item) + '%');
      return Object.assign(cell, {role: 'gridcell'});
    });
    return element('div', {
      id: `${this.panel.id}-${index}`, className: 'row', role: 'row',
      ariaSelected: index === this.at, ariaRowIndex: index + 2,
      onclick: ({detail}) => opensOnClick ? detail > 1 || onOpen(item)
        : (detail > 1 ? onOpen : onChoose)(item),
    }, ...cells);
  }

  draw() {
    this.measure();
    const {panel, rowHeight} = this, first = Math.max(Math.floor(panel.scrollTop / rowHeight), 0);
    const items = this.items.slice(first, first + Math.ceil(panel.clientHeight / rowHeight));
    const texts = items.map(item => this.columns.map(column => column.text?.(item) ?? ''));
    const widths = this.fitColumns(texts);
    const rows = texts.map((row, i) => this.makeRow(first + i, row));
    if (this.hooks.onTwist) {
      const indentOf = this.fitIndent(items, widths);
      items.forEach((item, i) => this.addTwist(rows[i], item, indentOf(item)));
    }
    const used = widths.reduce((sum, width) => sum + width, this.widths[0]) * TABLE.cell;
    this.head.classList.toggle('stacked', this.narrow && used > panel.clientWidth - TABLE.margins);
    for (const row of [this.head, ...rows]) {
      for (let i = 1; i < widths.length; i++) {
        row.children[i].hidden = !widths[i];
        row.children[i].style.width = widths[i] + 'ch';
      }
    }
    this.body.style.paddingTop = first * rowHeight + 'px';
    this.body.replaceChildren(...rows);
    panel.ariaRowCount = this.items.length + 1;
    panel.setAttribute('aria-activedescendant', this.current ? `${panel.id}-${this.at}` : '');
  }
}
