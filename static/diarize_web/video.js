// An uploaded video, silent and kept in step with the player. It shows only if this browser can play its picture.
import { player } from "./stage.js";

const DRIFT = { playing: 0.3, paused: 0.02 }; // seconds out of step before it jumps
const IN_STEP = 0.04;
const CATCHING_UP = 0.1; // how much faster or slower it plays to close a smaller gap

const video = document.getElementById("video");
const files = JSON.parse(document.getElementById("videos").textContent);
let file;
let soughtAt;

function follow() {
  const { time, playing, rate } = player;
  const due = files.find(({ start_ms, end_ms }) => start_ms <= 1000 * time && 1000 * time <= end_ms);
  if (due !== file) {
    file = due;
    if (file) video.src = file.url;
  }
  video.classList.toggle("absent", !file);
  video.classList.toggle("playing", playing);
  if (!file || !video.videoWidth || video.error) return video.pause();
  const wanted = Math.min(time - file.start_ms / 1000, video.duration);
  const lag = wanted - video.currentTime;
  const pace = Math.abs(lag) > IN_STEP ? rate * (1 + Math.sign(lag) * CATCHING_UP) : rate;
  if (!video.seeking && Math.abs(lag) > DRIFT[playing ? "playing" : "paused"]) [video.currentTime, soughtAt] = [wanted, time];
  if (video.playbackRate !== pace) video.playbackRate = pace;
  if (!playing || wanted >= video.duration) video.pause();
  else if (video.paused) video.play().catch(() => {}); // a pause that comes first rejects it
}

video.addEventListener("loadedmetadata", () => {
  video.hidden = !video.videoWidth;
  follow();
});
video.addEventListener("error", () => (video.hidden = true));
video.addEventListener("seeked", () => soughtAt === player.time || follow()); // the player may have moved meanwhile
video.addEventListener("click", () => player.toggle());
player.addEventListener("time", follow);
follow();
