// From file://, browsers open a link that should download. So each such file has a twin script.
"use strict";

window.boostbook.saveFile = (download, blob) =>
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[download], a.btn-download-source-button, a.btn-download-course-button");
  if (link?.protocol !== "file:" || !/\/_(sources|course)\//.test(link.pathname)) return;
  event.preventDefault();
  const name = decodeURIComponent(link.pathname.split("/").pop());
  await window.boostbook.load(`${link.href}.js`);
  const file = await fetch(`data:application/octet-stream;base64,${window.boostbook[`file ${name}`]}`);
  window.boostbook.saveFile(name, await file.blob());
});
