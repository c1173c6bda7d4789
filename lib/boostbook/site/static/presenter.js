// Fills the screen with one slide after another (slides.js). A caption waits until it is asked for.
"use strict";

{
  const book = window.boostbook;
  const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  const CLICKER = { PageDown: 1, PageUp: -1 };
  const STAGE = `<div class="bb-stage" tabindex="-1">
      <h2></h2>
      <div class="bb-slide"></div>
      <nav aria-label="Slides">
        <button type="button" class="bb-reveal"></button>
        <button type="button" aria-label="Previous slide">←</button>
        <span role="status"></span>
        <button type="button" aria-label="Next slide">→</button>
        <button type="button">Leave full screen</button>
      </nav>
    </div>`;

  /** Begins at the slide of this element, or else at the first that is in view or below. */
  book.present = (element) => {
    const slides = book.findSlides();
    const isFirst = ({ source }) => (element ? source === element : source.getBoundingClientRect().bottom > 0);
    const dialog = Object.assign(document.createElement("dialog"), { className: "bb-presenter", innerHTML: STAGE });
    const stage = dialog.firstChild;
    const [heading, screen, bar] = stage.children;
    const [reveal, previous, place, next, leave] = bar.children;
    const gap = document.createElement("div"); // keeps the place of an explorer that is on the stage
    let index = Math.max(slides.findIndex(isFirst), 0);

    function setRevealed(isRevealed) {
      stage.classList.toggle("bb-revealed", isRevealed);
      reveal.textContent = isRevealed ? "Hide the caption" : "Show the caption";
    }

    function show() {
      const { source, title, copies } = slides[index];
      if (!copies.length) source.replaceWith(gap);
      screen.replaceChildren(...(copies.length ? copies : [source]));
      heading.textContent = title;
      place.textContent = `${index + 1} of ${slides.length}`;
      reveal.hidden = !screen.querySelector(".bb-caption")?.textContent;
      setRevealed(false);
      stage.focus();
    }

    function putBack() {
      screen.querySelector(".bb-playing")?.click(); // Pause
      gap.replaceWith(slides[index].source);
    }

    function step(by) {
      if (!slides[index + by]) return;
      putBack();
      index += by;
      show();
    }

    function onKey(event) {
      // A focused control keeps the arrows. It has no need of the keys that a clicker sends.
      const by = CLICKER[event.key] ?? (!event.target.matches("input, select") && ARROWS[event.key]);
      if (event.key === "Escape") dialog.close();
      if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      step(by);
    }

    document.addEventListener("keydown", onKey);
    previous.addEventListener("click", () => step(-1));
    next.addEventListener("click", () => step(1));
    leave.addEventListener("click", () => dialog.close());
    reveal.addEventListener("click", () => setRevealed(!stage.classList.contains("bb-revealed")));
    stage.addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.close());
    dialog.addEventListener("close", () => {
      document.removeEventListener("keydown", onKey);
      putBack();
      dialog.remove(); // which leaves full screen too
      slides[index].source.scrollIntoView({ block: "center" });
    });

    document.querySelector(".bd-article").append(dialog);
    dialog.setAttribute("aria-label", "Presentation");
    dialog.showModal();
    show();
    if (document.fullscreenEnabled) stage.requestFullscreen(); // otherwise it fills the window
  };

  const button = (textContent, start) => {
    const made = Object.assign(document.createElement("button"), { type: "button", textContent });
    made.addEventListener("click", start);
    return made;
  };

  document.addEventListener("bb-explorer", ({ target: root, detail: { tools } }) => {
    tools.append(button("Full screen", () => book.present(root)));
  });
  document.addEventListener("DOMContentLoaded", () => {
    if (!book.hasSlides()) return;
    const start = button("Present", () => book.present());
    start.className = "btn btn-sm bb-present";
    start.title = "Step through this page's formulas, figures and questions in full screen";
    document.querySelector(".article-header-buttons").prepend(start);
  });
}
