// The order of the screens, as a jsPsych timeline.

class ScreenPlugin {
  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  trial(display, { content }) {
    const began = performance.now();
    show(display, content((data) => this.jsPsych.finishTrial({ seconds: secondsSince(began), ...data })));
  }
}

const screen = (content, on_finish) => ({ type: ScreenPlugin, content, on_finish });

function comprehension(part, save) {
  let attempt = 1;
  function judged(data) {
    if (!data.passed && attempt++ === EXPERIMENT.check_attempts) data.failed = "check";
    save();
  }
  return {
    timeline: [screen((done) => checkScreen(part, attempt, done), judged)],
    loop_function: (data) => data.values().every(({ passed, failed }) => !passed && !failed),
  };
}

/** The share of best guesses. Each kind counts equally, so always naming the commonest fails. */
function mastery(trials) {
  const byBest = new Map();
  for (const { best, rows } of trials) {
    byBest.set(String(best), [...(byBest.get(String(best)) ?? []), rows[0].correct]);
  }
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return mean([...byBest.values()].map(mean));
}

function learning(jsPsych, part, p, save) {
  const { trials, rounds, criterion } = EXPERIMENT.learning;
  const { shuffle } = jsPsych.randomization;
  const creatures = shuffle(part.model.rounds).map((round) => shuffle(round));
  let [seen, score, over] = [0, 0, false];
  function next(done) {
    const [round, trial] = [Math.floor(seen / trials), seen % trials];
    const count = { round: round + 1, trial: trial + 1, trials };
    return trainingScreen(part, p, creatures[round][trial], count, done);
  }
  function counted(data) {
    if (++seen % trials) return;
    score = mastery(jsPsych.data.get().last(trials).values());
    over = score >= criterion - 1e-9;
    if (!over && seen === trials * rounds) [over, data.failed] = [true, "learning"];
    save();
  }
  const told = (text) => screen((done) => notice(say("learning_title"), paragraphs(text()), done, p));
  const reached = () => percent(Math.floor(100 * score + 1e-9) / 100);
  const again = told(() => say("another_round", { score: reached(), criterion: percent(criterion) }));
  const round = [
    { timeline: [screen(next, counted)], repetitions: trials },
    { timeline: [again], conditional_function: () => !over },
  ];
  return [told(() => say("learning", { trials, rounds })), { timeline: round, loop_function: () => !over }];
}

function warn(event) {
  event.preventDefault();
}

async function finish(main, session, data) {
  const file = `${EXPERIMENT.name}_${session.vuma_session}.csv`;
  show(main, [heading(say("title")), paragraphs(say("saving"))]);
  const saved = await submit(data);
  if (saved) {
    // The data are safe, so the participant may go on whether or not JATOS hears of the end.
    await new Promise((resolve) => {
      setTimeout(resolve, PATIENCE);
      endRun().then(resolve, resolve);
    });
  }
  window.removeEventListener("beforeunload", warn);
  const outcome = saved ? "saved" : session.inLab && !window.jatos ? "downloaded" : "not_saved";
  show(main, endScreen(outcome, data, file, () => finish(main, session, data)));
  if (!saved) download(data, file);
}

async function run(main) {
  main.replaceChildren();
  const { FUNCTION } = jsPsychModule.ParameterType;
  ScreenPlugin.info = { name: "vuma", version: "1", parameters: { content: { type: FUNCTION } }, data: {} };
  const jsPsych = initJsPsych({ display_element: main, use_webaudio: false, override_safe_mode: true });
  const session = newSession();
  const parts = partsOf(session.version - 1);
  const data = () => asTable(session, parts, jsPsych.data.get().values());
  // On the way too, so that those who leave are counted. The timeline does not wait for it.
  const save = () => void (window.jatos && submit(data()));
  function consented({ agreed }) {
    if (!agreed) return jsPsych.abortExperiment();
    window.addEventListener("beforeunload", warn);
    save();
  }
  main.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
    if (repeat || ctrlKey || metaKey || altKey || !/^[1-9]$/.test(key)) return;
    main.querySelector(`.guesses > :nth-child(${key})`)?.click();
  });
  await jsPsych.run([
    screen(consentScreen, consented),
    screen((done) => notice(say("instructions"), instructions(parts[0]), done)),
    comprehension(parts[0], save),
    ...parts.flatMap((part, p) => [
      ...(format === "experience" ? learning(jsPsych, part, p, save) : []),
      screen((done) => responseScreen(part, p, done), () => p + 1 < parts.length && save()),
    ]),
  ]);
  if (jsPsych.data.get().values()[0].agreed) return finish(main, session, data());
  show(main, [heading(say("thanks")), paragraphs(say("declined"))]);
  if (window.jatos) abortRun();
}

{
  const main = document.querySelector("main");
  document.title = say("title");
  const broken = () => show(main, [heading(say("title")), paragraphs(say("not_loaded"), { class: "alert" })]);
  // JATOS serves its studies under /publix/. Without its script there, nothing could be saved.
  if (!window.initJsPsych || (location.pathname.includes("/publix/") && !window.jatos)) {
    broken();
  } else if (window.jatos) {
    setTimeout(() => main.hasChildNodes() || broken(), PATIENCE);
    jatos.onLoad(() => run(main));
  } else {
    run(main);
  }
}
