// The address holds the page's state: ?search=...&kind=...&sort=... for the cards, and #job-NAME for the viewer.

const byId = (id) => document.getElementById(id);
const grid = byId("cards"), viewer = byId("viewer"), stage = byId("stage"), details = byId("details");
const jobs = [...grid.children].map((card) => ({
  card,
  name: card.querySelector("h2").textContent,
  fields: JSON.parse(card.dataset.fields),
  words: `${card.dataset.words} ${card.querySelector("a").textContent}`.toLowerCase().replace(/(\d),(?=\d)/g, "$1"),
}));
const fieldNames = [...new Set(jobs.flatMap((job) => Object.keys(job.fields)))];
const defaults = { search: "", kind: "", sort: byId("sort").querySelector("[selected]")?.value ?? "" };
const shownCards = () => [...grid.children].filter((card) => !card.hidden);
const isUnmodified = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

// The cards

let sortedBy = "";

function arrangeCards() {
  const matches = searchFor(byId("search").value, fieldNames), kind = byId("kind").value, key = byId("sort").value;
  for (const job of jobs) job.card.hidden = (kind !== "" && job.fields.kind !== kind) || !matches(job);
  const shown = shownCards().length;
  byId("shown").value = shown < jobs.length ? `${shown} of ${jobs.length}` : "";
  byId("nothing").hidden = shown > 0;
  if (key === sortedBy) return; // moving a card would take the focus from it
  sortedBy = key;
  const names = new Intl.Collator("en", { numeric: true });
  const order = key === "name"
    ? (a, b) => names.compare(a.name, b.name)
    : (a, b) => (b.fields[key] ?? -1) - (a.fields[key] ?? -1);
  for (const job of [...jobs].sort(order)) grid.append(job.card);
}

function controlsChanged() {
  arrangeCards();
  const address = new URL(location);
  const changed = Object.keys(defaults).filter((id) => byId(id).value !== defaults[id]);
  address.search = new URLSearchParams(changed.map((id) => [id, byId(id).value]));
  history.replaceState(history.state, "", address);
}

// Only what is on the screen plays, so a long page costs no more than a short one.
const onScreen = new IntersectionObserver((changes) => {
  for (const change of changes) preview(change.target, change.isIntersecting);
});

function playAll() {
  onScreen.disconnect();
  for (const { card } of jobs) byId("play-all").checked ? onScreen.observe(card) : preview(card, false);
}

// The viewer

let viewed = null, chosenFormat = null, opener = null;

const hashOf = (card) => `#${encodeURIComponent(card.id)}`;
const cardAt = (hash) => [...document.querySelectorAll("article")].find((card) => hashOf(card) === hash.replaceAll("+", "%2B"));

// Opening adds one step to the history, so that Back closes the viewer however many films were seen in it.
function openViewer(card, link) {
  opener = link;
  history.pushState({ opened: true }, "", hashOf(card));
  view(card);
}

function closeViewer() {
  if (history.state?.opened) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  view(null);
}

function step(by) {
  const shown = shownCards(), card = shown.includes(viewed) && shown[shown.indexOf(viewed) + by];
  if (!card) return;
  opener = null;
  history.replaceState(history.state, "", hashOf(card));
  view(card);
}

// Shows a card in the viewer, or with none closes it and leaves the focus where the reader has got to.
function view(card) {
  const before = viewed;
  if ((viewed = card ?? null) === before) return;
  if (!card) {
    viewer.close();
    stage.replaceChildren();
    // Later, since going back restores the old focus and scroll.
    return setTimeout(() => (opener ?? before.querySelector("a"))?.focus());
  }
  const focused = details.contains(document.activeElement) && document.activeElement.dataset.key;
  details.replaceChildren(card.querySelector("template").content.cloneNode(true));
  if (!viewer.open) viewer.showModal();
  const shown = shownCards(), place = shown.indexOf(card);
  byId("place").value = place < 0 ? "" : `${place + 1} of ${shown.length}`;
  byId("previous").ariaDisabled = place <= 0;
  byId("next").ariaDisabled = place < 0 || place === shown.length - 1;
  for (const look of ["class", "style"]) stage.setAttribute(look, card.querySelector(".screen").getAttribute(look) ?? "");
  const formats = [...details.querySelectorAll("[data-player]")];
  const format = formats.find((one) => one.dataset.key === chosenFormat) ?? details.querySelector("[data-moves]") ?? formats[0];
  if (format) play(format);
  else stage.replaceChildren(card.querySelector(".screen > *").cloneNode(true));
  if (!viewer.contains(document.activeElement)) (details.querySelector(`[data-key="${focused}"]`) ?? byId("next")).focus();
}

function play(format) {
  for (const button of format.parentElement.children) button.ariaPressed = button === format;
  stage.replaceChildren(Object.assign(player(format.dataset.player, format.dataset.src), { controls: true }));
}

function copyCommand(button) {
  const command = details.querySelector("pre");
  getSelection().selectAllChildren(command);
  navigator.clipboard?.writeText(command.textContent).then(() => (button.textContent = "Copied"));
}

function followAddress() {
  const given = new URLSearchParams(location.search);
  for (const [id, value] of Object.entries(defaults)) {
    byId(id).value = given.get(id) ?? value;
    if (byId(id).selectedIndex < 0) byId(id).value = value;
  }
  arrangeCards();
  view(cardAt(location.hash));
}

// Input. Listeners, unlike `onclick`, cannot cancel a click by returning false.

const on = (target, type, listener) => target.addEventListener(type, listener);

for (const { card } of jobs) {
  for (const type of ["pointerenter", "pointerleave"]) {
    on(card, type, (event) => {
      if (event.pointerType === "mouse" && !byId("play-all").checked) preview(card, type === "pointerenter");
    });
  }
}
on(document, "click", (event) => {
  const link = event.target.closest("article a, a[href^='#job-']");
  if (!link || !isUnmodified(event)) return;
  event.preventDefault();
  openViewer(link.closest("article") ?? cardAt(link.hash), link);
});
on(details, "click", ({ target }) => {
  if (target.matches(".copy")) copyCommand(target);
  if (!target.matches("[data-player]")) return;
  chosenFormat = target.dataset.key;
  play(target);
});
// A selection that is dragged out of the viewer also ends in a click on its backdrop.
let pressed = null;
on(viewer, "pointerdown", ({ target }) => (pressed = target));
on(viewer, "click", ({ target }) => target === viewer && pressed === viewer && closeViewer());
on(viewer, "close", () => viewed && !viewer.open && closeViewer()); // by Escape
on(document, "keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && viewer.open && isUnmodified(event) && !event.target.matches("video")) step(by);
});
on(byId("previous"), "click", () => step(-1));
on(byId("next"), "click", () => step(1));
on(byId("close"), "click", closeViewer);
on(byId("search"), "input", controlsChanged);
for (const id of ["kind", "sort"]) on(byId(id), "change", controlsChanged);
on(byId("clear"), "click", () => {
  byId("search").value = byId("kind").value = "";
  controlsChanged();
  byId("search").focus();
});
on(byId("play-all"), "change", playAll);
on(window, "popstate", followAddress);
followAddress();
