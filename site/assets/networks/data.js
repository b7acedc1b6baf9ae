// A network's features, as report/networks/scripts.py writes them, and the ways to pick among them.
const NetworkData = {
  ROOT: new URL("../..", document.currentScript.src).href,
  folder: document.currentScript.dataset.folder,
  loading: {},
  packed: {},
  given: {},

  give(name, packed) {
    this.packed[name] = packed;
  },

  async open(name) {
    return (this.given[name] = await unpackJson(this.packed[name]));
  },

  load(name) {
    return (this.loading[name] ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${this.ROOT}${this.folder}/data/${name}.js`;
      script.onload = () => resolve(this.open(name));
      script.onerror = () => {
        delete this.loading[name];
        reject(new Error(`The file ${this.folder}/data/${name}.js is missing from this site.`));
      };
      document.head.append(script);
    }));
  },

  // The index comes with the finest first, and sorting is stable.
  ORDERS: {
    finest: () => 0,
    score: (a, b) => Boolean(b.sentence) - Boolean(a.sentence) || b.f1 - a.f1,
    often: (a, b) => b.fires - a.fires,
    number: (a, b, { layers }) => layers[a.layer].number - layers[b.layer].number || a.index - b.index,
  },

  KINDS: {
    all: () => true,
    sentence: (feature) => feature.sentence,
    rules: (feature) => feature.rules,
    detector: (feature) => feature.detects,
    concept: (feature) => feature.concept,
    unexplained: (feature) => !feature.sentence,
  },

  // `list` is URLSearchParams with `in` (a layer), `show`, `words` and `sort`, all optional.
  select(index, list) {
    const pick = (table, key) => table[Object.hasOwn(table, list.get(key)) ? list.get(key) : Object.keys(table)[0]];
    const [kind, order, layer] = [pick(this.KINDS, "show"), pick(this.ORDERS, "sort"), list.get("in")];
    const words = this.plain(list.get("words") ?? "").split(/\s+/).filter(Boolean);
    const mentions = (feature) => {
      feature.text ??= ` ${this.plain([feature.sentence ?? "unexplained", feature.detects, feature.concept].join(" "))}`;
      return words.every((word) => feature.text.includes(` ${word}`));
    };
    return index.features
      .filter((feature) => (!layer || feature.layer === layer) && kind(feature) && (!words.length || mentions(feature)))
      .sort((a, b) => order(a, b, index));
  },

  plain: (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace("center", "centre").replace(/[(),“”]/g, " "),

  address(feature, list) {
    const keys = new URLSearchParams({ layer: feature.layer, feature: feature.index });
    for (const key of ["in", "show", "words", "sort"]) if (list.get(key)) keys.set(key, list.get(key));
    return `${this.ROOT}${this.folder}/feature.html#${keys}`;
  },

  // A board that opens in the explorer. `more` goes to LitBoard.draw.
  board(feature, number, more) {
    const [fen, earlier, moves] = this.given.positions[number];
    const keys = { fen: earlier, moves, model: this.given.index.model, layer: feature.layer, feature: feature.index };
    const link = element("a", { href: `${this.ROOT}explorer.html#${new URLSearchParams(keys)}`, title: "Open in the explorer" });
    link.append(LitBoard.draw({ fen, last: moves.at(-1), ...more }));
    return link;
  },

  example(feature, [number, square, , , lit, arrows]) {
    return this.board(feature, number, { square, lit, arrows });
  },
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function percent(share) {
  if (share > 0 && share < 0.01) return `${Number((100 * share).toPrecision(1))}%`;
  return `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);
