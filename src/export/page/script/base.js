// What every script uses. Text reaches the document only as text nodes, never as markup.
'use strict';

const byId = id => document.getElementById(id);
const readDocument = id => JSON.parse(byId(id).textContent);
const data = readDocument('data');

// Children are elements or strings; those that are empty or false are left out.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const span = (className, ...children) => element('span', {className}, ...children);
const button = (text, onclick, properties) => element('button', {onclick, ...properties}, text);
const fill = (id, children) => byId(id).replaceChildren(...children.filter(Boolean));
const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

// Computes again only when an argument differs from that of the last call.
function memo(compute) {
  let last = null, value;
  return (...given) => {
    if (!last || given.some((each, i) => each !== last[i])) value = compute(...given);
    last = given;
    return value;
  };
}

function getOrMake(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, value = make());
  return value;
}

// The first of those that measure most, or null.
const largest = (items, measure) =>
  items.reduce((best, item) => best && measure(best) >= measure(item) ? best : item, null);

// Maps each `size` values of a flat array, which `read` is given by their start, to one record.
const records = (values, size, read) =>
  Array.from({length: values.length / size}, (_, index) => read(index * size, index));

// Shows the pixels from `top` to `bottom`: at the edge after a step, in the middle after a leap.
function scrollToShow(panel, top, bottom) {
  const {scrollTop, clientHeight} = panel, nearest = clamp(scrollTop, bottom - clientHeight, top);
  const leaps = Math.abs(nearest - scrollTop) > bottom - top;
  panel.scrollTop = Math.min(leaps ? (top + bottom - clientHeight) / 2 : nearest, top);
}

const MONO = getComputedStyle(document.body).getPropertyValue('--mono');

function characterWidth(pixels) {
  const pen = element('canvas').getContext('2d');
  pen.font = `${pixels}px ${MONO}`;
  return pen.measureText('0').width;
}
