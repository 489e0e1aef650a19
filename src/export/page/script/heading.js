// What stands above the views: the facts, the findings, the switches and the filters.

// The state that shows a finding's evidence, as the command that `summary` suggests does.
function evidenceFor(finding) {
  if (finding.node !== undefined) {
    const node = sheetFor(BLANK).whole.byRow[finding.node];
    return {tab: tree.id, ...selectNode(node)};
  }
  const frame = frames[finding.frame];
  const base = {metric: finding.metric !== data.sheets[0].metric && finding.metric,
    busy: data.idle && 1, ...selectFrame(frame)};
  if (finding.until) return {...base, ...selectRange(finding)};
  if (finding.thread !== undefined)
    return {...base, tab: threadsView.id, row: keyOf(frames[finding.thread])};
  if (finding.key) return {...base, where: labelText(finding.key, finding.value)};
  if (finding.line) {
    const row = placeOfLine({file: visible(finding.file), line: finding.line});
    return {...base, tab: linesView.id, sort: 'total', row};
  }
  return {...base, tab: frame ? callsView.id : functionTable.id};
}

function drawFindings() {
  const findings = data.findings ?? [];
  const onclick = () => setTimeout(() => {
    now.view.panel.focus({preventScroll: true});
    byId('work').scrollIntoView();
  });
  byId('findings').hidden = !findings.length;
  fill('finding-list', findings.map(finding => element('li', {},
    element('a', {href: fragmentOf(evidenceFor(finding)), onclick}, visible(finding.text)))));
  const premises = [
    data.compared && findings.length > 1 && 'A change is given without those listed under it.',
    data.idle && 'In these findings: ' + data.idle,
    data.sheets.some(key => key.mine) && data.ownCode];
  byId('premises').textContent = visible(premises.filter(Boolean).join(' '));
}

function notesOn(sheet) {
  return [
    ...sheet.omissions, ...sheet.caveats, sheet.onlyOwn && data.ownCode,
    data.metricsLeftOut &&
      `The page lacks ${counted(data.metricsLeftOut, 'metric')} of the profile; see --metric.`,
    SIDES.some(side => !Number.isSafeInteger(sheet.whole.root[side].total)) &&
      'A browser keeps 15 digits of a number, so longer ones are rounded.',
  ].filter(Boolean);
}

const SWITCHES = ['mine', 'busy'];
const offers = name => data.sheets.some(key => key.metric === now.sheet.metric && key[name]);
const toggle = name => offers(name) && switchSheet({[name]: Number(!now.sheet[name])});

const drawFacts = memo(sheet => {
  byId('facts').textContent = visible([sheet.facts, sheet.about].filter(Boolean).join(' · '));
  byId('selection').textContent = visible(sheet.selection);
  fill('caveats', notesOn(sheet).map(text => element('li', {}, visible(text))));
  byId('metric').value = sheet.metric;
  for (const name of SWITCHES) {
    byId(name).checked = sheet[name];
    byId(name).parentElement.hidden = !offers(name);
  }
});

// A filter that this sheet cannot apply stays, for the next one, and says that it does nothing.
function chip(text, applies, changes) {
  const remove = () => {
    now.view.panel.focus();
    go(changes);
  };
  return button(`${applies ? '' : 'not applied: '}${text}`, remove,
    {className: applies ? 'chip' : 'chip caveat', title: 'Remove this filter'});
}

function filterNotes() {
  const {sheet, slice, filter} = now;
  if (!slice.filtered) return [];
  const {total} = slice.root.after, whole = sheet.whole.root.after.total;
  const losesCalls = !sheet.piecesCountCalls && sheet.whole.nodes.some(node => node.after.calls);
  return [
    element('span', {id: 'chosen'}, `Chosen: ${formatValue(total)} of ${formatValue(whole)}.`),
    filter.range?.rounded &&
      caveat(`The range is rounded outwards to steps of ${formatTime(sheet.slots.step)}.`),
    sheet.rounded && caveat('Totals are summed from rounded selfs.'),
    losesCalls && caveat('Calls are not counted under a filter.')];
}

const drawFilters = memo(({range, thread, labels}) => {
  const wheres = state.where ? state.where.split('\n') : [];
  const asked = `${state.from || 'the start'} to ${state.until || 'the end'}`;
  fill('filters', [
    (state.from || state.until) &&
      chip(range ? formatRange(range) : visible(asked), range, {from: '', until: ''}),
    state.thread && chip(`thread: ${thread?.name ?? visible(state.thread)}`, thread, {thread: ''}),
    ...wheres.map(where => chip(visible(where.includes('=') ? where : 'no ' + where),
      labels.length, {where: wheres.filter(other => other !== where).join('\n')})),
    ...filterNotes()]);
});

function drawHeading() {
  drawFacts(now.sheet);
  drawFilters(now.filter);
  byId('scope').hidden = !now.slice.filtered && now.sheet.number === 0;
  byId('widths').value = SIDES.includes(state.widths) ? state.widths : '';
  byId('comparison').hidden = !data.compared || now.view !== flame;
}

function startHeading() {
  const metrics = [...new Set(data.sheets.map(key => key.metric))];
  byId('title').textContent = visible(data.title);
  fill('metric', metrics.map(value => element('option', {value}, visible(value))));
  byId('metric').parentElement.hidden = metrics.length < 2;
  byId('metric').onchange = ({target}) => switchSheet({metric: target.value});
  for (const name of SWITCHES) byId(name).onchange = () => toggle(name);
  byId('widths').onchange = ({target}) => go({widths: target.value});
  byId('link').onclick = () =>
    copyText(location.href.split('#')[0] + fragmentOf(state), byId('link'));
  drawFindings();
}
