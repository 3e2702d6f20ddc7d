// The controls that the console's sheets are made of.
import { h, send, sheet } from "./common.js";

export const button = (label, onclick, style) => h("button", { type: "button", class: style, onclick }, label);
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);
export const tick = (label, box) => h("label", { class: "row" }, box, label);
export const checkbox = checked => h("input", { type: "checkbox", checked });
export const select = (options, chosen) => h("select", {}, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
export const playLine = line => ({ kind: "play", line });

// A sheet stays open if the referee refuses, so that nothing has to be entered twice.
export async function submit(command) {
  const open = [...document.querySelectorAll("dialog[open]")];
  if (await send(command)) for (const dialog of open) dialog.close();
}

export const action = (label, command, style) => button(label, () => submit(command), style);

export function formSheet(title, label, content, command) {
  const onsubmit = event => { event.preventDefault(); submit(command()); };
  return sheet(title, h("form", { onsubmit }, content, h("button", { class: "primary big" }, label)));
}
