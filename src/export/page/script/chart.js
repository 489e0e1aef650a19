// Cost over time, above every view. A range that is chosen in it filters them.
const chart = (() => {
  const bars = byId('bars');
  let dragged = null; // the columns at which a drag began, and is now

  const timeline = () => now.sheet.timeline, count = () => timeline().totals.length;
  const columnAt = time =>
    clamp(Math.floor((time - timeline().start) / timeline().step), 0, count() - 1);

  function timeOf(first, last) {
    const {from, until, start, step} = timeline();
    return {from: Math.max(start + first * step, from),
      until: Math.min(start + (last + 1) * step, until)};
  }

  // Of the chosen threads and labels, at any time; and if there is a function, of its stacks alone.
  function sumColumns(sheet, contexts, frame) {
    if (!contexts && !frame) return sheet.timeline.totals;
    const {byRow} = sheet.whole, within = new Uint8Array(byRow.length), {start, step} = sheet.slots;
    for (const node of byRow)
      within[node.id] = !frame || node.frame === frame || within[node.parent?.id];
    const sums = sheet.timeline.totals.map(() => 0);
    eachPiece(sheet, {contexts}, piece => {
      if (within[piece.row]) sums[columnAt(start + piece.slot * step)] += piece.self;
    });
    return sums;
  }

  const totalsOf = memo(sumColumns), partsOf = memo(sumColumns);
  const totals = () => totalsOf(now.sheet, now.sheet.slots ? now.filter.contexts : null, null);
  const parts = () =>
    now.frame && now.sheet.slots && partsOf(now.sheet, now.filter.contexts, now.frame);

  const drawBars = memo((all, own) => {
    const most = Math.max(...all) || 1;
    const height = value => (value && Math.max(100 * value / most, 2)) + '%';
    fill('bars', all.map((total, i) => {
      const bar = element('i');
      bar.style.setProperty('--all', height(total));
      bar.style.setProperty('--own', height(own ? own[i] : 0));
      return bar;
    }));
  });

  function drawRange() {
    const range = dragged ? timeOf(Math.min(...dragged), Math.max(...dragged)) : now.filter.range;
    const {start, step} = timeline(), across = time => 100 * (time - start) / step / count();
    byId('range').hidden = !range;
    if (!range) return;
    Object.assign(byId('range').style,
      {left: across(range.from) + '%', right: 100 - across(range.until) + '%'});
  }

  // Of one column, or else of them all.
  function drawLegend(column) {
    const {step, early} = timeline(), own = parts(), pointed = column !== undefined;
    const text = pointed
      ? `${formatRange(timeOf(column, column))}: ${formatValue(totals()[column])}`
      : `up to ${formatValue(Math.max(...totals()))} per ${formatValue(step, 'ns')}`;
    const least = now.sheet.cut ? 'at least ' : '';
    const part = own && pointed ? `${least}${formatValue(own[column])} in ` : '';
    fill('scale', [text, own && span('own', part + now.frame.caption),
      !own && !pointed && now.sheet.slots && ' · drag a range',
      now.slice.filtered && !now.sheet.slots && caveat(' · not filtered')]);
    byId('early').textContent = early && now.view === phases
      ? 'The first bar includes waits that began before the recording did.' : '';
  }

  function draw() {
    byId('chart').hidden = !timeline();
    if (!timeline()) return;
    byId('chart').classList.toggle('tall', now.view === phases);
    byId('times').hidden = now.view !== phases || !now.sheet.slots;
    byId('start').textContent = formatValue(timeline().from, 'ns');
    byId('end').textContent = formatValue(timeline().until, 'ns');
    for (const key of ['from', 'until']) byId(key).value = state[key];
    drawBars(totals(), parts());
    drawRange();
    drawLegend();
  }

  function columnUnder({clientX}) {
    const {left, width} = bars.getBoundingClientRect();
    return clamp(Math.floor((clientX - left) / width * count()), 0, count() - 1);
  }

  bars.onpointerdown = event => {
    if (!now.sheet.slots || event.button) return;
    bars.setPointerCapture(event.pointerId);
    dragged = [columnUnder(event), columnUnder(event)];
  };
  bars.onpointermove = event => {
    if (dragged) dragged[1] = columnUnder(event);
    drawRange();
    drawLegend(columnUnder(event));
  };
  bars.onpointerup = () => {
    const columns = dragged;
    dragged = null;
    if (columns) go(selectRange(timeOf(Math.min(...columns), Math.max(...columns))));
  };
  bars.onpointerleave = bars.onpointercancel = () => {
    dragged = null;
    drawRange();
    drawLegend();
  };
  for (const key of ['from', 'until']) byId(key).onchange = ({target}) => go({[key]: target.value});

  // Moves the range by whole columns, or with Shift only its end.
  function nudge(step, {shiftKey}) {
    const {range} = now.filter, most = count() - 1;
    if (!now.sheet.slots) return;
    if (!range) return go(selectRange(step > 0 ? timeOf(0, 0) : timeOf(most, most)));
    const first = columnAt(range.from), last = columnAt(range.until - 1);
    const by = clamp(step, shiftKey ? first - last : -first, most - last);
    adjust(selectRange(timeOf(shiftKey ? first : first + by, last + by)));
  }

  return {
    draw, bars,
    keys: {
      ArrowLeft: event => nudge(-1, event),
      ArrowRight: event => nudge(1, event),
      PageUp: event => nudge(-10, event),
      PageDown: event => nudge(10, event),
      Escape: () => go({from: '', until: ''}),
      Enter: () => now.view.panel.focus(),
    },
  };
})();
