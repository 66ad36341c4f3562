// Builds elements. Strings only ever become text nodes, so nothing from a mod or a player is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> | string} properties or a class
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.filter((child) => child !== false && child !== null && child !== undefined));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text @param {() => void} onclick @param {string} className */
export function button(text, onclick, className = "") {
  return el("button", { type: "button", className, onclick }, text);
}

/**
 * A field that suggests the names in one of the catalog's lists.
 * @param {string} name
 * @param {string} placeholder
 * @param {string} list
 */
export function input(name, placeholder, list = "") {
  const element = el("input", { name, placeholder, ariaLabel: placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  if (list) element.setAttribute("list", list);
  return element;
}

/** @param {string} className @param {() => void} submit @param {Child[]} children */
export function form(className, submit, ...children) {
  const element = el("form", className, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/** Leaves a text that has not changed alone, so that it stays selected. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that makes a parent show a list. An item keeps its element while its key lasts, and with it focus, selection and clicks.
 * @template Item
 * @param {Element} parent
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => [Element, ((item: Item) => void)?]} create gives an element, and how to bring it up to date
 * @returns {(items: ?Item[]) => void}
 */
export function keyed(parent, keyOf, create) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  let shown = new Map();
  return (items) => {
    const before = shown;
    shown = new Map((items ?? []).map((item) => [keyOf(item), before.get(keyOf(item)) ?? create(item)]));
    for (const item of items ?? []) shown.get(keyOf(item))?.[1]?.(item);
    for (const [key, [element]] of before) if (!shown.has(key)) element.remove();
    let next = parent.firstElementChild;
    for (const [element] of shown.values()) {
      if (element === next) next = next.nextElementSibling;
      else parent.insertBefore(element, next);
    }
  };
}

/**
 * A column has either a text that follows its item, or a node that is made once. With a share, from 0 to 1, it has a bar too.
 * @template Item
 * @typedef {{title: string, className?: string, text?: (item: Item) => string, node?: (item: Item) => Node, share?: (item: Item) => number}} Column
 */

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {(item: Item) => string} keyOf
 * @param {string} whenEmpty
 */
export function table(columns, keyOf, whenEmpty) {
  const body = el("tbody");
  const empty = el("p", "empty", whenEmpty);
  const head = el("tr", {}, ...columns.map((column) => el("th", `label ${column.className ?? ""}`, column.title)));
  const rows = keyed(body, keyOf, (/** @type {Item} */ first) => {
    const cells = columns.map((column) => el("td", `${column.className ?? ""} ${column.share ? "metered" : ""}`, column.node?.(first)));
    const update = (/** @type {Item} */ item) => {
      for (const [i, column] of columns.entries()) {
        if (column.text) write(cells[i], column.text(item));
        if (column.share) setShare(cells[i], column.share(item));
      }
    };
    return [el("tr", {}, ...cells), update];
  });
  return {
    element: el("div", "table", el("table", {}, el("thead", {}, head), body), empty),
    /** @param {?Item[]} items */
    show(items) {
      rows(items);
      empty.hidden = Boolean(items?.length);
    },
  };
}

/** @param {HTMLElement} element @param {number} share */
export function setShare(element, share) {
  element.style.setProperty("--share", String(Math.min(Math.max(share || 0, 0), 1)));
}

/** @param {string} title @param {Child} note @param {Child[]} children */
export function card(title, note, ...children) {
  return el("section", "panel card", el("div", "heading", el("h2", {}, title), el("span", "muted", note)), ...children);
}

/** A name after a dot of its colour. @param {string} text @param {string} color */
export function swatch(text, color) {
  const element = el("span", "swatch", text);
  element.style.setProperty("--color", color);
  return element;
}
