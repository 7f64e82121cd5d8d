// Wording, numbers and elements. Text enters the page only as text nodes.

const { language, wording, format, response: responseKind } = EXPERIMENT;

function say(key, fields = {}) {
  const contact = key === "researcher" ? "" : EXPERIMENT.contact || say("researcher");
  const known = { ...EXPERIMENT.story, contact, ...fields };
  return wording[key].replace(/\{(\w+)\}/g, (_, name) =>
    typeof known[name] === "number" ? numeral(known[name]) : known[name],
  );
}

function numeral(value) {
  const text = (value + 0).toLocaleString(language, { maximumSignificantDigits: 12 });
  return text.replace("-", "\u2212");
}

/** Every digit, or two decimals of a fraction such as a third. */
function percent(share) {
  const ends = Math.abs(share * 1e8 - Math.round(share * 1e8)) < 1e-4;
  return share.toLocaleString(language, { style: "percent", maximumFractionDigits: ends ? 6 : 2 });
}

/** An element. Children may be text, nested lists, or false for none. */
function el(tag, attributes, ...children) {
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function paragraphs(text, attributes = {}) {
  return text.trim().split(/\n\s*\n/).map((each) => el("p", attributes, each));
}

function range(count) {
  return [...Array(count).keys()];
}
