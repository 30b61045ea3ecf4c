// Elements are only ever built here, and a string child is always a text node.

/** `html("a.button", {href, onclick}, "Text")`. The attributes may be left out. */
export const html = (name, ...parts) => build("http://www.w3.org/1999/xhtml", name, parts);

export const svg = (name, ...parts) => build("http://www.w3.org/2000/svg", name, parts);

/** Replaces the children. Arrays are flattened; null, undefined and false are dropped. */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (isGiven(child)) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

/** As `fill`, but the reader keeps their place: the rows that they opened, and a link's focus. */
export function refill(element, ...children) {
  const address = element.contains(document.activeElement) && document.activeElement.href;
  const added = element.querySelector(".table")?.added ?? 0;
  fill(element, children);
  element.querySelector(".table")?.extend(added);
  const link = address && [...element.querySelectorAll("a")].find((a) => a.href === address);
  if (link) link.focus({ preventScroll: true });
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;

function build(namespace, name, parts) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS(namespace, tag);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  if (classes.length) element.classList.add(...classes);
  fill(element, parts);
  for (const [key, value] of Object.entries(attributes)) {
    if (!isGiven(value)) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(element.style, value);
    else if (key === "value") element.value = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  return element;
}
