// The dataset's text only ever goes into the page as text nodes and as properties.
const byId = (id) => document.getElementById(id);
const { cards, filters, layers } = JSON.parse(byId("data").textContent);
const FIRST_CARDS = 12;
const shown = new Set(["skeleton", "boxes"]);
const spaced = (key) => key.replaceAll("_", " ");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// One card's picture and overlays, at one frame or playing.
class Stage {
  constructor(element, onChange = () => {}) {
    Object.assign(this, { element, onChange, frame: 0, turn: 0, isPlaying: false });
  }

  load(card) {
    Object.assign(this, { card, frame: 0, turn: this.turn + 1, isPlaying: false });
    this.element.style.aspectRatio = card.size.join("/");
    this.element.replaceChildren(...this.pictures(0, "lazy"));
    this.onChange();
  }

  pictures(frame, loading) {
    const wanted = layers.filter(({ name }) => shown.has(name) && this.card.layers.includes(name));
    return [{ name: "picture", file: "picture.jpg", z: 0 }, ...wanted].map(({ name, file, z }) => {
      const src = `${this.card.folder}/${frame}.${file}`;
      return make("img", { loading, src, alt: "", className: name, style: `z-index: ${z}` });
    });
  }

  // Changes all the layers at once, so that labels never lag behind their picture.
  async show(frame) {
    const turn = ++this.turn;
    const pictures = this.pictures(frame, "eager");
    const due = new Promise((resolve) => setTimeout(resolve, 1000 / (this.card.rate ?? 1)));
    this.frame = frame;
    await Promise.allSettled(pictures.map((picture) => picture.decode()));
    if (turn !== this.turn) return;
    this.element.replaceChildren(...pictures);
    this.onChange();
    await due;
    if (this.isPlaying && turn === this.turn) this.show((frame + 1) % this.card.frames);
  }

  play() {
    this.isPlaying = this.card.frames > 1;
    this.show(this.frame);
  }

  pause(frame = this.frame) {
    this.isPlaying = false;
    this.show(frame);
  }
}

// The gallery

const tiles = cards.map((card) => {
  const stage = new Stage(make("button", { className: "stage", ariaLabel: `Open ${card.title}` }));
  const notes = ["split", "camera", "light"].map((key) => card.attributes[key]).filter(Boolean);
  const caption = [make("b", {}, card.title), make("span", {}, notes.join(" · "))];
  const figure = make("figure", {}, stage.element, make("figcaption", {}, ...caption));
  if (card.frames > 1) {
    figure.append(make("span", { className: "badge" }, `▶ ${card.frames} frames`));
    figure.onmouseenter = () => stage.play();
    figure.onmouseleave = () => stage.pause(0);
  }
  stage.element.onclick = () => open(card);
  return { card, stage, figure };
});
let matching = cards;
let limit = FIRST_CARDS;

function refresh() {
  const tests = (scope) => filters.filter((f) => f.scope === scope && f.isSet());
  const [ofView, ofObject] = [tests("view"), tests("object")];
  const meets = (chosen) => ({ attributes }) => chosen.every((f) => f.accepts(attributes[f.key]));
  matching = cards
    .filter(meets(ofView))
    .filter((card) => !ofObject.length || card.objects.some(meets(ofObject)));
  const visible = tiles.filter(({ card }) => matching.includes(card)).slice(0, limit);
  for (const { card, stage } of visible) stage.load(card);
  byId("cards").replaceChildren(...visible.map(({ figure }) => figure));
  byId("count").textContent = `${matching.length} of ${cards.length}`;
  byId("clear").hidden = !ofView.length && !ofObject.length;
  byId("none").hidden = matching.length > 0;
  byId("all").hidden = matching.length <= limit;
  byId("all").textContent = `Show all ${matching.length}`;
}

function choiceInputs(filter) {
  const options = ["any", ...filter.choices].map((choice) => make("option", {}, choice));
  const select = make("select", { name: `${filter.scope}:${filter.key}` }, ...options);
  filter.isSet = () => select.selectedIndex > 0;
  filter.accepts = (value) => String(value) === filter.choices[select.selectedIndex - 1];
  return [select];
}

