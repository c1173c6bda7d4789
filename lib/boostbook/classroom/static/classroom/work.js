// All of a reader's work as the text of one file, and back. docs/exercises.md has the format.
"use strict";

{
  const book = window.boostbook;
  const { store } = book;
  const VERSION = 2;

  const isText = (value) => typeof value === "string";
  const isFlag = (value) => typeof value === "boolean";
  const isTexts = (value) => Array.isArray(value) && value.every(isText);
  const isRecord = (value) => value?.constructor === Object;
  const FIELDS = new Map([
    ["cell", { code: isText, original: isText, passed: isText, solved: isFlag }],
    ["piece", { code: isText, fails: isFlag }],
    ["question", { tried: isTexts }],
    ["replaced", { codes: isTexts }],
  ]);
  const kindOf = (key) => key.match(/^(\w+)\/./s)?.[1];
  const union = (first = [], second = []) => [...new Set([...first, ...second])];

  function isSound([key, value]) {
    const fields = FIELDS.get(kindOf(key));
    const fits = ([name, field]) => Object.hasOwn(fields, name) && fields[name](field);
    return fields && isRecord(value) && Object.entries(value).every(fits);
  }

  book.exportWork = () => {
    const entries = store.namesUnder("").map((key) => [key, store.get(key)]);
    const work = entries.filter((entry) => isSound(entry) && Object.keys(entry[1]).length);
    return JSON.stringify({ format: "boostbook work", version: VERSION, work: Object.fromEntries(work) }, null, 1);
  };

  function entriesOf(text) {
    let file;
    try {
      file = JSON.parse(text);
    } catch {
      throw new Error("it is cut short, damaged, or not a file of exported work");
    }
    if (file?.format !== "boostbook work") throw new Error("it is not a file of exported work");
    if (file.version > VERSION) throw new Error("it comes from a later edition of the book");
    if (file.version !== VERSION || !isRecord(file.work)) throw new Error("it is damaged");
    const entries = Object.entries(file.work);
    const damaged = entries.find((entry) => !isSound(entry));
    if (damaged) throw new Error(`it is damaged at “${damaged[0].slice(0, 60)}”`);
    return entries;
  }

  const passes = (key, { code, passed, fails }) => (kindOf(key) === "piece" ? !fails : code === passed);

  /** Both sides' work. The file's code wins, unless only ours passes, and the other is set aside. */
  function merged(entries) {
    const changes = new Map();
    const current = (key) => changes.get(key) ?? store.get(key);
    const setAside = (key, codes) => changes.set(key, { codes: union(current(key).codes, codes) });
    const clashes = [];
    for (const [key, theirs] of entries) {
      const ours = current(key);
      if (kindOf(key) === "replaced") setAside(key, theirs.codes);
      else if (kindOf(key) === "question") changes.set(key, { tried: union(ours.tried, theirs.tried) });
      else {
        const oursStays = ours.code && (!theirs.code || (passes(key, ours) && !passes(key, theirs)));
        const [kept, other] = oursStays ? [ours, theirs] : [theirs, ours];
        changes.set(key, { ...other, fails: undefined, ...kept, solved: ours.solved || theirs.solved });
        if (other.code && other.code !== kept.code) {
          setAside(`replaced/${key}`, [other.code]);
          clashes.push(key);
        }
      }
    }
    return { changes, clashes };
  }

  /** Adds a file's work to the reader's, all of it or none. An error's message gives the cause. */
  book.importWork = (text) => {
    const entries = entriesOf(text);
    const { changes, clashes } = merged(entries);
    if (!store.setAll(changes)) throw new Error("this browser has no room for it, or is not saving your work");
    store.announce();
    return { nItems: entries.length, clashes };
  };
}
