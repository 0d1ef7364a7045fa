"use strict";
const byId = (id) => document.getElementById(id);
const grid = byId("cards"), viewer = byId("viewer"), stage = byId("stage"), details = byId("details");
const cards = [...grid.children];
const detailsOf = (card) => card.querySelector("template").content;
const shownCards = () => [...grid.children].filter((card) => !card.hidden);

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/), kind = byId("kind").value;
  for (const card of cards) {
    const text = card.dataset.words.toLowerCase();
    card.hidden = (kind !== "" && card.dataset.kind !== kind) || !words.every((word) => text.includes(word));
  }
  const shown = shownCards().length;
  byId("shown").value = shown < cards.length ? `${shown} of ${cards.length}` : "";
}

function sort() {
  const key = byId("sort").value, names = new Intl.Collator("en", { numeric: true });
  const order = key === "name"
    ? (a, b) => names.compare(a.dataset.name, b.dataset.name)
    : (a, b) => (b.dataset[key] ?? -1) - (a.dataset[key] ?? -1);
  for (const card of [...cards].sort(order)) grid.append(card);
}

// Enlarged, cells stay sharp. Reduced, they must be smoothed, or lone ones would vanish.
function sharpen({ target }) {
  const width = target.naturalWidth ?? target.videoWidth, height = target.naturalHeight ?? target.videoHeight;
  const scale = Math.min(target.clientWidth / width, target.clientHeight / height) * devicePixelRatio;
  target.classList.toggle("crisp", scale >= 2);
}

function player(kind, address) {
  const element = document.createElement(kind);
  if (kind === "video") Object.assign(element, { muted: true, loop: true, autoplay: true, playsInline: true });
  element.src = address;
  return element;
}

function preview(card, playing) {
  const screen = card.querySelector(".screen"), film = detailsOf(card).querySelector("[data-moves]");
  if (!playing) screen.children[1]?.remove();
  else if (film && !screen.children[1]) screen.append(player(film.dataset.player, film.getAttribute("href")));
}

// Only what is on the screen plays, so a long page costs no more than a short one.
const onScreen = new IntersectionObserver((changes) => {
  for (const change of changes) preview(change.target, change.isIntersecting);
});

function playAll() {
  onScreen.disconnect();
  for (const card of cards) byId("play-all").checked ? onScreen.observe(card) : preview(card, false);
}

let viewed = null;

function view(card) {
  if (!card) return;
  viewed = card;
  details.replaceChildren(detailsOf(card).cloneNode(true));
  if (!viewer.open) viewer.showModal();
  const file = details.querySelector("[data-moves]") ?? details.querySelector("[data-player=img]");
  if (file) play(file);
  else stage.replaceChildren(player("img", card.querySelector("img").src));
}

function play(file) {
  details.querySelector(".playing")?.classList.remove("playing");
  file.classList.add("playing");
  stage.replaceChildren(Object.assign(player(file.dataset.player, file.href), { controls: true }));
}

function step(by) {
  const shown = shownCards();
  view(shown[shown.indexOf(viewed) + by]);
}

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
const linkedCard = (hash) => cards.find((card) => `#${encodeURIComponent(card.id)}` === hash.replaceAll("+", "%2B"));

for (const card of cards) {
  card.onpointerenter = card.onpointerleave = (event) => {
    if (!byId("play-all").checked) preview(card, event.type === "pointerenter");
  };
  card.onclick = (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    view(card);
  };
}
for (const mark of document.querySelectorAll("figure a")) {
  mark.onclick = (event) => {
    event.preventDefault();
    view(linkedCard(mark.getAttribute("href")));
  };
}
// A file that is already playing, or that cannot play, opens as any link does.
details.onclick = (event) => {
  const file = event.target.closest("[data-player=img], [data-player=video]");
  if (file && !file.matches(".playing") && isPlainClick(event)) {
    event.preventDefault();
    play(file);
  } else if (event.target.matches(".copy")) {
    const command = details.querySelector("pre");
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent).then(() => (event.target.textContent = "Copied"));
  }
};
viewer.onclick = (event) => event.target === viewer && viewer.close();
viewer.onclose = () => viewer.open || stage.replaceChildren();
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && viewer.open && !event.target.matches("video")) step(by);
};
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = () => viewer.close();
byId("search").oninput = byId("kind").onchange = filter;
byId("sort").onchange = sort;
byId("play-all").onchange = playAll;
for (const type of ["load", "loadedmetadata"]) stage.addEventListener(type, sharpen, true);
if (byId("sort").value) sort();
view(linkedCard(location.hash));
