// Marks and remembers the choices that the reader opens. Without it they are plain <details>.
"use strict";

/** All the choices of a question, given its first. */
window.boostbook.choicesOf = (first) => {
  const choices = [first];
  while (choices.at(-1).nextElementSibling?.matches("details.choice")) {
    choices.push(choices.at(-1).nextElementSibling);
  }
  return choices;
};

document.addEventListener("DOMContentLoaded", () => {
  const { store, pageTasks, choicesOf } = window.boostbook;
  const labelOf = (choice) => choice.querySelector("summary").textContent;
  const questions = pageTasks().filter(({ kind }) => kind === "question");

  function setUp(choices, index) {
    const { name, right } = questions[index];
    const key = `question/${store.page}/${name}`;
    const tried = () => store.get(key).tried ?? [];

    const footer = Object.assign(document.createElement("div"), { className: "bb-marking" });
    footer.innerHTML = '<span role="status"></span> <button type="button" title="Clear my answer">Reset</button>';
    const [status, reset] = footer.children;
    choices.at(-1).after(footer);

    function draw() {
      const labels = tried();
      for (const choice of choices) {
        const verdict = labelOf(choice) === right ? "right" : "wrong";
        choice.dataset.mark = labels.includes(labelOf(choice)) ? verdict : "";
      }
      const misses = labels.indexOf(right);
      if (misses >= 0) status.textContent = misses ? `Right, on try ${misses + 1}.` : "Right first time.";
      else status.textContent = labels.length ? "Not that one. Try another." : "Choose an answer.";
      reset.hidden = !labels.length;
    }

    for (const choice of choices) {
      choice.querySelector("summary").addEventListener("click", () => {
        store.set(key, { tried: [...new Set([...tried(), labelOf(choice)])] });
        store.announce();
      });
    }
    reset.addEventListener("click", () => {
      store.set(key, {});
      for (const choice of choices) choice.open = false;
      choices[0].querySelector("summary").focus();
      store.announce();
    });
    store.watch(draw);
    draw();
  }

  [...document.querySelectorAll("details.choice:not(details.choice + *)")].map(choicesOf).forEach(setUp);
});
