// The buttons that export and import a reader's work.
"use strict";

{
  const book = window.boostbook;
  const MOST_BYTES = 10_000_000; // twice what a browser stores for a site

  async function importFile(file) {
    try {
      if (file.size > MOST_BYTES) throw new Error("it is over 10 MB, and so not a file of exported work");
      const { nItems, clashes } = book.importWork(await file.text());
      const places = [...new Set(clashes.map((key) => key.split("/")[1]))].join(", ");
      const kept = places && ` Where two versions differed, the other is at the foot of its chapter: ${places}.`;
      return `Imported. Answers and pieces of code in the file: ${nItems}.${kept}`;
    } catch (error) {
      return `${file.name} was not imported: ${error.message}. Your work is unchanged.`;
    }
  }

  book.makeTransfer = () => {
    const bar = Object.assign(document.createElement("div"), { className: "bb-transfer mathjax_ignore" });
    bar.innerHTML = `<button type="button">Export my work</button>
      <button type="button">Import</button>
      <input type="file" accept=".json" hidden>
      <span role="status">Your work is only in this browser, which may clear it. Safari does after a week away.</span>`;
    const [exporter, importer, chooser, status] = bar.children;

    exporter.addEventListener("click", () => {
      book.saveFile("boostbook-work.json", new Blob([book.exportWork()], { type: "application/json" }));
    });
    importer.addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", async () => {
      const [file] = chooser.files;
      if (file) status.textContent = await importFile(file);
      chooser.value = ""; // so that the same file can be chosen again
    });
    return bar;
  };
}
