// The screens. Each takes `done`, which ends it with its data, and returns its content.

function show(display, content) {
  display.replaceChildren(el("section", {}, content));
  display.querySelector("h1").focus();
  window.scrollTo(0, 0);
}

const heading = (text) => el("h1", { tabindex: -1 }, text);
const buttons = (...each) => el("div", { class: "buttons" }, each);
const button = (text, click, look = "") => el("button", { type: "button", class: look, click }, text);

function partLine(p) {
  const parts = EXPERIMENT.environments.length;
  return parts > 1 && el("p", { class: "part" }, say("part", { part: p + 1, parts }));
}

function radio(name, value, text) {
  return el("label", {}, el("input", { type: "radio", name, value }), text);
}

/** A form that hands on the number chosen in each group of radio buttons, once all have one. */
function form(content, answered) {
  const alert = el("p", { class: "alert", role: "alert" });
  function submit(event) {
    event.preventDefault();
    const chosen = new FormData(event.target);
    const open = [...event.target.querySelectorAll("input")].find((input) => !chosen.has(input.name));
    if (!open) return answered([...chosen.values()].map(Number));
    alert.textContent = say("unanswered");
    open.closest("fieldset").before(alert);
    open.focus();
  }
  return el("form", { submit, autocomplete: "off" }, content, buttons(el("button", {}, say("next"))));
}

function notice(title, text, done, p) {
  const next = buttons(button(say("next"), () => done({})));
  return [p !== undefined && partLine(p), heading(title), text, next];
}

function consentScreen(done) {
  return [
    heading(say("consent_title")),
    EXPERIMENT.consent ? paragraphs(EXPERIMENT.consent) : paragraphs(say("no_consent"), { class: "alert" }),
    buttons(
      button(say("agree"), () => done({ agreed: true })),
      button(say("decline"), () => done({ agreed: false }), "quiet"),
    ),
  ];
}

const storyOf = (part) => paragraphs(say("story", { kinds: part.kinds.length, features: part.features.length }));
const taskOf = (part) => [paragraphs(say(part.sheet.payoffs ? "task_payoffs" : "task")), payoffsOf(part)];

function instructions(part) {
  const parts = EXPERIMENT.environments.length;
  return [
    storyOf(part),
    paragraphs(say(format === "experience" ? "experienced" : "described")),
    taskOf(part),
    paragraphs(say("asked", { question: say(`ask_${responseKind}`) })),
    parts > 1 && paragraphs(say("several", { parts })),
  ];
}

/** The check's items. None asks which kind is common or which feature is telling: that would steer. */
function checkItems(part) {
  const worded = (name, options, right) => {
    const texts = options.map((option) => say(`check_${name}_${option}`));
    return { name, text: say(`check_${name}`), options: texts, right: options.indexOf(right) };
  };
  const goal = part.sheet.payoffs ? "points" : "kind";
  const items = [worded("ask", ["one", "two", "any"], "one"), worded("goal", ["yes", goal, "count"], goal)];
  if (responseKind === "rank") items.push(worded("rank", ["least", "most"], "most"));
  if (format === "experience") return items;

  const h = part.prior.findIndex((share) => share > 0);
  const shares = [part.likelihood[0][h], ...part.likelihood[0], [0, 1, 0.5]].flat();
  const byText = new Map(shares.map((share) => [amount(part, h, share), share]));
  const options = [...byText.keys()].slice(0, 4).sort((a, b) => byText.get(a) - byText.get(b));
  const fields = { feature: part.features[0], kind: part.kinds[h], result: part.model.answers[0] };
  const right = options.indexOf(amount(part, h, shares[0]));
  const above = [aboutFeatures(part), featureOf(part, 0)];
  return [...items, { name: "read", text: say("check_read", fields), options, right, above }];
}

