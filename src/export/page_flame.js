
// The flame graph. Only the rows in view are drawn, so depth costs nothing.
const flame = (() => {
  const ROW = 20, TOP = 8, PADDING = 4, NARROWEST = 0.3;
  const panel = byId('flame'), spacer = panel.firstElementChild, canvas = spacer.firstElementChild;
  const pen = canvas.getContext('2d');
  const levels = [];
  for (const node of nodes) (levels[node.depth] ??= []).push(node);
  let hovered = null;

  // Where rounded children add up to more than their parent, the parent grows.
  function layOut(sides) {
    for (const node of nodes) node.width = 0;
    for (let i = nodes.length; i--;) {
      const node = nodes[i];
      node.width = Math.max(node.width, sides.reduce((sum, side) => sum + weigh(node, side), 0));
      if (node.parent) node.parent.width += node.width;
    }
    for (const node of nodes) {
      let left = node.left;
      for (const child of node.children) {
        child.left = left;
        left += child.width;
      }
    }
  }

  // In pixels. The callers of the zoomed node fill the width, and their other callees miss it.
  function spanOf(node, pixels) {
    const scale = pixels / (state.zoom.width || 1), from = (node.left - state.zoom.left) * scale;
    return [Math.max(from, 0), Math.min(from + node.width * scale, pixels)];
  }

  function colourOf(node, dark) {
    const grey = dark ? [52, 59, 70] : [223, 227, 232];
    if (isMatch(node)) return dark ? '#7a4fd0' : '#c9a6ff';
    if (data.compared) {
      const after = weigh(node, 'after'), before = weigh(node, 'before');
      const part = Math.sqrt(Math.abs(after - before) / (Math.max(after, before) || 1));
      const full = after > before ? (dark ? [186, 54, 44] : [242, 104, 92])
                                  : (dark ? [34, 102, 196] : [92, 157, 242]);
      return `rgb(${grey.map((from, i) => from + (full[i] - from) * part)})`;
    }
    if (node === root || node.frame.kind !== FUNCTION) return `rgb(${grey})`;
    return `hsl(${node.frame.hue}, ${dark ? '58%, 33%' : '88%, 70%'})`;
  }

  // A name loses its class before its method; the change follows if there is room.
  function labelOf(node, cells) {
    const mark = node.flags & (GUESSED | ESTIMATED) ? '~' : '';
    const whole = mark + node.frame.brief + suffixOf(node);
    const change = data.compared && changeOf(node, 'total');
    const signed = change ? `${whole}  ${formatChange(change)}` : whole;
    if (whole.length <= cells) return signed.length <= cells ? signed : whole;
    const text = mark + node.frame.method;
    return text.length <= cells ? text : text.slice(0, cells - 1) + '…';
  }

  // Nodes too narrow to draw save up for a pixel, or their cost would look like their caller's own.
  function drawSliver(node, x, y, width, look) {
    look.saved += width;
    if (look.saved < 1) return;
    look.saved -= 1;
    pen.globalAlpha = 0.45;
    pen.fillStyle = colourOf(node, look.dark);
    pen.fillRect(Math.floor(x), y, 1, ROW - 1);
  }

  function drawNode(node, y, look) {
    const [from, to] = spanOf(node, look.pixels), width = to - from;
    if (width <= 0) return;
    if (width < NARROWEST && !isMatch(node) && node !== state.chosen)
      return drawSliver(node, from, y, width, look);
    const faded = node.depth < state.zoom.depth || (state.matches && !isMatch(node));
    const drawn = Math.max(width - Math.min(1, width / 4), 0.5);
    pen.globalAlpha = faded ? 0.45 : 1;
    pen.fillStyle = colourOf(node, look.dark);
    pen.fillRect(from, y, drawn, ROW - 1);
    pen.globalAlpha = faded ? 0.75 : 1;
    const cells = Math.floor((width - 2 * PADDING) / look.cell);
    if (cells >= 3) {
      pen.fillStyle = look.ink;
      pen.fillText(labelOf(node, cells), from + PADDING, y + ROW - 6, width - 2 * PADDING);
    }
    if (node === hovered || (node === state.chosen && node !== root)) {
      pen.globalAlpha = 1;
      pen.strokeRect(from + 0.5, y + 0.5, drawn - 1, ROW - 2);
    }
  }

  function draw() {
    const pixels = spacer.clientWidth, height = panel.clientHeight;
    const style = getComputedStyle(panel);
    spacer.style.height = Math.max(levels.length * ROW + 2 * TOP, height) + 'px';
    Object.assign(canvas, {width: pixels * devicePixelRatio, height: height * devicePixelRatio});
    Object.assign(canvas.style, {width: pixels + 'px', height: height + 'px'});
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px ' + style.getPropertyValue('--mono');
    pen.strokeStyle = style.color;
    const look = {pixels, saved: 0, ink: style.color, cell: pen.measureText('m').width,
                  dark: document.documentElement.classList.contains('dark')};
    const top = panel.scrollTop - TOP;
    for (let depth = Math.max(Math.floor(top / ROW), 0); depth * ROW < top + height; depth++) {
      look.saved = 0;
      for (const node of levels[depth] ?? []) drawNode(node, depth * ROW - top, look);
    }
  }

  function nodeAt(event) {
    const level = levels[Math.floor((event.offsetY + panel.scrollTop - TOP) / ROW)] ?? [];
    const pixels = spacer.clientWidth;
    return level.find(node => {
      const [from, to] = spanOf(node, pixels);
      return event.offsetX >= from && event.offsetX < to;
    }) ?? null;
  }

  const isInView = node => node.width > 0 && node.left < state.zoom.left + state.zoom.width &&
    node.left + node.width > state.zoom.left;

  function choose(node) {
    if (!node) return;
    state.chosen = node;
    if (!isInView(node)) state.zoom = root;
    byId('reset').disabled = state.zoom === root;
    draw();
    const y = node.depth * ROW, lowest = y + 3 * ROW - panel.clientHeight;
    panel.scrollTop = Math.max(Math.min(panel.scrollTop, y - ROW), lowest);
    describe(node);
  }

  function zoom(node) {
    state.zoom = node.width ? node : root;
    choose(node);
  }

  function beside(node, step) {
    const level = levels[node.depth].filter(isInView).sort((a, b) => a.left - b.left);
    return level[level.indexOf(node) + step];
  }

  function widestChild(node) {
    return node.children.filter(isInView)
      .reduce((best, child) => best?.width >= child.width ? best : child, null);
  }

  function hottestEnd(node) {
    for (let next; (next = widestChild(node));) node = next;
    return node;
  }

  function hover(node) {
    if (node === hovered) return;
    hovered = node;
    canvas.style.cursor = node ? 'pointer' : '';
    canvas.title = node ? nameOf(node) : '';
    describe(node ?? state.chosen);
    draw();
  }

  canvas.onmousemove = event => hover(nodeAt(event));
  canvas.onmouseleave = () => hover(null);
  canvas.onclick = event => zoom(nodeAt(event) ?? state.zoom);
  panel.onscroll = draw;

  return {
    panel, draw, choose, zoom, layOut,
    show: () => choose(state.chosen),
    help: 'Click or Enter zooms · Esc resets · arrows move · End goes to the deepest hot frame',
    keys: {
      ArrowUp: () => choose(state.chosen.parent),
      ArrowDown: () => choose(widestChild(state.chosen)),
      ArrowLeft: () => choose(beside(state.chosen, -1)),
      ArrowRight: () => choose(beside(state.chosen, 1)),
      Home: () => choose(root),
      End: () => choose(hottestEnd(state.chosen)),
      Enter: () => zoom(state.chosen),
      Backspace: () => zoom(state.zoom.parent ?? root),
    },
  };
})();
