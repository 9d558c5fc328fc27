// Run commands from the keyboard.

const TYPED_IN = "input:not([type=checkbox], [type=range], [type=radio]), textarea, dialog";
const WORKED_BY_KEYS = "button, a, summary, select, input";
const THEIR_KEYS = /^(Space|Enter)$/;
const THEIR_ARROWS = /^(Arrow|Home|End|Page)/;

/** Of a command's key, by its index: a pair of keys goes back, then forward. */
export const sign = (index) => (index % 2 ? 1 : -1);

/** A key as the table writes it: "S", "Shift+S", "Ctrl+Z", "Shift+3", "?", "ArrowUp". */
function keyName(event) {
  // Digits and non-Latin letters go by their place on the keyboard, so that every layout has them.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const letter =
    /^\p{L}$/u.test(event.key) && (/[a-z]/i.test(event.key) ? event.key : /^Key(.)$/.exec(event.code)?.[1]);
  const altGraph = event.getModifierState("AltGraph") || (event.altKey && /[[\]]/.test(event.key));
  if (altGraph || event.key === "?") return event.key;
  const key = letter ? letter.toUpperCase() : event.key === " " ? "Space" : (digit ?? event.key);
  const shifted = event.shiftKey && (key.length > 1 || /\w/.test(key)); // a symbol has already used its Shift
  return [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", shifted && "Shift", key]
    .filter(Boolean)
    .join("+");
}

/**
 * A key runs the first command that has it and applies; `run(command, index)` is told which of its keys that was.
 * A letter is first offered to `typeOver`, which may move the focus to a field for it and say so.
 */
export function bindKeys(commands, run, typeOver) {
  const entries = commands.flatMap((command) => command.keys.map((key, index) => ({ key, command, index })));
  const byKey = Map.groupBy(entries, (entry) => entry.key);
  document.addEventListener("keydown", (event) => {
    const key = keyName(event);
    const inText = event.target.matches("#words textarea");
    if (event.isComposing || (!inText && belongsToControl(event.target, key))) return;
    if (!inText && isLetter(event) && typeOver()) return;
    const applies = ({ command, index }) => (!inText || command.whileTyping) && (!command.only || command.only(index));
    const { command, index } = byKey.get(key)?.find(applies) ?? {};
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || command.repeats) run(command, index);
  });
}

function isLetter(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return /^(\p{L}|Dead|Process)$/u.test(event.key) && !isShortcut && !/^Digit/.test(event.code);
}

function belongsToControl(target, key) {
  if (target.closest("dialog:not([open])")) return false; // the focus leaves a closed dialog only with the next frame
  if (target.closest(TYPED_IN)) return true;
  return (
    (THEIR_KEYS.test(key) && target.matches(WORKED_BY_KEYS)) ||
    (THEIR_ARROWS.test(key) && target.matches("select, input"))
  );
}

/** A control that was worked by pointer gives the keys back, so that Space and the arrows go on meaning what they did. */
export function keepFocusOn(editor) {
  let byPointer = false;
  const giveBack = (selector) => (event) => {
    if (byPointer && event.target.closest(selector) && !event.target.closest("dialog, #finding"))
      editor.focus({ preventScroll: true });
  };
  addEventListener("pointerdown", () => (byPointer = true), { capture: true });
  addEventListener("keydown", () => (byPointer = false), { capture: true });
  addEventListener("click", giveBack("button"), { capture: true });
  addEventListener("change", giveBack("select"));
  editor.focus({ preventScroll: true });
}
