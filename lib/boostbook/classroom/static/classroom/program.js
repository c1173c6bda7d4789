// The reader's pieces: keeps those that pass, and puts them into the program that the page shows.
"use strict";

{
  const book = window.boostbook;
  const { store } = book;

  /** The code of each saved piece, by its stage. One that has stopped passing is left out. */
  book.pieces = () => {
    const saved = store.namesUnder("piece/").map((stage) => [stage, store.get(`piece/${stage}`)]);
    return Object.fromEntries(saved.filter(([, { code, fails }]) => code && !fails).map(([stage, { code }]) => [stage, code]));
  };

  /** Takes note of what a run found out. `sent` are the pieces that it began with. */
  book.keepPieces = (sent, { pieces, failing }) => {
    const changed = Object.keys(pieces).filter((stage) => pieces[stage] !== sent[stage]);
    for (const stage of failing) store.set(`piece/${stage}`, { code: sent[stage], fails: true });
    for (const stage of changed) store.set(`piece/${stage}`, { code: pieces[stage] });
  };

  function setUp(panel) {
    const parts = [...panel.querySelectorAll(".bb-whole > div")];
    const books = parts.map((part) => part.querySelector("pre").cloneNode(true));
    const owners = panel.querySelectorAll(".bb-owners [data-piece]");

    function draw() {
      const pieces = book.pieces();
      for (const owner of owners) {
        const isYours = owner.dataset.piece in pieces;
        const word = document.createElement(isYours ? "b" : "span");
        word.textContent = isYours ? "your" : "the book's";
        owner.firstChild.replaceChildren(word);
      }
      parts.forEach((part, index) => {
        const { piece, title } = part.dataset;
        const shown = piece in pieces ? [`# Your ${title}\n${pieces[piece]}`] : books[index].cloneNode(true).childNodes;
        part.querySelector("pre").replaceChildren(...shown);
      });
      const file = `${parts.map((part) => part.querySelector("pre").textContent.trim()).join("\n\n\n")}\n`;
      panel.querySelector("a[download]").href = `data:text/x-python;charset=utf-8,${encodeURIComponent(file)}`;
    }
    store.watch(draw);
    draw();
  }

  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".bb-program").forEach(setUp));
}
