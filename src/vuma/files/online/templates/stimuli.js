// An environment as one participant sees it, in each format.

/** `model` under the names and in the order of one of its sheets. */
function shown(model, sheet) {
  return {
    model,
    sheet,
    kinds: sheet.kinds,
    features: sheet.labels,
    prior: sheet.hypotheses.map((h) => model.prior[h]),
    likelihood: sheet.questions.map((q) => sheet.hypotheses.map((h) => model.likelihood[q][h])),
  };
}

/** A participant's environments. Consecutive versions rotate their sheets and their order. */
function partsOf(version) {
  const models = EXPERIMENT.environments;
  const sheets = models[0].sheets.length;
  // The order slips by one whenever both cycles end together, so that it meets every sheet.
  const cycle = sheets * range(models.length + 1).find((n) => n && (n * sheets) % models.length === 0);
  const first = version + Math.floor(version / cycle);
  return range(models.length).map((turn) => {
    const e = (first + turn) % models.length;
    return shown(models[e], models[e].sheets[(version + e * (models[e].questions.length + 1)) % sheets]);
  });
}

/** How a share of the creatures of kind `h` is written. */
function amount(part, h, share) {
  if (format === "percentages") return percent(share);
  const total = format === "icons" ? part.model.icons.likelihood : part.model.total * part.prior[h];
  return numeral(Math.round(total * share));
}

function table(header, rows, attributes = {}) {
  const row = ([name, ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, name), cells.map((cell) => el("td", {}, cell)));
  const head = header && el("tr", {}, header.map((cell) => el("th", { scope: "col" }, cell)));
  const body = el("tbody", {}, rows.map(row));
  return el("table", attributes, head && el("thead", {}, head), body);
}

/** A table with a column per kind, in as many pieces as keep every kind's name whole and in sight. */
function byKind(kinds, header, rows, attributes = {}) {
  const letters = Math.max(5, ...kinds.join(" ").split(" ").map((word) => word.length));
  const room = (Math.min(window.innerWidth, 768) - 126) / (10 * letters + 14); // in pixels
  const count = Math.ceil(kinds.length / Math.max(1, Math.floor(room)));
  const fit = Math.ceil(kinds.length / count);
  const pieces = range(count).map((piece) => {
    const cut = ([name, ...cells]) => [name, ...cells.slice(piece * fit, (piece + 1) * fit)];
    return table(cut(header), rows.map(cut));
  });
  return el("div", attributes, pieces);
}

// Shapes rather than colours, because answers may be called red or green.
const SHAPES = ["m1.5,5a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0z", "m1.5,8.3h7l-3.5,-6.6z", "m2,2h6v6h-6z", "m1,5l4,-4l4,4l-4,4z"];

function symbols(outcomes, attributes) {
  const width = Math.min(outcomes.length, 10);
  const viewBox = `0 0 ${10 * width} ${10 * Math.ceil(outcomes.length / width)}`;
  const paths = outcomes.map((outcome, i) => {
    const d = `M${10 * (i % width)},${10 * Math.floor(i / width)}${SHAPES[outcome >> 1]}`;
    return el("path", { d, class: outcome % 2 ? "hollow" : "solid" });
  });
  return el("svg", { viewBox, ...attributes }, paths);
}

function iconArray(title, names, shares, total) {
  const counts = shares.map((share) => Math.round(share * total));
  const key = names.map((name, i) => say("icon_key", { name, count: counts[i] }));
  const described = names.map((name, i) => `${name}: ${numeral(counts[i])}`).join(", ");
  return el(
    "figure",
    {},
    title && el("figcaption", {}, title),
    symbols(counts.flatMap((count, i) => Array(count).fill(i)), { role: "img", "aria-label": described }),
    key.map((text, i) => el("small", { "aria-hidden": true }, symbols([i], {}), text)),
  );
}

function priorOf(part) {
  const total = part.model.total ?? part.model.icons?.prior;
  const written = (share) => (total ? numeral(Math.round(share * total)) : percent(share));
  return [
    el("h2", {}, say("kinds")),
    paragraphs(say(`prior_${format}`, { total })),
    el(
      "div",
      { class: "prior" },
      format === "icons"
        ? iconArray("", part.kinds, part.prior, total)
        : table(null, part.kinds.map((kind, h) => [kind, written(part.prior[h])])),
    ),
  ];
}

function likelihoodOf(part, q) {
  const { answers, icons, total } = part.model;
  if (format === "icons") {
    const array = (kind, h) => iconArray(kind, answers, part.likelihood[q][h], icons.likelihood);
    return el("div", { class: "arrays" }, part.kinds.map(array));
  }
  const outOf = (h) => total && el("small", {}, say("out_of", { total: amount(part, h, 1) }));
  return byKind(
    part.kinds,
    [say("result"), ...part.kinds.map((kind, h) => [kind, outOf(h)])],
    answers.map((answer, a) => [answer, ...part.kinds.map((_, h) => amount(part, h, part.likelihood[q][h][a]))]),
  );
}

function featureOf(part, q, control) {
  const inside = el("div", {}, format !== "experience" && likelihoodOf(part, q), control);
  return el("fieldset", { class: "feature" }, el("legend", {}, part.features[q]), inside);
}

function aboutFeatures(part) {
  return paragraphs(say(`table_${format}`, { total: part.model.icons?.likelihood }));
}

function payoffsOf(part) {
  const { payoffs } = part.sheet;
  const header = [say("decision"), ...part.kinds.map((kind) => [el("small", {}, say("points")), kind])];
  const rows = payoffs?.map(([decision, points]) => [decision, ...points.map(numeral)]);
  return payoffs && byKind(part.kinds, header, rows, { class: "payoffs" });
}
