// The search page: ranks the sections that search.py lists, and quotes from each.
"use strict";

{
  const MOST_RESULTS = 40;
  const SMALL_WORDS = new Set(
    "a an and are between can do does for how i in is it my of or should the to versus vs what when why with".split(" "),
  );
  const sections = window.bookSections;
  const input = document.querySelector(".bb-search input");

  const entries = sections.filter(({ terms }) => terms.length);
  const acronyms = entries.flatMap(({ terms }) => terms.join(" ").match(/\b[A-Z]{3,}\b/g) ?? []);

  /** A pattern for the start of a word, however it ends or is spelt. SHAP is not "shapes". */
  const stem = (word) => {
    if (acronyms.includes(word.toUpperCase())) return `${word}\\b`;
    return word
      .replace(/(?<=\p{L}{3})i[sz](?:ations?|ers?|ing|e[ds]?)$/u, "i[sz]")
      .replace(/(?<=col|neighb|behavi|fav)ou?r/, "ou?r")
      .replace(/(?<=\p{L}{3})(?:ies|ing|ed|es|s|e|y)$/u, "");
  };
  const stemsOf = (text) => {
    const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const telling = words.filter((word) => !SMALL_WORDS.has(word));
    return (telling.length ? telling : words).map(stem);
  };
  // Of the reader's text, stems hold only letters and digits, so they are safe in a pattern.
  const pattern = (source) => new RegExp(`(?<![\\p{L}\\p{N}])(?:${source})\\p{L}*`, "giu");
  const count = (text, regex) => text.match(regex)?.length ?? 0;

  /** The sections that have at least `least` of the words, best first. */
  const rank = (stems, phrase, least) => {
    const words = stems.map(pattern);
    const isAsked = (name) => stemsOf(name).join("") === stems.join("");
    // The glossary knows which section explains a term. An entry's own heading counts most.
    const explaining = [
      ...entries.filter(({ title }) => title.split(",").some(isAsked)),
      ...entries.filter(({ terms }) => terms.some(isAsked)),
    ].flatMap(({ explainedIn }) => explainedIn);
    const score = ({ url, title, text, unquoted }) => {
      if (explaining.includes(url)) return 1000 - explaining.indexOf(url);
      if (words.filter((word) => count(`${title} ${text} ${unquoted}`, word)).length < least) return 0;
      const inTitle = words.filter((word) => count(title, word)).length / words.length;
      const mentions = Math.min(count(text, phrase), 8);
      const asTyped = title.toLowerCase().includes(input.value.trim().toLowerCase());
      return 1 + 12 * asTyped + 20 * isAsked(title) + 20 * count(title, phrase) + 6 * inTitle + 2 * mentions;
    };
    return sections
      .map((section) => ({ ...section, score: score(section) }))
      .filter((section) => section.score)
      .sort((a, b) => b.score - a.score);
  };

  const excerpt = (text, phrase, anyWord) => {
    const found = [text.search(phrase), text.search(anyWord), 0].find((index) => index >= 0);
    const sentence = text.lastIndexOf(". ", found) + 1;
    const start = found - sentence < 140 ? sentence : text.indexOf(" ", found - 80);
    const end = text.indexOf(" ", start + 220);
    return `${start > sentence ? "…" : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
  };

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  const linkTo = ({ url, title }) => Object.assign(element("a", title), { href: url });

  /** The glossary's entries that share most pairs of letters with a query that found nothing. */
  const nearestEntries = (query) => {
    const pairsOf = (text) => new Set([...` ${text.toLowerCase()} `.matchAll(/(?=(..))/g)].map((pair) => pair[1]));
    const asked = pairsOf(query);
    const likeness = (pairs) => [...pairs].filter((pair) => asked.has(pair)).length / (pairs.size + asked.size);
    const nearness = ({ terms }) => Math.max(...terms.map(pairsOf).map(likeness));
    return entries.toSorted((a, b) => nearness(b) - nearness(a)).slice(0, 3);
  };

  const show = () => {
    const stems = stemsOf(input.value);
    const phrase = pattern(stems.join("\\p{L}*[\\s_-]+"));
    const anyWord = pattern(stems.join("|"));
    const withAll = stems.length ? rank(stems, phrase, stems.length) : [];
    const found = withAll.length || stems.length < 2 ? withAll : rank(stems, phrase, stems.length - 1);
    const items = found.slice(0, MOST_RESULTS).map(({ url, chapter, title, text }) => {
      const pieces = excerpt(text, phrase, anyWord).split(new RegExp(`(${anyWord.source})`, "iu"));
      const quote = pieces.map((piece, index) => (index % 2 ? element("mark", piece) : piece));
      return element("li", element("small", chapter), linkTo({ url, title }), element("p", ...quote));
    });
    document.querySelector("#search-results").replaceChildren(...items);
    const elsewhere = document.querySelector(".bb-elsewhere");
    elsewhere.hidden = !stems.length || withAll.length > 0;
    if (!elsewhere.hidden) elsewhere.querySelector("span").replaceChildren(...nearestEntries(input.value).map(linkTo));
    const best = found.length > MOST_RESULTS ? ` Here are the best ${MOST_RESULTS}.` : "";
    const near = found.length > withAll.length ? ` With all but one: ${found.length}.` : "";
    document.querySelector(".bb-search [role=status]").textContent = stems.length
      ? `Sections with all of these words: ${withAll.length || "none"}.${near}${best}`
      : "";
  };

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    show();
  });
  input.focus();
  show();
}
