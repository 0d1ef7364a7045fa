// The address holds the page's state: ?batch=...&search=...&kind=...&sort=... for the cards, and #job-NAME for the viewer.

const byId = (id) => document.getElementById(id);
const grid = byId("cards"), viewer = byId("viewer"), stage = byId("stage"), details = byId("details");
const listed = [...grid.children]; // each batch's heading, and then its cards
const jobs = [];
let batchOfCard;
for (const card of listed) {
  if (card.dataset.batch) batchOfCard = card.dataset.batch;
  else jobs.push({
    card,
    batch: batchOfCard,
    name: card.querySelector("h2").textContent,
    fields: JSON.parse(card.dataset.fields),
    words: plainWords(`${card.dataset.words} ${card.querySelector("a").textContent}`),
  });
}
const fieldNames = [...new Set(jobs.flatMap((job) => Object.keys(job.fields)))];
const controls = ["batch", "search", "kind", "sort"].map(byId);
const newest = listed[0].dataset.batch;
const shownCards = () => [...grid.querySelectorAll("article:not([hidden])")];
const isUnmodified = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

// The cards

const kinds = new Map();
for (const { fields } of jobs) if (fields.kind) kinds.set(fields.kind, (kinds.get(fields.kind) ?? 0) + 1);
for (const [kind] of [...kinds].sort((a, b) => b[1] - a[1])) {
  byId("kind").add(new Option(kind === "unknown" ? "No ending found" : kind[0].toUpperCase() + kind.slice(1), kind));
}
byId("kind").hidden = !kinds.size;
for (const option of [...byId("sort").options].slice(2)) if (!fieldNames.includes(option.value)) option.remove();
for (const name of fieldNames.filter((name) => fieldNames.includes(`${name}_mean`) && name !== "population")) {
  for (const key of [name, `${name}_mean`]) byId("sort").add(new Option(`Highest ${key} first`, key));
}

let sortedBy = "";

function arrangeCards() {
  const [batch, typed, kind, key] = controls.map((control) => control.value);
  const matches = searchFor(typed, fieldNames), filled = new Set();
  for (const job of jobs) {
    job.card.hidden = (batch && job.batch !== batch) || (kind && job.fields.kind !== kind) || !matches(job);
    if (!job.card.hidden) filled.add(job.batch);
  }
  for (const part of document.querySelectorAll("[data-batch]")) {
    const own = part.dataset.batch;
    if (part.parentElement !== grid) part.hidden = own !== (batch || (part.matches(".figures") ? newest : own));
    else part.hidden = byId("batch").hidden || batch || key || (!filled.has(own) && (typed || kind));
  }
  const shown = shownCards().length;
  byId("shown").value = shown < jobs.length ? `${shown} of ${jobs.length}` : "";
  byId("nothing").hidden = shown > 0;
  if (key === sortedBy) return; // moving a card would take the focus from it
  sortedBy = key;
  const names = new Intl.Collator("en", { numeric: true });
  const order = key === "name"
    ? (a, b) => names.compare(a.name, b.name)
    : (a, b) => (b.fields[key] ?? -Infinity) - (a.fields[key] ?? -Infinity) || 0;
  for (const element of key ? [...jobs].sort(order).map((job) => job.card) : listed) grid.append(element);
}

function controlsChanged() {
  arrangeCards();
  if (byId("films").getBoundingClientRect().top < 0) byId("films").scrollIntoView();
  const address = new URL(location);
  address.search = new URLSearchParams(controls.filter(({ value }) => value).map(({ id, value }) => [id, value]));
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
const cardAt = (hash) => [...document.querySelectorAll(".figures:not([hidden]) article"), ...listed, ...document.querySelectorAll(".figures article")].find((card) => card.id && hashOf(card) === hash.replaceAll("+", "%2B"));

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
  const named = (key) => formats.find((one) => one.dataset.key === key);
  const format = named(chosenFormat) ?? named("html") ?? details.querySelector("[data-moves]") ?? formats[0];
  if (format) play(format);
  else stage.replaceChildren(...card.querySelector(".screen").cloneNode(true).children);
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
  for (const control of controls) {
    control.value = given.get(control.id) ?? "";
    if (control.selectedIndex < 0) control.value = "";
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
  const card = link.closest("article") ?? cardAt(link.getAttribute("href"));
  if (card) openViewer(card, link);
});
for (const study of document.querySelectorAll(".study")) {
  on(study, "change", ({ target }) => {
    for (const part of study.querySelectorAll("[data-number]")) part.hidden = +part.dataset.number !== target.selectedIndex;
  });
  // A point's tooltip is the heading of its run.
  on(study, "pointerover", ({ target }) => {
    const link = target.closest("svg a"), card = link && cardAt(link.getAttribute("href"));
    study.title = card?.querySelector("template").content.querySelector("h2").textContent ?? "";
  });
}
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
on(window, "message", ({ source, data }) => {
  if (data === "lifeanim: escape" && source === stage.querySelector("iframe")?.contentWindow) closeViewer();
});
on(document, "keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && viewer.open && isUnmodified(event) && !event.target.matches("video")) step(by);
});
on(byId("previous"), "click", () => step(-1));
on(byId("next"), "click", () => step(1));
on(byId("close"), "click", closeViewer);
on(byId("search"), "input", controlsChanged);
for (const id of ["batch", "kind", "sort"]) on(byId(id), "change", controlsChanged);
on(byId("clear"), "click", () => {
  byId("batch").value = byId("search").value = byId("kind").value = "";
  controlsChanged();
  byId("search").focus();
});
on(byId("play-all"), "change", playAll);
on(window, "popstate", followAddress);
followAddress();
