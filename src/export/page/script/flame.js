// The flame graph as a view: zooming, the way back, the pointer and the keys.
//
// A view has an id, a title, a panel, help and keys, and answers these:
//   suits(sheet)  whether it has anything to show     caption()  what stands above it
//   show()        follows the state                   draw()     paints, also at a new size
//   current()     its selected item                   subject()  the item that the footer describes
//   matches()     the items that match, in order      reveal(i)  selects one, and scrolls to it
const flame = (() => {
  const READABLE = 40; // pixels
  const panel = byId('flame'), spacer = panel.firstElementChild, canvas = spacer.firstElementChild;
  const levels = () => layOut(now.slice, state.widths), current = () => now.node ?? now.slice.root;
  const depthUnder = memo(zoom =>
    zoom.parent ? largest(preorder(zoom), node => node.depth).depth : levels().length - 1);
  let hovered = null;

  const draw = () => paintFlame(canvas, levels(), {pixels: spacer.clientWidth,
    top: panel.scrollTop - FLAME.top, height: panel.clientHeight, hovered});

  // A new zoom starts near the top, under two of its callers.
  const scrollToZoom = memo(zoom => panel.scrollTop = (zoom.depth - 2) * FLAME.row);
  const scrollToNode = memo(node =>
    scrollToShow(panel, (node.depth - 1) * FLAME.row, (node.depth + 3) * FLAME.row));

  function show() {
    levels();
    if (!now.zoom.width) now.zoom = now.slice.root;
    hovered = null;
    spacer.style.height = (depthUnder(now.zoom) + 1) * FLAME.row + 2 * FLAME.top + 'px';
    scrollToZoom(now.zoom);
    if (now.node || !now.zoom.parent) scrollToNode(current(), now.zoom);
  }

  const zoomTo = node => node && go({...selectNode(node), zoom: node.id});
  const move = node => node && adjust(selectNode(node));

  // Zooms out as far as leaves the node wide enough to see, unless it is so already.
  function reveal(node) {
    const isReadable = zoom => node.width * spacer.clientWidth >= READABLE * zoom.width;
    const zoom = !node.width || (isInZoom(node) && isReadable(now.zoom)) ? now.zoom
      : pathTo(node).find(isReadable);
    adjust({...selectNode(node), zoom: zoom?.id});
  }

  function beside(node, step) {
    const level = levels()[node.depth].filter(isInZoom);
    return level[level.indexOf(node) + step];
  }

  const widestChild = node => largest(node.children.filter(isInZoom), child => child.width);

  function hottestEnd(node) {
    for (let next; (next = widestChild(node));) node = next;
    return node;
  }

  function nodeAt({offsetX, offsetY}) {
    const level = levels()[Math.floor((offsetY + panel.scrollTop - FLAME.top) / FLAME.row)] ?? [];
    const pixels = spacer.clientWidth;
    return level.find(node => {
      const [from, to] = spanOf(node, pixels);
      return offsetX >= from && offsetX < to;
    }) ?? null;
  }

  function hover(node) {
    if (node === hovered || now.view !== flame) return;
    hovered = node;
    canvas.style.cursor = node ? 'pointer' : '';
    canvas.title = node?.parent ? nameOf(node) : '';
    drawDetails();
    draw();
  }

  function crumbs() {
    const named = panel.clientWidth < TABLE.narrow ? 1 : 3;
    const [root, ...path] = pathTo(now.zoom), near = path.slice(-named);
    const crumb = (node, text) => button(text, () => {
      panel.focus();
      zoomTo(node);
    }, {className: 'crumb', disabled: node === now.zoom, title: nameOf(node)});
    return element('nav', {id: 'crumbs', ariaLabel: 'Zoom'},
      crumb(root, data.compared ? 'all' : describeWhole()),
      path.length > named && crumb(path[path.length - named - 1], '…'),
      ...near.map(node => crumb(node, nameOf(node, 'caption'))));
  }

  canvas.onpointermove = event => event.pointerType === 'touch' || hover(nodeAt(event));
  canvas.onpointerleave = () => hover(null);
  canvas.onclick = event => zoomTo(nodeAt(event));
  panel.onscroll = () => now.view === flame && draw();

  return {
    id: 'flame', title: 'Flame graph', panel, show, draw, current, reveal,
    suits: () => true,
    caption: () => [crumbs()],
    subject: () => hovered ?? now.node,
    matches: () => matchingNodes(now.search, now.slice),
    arrive: () => now.node && reveal(now.node),
    help: 'Click or Enter zooms · Backspace zooms out · arrows move · End goes down the hot path',
    keys: {
      ArrowUp: () => move(current().parent),
      ArrowDown: () => move(widestChild(isInZoom(current()) ? current() : now.zoom)),
      ArrowLeft: () => move(beside(current(), -1)),
      ArrowRight: () => move(beside(current(), 1)),
      Home: () => move(now.slice.root),
      End: () => move(hottestEnd(current())),
      Enter: () => zoomTo(current()),
      Backspace: () => zoomTo(now.zoom.parent),
    },
  };
})();
