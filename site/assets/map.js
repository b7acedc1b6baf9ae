// The map of positions: a dot for each, and the board of the one nearest to the pointer.
(() => {
  const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b3fbf", "#b8a900", "#8c510a"];
  const UNNAMED = "#9995";
  const { names, points } = window.atlasData.map;
  const { colour, caption } = document.getElementById("map").elements;
  const svg = document.getElementById("dots");
  const circle = (x, y, r) => {
    const made = svg.appendChild(document.createElementNS(svg.namespaceURI, "circle"));
    for (const [key, value] of Object.entries({ cx: 100 * x, cy: 100 * y, r })) made.setAttribute(key, value);
    return made;
  };
  const dots = points.map(([x, y]) => circle(x, y, 0.55));
  const ring = circle(0, 0, 1.3);
  ring.classList.add("ring");

  function paint() {
    const kinds = names[colour.value];
    const column = colour.value === "structure" ? 2 : 3;
    const fill = (kind) => (column === 2 && kind === kinds.length - 1 ? UNNAMED : COLOURS[kind]);
    dots.forEach((dot, at) => (dot.style.fill = fill(points[at][column])));
    const entries = kinds.map((name, kind) => {
      const entry = Object.assign(document.createElement("li"), { textContent: name });
      entry.style.setProperty("--colour", fill(kind));
      return entry;
    });
    document.getElementById("legend").replaceChildren(...entries);
  }

  function show([x, y, structure, phase, placement, game]) {
    const board = Boards.draw(Boards.fromPlacement(placement), { tag: "a" });
    board.href = `explorer.html#fen=${placement}`;
    document.getElementById("pointed").replaceChildren(board);
    caption.value = `${game}. ${names.phase[phase]}; structure: ${names.structure[structure]}`;
    ring.setAttribute("cx", 100 * x);
    ring.setAttribute("cy", 100 * y);
    return board;
  }

  function nearest({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distance = (point) => Math.hypot(100 * point[0] - x, 100 * point[1] - y);
    return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }

  svg.addEventListener("pointermove", (event) => show(nearest(event)));
  // A finger cannot point without clicking, so a tap only shows the board.
  svg.addEventListener("pointerup", (event) => {
    const board = show(nearest(event));
    if (event.pointerType === "mouse" && event.button === 0) board.click();
  });
  colour.addEventListener("input", paint);
  paint();
  show(points[0]);
})();
