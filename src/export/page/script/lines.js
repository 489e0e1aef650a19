// The hot lines, and beside them the selected function's lines in order, with any source text.

const AROUND = 3; // lines of text on each side, as in lines.c

const placeOfLine = ({file, line}) => line ? `${file || 'line'}:${line}` : '(no line)';
const selectLine = item => ({...selectFrame(item.frame), row: placeOfLine(item)});
const sourceText = (source, line) => visible(source?.[line]?.replace(/\t/g, '    ') ?? '');

// The lines of one file that have cost, among the quoted ones, less the indent that they share.
function listFile(items) {
  const byLine = new Map(items.map(item => [item.line, item])), {source} = items[0];
  for (const {line} of items) {
    for (let near = line - AROUND; near <= line + AROUND; near++)
      if (source?.[near] !== undefined && !byLine.has(near)) byLine.set(near, null);
  }
  const rows = [...byLine].sort(([a], [b]) => a - b)
    .map(([line, item]) => ({line, item, text: sourceText(source, line)}));
  const indent = rows.reduce(
    (least, {text}) => text.trim() ? Math.min(least, text.search(/\S/)) : least, Infinity);
  return rows.map((row, i) => ({...row, text: row.text.slice(indent),
    afterGap: Boolean(source && i) && row.line > rows[i - 1].line + 1}));
}

function shareCell(item, key) {
  const share = item?.after[key] ? shareOf(item.after[key]) : 0;
  const cell = element('td', {}, share && doubt(item, key) + formatShare(share));
  cell.style.setProperty('--part', 100 * share + '%');
  return cell;
}

function listingRow({line, item, text, afterGap}, current) {
  const row = element('tr', {onclick: () => item && adjust(selectLine(item))},
    element('td', {className: 'faint'}, String(line || '-')),
    shareCell(item, 'self'), shareCell(item, 'total'), element('td', {}, text));
  row.classList.toggle('gap', afterGap);
  row.classList.toggle('current', Boolean(item) && item === current);
  return row;
}

function listingHead({file, line, source}) {
  const title = !line ? 'with no line' : file + (data.sources && !source ? ' (not found)' : '');
  return element('tr', {},
    ...['line', 'self', 'total', title].map(text => element('th', {}, text)));
}

function listingHint(own) {
  if (!now.frame) return 'Select a line to see the others of its function.';
  if (!own.length) return `${now.frame.caption} has no lines here.`;
  return data.sources ? '' : 'The page has no source text; export with --source DIR to add it.';
}

function drawListing(current) {
  const panel = byId('listing'), byFile = new Map(), body = element('tbody');
  const own = now.frame ? now.slice.lines().filter(item => item.frame === now.frame) : [];
  for (const item of own) getOrMake(byFile, item.line ? item.file : null, () => []).push(item);
  for (const items of byFile.values()) {
    body.append(listingHead(items[0]));
    for (const row of listFile(items)) body.append(listingRow(row, current));
  }
  fill('listing',
    [element('table', {}, body), element('p', {className: 'faint'}, listingHint(own))]);
  const row = panel.querySelector('.current');
  if (row) scrollToShow(panel, row.offsetTop - 40, row.offsetTop + row.offsetHeight + 40);
}

const lineColumn = {
  title: 'line', value: item => `${item.file} ${String(item.line).padStart(10)}`,
  parts: item => [element('b', {}, placeOfLine(item)), '  ', marked(item, nameOf(item, 'caption')),
    faintly(sourceText(item.source, item.line).trim())],
};

function linesCaption() {
  const {caveats, caveatsOfLines, trails} = now.sheet;
  if (now.slice.filtered && !trails)
    return [caveat('There are too many lines to filter here; remove the filters to see them.')];
  return [sharesCaption(), span('', "A line's total includes what it calls."),
    ...caveatsOfLines.filter(text => !caveats.includes(text)).map(text => caveat(visible(text)))];
}

const linesView = listView({
  id: 'lines', title: 'Lines', order: 'self', narrows: true,
  help: 'A title sorts · a search filters · Enter shows callers and callees',
  suits: sheet => Boolean(sheet.lines),
  caption: linesCaption,
  items: slice => slice.lines(),
  columns: () => [lineColumn, ...mainColumns('self'), ...sideColumns('total')],
  select: selectLine,
  find(items) {
    const own = items.filter(item => item.frame === now.frame);
    return own.find(item => placeOfLine(item) === state.row) ??
      largest(own, item => item.line ? item.after.total ?? item.after.self : -1);
  },
  open: functionTable.open,
  beside: drawListing,
  arrive: () => now.frame || linesView.keys.Home(),
});
