// What the reader has typed and answered, kept in their browser. docs/exercises.md has the format.
"use strict";

window.boostbook ??= {};
{
  const home = new URL(document.documentElement.dataset.content_root, location.href).pathname;
  const PREFIX = `boostbook/2/${encodeURIComponent(home)}/`; // the format's version, and the edition
  const unsaved = new Map(); // where the browser refuses storage, work lasts as long as the page
  const watchers = [];

  const store = (window.boostbook.store = {
    /** A page's name in the keys: its file's, without the number that a new chapter would change. */
    nameOf: (file) => file.replace(/^\d+-|\.html$/g, ""),
    get(key) {
      try {
        return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key)) ?? {};
      } catch {
        return {};
      }
    },
    /** Returns whether the value will survive a reload. */
    set(key, value) {
      try {
        localStorage.setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
      return !unsaved.has(key);
    },
    /** Stores all of a map's values, or else none, and returns which. */
    setAll(values) {
      const before = store.everything();
      const written = [];
      try {
        for (const [key, value] of values) {
          localStorage.setItem(PREFIX + key, JSON.stringify(value));
          written.push(PREFIX + key);
        }
      } catch {
        for (const key of written) localStorage.removeItem(key);
        for (const key of written) if (key in before) localStorage.setItem(key, before[key]);
        return false;
      }
      for (const key of values.keys()) unsaved.delete(key);
      return true;
    },
    /** The rest of each key that begins in this way. */
    namesUnder(start) {
      const keys = [...Object.keys(store.everything()), ...[...unsaved.keys()].map((key) => PREFIX + key)];
      const found = keys.filter((key) => key.startsWith(PREFIX + start));
      return [...new Set(found)].map((key) => key.slice((PREFIX + start).length)).sort();
    },
    /** All of this host's storage, whatever its format or edition. */
    everything() {
      try {
        return { ...localStorage };
      } catch {
        return {};
      }
    },
    /** Calls back after `announce`, a change in another tab, or this page's return from history. */
    watch: (callback) => watchers.push(callback),
    announce: () => watchers.forEach((callback) => callback()),
  });
  store.page = store.nameOf(location.pathname.split("/").pop());
  addEventListener("storage", store.announce);
  addEventListener("pageshow", (event) => event.persisted && store.announce());
}
