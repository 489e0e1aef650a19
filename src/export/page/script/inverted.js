// The bottom-up tree: functions by self cost, and under each the callers that it came through. In
// full it can be many times the profile's size, so a branch makes its children when it is opened.

class Branch {
  constructor(parent, frame) {
    Object.assign(this, newItem(frame), {parent, depth: parent ? parent.depth + 1 : 0});
    // Each member is a node with self cost, and how far up its stack this branch is.
    Object.assign(this, {origins: [], reached: [], made: null, goesOn: false, open: false});
  }

  // Its total is a part of its first function's self, and as doubtful as that.
  add(origin, reached, guessed) {
    this.origins.push(origin);
    this.reached.push(reached);
    this.goesOn = this.goesOn || reached.depth > 1;
    this.flags |= guessed | (origin.flags & (SELF_GUESSED | ESTIMATED) ? ESTIMATED : 0) |
      (origin === reached ? origin.flags & COLLAPSED : 0);
    for (const side of SIDES) {
      this[side].total += origin[side].self;
      addCalls(this[side], origin[side]);
    }
  }

  get children() {
    if (this.made) return this.made;
    const byFrame = new Map();
    this.origins.forEach((origin, i) => {
      const last = this.reached[i], next = last ? last.parent : origin;
      if (!next.parent) return;
      getOrMake(byFrame, next.frame, () => new Branch(this, next.frame))
        .add(origin, next, last ? last.flags & GUESSED : 0);
    });
    return this.made = heaviestFirst(markLow([...byFrame.values()], now.slice.nodes));
  }
}

const invertedOf = memo(({nodes}) => Object.assign(new Branch(null, null), {
  goesOn: true,
  origins: nodes.filter(node => SIDES.some(side => node[side].self || node[side].calls)),
}));

const goesOn = item => item.goesOn ?? item.children.length > 0;
