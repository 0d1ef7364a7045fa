
const byId = (id) => document.getElementById(id);
const [canvas, controls, scrubber, speed, chapterMenu] = ["picture", "controls", "scrubber", "speed", "chapters"].map(byId);
const { frames, fps, pause, hold, plays, chapters, subtitles } = JSON.parse(byId("film").textContent);
const film = new Film(canvas);
const last = frames - 1;
const length = frames / fps + pause + hold;

let wanted = 0, shown = -1, painting = null; // frames, and the promise of reaching the wanted one
let chapter = -1;
let playing = false, seconds = 0, played = 0, lastTick = null, request = 0;

const startOf = (frame) => (frame ? frame / fps + pause : 0);
const clamped = (frame) => Math.max(0, Math.min(frame, last));
const frameAt = (time) => clamped(Math.floor((time - pause) * fps + 1e-6));
const chapterAt = (frame) => chapters.findLastIndex(([first]) => first <= frame);

/** Show a frame. Those that are asked for while one is being painted are skipped. */
function show(frame) {
  scrubber.value = wanted = frame;
  byId("track").style.setProperty("--at", last ? frame / last : 1);
  if (chapter !== chapterAt(frame)) chapterMenu.selectedIndex = chapter = chapterAt(frame); // or it upsets an open menu
  if (shown !== wanted) painting ??= paintWanted().finally(() => (painting = null));
}

async function paintWanted() {
  while (shown !== wanted) {
    const frame = wanted;
    describe(frame, (await film.paint(frame)).generation);
    canvas.dataset.frame = shown = frame;
  }
}

/** Write out where the film is, for the eye and for a screen reader. */
function describe(frame, generation) {
  const number = generation < 0 ? "" : generation.toLocaleString("en");
  const counter = byId("generation"), said = subtitles.find(([first, end]) => first <= frame && frame <= end);
  counter.textContent = number;
  counter.style.minWidth = Math.max(number.length, 3, parseInt(counter.style.minWidth) || 0) + "ch";
  byId("counter").classList.toggle("none", !number);
  const place = [number && `Generation ${number}`, `frame ${frame + 1} of ${frames}`, chapters.length > 1 && chapters[chapterAt(frame)]?.[1]];
  scrubber.setAttribute("aria-valuetext", place.filter(Boolean).join(", "));
  if (byId("spoken").textContent !== (said?.[2] ?? "")) byId("spoken").textContent = said?.[2] ?? "";
}

function seek(frame) {
  seconds = startOf(clamped(frame));
  show(clamped(frame));
}

function setPlaying(on) {
  if (on && wanted === last) seek(0);
  [playing, lastTick] = [on, null];
  byId("play").classList.toggle("playing", on);
  byId("play").setAttribute("aria-label", on ? "Pause" : "Play");
  cancelAnimationFrame(request);
  if (on) request = requestAnimationFrame(tick);
}

function tick(now) {
  // A hidden tab gets no ticks, and its film waits.
  if (!dragging) seconds += (Math.min(now - (lastTick ?? now), 250) / 1000) * speed.value;
  lastTick = now;
  if (seconds >= length && plays && ++played >= plays) {
    played = 0;
    seek(last);
    return setPlaying(false);
  }
  seconds %= length;
  show(frameAt(seconds));
  request = requestAnimationFrame(tick);
}

let stepping = Promise.resolve(); // steps queue up, so that quick presses all count
function step(direction) {
  setPlaying(false);
  stepping = stepping.then(async () => {
    const next = await film.neighbour(wanted, direction);
    seek(next > last && !plays ? 0 : direction < 0 && !wanted && !plays ? last : next);
  });
}

function skipChapter(direction) {
  const starts = chapters.map(([first]) => first);
  const slack = playing ? fps * speed.value : 0; // or a chapter that has just begun could not be left backwards
  seek(direction > 0 ? (starts.find((first) => first > wanted) ?? last) : (starts.findLast((first) => first < wanted - slack) ?? 0));
}

function changeSpeed(direction) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + direction, speed.length - 1));
}

/** Size the picture to the window, at a whole number of the screen's pixels to each of its own if it can. */
function fit() {
  const main = canvas.parentElement, padding = 2 * parseFloat(getComputedStyle(main).paddingTop);
  const across = (main.clientWidth - padding) / canvas.width;
  const down = Math.max(main.clientHeight - padding - controls.offsetHeight, 1) / canvas.height;
  let scale = Math.min(across, down) * devicePixelRatio;
  // On a dense screen, pixels of unequal sizes are less bad than a much smaller picture.
  if (scale >= 1 && (devicePixelRatio < 2 || Math.floor(scale) > 0.85 * scale)) scale = Math.floor(scale);
  canvas.classList.toggle("shrunk", scale < 1);
  canvas.style.width = (canvas.width * scale) / devicePixelRatio + "px";
  canvas.style.height = (canvas.height * scale) / devicePixelRatio + "px";
  controls.style.setProperty("--picture-width", canvas.style.width);
}

function layOutChapters() {
  const starts = [...new Set([0, ...chapters.map(([first]) => first).filter((first) => first < last)])];
  starts.forEach((first, number) => {
    const segment = byId("track").appendChild(document.createElement("span"));
    segment.style.setProperty("--from", first / (last || 1));
    segment.style.setProperty("--to", (starts[number + 1] ?? (last || 1)) / (last || 1));
  });
  chapterMenu.append(...chapters.map(([first, title], number) => new Option(title ? `${number + 1}. ${title}` : `Part ${number + 1}`, first)));
  byId("chapter-menu").hidden = chapters.length < 2;
}

const toggle = () => setPlaying(!playing);
const KEYS = {
  " ": toggle, k: toggle,
  ArrowLeft: () => step(-1), ",": () => step(-1), ArrowRight: () => step(1), ".": () => step(1),
  "[": () => skipChapter(-1), PageUp: () => skipChapter(-1), "]": () => skipChapter(1), PageDown: () => skipChapter(1),
  "-": () => changeSpeed(-1), "+": () => changeSpeed(1), "=": () => changeSpeed(1),
  Escape: () => parent.postMessage("lifeanim: escape", "*"), // so that a gallery can close the film
  Home: () => seek(0), End: () => (setPlaying(false), seek(last)),
};
addEventListener("keydown", (event) => {
  const pressesControl = event.key === " " && event.target.matches("button, select");
  const altGr = event.ctrlKey && event.altKey; // which types [ and ] on many keyboards
  if (!KEYS[event.key] || pressesControl || event.metaKey || ((event.ctrlKey || event.altKey) && !altGr)) return;
  if (event.key !== "Escape") event.preventDefault();
  KEYS[event.key]();
});
// After a click on a button, Space should still play and pause.
for (const button of document.querySelectorAll("button")) button.onpointerup = () => setTimeout(() => button.blur());

let dragging = false;
scrubber.onpointerdown = () => (dragging = true);
for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => (dragging = false));
scrubber.oninput = () => seek(Number(scrubber.value));
chapterMenu.onchange = () => seek(Number(chapterMenu.value));
canvas.onclick = byId("play").onclick = toggle;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
addEventListener("resize", fit);

scrubber.max = last;
layOutChapters();
fit();
seek(0);
setPlaying(last > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
