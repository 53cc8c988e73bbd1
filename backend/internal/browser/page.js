// Runs in a world of its own, which shares the page's DOM but none of its scripts' objects.
// Its value is the object whose methods page.go calls.

/** @typedef {{ role: string, name: string, link?: string, checked: boolean, submits?: boolean, target?: string, form?: number }} Control */

(() => {
  const documentId = String(Math.random());
  const mostLines = 20000;
  const mostCells = 500000;
  const controlRoles =
    /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option|combobox|textbox|searchbox|treeitem)$/;
  const nativeTags = "a, button, input, select, textarea";
  const unseenTags = /^(script|style|noscript|template|head|svg)$/;

  /** @type {Map<Element, number>} */
  const numbers = new Map();

  /** @param {string | null | undefined} text */
  const tidy = (text, most = 100) => {
    const line = (text ?? "").replace(/\s+/g, " ").trim();
    return (line.length > most ? `${line.slice(0, most)}…` : line).toWellFormed();
  };

  /**
   * Works across frames, as instanceof does not.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element} element
   * @param {Tag} tag
   */
  const as = (element, tag) =>
    element.localName === tag ? /** @type {HTMLElementTagNameMap[Tag]} */ (element) : undefined;

  /** @param {Element} element */
  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn counts
  const textOf = (element) => /** @type {HTMLElement} */ (element).innerText ?? element.textContent;

  /** @param {Element} element */
  const fieldOf = (element) =>
    as(element, "input") ?? as(element, "select") ?? as(element, "textarea") ?? as(element, "button");

  /** @param {Element} element */
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  /** @param {Element} element */
  const frameOf = (element) =>
    element.matches("iframe, frame") ? /** @type {HTMLIFrameElement} */ (element) : undefined;

  /** A closed drawer is often only moved aside, or faded out. @param {Element} element */
  function inSight(element) {
    const box = element.getBoundingClientRect();
    const within = box.right > 0 && box.bottom > 0 && box.left < innerWidth - 1 && box.top < innerHeight - 1;
    return within && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  /** @param {Element} element */
  function roleOf(element) {
    const type = as(element, "input")?.type;
    if (type && /^(submit|image|button|reset)$/.test(type)) return "button";
    if (type) return /^(text|search)$/.test(type) ? "textbox" : type;
    if (as(element, "select")) return "select";
    if (as(element, "textarea") || element.matches("[contenteditable]:not([contenteditable=false])")) return "textbox";
    if (element.matches("button, summary")) return "button";
    if (element.matches("a[href]")) return "link";
    const role = element.getAttribute("role") ?? "";
    if (controlRoles.test(role)) return role;
    const parent = element.parentElement;
    const pointed =
      getComputedStyle(element).cursor === "pointer" && parent && getComputedStyle(parent).cursor !== "pointer";
    const wraps =
      element.matches("label, body") || [element, element.shadowRoot].some((root) => root?.querySelector(nativeTags));
    return (element.hasAttribute("onclick") || pointed) && !wraps ? "button" : "";
  }

  /** @param {Element} element */
  function nameOf(element) {
    const field = fieldOf(element);
    const button = roleOf(element) === "button";
    const labelled = (element.getAttribute("aria-labelledby") ?? "").split(" ");
    const labels = [...(field?.labels ?? [])].map((label) => textOf(label).replace(textOf(element), ""));
    return [
      labelled.map((id) => element.ownerDocument.getElementById(id)?.textContent ?? "").join(" "),
      element.getAttribute("aria-label"),
      labels.join(" "),
      (field && !button) || element.matches(":read-write") ? "" : textOf(element) || field?.value,
      [...element.querySelectorAll("slot")]
        .flatMap(childrenOf)
        .map((node) => node.textContent)
        .join(" "),
      element.querySelector("img[alt]")?.getAttribute("alt"),
      element.querySelector("svg > title")?.textContent,
      ...["placeholder", "title", "alt", "name", "type"].map((name) => element.getAttribute(name)),
    ].reduce((/** @type {string} */ found, text) => found || tidy(text, 300), "");
  }

  /** A password is never read. @param {Element} element */
  function stateOf(element, most = 100) {
    const input = as(element, "input");
    const select = as(element, "select");
    if (input?.type === "password") return input.value ? "filled" : "";
    if (input && /^(checkbox|radio)$/.test(input.type)) return input.checked ? "checked" : "";
    if (select) return `= ${[...select.selectedOptions].map((option) => `"${tidy(option.text)}"`).join(", ")}`;
    const edited = element.matches(":read-write") ? textOf(element).trim() : "";
    const value = roleOf(element) === "button" ? "" : (fieldOf(element)?.value ?? edited);
    if (value) return `= "${tidy(value, most)}"`;
    return ["checked", "selected", "expanded"]
      .filter((name) => element.getAttribute(`aria-${name}`) === "true")
      .join(" ");
  }

  /** @param {Element} element @param {HTMLFormElement[]} forms gains its form @returns {Control} */
  function describe(element, forms) {
    const field = fieldOf(element);
    const checked = element.matches(":checked, [aria-checked=true]");
    const control = { role: roleOf(element), name: nameOf(element), link: as(element, "a")?.href, checked };
    const form = field?.form;
    if (!form) return control;
    // A form's own properties can be shadowed by its fields' names.
    const action = element.getAttribute("formaction") ?? Element.prototype.getAttribute.call(form, "action");
    const target = URL.parse(action || element.ownerDocument.URL, element.baseURI)?.href;
    if (!forms.includes(form)) forms.push(form);
    return { ...control, target, submits: /^(submit|image)$/.test(field.type), form: forms.indexOf(form) + 1 };
  }

  /** @param {HTMLFormElement} form */
  const filledIn = (form) =>
    [.../** @type {Document} */ (Node.prototype.getRootNode.call(form)).querySelectorAll("input, select, textarea")]
      .filter((field) => fieldOf(field)?.form === form && roleOf(field) !== "hidden" && stateOf(field))
      .map((field) => `${nameOf(field)} ${stateOf(field, 2000)}`);

  /** @param {Element} element @returns {Node[]} */
  function childrenOf(element) {
    const assigned = as(element, "slot")?.assignedNodes() ?? [];
    if (assigned.length > 0) return assigned;
    if (element.matches("details:not([open])")) return [...element.querySelectorAll(":scope > summary")];
    return [...(frameOf(element)?.contentDocument ?? element.shadowRoot ?? element).childNodes];
  }

  function outline() {
    /** @type {string[]} */
    const lines = [];
    /** @type {Record<number, Control>} */
    const controls = {};
    /** @type {HTMLFormElement[]} */
    const forms = [];
    let line = "";
    const endLine = () => {
      const text = tidy(line, 100000).replace(/^\| /, "");
      if (/[^#| ]/.test(text)) lines.push(text);
      line = "";
    };

    /** @param {Element} element */
    function addControl(element) {
      const number = numbers.get(element) ?? numbers.size + 1;
      const control = describe(element, forms);
      const options = [...(as(element, "select")?.options ?? [])].map((option) => tidy(option.text, 40));
      const offered = options.length > 0 ? `(${tidy(options.join("; "), 300)})` : "";
      const marks = ["disabled", "required"].filter((mark) => element.matches(`:${mark}, [aria-${mark}=true]`));
      numbers.set(element, number);
      controls[number] = control;
      line += ` [${number}] ${control.role} "${control.name}" ${stateOf(element)} ${offered} ${marks.join(" ")} `;
    }

    /** @param {Node} node @param {boolean} mute */
    function walk(node, mute) {
      // A page's own "[3]" must not pass for a control.
      if (node.nodeType === Node.TEXT_NODE && !mute) line += (node.textContent ?? "").replace(/\[(\d+)\]/g, "($1)");
      if (node.nodeType !== Node.ELEMENT_NODE || lines.length >= mostLines) return;
      const element = /** @type {Element} */ (node);
      const { display, visibility } = getComputedStyle(element);
      const styledBox =
        element.matches("[type=checkbox], [type=radio]") && [...(fieldOf(element)?.labels ?? [])].some(shown);
      if (unseenTags.test(element.localName) || (display === "none" && !styledBox)) return;
      const block = !/^(inline|contents|table-cell|none)/.test(display) || element.matches("br, iframe");
      const frame = frameOf(element);
      const labelled = as(element, "label")?.control;
      if (block) endLine();
      if (display === "table-cell") line += " | ";
      if (/^h[1-6]$/.test(element.localName)) line += `${"#".repeat(Number(element.localName[1]))} `;
      if ((visibility === "visible" || styledBox) && roleOf(element)) {
        addControl(element);
        for (const inner of element.querySelectorAll(`${nativeTags}, [role]`))
          if (shown(inner) && roleOf(inner)) addControl(inner);
      } else if (frame && !frame.contentDocument) line += `(another site's frame: ${tidy(frame.src, 200)})`;
      else if (as(element, "img")?.alt && !mute) line += ` (picture: ${tidy(element.getAttribute("alt"))}) `;
      else
        for (const child of childrenOf(element))
          walk(child, visibility !== "visible" || Boolean(labelled) || (mute && Boolean(element.closest("label"))));
      if (block) endLine();
    }

    const modal = [...document.querySelectorAll(":modal, [aria-modal=true]")].findLast(inSight);
    if (modal) {
      lines.push("(A dialog covers the page.)");
      walk(modal, false);
      // The lists that its fields drop down are often put outside it.
      for (const list of document.querySelectorAll("[role=listbox], [role=menu]"))
        if (!modal.contains(list) && inSight(list)) walk(list, false);
    }
    // A dialog without controls, such as another site's frame, cannot be closed.
    if (document.documentElement && Object.keys(controls).length === 0) walk(document.documentElement, false);
    endLine();
    if (lines.length === 0) lines.push("(The page shows no text.)");
    if (lines.length >= mostLines) lines.push("(The page goes on, but is too long to show.)");
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return {
      document: documentId,
      url: location.href,
      title: tidy(document.title),
      status: arrival?.responseStatus,
      lines,
      controls,
      forms: Object.fromEntries(forms.map((form, index) => [index + 1, filledIn(form)])),
    };
  }

  /** @param {string} expected @param {number} number */
  function find(expected, number) {
    const element = [...numbers.keys()][number - 1];
    if (expected !== documentId || !element?.isConnected) throw `element ${number} is gone; call browser_observe`;
    if (element.matches(":disabled")) throw `element ${number} is disabled`;
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return /** @type {HTMLElement} */ (element);
  }

  /** @param {Element} element */
  function checkForm(element) {
    const form = fieldOf(element)?.form;
    if (!form || form.matches("[novalidate]") || element.matches("[formnovalidate]")) return;
    const wrong = [...form.querySelectorAll(":invalid")].filter(fieldOf);
    const problems = wrong.map((field) => `"${nameOf(field)}": ${fieldOf(field)?.validationMessage}`);
    if (problems.length > 0) throw `the form was not sent. ${problems.join(" ")}`;
  }

  /** Returns where to click, or clicks by itself if a pointer cannot get there. @param {{ document: string, element: number }} call */
  function aim(call) {
    const element = find(call.document, call.element);
    if (describe(element, []).submits) checkForm(element);
    if (element.matches("a[target=_blank]")) element.removeAttribute("target");
    const box = element.getClientRects()[0];
    const point = box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const reached =
      point && element.ownerDocument === document && element.contains(document.elementFromPoint(point.x, point.y));
    if (reached) return point;
    setTimeout(() => {
      for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup"])
        element.dispatchEvent(
          new PointerEvent(name, { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" }),
        );
      element.click();
    });
    return null;
  }

  /** Sends a field's form, or reports that Enter will. @param {{ document: string, element: number }} call */
  function submit(call) {
    const element = find(call.document, call.element);
    const form = fieldOf(element)?.form;
    checkForm(element);
    element.focus();
    if (!form || element.matches("input:read-write")) return true;
    setTimeout(() => HTMLFormElement.prototype.requestSubmit.call(form));
    return false;
  }

  /** @param {HTMLSelectElement} select @param {string} text */
  function choose(select, text) {
    const wanted = tidy(text).toLowerCase();
    const options = [...select.options].filter((option) => !option.disabled);
    const near = options.filter((option) => tidy(option.text).toLowerCase().includes(wanted));
    const exact = options.find((option) =>
      [tidy(option.text), option.value].some((name) => name.toLowerCase() === wanted),
    );
    const chosen = exact ?? (near.length === 1 ? near[0] : undefined);
    if (!chosen)
      throw `choose one of: ${tidy((near.length > 0 ? near : options).map((option) => option.text).join("; "), 1500)}`;
    chosen.selected = true;
  }

  /** Reports whether the text is still to be typed over the selection. @param {{ document: string, element: number, text: string }} call */
  function fill(call) {
    const element = find(call.document, call.element);
    const select = as(element, "select");
    const input = as(element, "input");
    if (select) choose(select, call.text);
    else if (input && /^(date|time|datetime-local|month|week|color|range)$/.test(input.type)) {
      input.value = call.text;
      if (call.text && !input.value) throw "give a date as 2030-12-31, and a time as 23:59";
    } else if (element.matches(":read-write")) {
      element.focus();
      const box = input ?? as(element, "textarea");
      if (box) box.select();
      else element.ownerDocument.getSelection()?.selectAllChildren(element);
      return true;
    } else throw `element ${call.element} takes no text`;
    for (const name of ["input", "change"]) element.dispatchEvent(new Event(name, { bubbles: true }));
    return false;
  }

  /** @param {{ document: string, element: number }} call */
  const focus = (call) => find(call.document, call.element).focus();

  /** Many suggestions and filters wait for a key to come up. @param {{ document: string, element: number, text: string }} call */
  function typed(call) {
    const key = [...call.text].pop();
    find(call.document, call.element).dispatchEvent(new KeyboardEvent("keyup", { key, bubbles: true, composed: true }));
  }

  /** An app's list often scrolls inside a page that does not. */
  function scroll() {
    for (const part of document.querySelectorAll("*"))
      if (part === document.scrollingElement || /auto|scroll/.test(getComputedStyle(part).overflowY))
        part.scrollTo({ top: part.scrollHeight, behavior: "instant" });
  }

  /** @param {Element} table */
  function rowsOf(table) {
    /** @type {string[][]} */
    const grid = [];
    const own = (/** @type {Element} */ part) =>
      part.parentElement?.closest("table, [role=table], [role=grid]") === table;
    const rows = [...table.querySelectorAll("tr, [role=row]")].filter((row) => own(row) && shown(row));
    let cells = 0;
    rows.forEach((row, top) => {
      const parts = row.querySelectorAll("td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]");
      let left = 0;
      for (const cell of [...parts].filter((part) => own(part) && shown(part))) {
        const { rowSpan, colSpan } = as(cell, "td") ?? as(cell, "th") ?? { rowSpan: 1, colSpan: 1 };
        while (grid[top]?.[left] !== undefined) left++;
        for (let y = top; y < Math.min(rowSpan ? top + rowSpan : Infinity, rows.length); y++) {
          const filled = grid[y] ?? [];
          grid[y] = filled;
          for (let x = 0; x < colSpan; x++) filled[left + x] = x === 0 ? tidy(textOf(cell), 30000) : "";
          cells += colSpan;
          if (cells > mostCells) throw "a table has more than 500,000 cells";
        }
      }
    });
    const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
    return grid.filter(Boolean).map((row) => Array.from({ length: width }, (_, x) => row[x] ?? ""));
  }

  /** @param {Element} element @returns {Element[]} */
  const tablesIn = (element) =>
    element.matches("table, [role=table], [role=grid]") && !element.querySelector("table")
      ? [element]
      : childrenOf(element).flatMap((child) =>
          child.nodeType === Node.ELEMENT_NODE ? tablesIn(/** @type {Element} */ (child)) : [],
        );

  return {
    outline,
    aim,
    fill,
    typed,
    focus,
    submit,
    scroll,
    tables: () =>
      tablesIn(document.documentElement)
        .filter(shown)
        .map(rowsOf)
        .filter((rows) => rows.length > 0),
    html: () => document.documentElement.outerHTML.slice(0, 30e6).toWellFormed(),
    breathe: () =>
      new Promise((resolve) => {
        addEventListener("load", resolve);
        setTimeout(resolve, document.readyState === "complete" ? 30 : 3000);
      }).then(() => null),
  };
})();
