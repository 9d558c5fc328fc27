// Keeping the player, the timeline and the present word in view. The page scrolls by itself only while it is being
// read along with, and never once the reader has looked elsewhere.
import { painted } from "../painted.js";
import { player, timeline } from "../stage.js";
import { spanOf } from "../words.js";

const MOST_OF_WINDOW = 0.3; // that the timeline may take from the words
const BOTTOM_MARGIN = 0.15;
const JUMP_SECONDS = 2;

const stage = document.querySelector(".stage");

export class Following {
  #paragraphs;
  #marked = [];
  #word; // the one that is followed
  #time = player.time;
  #kept = 0; // the height of the stage that stays in view
  #mayJump = true;
  #back = document.getElementById("back-to-sound");

  constructor(paragraphs) {
    this.#paragraphs = paragraphs;
    player.addEventListener("time", () => this.#onTime());
    player.addEventListener("state", () => this.#offerWayBack());
    for (const name of ["scroll", "resize"]) addEventListener(name, () => (this.#fold(), this.#offerWayBack()));
    new ResizeObserver(() => this.#fold()).observe(stage);
    this.#back.addEventListener("click", () => this.show());
  }

  /** Mark the words that are being said. */
  mark() {
    const words = this.#paragraphs.wordsAt(player.time);
    for (const word of this.#marked) if (!words.includes(word)) spanOf(word).classList.remove("heard");
    for (const word of words) spanOf(word).classList.add("heard");
    this.#marked = words;
    if (!this.#word || !spanOf(this.#word).isConnected) this.#word = this.#paragraphs.wordNear(player.time);
  }

  /** Scroll to the playhead's word. */
  async show(behavior = "instant") {
    this.#word = this.#paragraphs.wordNear(player.time);
    if (!this.#word) return;
    this.#fold();
    const span = spanOf(this.#word);
    span.style.scrollMarginTop = `${this.#kept + (innerHeight - this.#kept) / 4}px`;
    span.scrollIntoView({ block: "start", behavior });
    if (behavior !== "instant") return;
    await painted(); // sheets take their true height only once they are near, which may move the word
    span.scrollIntoView({ block: "start" });
  }

  #onTime() {
    const [before, hasJumped] = [this.#word, Math.abs(player.time - this.#time) > JUMP_SECONDS];
    this.#time = player.time;
    this.mark();
    this.#word = hasJumped ? this.#paragraphs.wordNear(player.time) : (this.#marked[0] ?? before);
    if (this.#word === before) return;
    const isWanted = this.#isInSight(before) || (hasJumped && this.#isInSight(this.#paragraphs.box));
    const isInPlace = this.#isInSight(this.#word, hasJumped ? 0 : BOTTOM_MARGIN * innerHeight);
    if (isWanted && !isInPlace && (this.#mayJump || !hasJumped) && getSelection().isCollapsed) {
      this.show(hasJumped || matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth");
    }
    this.#offerWayBack();
  }

  #isInSight(what, margin = 0) {
    const shown = what instanceof Element ? what : spanOf(what);
    if (!shown?.checkVisibility({ contentVisibilityAuto: true })) return false;
    const { top, bottom } = shown.getBoundingClientRect();
    return bottom > this.#kept && top < innerHeight - margin;
  }

  #offerWayBack() {
    this.#back.hidden = !player.playing || !this.#word || this.#isInSight(this.#word);
  }

  /** As the page scrolls, the words cover the stage from below, up to its first lane. */
  #fold() {
    const [whole, { top }] = [stage.offsetHeight, stage.getBoundingClientRect()];
    const [wave, firstLane] = timeline.bottoms;
    const reach = [firstLane, wave, 0].find((bottom) => bottom <= MOST_OF_WINDOW * innerHeight);
    this.#kept = timeline.area.getBoundingClientRect().top - top + reach;
    const covered = Math.max(0, top - stage.parentNode.getBoundingClientRect().top);
    // Someone who is comparing lanes must not have them scrolled away by a click on one.
    this.#mayJump = timeline.bottoms.length <= 2 || covered >= whole - this.#kept;
    stage.style.setProperty("--covered", `${Math.min(covered, whole - this.#kept)}px`);
    stage.classList.toggle("stuck", covered > 1);
    document.getElementById("beside").style.setProperty("--kept", `${this.#kept}px`);
  }
}
