// Counts finished exercises and questions, at a chapter's foot and on the book's map. The build
// lists what there is to do (tasks.py), so a count never depends on what has loaded so far.
"use strict";

{
  const book = window.boostbook;
  const { store } = book;

  book.pageTasks = () => JSON.parse(document.getElementById("bb-tasks")?.textContent ?? "[]");

  function countDone(page, tasks) {
    const isDone = ({ kind, name, right }) => {
      const { solved, tried = [] } = store.get(`${kind}/${page}/${name}`);
      return solved || tried.includes(right);
    };
    return tasks.filter(isDone).length;
  }

  function keepTally(tasks) {
    const tally = Object.assign(document.createElement("p"), { className: "bb-tally" });
    document.querySelector(".bd-article > section").append(tally, book.makeTransfer());
    const draw = () => {
      tally.textContent = `Exercises and questions done on this page: ${countDone(store.page, tasks)} of ${tasks.length}.`;
    };
    store.watch(draw);
    draw();
  }

  async function keepMap(map) {
    map.after(book.makeTransfer());
    await book.load(`${document.documentElement.dataset.content_root}_static/tasks.js`);
    const draw = () => {
      for (const entry of map.querySelectorAll("[data-chapter]")) {
        const tasks = book.tasks[entry.dataset.chapter] ?? [];
        const done = countDone(store.nameOf(entry.dataset.chapter), tasks);
        const isFinished = done > 0 && done === tasks.length;
        const words = isFinished ? "Finished" : `${done} of ${tasks.length}`;
        entry.querySelector(".bb-progress").textContent = done ? words : "";
        entry.style.setProperty("--done", done && done / tasks.length);
        entry.classList.toggle("bb-finished", isFinished);
      }
    };
    store.watch(draw);
    draw();
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (book.pageTasks().length) keepTally(book.pageTasks());
    document.querySelectorAll(".bb-map").forEach(keepMap);
  });
}
