import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { cardPath, cardText } from "../board-support";
import { type Desktop, test } from "./desktop";

// A benchmark: it prints figures, and fails only if it cannot take them.
test.setTimeout(900_000);

const emptyWindow = join(import.meta.dirname, "../../../build/.cache/empty-window");
const stations = ["Backlog", "Doing", "Doing", "Backlog", "Done"];
const share = (values: number[], part: number) => values.toSorted((a, b) => a - b)[Math.floor(values.length * part)];
const report = (row: string, figure: string) => console.log(`| ${row.padEnd(52)} | ${figure}`);

async function fillBoard({ app }: Desktop, count: number) {
  for (let order = 0; order < count; order++) {
    const fields = { title: `Card number ${order}`, station: stations[order % 5], order, body: "- [ ] A step\n" };
    app.write(cardPath(`card-${order}`), cardText(`card-${order}`, fields));
  }
  app.write(
    "clock.js",
    "let n = 0; setInterval(() => (n++ < 100 ? console.log('at', Date.now()) : process.exit()), 97);",
  );
  app.write(".agent/actions.json", [
    { name: "test", command: "node clock.js" },
    { name: "flood", command: "seq 1000000000" },
  ]);
  await app.cli("trust", "--yes");
  await app.cli("sandbox", "on", "--no-hosts");
}

/** A process and all below it: their proportional memory in MiB, and their CPU time in ms. */
function usage(pid: number) {
  const proc = (file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const stat = proc("stat").split(") ")[1].split(" ");
  const total = {
    memory: Number(/Pss:\s+(\d+)/.exec(proc("smaps_rollup"))[1]) / 1024,
    cpu: (Number(stat[11]) + Number(stat[12])) * 10,
  };
  for (const child of readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => proc(`task/${task}/children`).match(/\d+/g) ?? [],
  )) {
    const below = usage(Number(child));
    total.memory += below.memory;
    total.cpu += below.cpu;
  }
  return total;
}

test("start, memory and idle CPU", async ({ desktop }) => {
  await fillBoard(desktop, 500);
  const programs = [emptyWindow, desktop.program];
  const samples = programs.map(() => ({ start: [], memory: [], cpu: [] }));
  const rounds = 16;
  for (let round = 0; round < rounds; round++) {
    for (const [i, program] of programs.entries()) {
      desktop.program = program;
      const began = Date.now();
      const port = await desktop.spawnWindow(desktop.app.project);
      // Nothing touches the window meanwhile: the page notes its own time.
      await pause(round === rounds - 1 ? 20_000 : 2500);
      if (round === rounds - 1) {
        const before = usage(desktop.process.pid);
        await pause(10_000);
        const after = usage(desktop.process.pid);
        samples[i].memory.push(after.memory);
        samples[i].cpu.push((after.cpu - before.cpu) / 100);
      }
      await desktop.inspect(port);
      const marked = () =>
        desktop.page.evaluate(() =>
          performance.getEntriesByName("usable").map(({ startTime }) => performance.timeOrigin + startTime),
        );
      await expect.poll(marked).not.toEqual([]);
      const [usable] = await marked();
      if (round > 0) samples[i].start.push(usable - began);
      desktop.process.kill();
      await desktop.exited();
    }
  }
  const [empty, ours] = samples.map(({ start, memory, cpu }) => ({
    start: share(start, 0.5),
    memory: memory[0],
    cpu: cpu[0],
  }));
  report(
    "Start to a board of 500 cards; an empty Wails app",
    `${ours.start.toFixed(0)} ms | ${empty.start.toFixed(0)} ms | ${(ours.start / empty.start).toFixed(2)}×`,
  );
  report(
    "Idle memory (PSS)",
    `${ours.memory.toFixed(0)} MiB | ${empty.memory.toFixed(0)} MiB | +${(ours.memory - empty.memory).toFixed(0)} MiB`,
  );
  report("Idle CPU, of one core", `${ours.cpu.toFixed(1)} % | ${empty.cpu.toFixed(1)} %`);
});