function rangeInputs(filter) {
  const [low, high] = ["from", "to"].map((end, place) => {
    const name = `${filter.scope}:${filter.key}:${end}`;
    const placeholder = Number(filter.range[place].toPrecision(3));
    return make("input", { type: "number", step: "any", name, placeholder, ariaLabel: end });
  });
  filter.isSet = () => low.value !== "" || high.value !== "";
  filter.accepts = (value) =>
    value !== undefined && !(value < low.valueAsNumber || value > high.valueAsNumber);
  return [low, high];
}

for (const filter of filters) {
  const inputs = filter.choices ? choiceInputs(filter) : rangeInputs(filter);
  const label = make("label", {}, spaced(filter.key), make("span", {}, ...inputs));
  byId(`${filter.first ? "first" : filter.scope}-filters`).append(label);
}
byId("filters").hidden = !filters.length;
byId("filters").oninput = refresh;
byId("filters").onreset = () => setTimeout(refresh);
byId("filters").onsubmit = (event) => event.preventDefault();
byId("all").onclick = () => {
  limit = Infinity;
  refresh();
};

for (const { name, title } of layers) {
  const buttons = [...document.querySelectorAll(".switches")].map((group) =>
    group.appendChild(make("button", { name, ariaPressed: shown.has(name), onclick }, title)),
  );
  function onclick() {
    if (!shown.delete(name)) shown.add(name);
    for (const button of buttons) button.ariaPressed = shown.has(name);
    refresh();
    if (byId("viewer").open) viewer.show(viewer.frame);
  }
}

// The viewer

const viewer = new Stage(byId("stage"), () => {
  byId("play").textContent = viewer.isPlaying ? "Pause" : "Play";
  byId("scrubber").value = viewer.frame;
  byId("position").value = `${viewer.frame + 1} / ${viewer.card.frames}`;
});

function facts(title, attributes) {
  const rows = Object.entries(attributes).map(([key, value]) =>
    make("tr", {}, make("td", {}, spaced(key)), make("td", {}, String(value))),
  );
  return make("details", {}, make("summary", {}, title), make("table", {}, ...rows));
}

function objectFacts(card, { id, box, attributes }) {
  const { category, activity, action, distance } = attributes;
  const metres = typeof distance === "number" && `${distance.toFixed(1)} m`;
  const title = [`${spaced(category)} ${id}`, activity ?? action, metres].filter(Boolean);
  const details = facts(title.join(" · "), attributes);
  details.onmouseenter = () => {
    const [left, top, width, height] = box.map((side, n) => `${(100 * side) / card.size[n % 2]}%`);
    Object.assign(byId("spotlight").style, { left, top, width, height });
    byId("spotlight").hidden = false;
    viewer.pause(0);
  };
  details.onmouseleave = () => (byId("spotlight").hidden = true);
  return details;
}

function open(card) {
  byId("viewer-title").textContent = `${card.title} · ${card.attributes.camera}`;
  byId("source").textContent = card.source;
  byId("viewer").style.setProperty("--shape", card.size[0] / card.size[1]);
  byId("player").hidden = card.frames < 2;
  byId("spotlight").hidden = true;
  byId("scrubber").max = card.frames - 1;
  const objects = card.objects.map((item) => objectFacts(card, item));
  const shot = facts("The shot and the frame", card.attributes);
  byId("facts").replaceChildren(shot, ...objects);
  if (objects.length < 4) (objects[0] ?? shot).open = true;
  if (!byId("viewer").open) byId("viewer").showModal();
  viewer.load(card);
  viewer.play();
}

const step = (by) => open(matching.at((matching.indexOf(viewer.card) + by) % matching.length));
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = () => byId("viewer").close();
byId("play").onclick = () => (viewer.isPlaying ? viewer.pause() : viewer.play());
byId("scrubber").oninput = ({ target }) => viewer.pause(target.valueAsNumber);
byId("viewer").onclose = () => viewer.pause();
byId("viewer").onkeydown = ({ key, target }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && target !== byId("scrubber")) step(by);
};

refresh();
