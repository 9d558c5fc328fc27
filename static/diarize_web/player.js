import { clock } from "./clock.js";
import { toast } from "./toast.js";

/** The recording's sound and its controls. Sends "time" as it moves and "state" when it starts or stops. */
export class Player extends EventTarget {
  #root;
  #audio;
  #route;
  #stopAt = Infinity;
  #frame;

  constructor(root, duration) {
    super();
    this.duration = duration;
    this.#root = root;
    this.#audio = root.querySelector("audio");
    this.#control("play").addEventListener("click", () => this.toggle());
    for (const name of ["rate", "channel"]) {
      this.#control(name).addEventListener("change", ({ target }) => (this[name] = target.value));
    }
    for (const name of ["play", "pause"]) this.#audio.addEventListener(name, () => this.#showState());
    this.#audio.addEventListener("timeupdate", () => this.#tick()); // a hidden tab gets no animation frames
    this.#audio.addEventListener("error", () => toast("The sound could not be loaded.", "error"));
  }

  load(url) {
    this.#audio.src = url;
    this.#control("play").disabled = false;
  }

  get loaded() {
    return Boolean(this.#audio.src);
  }

  get time() {
    return this.#audio.currentTime;
  }

  get playing() {
    return !this.#audio.paused;
  }

  get rate() {
    return this.#audio.playbackRate;
  }

  set rate(rate) {
    this.#audio.playbackRate = this.#control("rate").value = rate;
  }

  get channel() {
    return this.#control("channel").value;
  }

  /** Play one channel in both ears, or "both" as recorded. */
  set channel(channel) {
    this.#control("channel").value = channel;
    const { context, source, splitter } = (this.#route ??= this.#openRoute());
    source.disconnect();
    splitter.disconnect();
    if (channel === "both") source.connect(context.destination);
    else source.connect(splitter).connect(context.destination, channel === "left" ? 0 : 1);
  }

  play() {
    this.#stopAt = Infinity;
    if (!this.loaded) return;
    if (this.#audio.error) this.#reload();
    this.#audio.play().catch(() => {}); // a pause that comes first rejects it; real failures raise "error"
  }

  pause() {
    this.#audio.pause();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  seek(time) {
    this.#stopAt = Infinity;
    this.#audio.currentTime = Math.min(Math.max(time, 0), this.duration);
    this.#tick();
  }

  playSpan(start, end) {
    this.seek(start);
    this.play();
    this.#stopAt = end;
  }

  #control(name) {
    return this.#root.querySelector(`[data-control="${name}"]`);
  }

  #openRoute() {
    const context = new AudioContext();
    // Through a two-channel node, so that a mono recording has a right channel too.
    const stereo = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    const source = context.createMediaElementSource(this.#audio).connect(stereo);
    return { context, source, splitter: context.createChannelSplitter(2) };
  }

  #reload() {
    const { time, rate } = this;
    this.#audio.load();
    Object.assign(this.#audio, { currentTime: time, playbackRate: rate });
  }

  #showState() {
    this.#root.classList.toggle("playing", this.playing);
    this.#control("play").ariaLabel = this.playing ? "Pause" : "Play";
    this.dispatchEvent(new Event("state"));
    this.#tick();
  }

  #tick() {
    if (this.time >= this.#stopAt) {
      this.#stopAt = Infinity;
      this.pause();
    }
    this.#control("clock").firstChild.data = clock(this.time, 1); // a new text node would have styles worked out again
    this.dispatchEvent(new Event("time"));
    cancelAnimationFrame(this.#frame);
    if (this.playing) this.#frame = requestAnimationFrame(() => this.#tick());
  }
}
