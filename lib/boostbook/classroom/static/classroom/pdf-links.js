// Links to the book's PDF. downloads.py empties the site's copy of this script if there is none.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const href = `${document.documentElement.dataset.content_root}_course/boostbook.pdf`;
  for (const place of document.querySelectorAll(".bb-pdf")) {
    place.append(Object.assign(document.createElement("a"), { href, textContent: "Get the whole book as a PDF." }));
  }
  const course = document.querySelector("li:has(> .btn-download-course-button)");
  const entry = course?.parentElement.appendChild(course.cloneNode(true));
  if (!entry) return;
  const link = entry.querySelector("a");
  Object.assign(link, { href, title: "The whole book, to print" });
  link.classList.remove("btn-download-course-button");
  link.querySelector("i, svg").replaceWith(Object.assign(document.createElement("i"), { className: "fas fa-book" }));
  link.querySelector(".btn__text-container").textContent = "Book (PDF)";
});
