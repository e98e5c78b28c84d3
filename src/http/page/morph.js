// Makes `node` look like `fresh` by changing as little as it can, so that the focus, the keyboard and
// the scroll position stay. A form in `held` is left as it is, even if `fresh` lacks it.
function morph(node, fresh, held) {
  if (held.has(node) || node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);

  // A child is paired by its id, or else with the next of its kind.
  const kind = (child) => child.id || child.nodeName;
  const spare = new Map();
  for (const child of [...node.childNodes].reverse()) {
    if (!spare.has(kind(child))) spare.set(kind(child), []);
    spare.get(kind(child)).push(child);
  }
  const pairs = [...fresh.childNodes].map((wanted) => [spare.get(kind(wanted))?.pop(), wanted]);
  const leftOver = new Set([...spare.values()].flat());
  for (const child of leftOver) if (![...held].some((form) => child.contains(form))) child.remove();

  let next = node.firstChild;
  for (const [child, wanted] of pairs) {
    while (leftOver.has(next)) next = next.nextSibling;
    if (child && child === next) next = next.nextSibling;
    else node.insertBefore(child ?? wanted, next);
    if (child) morph(child, wanted, held);
  }
  if (node.matches("form[method=post]")) node.reset();
}

