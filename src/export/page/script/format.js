// Values in words, to the same digit as src/base/units.c.

const UNITS = {ns: [' ns', ' µs', ' ms', ' s'], bytes: [' B', ' kB', ' MB', ' GB', ' TB']};
const TIME_UNITS = {s: 1e9, ms: 1e6, us: 1e3, ns: 1};

// Control characters, and those that reorder text, are shown as escapes.
const visible = text => text.replace(/[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, c =>
  (c > '\xff' ? '\\u' : '\\x') + c.charCodeAt(0).toString(16).padStart(2, '0'));

// As printf, which rounds an exact half to the even digit.
function fixed(value, decimals) {
  const isHalf = value * 2 ** (decimals + 1) % 2 === 1;
  const below = Math.floor(value * 10 ** decimals);
  return (isHalf && below % 2 === 0 ? below / 10 ** decimals : value).toFixed(decimals);
}

const formatCount = count => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

// Three significant digits. Zeros at the end are dropped only where nothing was rounded away.
function formatDigits(value) {
  if (value >= 99.95) return formatCount(value);
  if (value < 0.1) return String(Number(value.toPrecision(3)));
  const isWhole = scaled => Math.abs(scaled - Math.round(scaled)) < 1e-12;
  let decimals = value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
  while (decimals && isWhole(value * 10 ** (decimals - 1))) decimals--;
  return fixed(value, decimals);
}

function formatValue(value, unit = now.sheet.unit) {
  if (!value) return value === null ? '-' : '0';
  if (unit === 'ppm') return formatDigits(100 * value / 1e6) + '%';
  const suffixes = UNITS[unit] ?? [''];
  let step = 0;
  while (step < suffixes.length - 1 && value / 1000 ** step >= 999.5) step++;
  return formatDigits(value / 1000 ** step) + suffixes[step];
}

const formatChange = change =>
  (change > 0 ? '+' : change < 0 ? '-' : '') + formatValue(change && Math.abs(change));

const shareOf = (part, whole = now.slice.root.after.total) =>
  part === null ? null : whole && Math.min(part / whole, 1);
const formatShare = share => share === null ? '-' : fixed(100 * share, 1) + '%';

// With every digit, as --from takes it.
function formatTime(time) {
  const unit = Object.keys(TIME_UNITS).find(name => time >= TIME_UNITS[name]) ?? 's';
  return time / TIME_UNITS[unit] + unit;
}

// Null if it is no time. A bare number is of seconds.
function parseTime(text) {
  const [, digits, unit = 's'] =
    /^\s*(\d*\.?\d+)\s*([mun]?s)?\s*$/.exec(text.replace('µ', 'u')) ?? [];
  return digits ? Math.round(digits * TIME_UNITS[unit]) : null;
}

const formatRange = ({from, until}) =>
  `${formatTime(from)} to ${until < now.sheet.timeline.until ? formatTime(until) : 'the end'}`;

const changeOf = (item, key) =>
  item.after[key] === null || item.before[key] === null ? null : item.after[key] - item.before[key];

// "~" where a figure is not certain. A call graph knows the self of its functions, until a
// transform redraws it; of a link it may then have only some of the calls.
function doubt(item, key) {
  const {flat, graph, redrawn} = now.sheet;
  if (key === 'calls') return redrawn && item.after.self === null ? '~' : '';
  const apportioned = key === 'total' || (!flat && (item.parent || !graph)) ? ESTIMATED : 0;
  return item.flags & (apportioned | (key === 'self' ? SELF_GUESSED : 0)) ? '~' : '';
}

function formatCost(item, key, side = 'after') {
  const value = item[side][key];
  return value === null ? '-' : (item.flags & LOW ? '≥' : '') + doubt(item, key) +
    formatValue(value, key === 'calls' ? 'count' : now.sheet.unit);
}

// What shares are of: everything, or what the export's options and the reader's filters leave.
const wholeName = (slice = now.slice) => slice.filtered || now.sheet.part ? 'the chosen' : 'all';
const describeWhole = (slice = now.slice) =>
  `${wholeName(slice)} ${formatValue(slice.root.after.total)}` +
  (now.sheet.unit === 'count' ? ' ' + visible(now.sheet.metric) : '');
