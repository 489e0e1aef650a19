// The footer: the whole name and the figures of what is selected, or under the pointer.

let described = null;

function describeCost(item, key) {
  const after = formatCost(item, key);
  if (data.compared) {
    const change = key === 'calls' ? '' : ` (${formatChange(changeOf(item, key))})`;
    return `${formatCost(item, key, 'before')} → ${after}${change}`;
  }
  if (key === 'calls') return after;
  const value = item.after[key], {zoom} = now;
  const zoomed = now.view === flame && zoom.parent && key === 'total' &&
    pathTo(item).includes(zoom);
  const ofZoom = zoomed ? `, ${formatShare(shareOf(value, zoom.after.total))} of the zoom` : '';
  return `${after} (${formatShare(shareOf(value))} of ${wholeName()}${ofZoom})`;
}

// Says which part of a function the figures are of.
function scopeOf(item) {
  if (item.file !== undefined) return item.line ? 'at ' + placeOfLine(item) : 'with no line';
  return item.parent ? 'on this path' : item.frame && item.parent !== null ? 'on all paths' : '';
}

// A name that does not fit on its line starts with its caption, unless it is wanted whole.
function drawName(item) {
  const {frame} = item, line = byId('name'), bold = text => element('b', {}, text);
  if (!frame || item.parent === null)
    return fill('name', [bold(frame ? wholeName() : item.thread?.name ?? item.text)]);
  const fits = line.classList.contains('whole') ||
    frame.name.length * TABLE.cell < line.clientWidth;
  fill('name', [bold(nameOf(item, fits ? 'name' : 'caption')),
    faintly(!fits && frame.rest, frame.place)]);
}

function describe(item) {
  const {frame} = described = item;
  drawName(item);
  const figures = ['total', 'self', 'calls']
    .filter(key => SIDES.some(side => item[side][key] !== null))
    .map(key => span('', `${key} ${describeCost(item, key)}`));
  fill('figures', [...figures, scopeOf(item) && span('faint', scopeOf(item))]);
  const isFunction = Boolean(frame) && item.parent !== null && frame.kind !== THREAD;
  for (const view of [callsView, linesView]) {
    byId('to-' + view.id).hidden = !view.suits(now.sheet) || view === now.view;
    byId('to-' + view.id).disabled = !isFunction;
  }
}

// A function that a filter leaves nothing of is still the selected one.
const selectedFunction = () => !now.frame ? now.slice.root
  : functionOf(now.slice, now.frame) ?? now.node ??
    markLow([newItem(now.frame)], now.slice.nodes)[0];

const drawDetails = () => describe(now.view.subject() ?? selectedFunction());

// Unlike navigator.clipboard, this also works on a page that is served without TLS.
function copyText(text, source) {
  document.oncopy = event => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  };
  source.dataset.said = document.execCommand('copy') ? 'Copied' : 'Refused';
  document.oncopy = null;
  setTimeout(() => delete source.dataset.said, 1500);
}

function copyName() {
  copyText(described.frame?.name ?? described.thread?.name ?? described.text, byId('copy'));
}

function toggleWholeName() {
  byId('whole').setAttribute('aria-pressed', byId('name').classList.toggle('whole'));
  drawName(described);
}

function showDescribedIn(view) {
  switchTo(view, described.frame === now.frame ? {} : selectFrame(described.frame));
}

byId('copy').onclick = copyName;
byId('whole').onclick = toggleWholeName;
byId('to-calls').onclick = () => showDescribedIn(callsView);
byId('to-lines').onclick = () => showDescribedIn(linesView);
