// Describes elements, and changes the page to fit. Text only ever becomes text nodes.

/** @typedef {{ tag: string, props: Record<string, any>, children: (Shape | string)[] }} Shape */
/** @typedef {Shape | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG = new Set(['svg', 'path']);
/** What a person changes, and an attribute therefore does not. */
const LIVE = new Set(['value', 'checked']);

/** @type {WeakMap<Node, Shape>} */
const shapes = new WeakMap();

/**
 * @param {string} name A tag, and its classes after dots.
 * @param {Record<string, any>} props Attributes, handlers such as `onclick`, and a `key` that tells it from its siblings.
 * @param {Children} children
 * @returns {Shape}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const shown = /** @type {unknown[]} */ (children).flat(Infinity).filter((child) => child || child === 0);
  return {
    tag,
    props: { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || null },
    children: shown.map((child) => (typeof child === 'object' ? /** @type {Shape} */ (child) : String(child))),
  };
}

/** @param {Shape | string | undefined} shape */
function identity(shape) {
  return typeof shape === 'object' ? `${shape.tag} ${shape.props.key ?? shape.props.id ?? ''}` : '';
}

/**
 * Keeps the elements that it can, and with them the focus, the caret and a click that is under way.
 * @param {Element} parent
 * @param {(Shape | string)[]} children
 */
export function draw(parent, children) {
  const spare = Map.groupBy([...parent.childNodes], (node) => identity(shapes.get(node)));
  const nodes = children.map((child) => update(spare.get(identity(child))?.shift(), child));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {ChildNode | undefined} node
 * @param {Shape | string} shape
 */
function update(node, shape) {
  if (typeof shape === 'string') {
    node ??= document.createTextNode('');
    if (node.nodeValue !== shape) node.nodeValue = shape;
    return node;
  }
  const { tag, props } = shape;
  node ??= SVG.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  const element = /** @type {Element & Record<string, any>} */ (node);
  const before = shapes.get(node)?.props ?? {};
  shapes.set(node, shape);
  draw(element, shape.children);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name.startsWith('on')) element[name] = value ?? null;
    else if (LIVE.has(name)) {
      if (value !== undefined && element[name] !== value) element[name] = value;
    } else if (name === 'key' || value === before[name]) continue;
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
  }
  return node;
}
