// A set of features: a layer's own channels, or a dictionary on them.
//
// A tensor is one position's flat output of a stage. Python says where in it each place of the real
// board lies, with either side to move, so nothing here knows of layouts or of the mover's frame.
class Layer {
  static async open(data, runtime) {
    const layer = Object.assign(new Layer(), data);
    layer.features = await unpackJson(data.features);
    if (data.dictionary) {
      layer.encode = await runtime.open(data.dictionary.graph);
      layer.directions = new Float32Array(await unpack(data.dictionary.directions));
    }
    return layer;
  }

  has(feature) {
    return Number.isInteger(feature) && feature >= 0 && feature < this.features.length;
  }

  // Whether its places are the board's squares.
  get isOnSquares() {
    return this.shares.length === 64;
  }

  get seesWholeBoard() {
    return this.shares.length === 1;
  }

  // The silence of a feature on all squares.
  everywhere(feature) {
    return { layer: this.name, feature, square: null };
  }

  // A list of {place, feature, value}.
  async firings(tensor, turn) {
    const channels = this.offsets[turn].flatMap((offset, place) =>
      Array.from({ length: this.width }, (_, feature) => {
        return { place, feature, value: tensor[offset + feature * this.step] };
      }),
    );
    return this.dictionary ? this.sparseFirings(channels) : channels;
  }

  async sparseFirings(channels) {
    const places = this.shares.length;
    const data = Float32Array.from(channels, ({ value }) => value);
    const [features, values] = await this.encode({
      activations: { data, dims: [places, this.width] },
    });
    // A feature may be chosen twice for a place, and then has the sum of both.
    const found = new Map();
    values.forEach((value, at) => {
      const place = Math.floor((at * places) / values.length);
      const feature = Number(features[at]);
      const key = feature * places + place;
      found.set(key, { place, feature, value: value + (found.get(key)?.value ?? 0) });
    });
    return [...found.values()];
  }

  // A copy of the tensor, less each firing's value times its direction. That leaves a channel at 0.
  without(tensor, turn, firings) {
    const edited = tensor.slice();
    for (const { place, feature, value } of firings) {
      const offset = this.offsets[turn][place];
      if (!this.dictionary) {
        edited[offset + feature * this.step] = 0;
        continue;
      }
      for (let channel = 0; channel < this.width; channel++) {
        edited[offset + channel * this.step] -=
          value * this.directions[feature * this.width + channel];
      }
    }
    return edited;
  }

  // One feature's firings, spread over the 64 squares that they see.
  map(firings) {
    const heat = new Array(64).fill(0);
    for (const { place, value } of firings) {
      for (const [square, share] of this.shares[place]) heat[square] += value * share;
    }
    return heat;
  }

  // A name holds only of firings above the feature's threshold.
  words(feature, value = Infinity) {
    const { name, threshold } = this.features[feature];
    if (!name) return "unexplained";
    return value > threshold ? name : `faintly: ${name}`;
  }

  link(feature, text) {
    const href = this.features[feature].page;
    return href ? Page.element("a", { href }, text) : Page.element("span", {}, text);
  }
}