/** Notes how long ago each "at <time>" was written, once the frame in which it first shows is painted. */
function watchStamps(selector: string) {
  const delays = new Map();
  Object.assign(window, { delays });
  const observer = new MutationObserver(() =>
    requestAnimationFrame(() => {
      const text = [...document.querySelectorAll(selector)].map((element) => element.textContent).join(" ");
      setTimeout(() => {
        for (const [, stamp] of text.matchAll(/at (\d{13})/g))
          if (!delays.has(stamp)) delays.set(stamp, Date.now() - Number(stamp));
      });
    }),
  );
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  Object.assign(window, { takeDelays: () => observer.disconnect() ?? [...delays.values()] });
}

test("from a line or a card to the screen", async ({ desktop }) => {
  const { app } = desktop;
  await fillBoard(desktop, 500);
  await desktop.launch(app.project);
  await desktop.sees("Card number 0");
  const summarise = async (row) => {
    const delays = await desktop.page.evaluate("() => takeDelays()");
    expect(delays.length).toBeGreaterThan(50);
    report(
      row,
      `95th percentile ${share(delays, 0.95)} ms | median ${share(delays, 0.5)} ms | ${delays.length} samples`,
    );
  };

  await desktop.page.evaluate(watchStamps, "[data-handle]");
  for (let i = 0; i < 100; i++) {
    app.write(cardPath("card-0"), cardText("card-0", { title: `at ${Date.now()}`, order: 0 }));
    await pause(250);
  }
  await summarise("A card file saved, to the screen");

  const agent = await app.agent();
  await desktop.click(/^Runs/);
  const { run_id } = await agent.tool("run_action", { name: "test", wait_seconds: 0 });
  await desktop.click(/clock\.js/);
  await desktop.sees(/at \d+/, "[role=log]");
  // Lines from before this moment do not count.
  const opened = Date.now();
  await desktop.page.evaluate(watchStamps, "[role=log]");
  await agent.tool("read_run", { run_id });
  await desktop.page.evaluate(`() => delays.forEach((_, stamp) => stamp < ${opened} && delays.delete(stamp))`);
  await summarise("A line printed, to the screen");
});

/**
 * WebKit reports no long tasks, so this notes the gaps between ticks of a timer, which include painting.
 * It may run a frame straight after another task, with no tick between, so a scrolled frame's start also ends a task.
 */
function watchGaps() {
  const [pauses, tasks] = [[performance.now()], [performance.now()]];
  const timer = setInterval(() => {
    pauses.push(performance.now());
    tasks.push(performance.now());
  }, 4);
  let isInFrame = false;
  const onScroll = () => {
    if (isInFrame) return;
    isInFrame = true;
    tasks.push(performance.now());
    requestAnimationFrame(() => {
      isInFrame = false;
    });
  };
  addEventListener("scroll", onScroll, true);
  const gapsOf = (times) => times.slice(1).map((time, index) => time - times[index]);
  const takeGaps = () => {
    clearInterval(timer);
    removeEventListener("scroll", onScroll, true);
    return { pauses: gapsOf(pauses), tasks: gapsOf(tasks) };
  };
  Object.assign(window, { takeGaps });
}

async function reportTasks({ page }: Desktop, row: string, work: () => unknown) {
  await page.evaluate(watchGaps);
  await work();
  const { pauses, tasks } = await page.evaluate("() => takeGaps()");
  const longest = (gaps: number[]) => `${Math.max(...gaps).toFixed(0)} ms`;
  const over = tasks.filter((gap) => gap > 100).length;
  report(row, `longest task ${longest(tasks)} | ${over} over 100 ms | longest pause of the timer ${longest(pauses)}`);
}

/** Notes the time from the next press of the mouse to the end of painting the first lines of a diff. */
function watchOpening() {
  const hasLines = () => document.querySelector("diffs-container")?.shadowRoot?.querySelector("[data-line]");
  const watch = ({ timeStamp }) => {
    const frame = () =>
      hasLines()
        ? setTimeout(() => Object.assign(window, { opening: performance.now() - timeStamp }))
        : requestAnimationFrame(frame);
    frame();
  };
  addEventListener("pointerdown", watch, { once: true, capture: true });
}

/** The middle of the changes' scroll bar thumb, which in a long list has its least height of 32 pixels. */
function findThumb() {
  const scroller = document.querySelector("[data-changes]");
  const { top, right, height } = scroller.getBoundingClientRect();
  const part = scroller.scrollTop / (scroller.scrollHeight - height);
  return [Math.round(right - 5), Math.round(top + 16 + (height - 32) * part)];
}

