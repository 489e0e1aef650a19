// Functions and threads, by name.

// As in enum node_flag and enum frame_kind.
const GUESSED = 1, COLLAPSED = 2, SELF_GUESSED = 4, ESTIMATED = 8;
const LOW = 1024; // the page's own: it was summed from a tree that lacks small nodes
const FUNCTION = 0, MARKER = 1, THREAD = 2;

// A name is written in three parts, so that it can lose its package and then its class. Few of a
// large profile's names are ever shown, so they are put together when they are.
class Frame {
  constructor(row) {
    this.row = row;
    this.kind = row[4];
    this.hue = row[5];
    this.foundBy = null; // the last search that matched it
  }

  get text() { return this.row[0] + this.row[1] + this.row[2]; }
  get name() { return visible(this.text); }
  get brief() { return visible(this.row[1] + this.row[2]); }
  get method() { return visible(this.row[2]); }
  get place() { return this.kind === THREAD ? '' : visible(this.row[3]); }
  get caption() { return this.row[6] ?? this.brief; }
  // What the caption leaves out.
  get rest() { return this.row[6] ? this.name : visible(this.row[0]).replace(/[.:/]+$/, ''); }
}

const frames = data.frames.map(row => new Frame(row));
// It stands for the nodes that the export left out.
const smaller = new Frame(['', '', '[smaller]', '', MARKER, 0]);

const namesakes = new Map();
const framesCalled = text => getOrMake(namesakes, text, () => [...frames, smaller].filter(
  ({row}) => row[0].length + row[1].length + row[2].length === text.length && text.endsWith(row[2]))
  .filter(frame => frame.text === text));

// A link names a frame by its key: its name, and where that is not enough, a number on a new line.
function keyOf(frame) {
  const number = framesCalled(frame.text).indexOf(frame);
  return number || !/^.+$/.test(frame.text) ? `${frame.text}\n${number}` : frame.text;
}

function frameOf(key) {
  const [, text, number = 0] = /^([^]*?)(?:\n(\d+))?$/.exec(key);
  return key && framesCalled(text)[number] || null;
}

const suffixOf = item =>
  item.frame.kind === THREAD ? ' [thread]' : item.flags & COLLAPSED ? ' [+]' : '';
const nameOf = (item, form = 'name') =>
  (item.flags & GUESSED ? '~' : '') + item.frame[form] + suffixOf(item);
