// The commands for words, in the form of ../commands.js. While words are selected, these come before the turns' own.

import { isDoubtful } from "../../words.js";
import { sign } from "../keys.js";

export function wordCommands({ work, mending, typing, finding, counts }) {
  const hasWords = () => work.script.paragraphs.length > 0;
  const selected = () => work.words.length > 0 && !typing.isOpen;
  const inText = () => typing.isOpen;
  return {
    "Select words": [
      {
        keys: ["Shift+ArrowLeft", "Shift+ArrowRight"],
        help: "Select the word at the playhead, then more",
        only: hasWords,
        repeats: true,
        run: (index) => mending.step(sign(index), true),
      },
      {
        keys: ["ArrowLeft", "ArrowRight"],
        help: "Previous or next word",
        only: selected,
        repeats: true,
        run: (index) => mending.step(sign(index), false),
      },
      {
        keys: ["ArrowUp", "ArrowDown"],
        help: "Previous or next paragraph",
        only: selected,
        repeats: true,
        run: (index) => mending.stepParagraph(sign(index)),
      },
      {
        keys: ["Home", "End"],
        help: "The paragraph's first or last word",
        only: selected,
        run: (index) => mending.toParagraphEdge(sign(index), false),
      },
      {
        keys: ["Shift+Home", "Shift+End"],
        help: "Select up to the paragraph's start or end",
        only: selected,
        run: (index) => mending.toParagraphEdge(sign(index), true),
      },
      { keys: ["Ctrl+A"], help: "Select the paragraph", only: selected, run: () => mending.selectParagraph() },
      {
        keys: ["Ctrl+Space"],
        help: "Play the selected words, or from the caret while typing",
        only: () => work.words.length > 0 || inText(),
        whileTyping: true,
        button: ["Play", () => true],
        run: () => (typing.isOpen ? typing.listen() : mending.hear()),
      },
    ],
    "Mend words": [
      {
        keys: ["Enter"],
        help: "Edit the text here, or write what a turn says. With words selected, just type over them",
        only: () => hasWords() && !inText(),
        button: ["Edit text", () => work.words.length > 0 || (work.selection.length === 1 && !work.span)],
        run: () => typing.open(),
      },
      {
        keys: ["Enter", "Escape"],
        help: "Finish editing the text",
        only: inText,
        whileTyping: true,
        button: ["Finish editing", inText],
        run: () => typing.close(),
      },
      {
        keys: ["Delete", "Backspace"],
        help: "Delete the selected words",
        only: selected,
        button: ["Delete words", selected],
        run: () => mending.delete(),
      },
      {
        keys: ["Ctrl+Enter"],
        help: "These words are right: go to the next doubtful one",
        only: selected,
        button: ["It's right", () => work.words.some(isDoubtful)],
        run() {
          mending.confirm();
          mending.visitDoubt(1);
        },
      },
      {
        keys: ["B", "Shift+B"],
        help: "Next or previous doubtful word",
        only: () => hasWords() && !work.words.length,
        button: ["Next doubtful word", () => counts.doubtful > 0 && !work.span],
        run: (index) => mending.visitDoubt(-sign(index)),
      },
      {
        keys: ["Tab", "Shift+Tab"],
        help: "The same, from selected words or while typing",
        // From a control, and once Esc has dropped the words, Tab moves the focus as it always does.
        only: () =>
          work.words.length > 0 && counts.doubtful > 0 && !document.activeElement.matches("a, button, input, select"),
        whileTyping: true,
        button: ["Next doubtful word", () => true],
        run(index) {
          typing.close();
          mending.visitDoubt(-sign(index));
        },
      },
      {
        keys: ["Ctrl+F", "Ctrl+H"],
        help: "Find and replace",
        only: hasWords,
        whileTyping: true,
        run: () => finding.open(),
      },
    ],
  };
}
