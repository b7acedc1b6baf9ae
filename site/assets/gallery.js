// Sorts and filters a gallery's cards by their data attributes.
for (const form of document.querySelectorAll("form.controls")) {
  const gallery = form.nextElementSibling;
  const cards = [...gallery.children];
  const { sort, label, piece, score, motif, shown } = form.elements;

  const wanted = ({ dataset: card }) =>
    (label.value === "" || (label.value === "any" ? card.label !== "" : card.label === label.value)) &&
    card.pieces.includes(piece.value) &&
    Number(card.rule) >= Number(score.value) &&
    (!motif.checked || card.motif === "1");

  const update = () => {
    const [key, direction] = sort.value.split(" ");
    const order = (a, b) => direction * (a.dataset[key] - b.dataset[key]);
    for (const card of cards) card.hidden = !wanted(card);
    gallery.replaceChildren(...[...cards].sort(order));
    shown.value = `${cards.filter(wanted).length} of ${cards.length} features`;
  };
  form.addEventListener("input", update);
  window.addEventListener("pageshow", update);
}