test("a change of 500 files and 20,000 lines", async ({ desktop }) => {
  const { app } = desktop;
  const source = (file: number, name: string) =>
    Array.from({ length: 60 }, (_, line) => {
      const changes = line % 15 < 5;
      return `export const value${line} = ${changes ? name : "read"}("file ${file}", { line: ${line}, isKept: true });\n`;
    }).join("");
  const writeAll = (root: string, name: string) => {
    for (let file = 0; file < 500; file++)
      app.write(join(root, `src/part${file % 25}/file${file}.ts`), source(file, name));
  };
  app.write(cardPath("big"), cardText("big", { title: "A big change" }));
  app.write(".agent/actions.json", [{ name: "test", command: "true" }]);
  writeAll(app.project, "load");
  app.git("add", "-A");
  app.git("commit", "-qm", "Start");
  await app.start();
  await app.trust();
  await app.cli("sandbox", "on", "--no-hosts");
  writeAll((await app.call("worktrees.create", { project: app.project, card: "big" })).dir, "fetch");
  await app.stop();

  const openings = [];
  for (let round = 0; round < 5; round++) {
    await desktop.launch(app.project);
    await desktop.click(/^A big change$/);
    await desktop.sees("Review 500 files");
    await pause(1000);
    await desktop.page.evaluate(watchOpening);
    await desktop.click(/^Full view/);
    await pause(3000);
    await expect.poll(() => desktop.page.evaluate("() => window.opening")).toBeGreaterThan(0);
    openings.push(await desktop.page.evaluate("() => window.opening"));
    if (round === 4) break;
    desktop.process.kill();
    await desktop.exited();
  }
  await desktop.sees(/\+10,000\s*−10,000/);
  report("Opening 500 files and 20,000 lines, first after a start", `median ${share(openings, 0.5).toFixed(0)} ms`);

  const scroll = async (way: string, ...input) => {
    const before = await desktop.diffLines();
    await reportTasks(desktop, `Scrolling through them, ${way}`, async () => {
      desktop.xdotool(...input);
      // Input that is still queued, and the last lines to be drawn, count too.
      await pause(2000);
    });
    expect(await desktop.diffLines()).not.toEqual(before);
  };
  desktop.pointAt(await desktop.find(/.*/, "[data-changes]"));
  await scroll("20 notches a second", "click", "--repeat", 120, "--delay", 50, 5);
  await scroll("60 notches a second", "click", "--repeat", 360, "--delay", 16, 5);
  await scroll("Page Down held", "key", "--repeat", 150, "--delay", 33, "Next");
  desktop.pointAt(await desktop.page.evaluate(findThumb));
  const pull = Array.from({ length: 360 }, () => ["mousemove_relative", 0, 1, "sleep", 0.016]).flat();
  await scroll("by the scroll bar", "mousedown", 1, ...pull, "mouseup", 1);
});

for (const count of [5000, 50_000]) {
  test(`the main thread among ${count} cards`, async ({ desktop }) => {
    await fillBoard(desktop, count);
    await desktop.launch(desktop.app.project);
    const card = await desktop.find(/^Card number 5$/);
    await pause(3000);
    const measure = (row, work) => reportTasks(desktop, row, work);

    await measure(`Dragging among ${count} cards`, async () => {
      desktop.pointAt(card);
      desktop.xdotool("mousedown", 1);
      for (let step = 1; step <= 40; step++) desktop.pointAt([card[0] + step * 8, card[1] + step * 8]);
      desktop.xdotool("mouseup", 1);
      await pause(3000);
    });
    expect(desktop.app.read(cardPath("card-5"))).toContain("station: Doing");
    await measure(`Scrolling among ${count} cards`, () => desktop.xdotool("click", "--repeat", 200, "--delay", 16, 5));
    if (count > 5000) return;

    const agent = await desktop.app.agent();
    await desktop.click(/^Runs/);
    const { run_id } = await agent.tool("run_action", { name: "flood", wait_seconds: 0 });
    await desktop.click(/seq 1000000000/);
    await desktop.sees(/\d+/, "[role=log]");
    await measure("Following a flood", () => pause(4000));
    expect(await agent.tool("stop_run", { run_id })).toMatchObject({ status: "stopped" });
  });
}
