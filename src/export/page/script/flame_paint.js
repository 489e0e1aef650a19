// Lays the flame graph out, and paints only the rows in view, so that depth costs nothing.

const FLAME = {row: 20, top: 4, padding: 4, narrowest: 0.3, font: 11};
FLAME.cell = characterWidth(FLAME.font);

// Gives each node `left` and `width`, and returns the nodes by depth, from left to right. Where
// rounded children add up to more than their parent, the parent grows.
const layOut = memo(({nodes}, widths) => {
  const sides = SIDES.includes(widths) ? [widths] : SIDES, levels = [];
  for (const node of nodes) node.left = node.width = 0;
  for (let i = nodes.length; i--;) {
    const node = nodes[i];
    let own = 0;
    for (const side of sides) own += weigh(node, side);
    node.width = Math.max(node.width, own);
    if (node.parent) node.parent.width += node.width;
  }
  for (const node of nodes) {
    if (node.depth === levels.length) levels.push([]);
    levels[node.depth].push(node);
    let left = node.left;
    for (const child of node.children) {
      child.left = left;
      left += child.width;
    }
  }
  return levels;
});

const isInZoom = node => node.width > 0 && node.left < now.zoom.left + now.zoom.width &&
  node.left + node.width > now.zoom.left;

// In pixels. The callers of the zoomed node fill the width, and their other callees miss it.
function spanOf(node, pixels) {
  const scale = pixels / (now.zoom.width || 1), from = (node.left - now.zoom.left) * scale;
  return [Math.max(from, 0), Math.min(from + node.width * scale, pixels)];
}

function colourOf(node, dark) {
  const grey = dark ? [52, 59, 70] : [223, 227, 232];
  if (isMatch(node)) return dark ? '#7a4fd0' : '#c9a6ff';
  if (data.compared) {
    const after = weigh(node, 'after'), before = weigh(node, 'before');
    const part = Math.sqrt(Math.abs(after - before) / (Math.max(after, before) || 1));
    const [red, blue] = dark ? [[186, 54, 44], [34, 102, 196]] : [[242, 104, 92], [92, 157, 242]];
    const full = after > before ? red : blue;
    return `rgb(${grey.map((from, i) => from + (full[i] - from) * part)})`;
  }
  if (!node.parent || node.frame.kind !== FUNCTION) return `rgb(${grey})`;
  return `hsl(${node.frame.hue}, ${dark ? '58%, 33%' : '88%, 70%'})`;
}

// A name loses its class before its method; the change follows if there is room.
function labelOf(node, cells) {
  const mark = node.flags & (GUESSED | ESTIMATED) ? '~' : '';
  const whole = node.parent ? mark + node.frame.caption + suffixOf(node) : wholeName();
  const change = data.compared && changeOf(node, 'total');
  const signed = change ? `${whole}  ${formatChange(change)}` : whole;
  if (whole.length <= cells) return signed.length <= cells ? signed : whole;
  const text = mark + node.frame.method;
  return text.length <= cells ? text : text.slice(0, cells - 1) + '…';
}

// Nodes too narrow to paint save up for a pixel, or their cost would look like their caller's own.
function paintSliver(pen, node, x, y, width, look) {
  look.saved += width;
  if (look.saved < 1) return;
  look.saved -= 1;
  pen.globalAlpha = 0.45;
  pen.fillStyle = colourOf(node, look.dark);
  pen.fillRect(Math.floor(x), y, 1, FLAME.row - 1);
}

function paintNode(pen, node, y, look) {
  const [from, to] = spanOf(node, look.pixels), width = to - from, {row, padding} = FLAME;
  if (width <= 0) return;
  const matched = isMatch(node);
  if (width < FLAME.narrowest && node !== now.node && !(matched && from >= look.marked)) {
    if (from >= look.marked) paintSliver(pen, node, from, y, width, look);
    return;
  }
  const faded = node.depth < now.zoom.depth || (now.search.pattern && !matched);
  const drawn = Math.max(width - Math.min(1, width / 4), matched ? 1 : 0.5);
  if (matched) look.marked = from + drawn;
  pen.globalAlpha = faded ? 0.45 : 1;
  pen.fillStyle = colourOf(node, look.dark);
  pen.fillRect(from, y, drawn, row - 1);
  pen.globalAlpha = faded ? 0.75 : 1;
  const cells = Math.floor((width - 2 * padding) / FLAME.cell);
  if (cells >= 3) {
    pen.fillStyle = look.ink;
    pen.fillText(labelOf(node, cells), from + padding, y + row - 6, width - 2 * padding);
  }
  if (node === look.hovered || node.frame === now.frame) {
    const thickness = pen.lineWidth = node === now.node ? 2 : 1;
    pen.globalAlpha = node === now.node || node === look.hovered ? 1 : 0.55;
    pen.strokeRect(from + thickness / 2, y + thickness / 2, drawn - thickness, row - 1 - thickness);
  }
}

// The canvas shows `height` pixels of the graph, from `top` on.
function paintFlame(canvas, levels, {pixels, top, height, hovered}) {
  const pen = canvas.getContext('2d'), ink = getComputedStyle(canvas).color;
  Object.assign(canvas, {width: pixels * devicePixelRatio, height: height * devicePixelRatio});
  Object.assign(canvas.style, {width: pixels + 'px', height: height + 'px'});
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `${FLAME.font}px ${MONO}`;
  pen.strokeStyle = ink;
  const dark = document.documentElement.classList.contains('dark');
  const first = Math.max(Math.floor(top / FLAME.row), 0);
  for (let depth = first; depth * FLAME.row < top + height; depth++) {
    const look = {pixels, hovered, ink, dark, saved: 0, marked: 0};
    for (const node of levels[depth] ?? []) paintNode(pen, node, depth * FLAME.row - top, look);
  }
}
