// The buttons of the few commands that apply to what is selected, and the list of them all. Both come from the table.

import { element } from "../element.js";

const GLYPHS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** Gives a function to call whenever other commands may apply. */
export function fillToolbar(toolbar, commands, run) {
  const offered = commands.filter((command) => command.button);
  const buttons = offered.map((command) => {
    const [label, , keys = command.keys[0]] = command.button;
    const button = element("button", { type: "button", className: "small", title: command.help }, label, keyCap(keys));
    button.addEventListener("click", () => run(command, 0));
    return button;
  });
  const atEnd = (index) => offered[index].group === "Work";
  toolbar.append(
    element("div", {}, ...buttons.filter((_, index) => !atEnd(index))),
    element("div", {}, ...buttons.filter((_, index) => atEnd(index))),
  );
  // A press leaves the text that is being typed open, so that the buttons stay where they are until it is a click.
  toolbar.addEventListener("mousedown", (event) => event.preventDefault());
  return () =>
    offered.forEach(
      ({ only, button: [, applies] }, index) => (buttons[index].hidden = !(applies() && (only?.() ?? true))),
    );
}

/** Each key is a button, for those who have no keyboard. The sections go before the one on the mouse. */
export function fillHelp(container, commands, run) {
  for (const [group, members] of Map.groupBy(commands, (command) => command.group)) {
    const entries = members.flatMap((command) => {
      const { keys, help } = command;
      const caps = keys.map((key, index) => {
        const onclick = () => {
          container.closest("dialog").close();
          document.getElementById("editor").focus({ preventScroll: true });
          run(command, index);
        };
        return element("button", { type: "button", onclick }, keyCap(key));
      });
      return [element("dt", {}, ...(keys.length > 4 ? [caps[0], "…", caps.at(-1)] : caps)), element("dd", {}, help)];
    });
    container.lastElementChild.before(element("section", {}, element("h3", {}, group), element("dl", {}, ...entries)));
  }
}

function keyCap(key) {
  return element(
    "kbd",
    {},
    key.replace(/\w+$/, (name) => GLYPHS[name] ?? name),
  );
}