function checkScreen(part, attempt, done) {
  const items = checkItems(part);
  const asked = items.map(({ name, text, options, above }) => {
    const look = above ? "options" : "options stacked";
    const choices = el("div", { class: look }, options.map((option, i) => radio(name, i, option)));
    return [above, el("fieldset", { class: "item" }, el("legend", {}, text), choices)];
  });
  function answered(chosen) {
    const rows = items.map(({ name, options, right }, i) => ({
      phase: "check",
      step: attempt,
      stimulus: name,
      response: options[chosen[i]],
      truth: options[right],
      correct: Number(chosen[i] === right),
    }));
    done({ part: 0, rows, passed: rows.every((row) => row.correct) });
  }
  return [
    heading(say("check_title")),
    attempt > 1 && paragraphs(say("check_again"), { class: "alert" }),
    el("details", attempt > 1 ? { open: "" } : {}, el("summary", {}, say("instructions")), instructions(part)),
    form(asked, answered),
  ];
}

/** One creature to sort, and then the truth about it. */
function trainingScreen(part, p, creature, count, done) {
  const { model, sheet } = part;
  const began = performance.now();
  const feedback = el("div", {}, el("p", { role: "status" }));
  function guess(position) {
    const [kind, seconds] = [sheet.hypotheses[position], secondsSince(began)];
    const truth = part.kinds[sheet.hypotheses.indexOf(creature.kind)];
    const row = {
      phase: "training",
      step: (count.round - 1) * count.trials + count.trial,
      stimulus: creature.answers.map((a, q) => `${model.questions[q]}=${model.answers[a]}`).join("; "),
      response: model.hypotheses[kind],
      truth: model.hypotheses[creature.kind],
      correct: Number(creature.best.includes(kind)),
    };
    const next = button(say("next"), () => done({ part: p, rows: [row], best: creature.best, seconds }));
    for (const each of guesses) each.disabled = true;
    guesses[position].classList.remove("quiet");
    feedback.firstChild.append(say(kind === creature.kind ? "right" : "wrong", { kind: truth }));
    feedback.append(buttons(next));
    next.focus();
  }
  const guesses = part.kinds.map((kind, i) =>
    button([i < 9 && el("kbd", {}, numeral(i + 1)), kind], () => guess(i), "quiet"),
  );
  const features = sheet.questions.map((q, i) => [part.features[i], model.answers[creature.answers[q]]]);
  return [
    partLine(p),
    el("p", { class: "part" }, say("progress", count)),
    heading(say("guess")),
    table(null, features, { class: "creature" }),
    el("div", { class: "buttons guesses" }, guesses),
    feedback,
  ];
}

function responseScreen(part, p, done) {
  const positions = range(part.features.length);
  function control(q) {
    const feature = part.features[q];
    if (responseKind === "choice") return radio("choice", q, say("choose", { feature }));
    const ranks = positions.map((rank) => radio(`rank ${q}`, rank + 1, numeral(rank + 1)));
    return el("div", {}, el("small", {}, say("rank")), el("div", { class: "options" }, ranks));
  }
  function answered(chosen) {
    // Ranks such as 2, 2, 3 become 1, 1, 3.
    const rank = (q) => 1 + chosen.filter((other) => other < chosen[q]).length;
    const values = positions.map(responseKind === "rank" ? rank : (q) => Number(q === chosen[0]));
    done({ phase: "test", values });
  }
  const described = () => [priorOf(part), el("h2", {}, say("features")), aboutFeatures(part)];
  return [
    partLine(p),
    heading(say("title")),
    taskOf(part),
    format === "experience" ? paragraphs(say("recall")) : described(),
    paragraphs(say(`ask_${responseKind}`), { class: "ask" }),
    form(positions.map((q) => featureOf(part, q, control(q))), answered),
  ];
}

/** The last screen, for data that were `saved`, `downloaded` in a lab, or `not_saved`. */
function endScreen(outcome, data, file, retry) {
  const { completion_url: href } = EXPERIMENT;
  const failed = outcome === "not_saved";
  const text = el("textarea", { readonly: "", dir: "ltr", "aria-label": say("your_data") }, data);
  return [
    heading(say(failed ? "not_saved_title" : "thanks")),
    paragraphs(say(outcome, { file })),
    outcome !== "saved" && [
      buttons(
        failed && window.jatos && button(say("retry"), retry),
        button(say("download"), () => download(data, file), "quiet"),
      ),
      failed && text,
    ],
    href && outcome !== "downloaded" && buttons(el("a", { class: "button", href }, say("complete"))),
  ];
}

function secondsSince(time) {
  return Math.round(performance.now() - time) / 1000;
}
