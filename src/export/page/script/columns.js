// The columns of tables. Each has a title, a value to sort by and a text; it may have a tone and a
// bar. Where there is no room for all, those with the highest `spare` go first.

const costColumn = (title, key, side = 'after', spare = 0) => ({
  title, spare, value: item => item[side][key], text: item => formatCost(item, key, side),
  tone: item => item[side][key] ? '' : 'faint',
});

function shareColumn(title, key, spare = 0, whole = () => undefined) {
  const bar = item => shareOf(item.after[key], whole());
  return {title, spare, bar, value: item => item.after[key], text: item => formatShare(bar(item))};
}

const changeColumn = (title, key, spare = 0) => ({
  title, spare, value: item => changeOf(item, key),
  text: item => (item.flags & LOW ? '~' : changeOf(item, key) ? doubt(item, key) : '') +
    formatChange(changeOf(item, key)),
  tone(item) {
    const change = changeOf(item, key);
    return !change || (key === 'self' && item.cause === 'noise') ? 'faint'
      : change > 0 ? 'grew' : 'shrank';
  },
});

// One measure in full; `title` is what the table calls it.
const mainColumns = (key, title = key) => data.compared
  ? [costColumn('before', key, 'before', 2), costColumn('after', key, 'after', 1),
    changeColumn('change', key)]
  : [shareColumn(title + ' %', key), costColumn(title, key)];

// And a second in brief.
const sideColumns = key => data.compared ? [changeColumn('in ' + key, key, 4)]
  : [shareColumn(key + ' %', key, 3), costColumn(key, key, 'after', 1)];

function callColumns(items) {
  if (!items.some(item => item.after.calls || item.before?.calls)) return [];
  if (data.compared) {
    return [costColumn('calls before', 'calls', 'before', 6),
      costColumn('calls after', 'calls', 'after', 5)];
  }
  const value = ({after}) => after.calls && after.total !== null ? after.total / after.calls : null;
  const mark = item => !value(item) ? ''
    : item.flags & LOW ? '~' : doubt(item, 'total') || doubt(item, 'calls');
  return [costColumn('calls', 'calls', 'after', 2),
    {title: 'per call', spare: 5, value, text: item => mark(item) + formatValue(value(item))}];
}

const marked = (item, text) => element(isMatch(item) ? 'mark' : 'span', {}, text);
const faintly = (...texts) =>
  span('faint', texts.filter(Boolean).map(text => '  ' + text).join(''));

// The first column of every table has `parts` in place of a text.
const functionColumn = (title = 'function') => ({
  title, value: item => item.frame.caption,
  parts: item => [marked(item, nameOf(item, 'caption')),
    faintly(item.frame.rest, item.frame.place)],
});
