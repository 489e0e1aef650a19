// Cost by phase, by thread and by label. Opening a row filters the other views by it.

// `spec` has `rowOf`, which names an item in the fragment; `filterBy`; and the part of a sheet that
// filtering `needs`.
function divisionView(spec) {
  const select = item => ({row: spec.rowOf(item)});
  const canFilter = () => Boolean(now.sheet[spec.needs ?? 'pieces']);
  return listView({
    help: 'A click or Enter filters the other views by a row · Esc removes the filters',
    opensOnClick: true, select,
    caption: () => [sharesCaption(),
      span('', canFilter() ? 'Choose a row to see only that.' : 'This page cannot filter.')],
    find: items => items.find(item => spec.rowOf(item) === state.row),
    open: item => canFilter() ? switchTo(flame, spec.filterBy(item)) : adjust(select(item)),
    ...spec,
  });
}

const selectRange = ({from, until}) => ({from: formatTime(from), until: formatTime(until)});

const readPhase = ([from, until, total, frame]) => ({
  ...newItem(null, 0, newCost(null, total)), from, until,
  text: frames[frame]?.caption ?? '(a lull)'});

const phases = divisionView({
  id: 'timeline', title: 'Timeline', needs: 'slots',
  suits: sheet => Boolean(sheet.timeline),
  caption: () => [span('', 'Phases, each named after the function that marks it.'),
    sharesCaption(now.sheet.whole), now.slice.filtered && span('', 'Filters do not apply here.')],
  items: () => now.sheet.phases.map(readPhase),
  columns: () => [
    {title: 'phase', value: item => item.from,
      parts: item => [element('b', {}, formatRange(item)), '  ', marked(item, item.text)]},
    shareColumn('total %', 'total', 0, () => now.sheet.whole.root.after.total),
    costColumn('total', 'total')],
  subject: () => null,
  rowOf: item => formatTime(item.from),
  filterBy: selectRange,
});

function describeHottest({hottest, hottestSelf, after}) {
  const least = now.slice.filtered && costLeftOut(now.slice.nodes) ? 'at least ' : '';
  const share = formatShare(shareOf(hottestSelf, after.total));
  return hottestSelf && `${hottest.caption} has ${least}${share} of the thread`;
}

const threadsView = divisionView({
  id: 'threads', title: 'Threads',
  suits: sheet => sheet.threads?.length > 0,
  items: slice => slice.threads(),
  columns: () => [
    {title: 'thread', value: item => item.thread.name,
      parts: item => [marked(item, item.thread.name), faintly(describeHottest(item))]},
    ...mainColumns('total')],
  rowOf: item => keyOf(item.thread),
  find: items => items.find(item => item.thread === frameOf(state.row)),
  filterBy: item => ({thread: keyOf(item.thread)}),
});

const labelsView = divisionView({
  id: 'labels', title: 'Labels',
  suits: sheet => sheet.labels?.length > 0,
  items: slice => slice.labels(),
  columns: () => [
    {title: 'label', value: item => item.text,
      parts: item => [marked(item, item.text), faintly(item.value === null && '(no value)')]},
    ...mainColumns('total')],
  rowOf: item => item.text,
  filterBy: item => ({where: [...new Set([...now.filter.labels, item.text])].join('\n')}),
});
