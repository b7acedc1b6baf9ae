// Sorts and filters a gallery's cards by their data attributes.
for (const form of document.querySelectorAll("form.controls")) {
  const gallery = form.nextElementSibling;
  const cards = [...gallery.children];
  const { sort, piece, active, shown } = form.elements;

  const update = () => {
    const [key, direction] = sort.value.split(" ");
    const ordered = [...cards].sort((a, b) => direction * (a.dataset[key] - b.dataset[key]));
    for (const card of ordered) {
      card.hidden =
        !card.dataset.piece.startsWith(piece.value) || (active.checked && card.dataset.spread == 0);
    }
    gallery.replaceChildren(...ordered);
    shown.value = `${cards.filter((card) => !card.hidden).length} of ${cards.length} features`;
  };
  form.addEventListener("input", update);
  window.addEventListener("pageshow", update);
}
