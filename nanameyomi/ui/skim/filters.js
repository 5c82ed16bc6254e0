// The filter form. Each change narrows Skim at once.

import { options } from "./links.js";

const COLUMN_PREFIX = "in.";

export class Filters {
  #form;
  #panes;
  #last;

  constructor(form, panes, narrow) {
    this.#form = form;
    this.#panes = panes;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", ({ target: { name, value } }) => {
      if (name === "column") this.show(...this.#last);
      else narrow({ [name === "value" ? COLUMN_PREFIX + form.elements.column.value : name]: value });
    });
  }

  show(choices, scope, words) {
    this.#last = [choices, scope, words];
    const { elements } = this.#form;
    const fill = (name, pairs) => this.#panes.fill(`.filter select[name=${name}]`, options, pairs);
    fill("only", choices.only);
    fill("tag", [["", words.any], ...choices.tags.map((tag) => [tag, tag])]);
    fill("column", choices.columns.map(([name]) => [name, name]));
    const [column, values] = choices.columns[elements.column.selectedIndex];
    fill("value", [["", words.any], ...values.map(([value, n]) => [value, `${value} (${n.toLocaleString()})`])]);

    // A column of few values offers them; in any other, a part of a value is typed.
    const [chosen, typed] = elements.value;
    [chosen.hidden, typed.hidden] = [!values.length, values.length > 0];
    typed.placeholder = words.contains;
    elements.tag.parentElement.hidden = !choices.tags.length;
    elements.since.disabled = elements.until.disabled = !choices.has_days;
    this.#form.querySelector("small").textContent = choices.days;
    for (const field of [elements.since, elements.until, elements.only, elements.tag, chosen, typed]) {
      const isTyping = field === document.activeElement && field.matches("input");
      if (!isTyping) field.value = scope[field.name === "value" ? COLUMN_PREFIX + column : field.name] ?? "";
    }
  }
}
