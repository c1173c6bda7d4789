// What a chapter shows to a class: its formulas, figures and questions, in the order of the page.
"use strict";

{
  const SLIDES = "div.math, .bb-explorer, .bb-picture, details.choice:not(details.choice + *)";
  const isShown = (element) => !element.parentElement.closest("details, .bb-explorer");

  /** The paragraph that leads into a formula. */
  const withLead = (formula) => {
    const before = formula.previousElementSibling;
    return before?.matches("p") ? [before, formula] : [formula];
  };

  /** A question's wording, which begins with bold type, and its choices. */
  function withWording(firstChoice) {
    const parts = window.boostbook.choicesOf(firstChoice);
    while (parts[0].previousElementSibling?.matches("p, ul, ol, div:not(.cell, .bb-marking)")) {
      parts.unshift(parts[0].previousElementSibling);
      if (parts[0].firstChild?.nodeName === "STRONG") break;
    }
    return parts;
  }

  /** A copy shows none of the lecturer's own answers, and saves none of the room's. */
  function cleanCopy(element) {
    const copy = element.cloneNode(true);
    for (const name of ["id", "open", "data-mark"]) copy.removeAttribute(name);
    return copy;
  }

  const findSources = () => [...document.querySelector(".bd-article").querySelectorAll(SLIDES)].filter(isShown);

  window.boostbook.hasSlides = () => findSources().length > 0;

  /** Each slide has its `source` in the page, a `title`, and `copies` to show unless it is live. */
  window.boostbook.findSlides = () =>
    findSources().map((source) => {
      let parts = source.matches(".bb-picture") ? [source] : [];
      if (source.matches(".math")) parts = withLead(source);
      if (source.matches(".choice")) parts = withWording(source);
      const title = source.closest("section").querySelector("h1, h2, h3, h4").textContent.replace(/#$/, "");
      return { source, title, copies: parts.map(cleanCopy) };
    });
}
