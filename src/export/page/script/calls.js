// One function's callers and callees, with the cost of the calls between them.

const callsView = (() => {
  const hottestOf = memo(slice => slice.functions().find(item => item.frame !== smaller));
  const centre = () => now.frame ? selectedFunction() : hottestOf(now.slice) ?? null;

  function newSide(id, title) {
    const reveal = link => {
      byId(id).focus({preventScroll: true});
      adjust({row: `${id} ${keyOf(link.frame)}`});
    };
    const table = new Table(byId(id),
      {onChoose: reveal, onOpen: link => go(selectFrame(link.frame)), opensOnClick: true});
    const linksOf = memo((slice, frame) => frame ? slice.links(frame, id === 'callers') : []);
    const columnsOf = memo(links => [
      functionColumn(`${title} (${formatCount(links.length)})`), ...mainColumns('total'),
      ...data.compared ? [] : [shareColumn('% of it', 'total', 1, () => centre().after.total)],
      ...callColumns(links)]);

    function show() {
      const links = linksOf(now.slice, centre()?.frame);
      const chosen = state.row.startsWith(id) && frameOf(state.row.slice(id.length + 1));
      table.show(columnsOf(links), links, links.find(link => link.frame === chosen));
    }

    return {table, show, reveal};
  }

  const sides = [newSide('callers', 'called by'), newSide('callees', 'calls')];
  const current = () => sides[0].table.current ?? sides[1].table.current;

  // The side that gets the keys: the one with the focus, unless it is empty.
  function active() {
    const filled = sides.filter(({table}) => table.items.length);
    return filled.find(({table}) => table.panel === document.activeElement) ??
      filled.find(({table}) => table.current) ?? filled[0] ?? sides[0];
  }

  function caption() {
    const item = centre();
    if (!item) return [];
    const figures = ['total', 'self'].map(key => span('', `${key} ${describeCost(item, key)}`));
    return [element('b', {id: 'centre'}, nameOf(item, 'caption')), ...figures,
      !data.compared && span('', `"Total %" is of ${describeWhole()}, "% of it" of this one.`),
      (now.slice.filtered || data.compared) && cutCaption()];
  }

  return {
    id: 'calls', title: 'Calls', panel: byId('callers'), caption, current,
    help: '← callers · → callees · a click or Enter goes to that function, and Back returns',
    suits: sheet => !sheet.flat,
    show: () => sides.forEach(side => side.show()),
    draw: () => sides.forEach(side => side.table.draw()),
    arrive: () => !now.frame && centre() && adjust(selectFrame(centre().frame)),
    subject: () => current() ? functionOf(now.slice, current().frame) : centre(),
    matches: () => sides.flatMap(({table}) => table.items.filter(isMatch)),
    reveal: link => sides.find(({table}) => table.items.includes(link)).reveal(link),
    keys: {
      ...Object.fromEntries(Object.keys(sides[0].table.keys)
        .map(key => [key, () => active().table.keys[key]()])),
      ArrowLeft: () => sides[0].table.moveTo(sides[0].table.at),
      ArrowRight: () => sides[1].table.moveTo(sides[1].table.at),
    },
  };
})();
