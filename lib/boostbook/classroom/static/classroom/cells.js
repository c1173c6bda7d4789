// Gives each runnable cell and exercise an editor, Run, Stop and Reset.
"use strict";

document.addEventListener("DOMContentLoaded", async () => {
  const book = window.boostbook;
  const { store } = book;
  const data = document.getElementById("bb-cells");
  if (!data) return;
  const described = JSON.parse(data.textContent);
  const { cells, imports, editorScript, scripts } = described;
  const elements = document.querySelectorAll(".cell:is(.tag_exercise, .tag_runnable)");
  const editors = [];
  const markers = []; // for each cell, what marks its output if the code behind it has changed
  let markOutputs = () => {};
  const markAll = () => [markOutputs, ...markers].forEach((mark) => mark());

  /** Opens a cell above, and returns a link that leads to it. */
  function pointTo(index) {
    const { name, check } = cells[index];
    elements[index].querySelector("details")?.setAttribute("open", "");
    const link = Object.assign(document.createElement("button"), { type: "button", className: "bb-blame" });
    link.textContent = `The fault is in the ${check ? "exercise" : "cell"} above that defines ${name}. Go there.`;
    link.addEventListener("click", () => elements[index].querySelector(".cm-content").focus());
    return link;
  }

  function picture({ svg, alt }) {
    const src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    return Object.assign(document.createElement("img"), { className: "bb-sketch dark-light", src, alt });
  }

  const PANEL = `<div class="bb-editor"></div>
    <div class="bb-run-bar">
      <button type="button" class="bb-go">Run</button>
      <button type="button" title="Back to the book's code. Your credit stays, and a solution is kept at the foot of the page.">Reset</button>
      <span role="status"></span>
      <small>Shift+Enter runs. Esc, then Tab, leaves.</small>
    </div>
    <div class="bb-output" aria-live="polite"></div>`;

  function setUp({ check, name, piece, source }, index) {
    const key = `cell/${store.page}/${name}`;
    const element = elements[index];
    const panel = Object.assign(document.createElement("div"), { innerHTML: PANEL });
    panel.className = "bb-run mathjax_ignore";
    const [parent, bar, output] = panel.children;
    const [go, reset, status] = bar.children;
    (element.querySelector(":scope > details") ?? element).append(panel);
    element.classList.add("bb-live");
    const printed = element.querySelector(".cell_output"); // by the build, from the book's code
    if (printed) element.append(printed);
    let running;
    let ranWith; // all that the output on show was made from

    const label = `Python code: ${name}`;
    const code = store.get(key).code ?? source;
    const editor = book.makeEditor({ parent, code, label, onChange: edited, onRun: run });
    editors.push(editor);

    function save(changes) {
      if (!store.set(key, { ...store.get(key), ...changes })) {
        status.textContent = "This browser is not saving your work.";
      }
    }

    function job() {
      const above = cells.slice(0, index).map((cell, n) => ({ code: editors[n].code, source: cell.source }));
      const earlier = [...imports.map((line) => ({ code: line, source: line })), ...above];
      return { source: editor.code, earlier, pieces: book.pieces(), check };
    }

    /** Of a job, only its own code, the cells above that it ran, and the pieces if it used any. */
    function essence({ source: own, earlier, pieces }, ran) {
      const usesProgram = !piece && ran.some((position) => imports[position]?.startsWith("my = "));
      return JSON.stringify([own, ran.map((position) => earlier[position].code), usesProgram && pieces]);
    }

    /** Credit outlasts the code that earned it, but then says so. */
    function credit(isOfThisCode = store.get(key).passed === editor.code) {
      if (!store.get(key).solved) return "";
      return isOfThisCode ? "Solved." : "Solved earlier.";
    }
    const tell = (...sentences) => (status.textContent = sentences.join(" ").trim());

    markers.push(() => {
      const isOutdated = Boolean(ranWith) && essence(job(), ranWith.ran) !== ranWith.essence;
      output.classList.toggle("bb-outdated", isOutdated);
      if (isOutdated) tell("The code has changed since this run.", credit(false));
    });

    function edited() {
      if (!running) tell(credit());
      markAll();
      printed?.classList.toggle("bb-superseded", editor.code !== source || output.hasChildNodes());
      if (editor.code === (store.get(key).code ?? source)) return;
      save({ code: editor.code === source ? undefined : editor.code, original: source });
    }

    function restore() {
      const { code = source, original } = store.get(key);
      if (code !== editor.code) editor.code = code;
      if (code !== source) printed?.classList.add("bb-superseded");
      if (running || ranWith) return;
      const changed = code !== source && original !== source;
      tell(changed ? "The book has changed this cell. Reset shows the new one." : "", credit());
    }

    function clear() {
      output.replaceChildren();
      output.className = "bb-output";
      ranWith = undefined;
    }

    function finish(sent, ending) {
      const { error, blamed, pictures, ran, solved } = ending;
      output.append(...pictures.map(picture));
      if (solved) tell("Solved.", error ? "A later line ended with an error." : "");
      else if (error) tell("Ended with an error.", credit(false));
      else if (check) tell("Not solved by this code.", credit(false));
      else status.textContent = output.hasChildNodes() ? "Done." : "Done. It printed nothing.";
      if (error) output.append(error);
      if (blamed >= imports.length && blamed !== null) output.append(pointTo(blamed - imports.length));
      if (error || check) output.classList.add(solved ? "bb-right" : "bb-wrong");
      if (solved) save({ solved, passed: sent.source });
      else if (store.get(key).passed === sent.source) save({ passed: undefined });
      book.keepPieces(sent.pieces, ending);
      ranWith = { ran, essence: essence({ ...sent, pieces: book.pieces() }, ran) };
      store.announce();
    }

    async function run() {
      if (running) return;
      running = new AbortController();
      go.textContent = "Stop";
      printed?.classList.add("bb-superseded");
      clear();
      let sent;
      try {
        const ending = await book.runPython({
          scripts,
          job: () => (sent = job()), // when its turn comes, so that it has the latest pieces
          signal: running.signal,
          onStatus: (words) => (status.textContent = words),
          onText: (text) => output.append(text),
        });
        finish(sent, ending);
      } catch (error) {
        status.textContent = running.signal.aborted ? "Stopped." : `Python failed: ${error.message}. Run tries again.`;
      }
      running = undefined;
      go.textContent = "Run";
    }

    go.addEventListener("click", () => (running ? running.abort() : run()));
    reset.addEventListener("click", () => {
      running?.abort();
      const { solved, passed } = store.get(key);
      store.set(key, { solved, passed });
      if (piece) store.set(`piece/${piece}`, {});
      clear();
      store.announce();
      printed?.classList.remove("bb-superseded");
    });
    store.watch(restore);
    restore();
  }

  await book.load(editorScript);
  cells.forEach(setUp);
  markOutputs = book.watchOutputs(described, (n) => editors[n].code !== cells[n].source);
  store.watch(markAll);
  markAll();
});
