// Shows pictures and films with sharp cells.

// A picture gives up at most this much of its size to have a whole number of screen pixels to each of its own.
const LEAST_FILL = 0.72;

function player(kind, address) {
  const element = document.createElement(kind);
  if (kind === "video") Object.assign(element, { muted: true, loop: true, autoplay: true, playsInline: true });
  if (kind === "iframe") Object.assign(element, { title: "The film, with its controls", sandbox: "allow-scripts" });
  element.src = address;
  return element;
}

// Enlarged, cells stay sharp. Reduced, they must be smoothed, or lone ones would vanish.
function fit(picture) {
  const width = picture.naturalWidth ?? picture.videoWidth, height = picture.naturalHeight ?? picture.videoHeight;
  const screen = picture.parentElement;
  if (!width || !screen?.clientWidth) return;
  const most = Math.min(screen.clientWidth / width, screen.clientHeight / height) * devicePixelRatio;
  const whole = most >= 1 ? Math.floor(most) : 1 / Math.ceil(1 / most);
  const scale = whole >= LEAST_FILL * most ? whole : most;
  picture.style.width = `${(width * scale) / devicePixelRatio}px`;
  picture.style.height = `${(height * scale) / devicePixelRatio}px`;
  picture.classList.toggle("crisp", scale >= 1);
}

const resized = new ResizeObserver((changes) => changes.forEach(({ target }) => [...target.children].forEach(fit)));

function keepFitted({ target }) {
  if (!target.parentElement?.matches(".screen")) return;
  fit(target);
  resized.observe(target.parentElement);
}

for (const type of ["load", "loadedmetadata"]) document.addEventListener(type, keepFitted, true);
for (const image of document.images) if (image.naturalWidth) keepFitted({ target: image });

// Plays a card's film over its thumbnail, or stops it.
function preview(card, playing) {
  const screen = card.querySelector(".screen");
  const film = card.querySelector("template").content.querySelector("[data-moves]");
  if (!playing) screen.children[1]?.remove();
  else if (film && !screen.children[1]) screen.append(player(film.dataset.player, film.dataset.src));
}
