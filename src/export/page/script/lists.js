// What the views that are one table share.

const caveat = text => span('caveat', text);

const sharesCaption = (slice = now.slice) =>
  span('', data.compared ? '' : `Shares are of ${describeWhole(slice)}.`);

// For figures that are summed from the page's own tree.
const cutCaption = () => costLeftOut(now.slice.nodes) > 0 && caveat(
  `[smaller] holds ${formatValue(costLeftOut(now.slice.nodes))} that the page cannot tell apart, ` +
  'so a figure with ≥ may be low by up to that much.');

// In the fragment, "self" sorts by that column downwards, and "^self" upwards.
function orderAmong(columns, usual) {
  const read = sort => ({ascends: sort.startsWith('^'),
    column: columns.find(column => column.title === sort.replace('^', ''))});
  return read(state.sort).column ? read(state.sort) : read(usual ?? '');
}

// Unknown values stay last.
function sorted(items, column, ascends) {
  if (!column) return items;
  const sign = ascends ? 1 : -1;
  return items.map(item => [column.value(item), item])
    .sort(([a], [b]) => (a === null) - (b === null) || ((a > b) - (a < b)) * sign)
    .map(([, item]) => item);
}

// Beside what every view has, `spec` gives:
//   items(slice), columns(items)   the rows, and `order`, the sort that they start with
//   select(item), open(item)       the state that selects one, and what Enter does
//   find(items)                    the one that the state selects
//   narrows                        whether a search leaves only its matches
//   beside(item)                   draws what goes with the selected row
function listView(spec) {
  const panel = byId(spec.id + '-table'), reveal = item => adjust(spec.select(item));
  const table = new Table(panel, {
    onChoose: reveal, onOpen: spec.open, opensOnClick: spec.opensOnClick,
    onSort(column) {
      const {order} = table, isName = column === table.columns[0];
      const ascends = order.column === column ? !order.ascends : isName;
      sortBy((ascends ? '^' : '') + column.title);
    },
  });
  const itemsOf = memo(spec.items), columnsOf = memo(spec.columns), sortedOnce = memo(sorted);
  const matching = memo(items => items.filter(isMatch));

  function sortBy(sort) {
    go({sort});
    panel.scrollTop = 0;
    table.draw();
  }

  function show() {
    const all = itemsOf(now.slice), columns = columnsOf(all);
    const order = orderAmong(columns, spec.order);
    const ordered = sortedOnce(all, order.column, order.ascends);
    const items = spec.narrows && now.search.pattern ? matching(ordered, now.search) : ordered;
    table.show(columns, items, spec.find(items), order);
    spec.beside?.(table.current);
  }

  return {
    panel, show, reveal, sortBy, keys: table.keys,
    draw: () => table.draw(),
    current: () => table.current,
    subject: () => table.current,
    matches: () => table.items.filter(isMatch),
    ...spec,
  };
}
