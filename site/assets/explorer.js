// The explorer page. All that it shows follows from `state`, which is kept in the address.
const explorer = (() => {
  const HARDEST = 12;
  const MAP_EXPONENT = 2 / 3;
  const form = document.getElementById("explorer");
  const fields = form.elements;
  const firstModel = fields.model.value;
  const state = { text: "", plies: [{ fen: Position.START }], ply: 0, layer: "", feature: null, silenced: [] };
  const models = {};
  const fen = () => state.plies[state.ply].fen;
  const board = () => Boards.fromPlacement(fen().split(" ")[0]);
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  const ground = chessground.Chessground(document.getElementById("board"), {
    autoCastle: false,
    animation: { enabled: false },
    highlight: { lastMove: false },
    draggable: { deleteOnDropOff: true },
    drawable: { enabled: false },
    movable: { events: { after: (from, to) => setFen(Position.afterMove(state.dragged, from, to, ground.getFen())) } },
    events: {
      select: (key) => ((state.dragged = fen()), fields.tool.value !== "move" && put(key)),
      // A piece that is dropped off the board makes no move.
      change: () => setTimeout(() => ground.getFen() !== fen().split(" ")[0] && setPlacement(ground.getFen())),
    },
  });

  function put(key) {
    const changed = board();
    const square = changed.findIndex((_, at) => Boards.squareName(at) === key);
    const tool = fields.tool.value;
    changed[square] = tool === "remove" || changed[square] === tool ? "." : tool;
    setPlacement(Boards.toPlacement(changed));
  }

  const setPlacement = (placement) => setFen(Position.withPlacement(fen(), placement));

  function setFen(text) {
    fields.position.value = text;
    setText(text);
  }

  function setText(text, ply = 0) {
    try {
      state.plies = Position.read(text);
      Object.assign(state, { text, ply: Math.max(0, Math.min(ply, state.plies.length - 1)) });
      fields.fault.value = "";
    } catch (error) {
      fields.fault.value = error.message;
    }
    fields.position.ariaInvalid = String(fields.fault.value !== "");
    update();
  }

  function load(name) {
    models[name] = null;
    const onload = () => {
      const data = window.atlasData[`model-${name}`];
      models[name] = { ...data, network: new Network(data.steps) };
      update();
    };
    document.head.append(element("script", { src: `assets/data/model-${name}.js`, onload }));
  }

  function update() {
    const movable = { color: fields.tool.value === "move" ? "both" : undefined };
    ground.set({ fen: fen(), movable });
    fields.back.disabled = state.ply === 0;
    fields.forward.disabled = state.ply === state.plies.length - 1;
    fields.move.value = state.plies[state.ply].move ?? "";
    const model = models[fields.model.value];
    form.ariaBusy = String(!model);
    if (model === undefined) load(fields.model.value);
    if (!model) return;

    const layer = model.layers.find(({ name }) => name === state.layer) ?? model.layers.at(-1);
    const count = layer.features.length;
    state.layer = layer.name;
    state.silenced = state.silenced.filter((feature) => feature < count);
    if (!(state.feature < count)) state.feature = null;
    fields.layer.replaceChildren(...model.layers.map(({ name }, at) => new Option(at + 1, name, false, name === layer.name)));

    const outputs = model.network.run(board());
    const values = outputs[layer.name];
    const peaks = layer.features.map(() => -Infinity);
    values.forEach((value, at) => (peaks[at % count] = Math.max(peaks[at % count], value)));
    const ranked = [...peaks.keys()].sort((a, b) => peaks[b] - peaks[a]);
    const feature = state.feature ?? ranked[0];
    const silenced = state.silenced.length ? model.network.run(board(), layer.name, state.silenced) : outputs;

    showRebuilt(outputs.probabilities, silenced.probabilities);
    showMap(model, layer, feature, values.filter((_, at) => at % count === feature), peaks[feature]);
    document.getElementById("hardest").replaceChildren(...ranked.slice(0, HARDEST).map((n) => row(layer, n, peaks[n], feature)));
    if (document.activeElement !== fields.feature) fields.feature.value = feature;
    fields.feature.max = count - 1;
    fields.silence.checked = state.silenced.includes(feature);
    fields.restore.hidden = !state.silenced.length;
    fields.restore.textContent = `Restore ${state.silenced.join(", ")}`;
    state.shown = feature;
    writeAddress();
  }

  function likeliest(probabilities) {
    return Array.from({ length: 64 }, (_, square) => {
      const own = probabilities.subarray(12 * square, 12 * square + 12);
      const highest = Math.max(...own);
      return highest > 0.5 ? Boards.PIECES[own.indexOf(highest)] : ".";
    });
  }

  function showRebuilt(whole, silenced) {
    const [truth, before, after] = [board(), likeliest(whole), likeliest(silenced)];
    const wrong = [...truth.keys()].filter((square) => after[square] !== truth[square]);
    const marks = Object.fromEntries(wrong.map((square) => [square, "wrong"]));
    document.getElementById("rebuilt").replaceChildren(Boards.draw(after, { marks }));
    const spell = (source, squares) => squares.filter((s) => source[s] !== ".").map((s) => source[s] + Boards.squareName(s)).join(" ");
    const sentences = [wrong.length ? `${wrong.length} of the squares ${wrong.length > 1 ? "are" : "is"} wrong.` : "Every square is right."];
    if (state.silenced.length) {
      const changed = [...truth.keys()].filter((square) => after[square] !== before[square]);
      const falls = whole.map((probability, at) => probability - silenced[at]);
      const most = falls.indexOf(Math.max(...falls));
      const weakened = Boards.PIECES[most % 12] + Boards.squareName(Math.floor(most / 12));
      sentences.push(`Silencing loses ${spell(before, changed) || "no piece"}${spell(after, changed) && ` and adds ${spell(after, changed)}`}.`);
      if (falls[most] > 0.005) sentences.push(`${weakened} falls most, from ${whole[most].toFixed(2)} to ${silenced[most].toFixed(2)}.`);
    }
    fields.verdict.value = sentences.join(" ");
  }

  function showMap(model, layer, feature, values, peak) {
    const [ranks, files] = layer.window;
    const [sums, holders] = [new Array(64).fill(0), new Array(64).fill(0)];
    values.forEach((value, place) => {
      const corner = 8 * Math.floor(place / (9 - files)) + (place % (9 - files));
      for (let at = 0; at < ranks * files; at++) {
        const square = corner + 8 * Math.floor(at / files) + (at % files);
        sums[square] += value;
        holders[square] += 1;
      }
    });
    let heat = sums.map((sum, square) => sum * holders[square] ** -MAP_EXPONENT);
    if (values.length === 1) {
      // A feature that sees the whole board has no places, so each piece is taken away in turn.
      const without = (square) => model.network.run(board().with(square, "."), layer.name, null)[layer.name][feature];
      heat = board().map((symbol, square) => (symbol === "." ? 0 : Math.max(0, peak - without(square))));
    }
    const low = Math.min(0, ...heat);
    const range = Math.max(...heat) - low || 1;
    const colours = heat.map((value) => `rgb(${model.heat[Math.round((63 * (value - low)) / range)]})`);
    document.getElementById("heat").replaceChildren(Boards.draw(board(), { colours }));
    const { concept, threshold } = layer.features[feature];
    const meaning = values.length === 1 ? " It sees the whole board: the redder a piece, the more it falls without it." : "";
    const facts = ` (${concept}) reaches ${peak.toFixed(3)}, and fires above ${threshold.toFixed(3)}.${meaning}`;
    document.getElementById("about").replaceChildren(link(layer, feature), facts);
  }

  const link = (layer, feature) => element("a", { href: `${layer.path}/${feature}.html` }, `Feature ${feature}`);

  function row(layer, feature, peak, shown) {
    const { concept, rule } = layer.features[feature];
    const box = (type, name, checked, ariaLabel) => element("input", { type, name, checked, ariaLabel, value: feature });
    const cells = [
      link(layer, feature),
      peak.toFixed(3),
      concept,
      rule,
      box("radio", "mapped", feature === shown, `Show the map of feature ${feature}`),
      box("checkbox", "silent", state.silenced.includes(feature), `Silence feature ${feature}`),
    ];
    return element("tr", {}, ...cells.map((cell, at) => element("td", { className: at === 1 ? "number" : "" }, cell)));
  }

  function writeAddress() {
    const game = state.plies.length > 1 ? { pgn: state.text, ply: state.ply } : {};
    const silenced = state.silenced.length ? { silenced: state.silenced } : {};
    const feature = state.feature === null ? {} : { feature: state.feature };
    const values = { fen: fen(), model: fields.model.value, layer: state.layer, ...feature, ...silenced, ...game };
    history.replaceState(null, "", `#${new URLSearchParams(values).toString().replaceAll("%2F", "/")}`);
  }

  function readAddress() {
    const given = new URLSearchParams(location.hash.slice(1) || location.search);
    const numbers = (key) => (given.get(key) ?? "").match(/\d+/g)?.map(Number) ?? [];
    fields.model.value = given.get("model");
    fields.model.value ||= firstModel;
    Object.assign(state, { layer: given.get("layer"), feature: numbers("feature")[0] ?? null, silenced: numbers("silenced") });
    fields.position.value = given.get("pgn") ?? given.get("fen") ?? Position.START;
    setText(fields.position.value, numbers("ply")[0]);
  }

  const silence = (feature, on) => (state.silenced = [...state.silenced.filter((n) => n !== feature), ...(on ? [feature] : [])]);
  const step = (by) => state.plies[state.ply + by] && (state.ply += by);
  const afresh = () => Object.assign(state, { feature: null, silenced: [] });
  const inputs = {
    model: afresh,
    layer: ({ value }) => (afresh().layer = value),
    feature: ({ value }) => (state.feature = /^\d+$/.test(value) ? Number(value) : null),
    mapped: ({ value }) => (state.feature = Number(value)),
    silent: ({ value, checked }) => silence(Number(value), checked),
    silence: ({ checked }) => silence((state.feature = state.shown), checked),
    tool: () => ground.selectSquare(null),
  };
  const buttons = {
    back: () => step(-1),
    forward: () => step(1),
    start: () => setFen(Position.START),
    empty: () => setPlacement("8/8/8/8/8/8/8/8"),
    restore: () => (state.silenced = []),
  };
  form.addEventListener("input", ({ target }) => {
    if (target.name === "position") return setText(target.value);
    inputs[target.name](target);
    update();
  });
  form.addEventListener("click", ({ target }) => target.type === "button" && (buttons[target.name](), update()));
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !target.matches("input, select, textarea")) (step(by), update());
  });
  window.addEventListener("hashchange", readAddress);
  // Chessground remembers where the board is, and messages or a late style sheet may move it.
  form.addEventListener("pointerdown", () => ground.state.dom.bounds.clear(), true);
  readAddress();

  return { outputs: () => models[fields.model.value].network.run(board(), state.layer, state.silenced) };
})();
