// Shows the reader's code that no editor holds: its cell has gone, or Reset or an import took its place.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const { store } = window.boostbook;
  const data = document.getElementById("bb-cells");
  if (!data) return;
  const { cells } = JSON.parse(data.textContent);
  const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const keysUnder = (start) => store.namesUnder(start).map((name) => start + name);

  function keepBox(title, findTexts) {
    const box = Object.assign(document.createElement("details"), { className: "bb-leftovers mathjax_ignore" });
    const draw = () => {
      const texts = findTexts().filter(Boolean);
      box.replaceChildren(make("summary", title), ...texts.map((text) => make("pre", text)));
      if (!texts.length) box.remove();
      else if (!box.isConnected) document.querySelector(".bd-article > section").append(box);
    };
    store.watch(draw);
    draw();
  }

  keepBox("Your code from cells that this chapter no longer has", () => {
    const present = cells.map(({ name }) => `cell/${store.page}/${name}`);
    const gone = keysUnder(`cell/${store.page}/`).filter((key) => !present.includes(key));
    return gone.map((key) => store.get(key).code);
  });
  keepBox("Your solutions from before a Reset", () => {
    const saved = keysUnder(`cell/${store.page}/`).map(store.get);
    return saved.filter(({ code }) => code === undefined).map(({ passed }) => passed);
  });
  keepBox("Your code that an import set aside", () => {
    const pieces = cells.filter(({ piece }) => piece).map(({ piece }) => `replaced/piece/${piece}`);
    return [...keysUnder(`replaced/cell/${store.page}/`), ...pieces].flatMap((key) => store.get(key).codes);
  });
});
