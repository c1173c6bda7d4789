// Copies work of format 1 into this edition's keys, once. The old keys stay for other editions.
"use strict";

{
  const { store } = window.boostbook;

  function copy(storage) {
    for (const [oldKey, text] of Object.entries(storage)) {
      const [, kind, page, rest] = oldKey.match(/^boostbook\/1\/(cell|question)\/([^/]+)(.*)/s) ?? [];
      const key = kind && `${kind}/${page === "shared" ? "a-tree" : store.nameOf(page)}${rest}`;
      try {
        if (key && !Object.keys(store.get(key)).length) store.set(key, JSON.parse(text));
      } catch {
        // A damaged value held nothing that format 1 could read either.
      }
    }
  }

  function once(task, storage) {
    if (store.get(`migrated/${task}`).done) return;
    copy(storage);
    store.set(`migrated/${task}`, { done: true });
    store.announce();
  }

  once("1", store.everything());

  // From a folder, Firefox gives each file its own storage. So we ask the page's old address.
  document.addEventListener("DOMContentLoaded", () => {
    const former = document.querySelector("meta[name='bb-former-address']")?.content;
    if (!former || location.protocol !== "file:" || store.get(`migrated/${former}`).done) return;
    if (Object.keys(store.everything()).some((key) => key.startsWith("boostbook/1/"))) return;
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: former });
    addEventListener("message", ({ source, data }) => {
      if (source !== frame.contentWindow) return;
      once(former, data);
      frame.remove();
    });
    document.body.append(frame);
  });
}
