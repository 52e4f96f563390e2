// Drives headless Chromium through its DevTools pipe, with real mouse and keyboard input.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-back-forward-cache", // so that Back loads the page again, as it may for a user
  "--remote-debugging-pipe",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // it will not start as root otherwise
];
const MOST_POLLS = 3000;
const KEY_CODES = {
  Enter: 13,
  Escape: 27,
  " ": 32,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};

export class Browser {
  #replies = new Map();
  #nextId = 1;
  #session;
  #loaded = () => {};
  #problems = [];

  /** @param {string} folder for its profile and downloads */
  static async launch(folder) {
    const browser = new Browser();
    await browser.#start(folder);
    return browser;
  }

  async #start(folder) {
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn("chromium", [...FLAGS, `--user-data-dir=${folder}/profile`], { stdio });
    this.exited = once(this.process, "exit");
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });

    await this.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: folder });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log"]) await this.send(`${domain}.enable`);
    await this.resize(1280, 800);
  }

  #receive({ id, method, params, ...reply }) {
    this.#replies.get(id)?.(reply);
    if (method === "Page.loadEventFired") this.#loaded();
    if (method === "Runtime.exceptionThrown")
      this.#problems.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.level === "error") this.#problems.push(params.entry.text);
  }

  async send(method, params = {}) {
    const id = this.#nextId++;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    const answered = new Promise((resolve) => this.#replies.set(id, resolve));
    const { result, error } = await Promise.race([
      answered,
      this.exited.then(() => ({ error: "it has quit" })),
    ]);
    assert.equal(error, undefined, `Chromium refused ${method}: ${JSON.stringify(error)}`);
    return result;
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: false,
    });
  }

  async open(path, hash = "") {
    for (const url of ["about:blank", pathToFileURL(path).href + hash])
      await this.#go("Page.navigate", { url });
  }

  reload() {
    return this.#go("Page.reload", {});
  }

  /** Leaves the page, and presses Back. */
  async leaveAndReturn() {
    await this.#go("Page.navigate", { url: "about:blank" });
    const { entries, currentIndex } = await this.send("Page.getNavigationHistory");
    await this.#go("Page.navigateToHistoryEntry", { entryId: entries[currentIndex - 1].id });
  }

  async #go(method, params) {
    const loaded = new Promise((resolve) => (this.#loaded = resolve));
    await this.send(method, params);
    await loaded;
  }

  /**
   * Calls a function in the page, once that has been drawn. Fails if the page has thrown, or if its
   * content security policy has had to stop it from fetching something.
   */
  async read(reader, ...values) {
    const drawn = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
    const expression = `${drawn}.then(() => (${reader})(...${JSON.stringify(values)}))`;
    const options = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", options);
    assert.deepEqual(this.#problems.splice(0), []);
    assert.equal(exceptionDetails, undefined, result.description);
    return result.value;
  }

  /** The text of each element that matches and is not hidden. */
  texts(selector) {
    const reader = (selector) =>
      [...document.querySelectorAll(selector)]
        .filter((e) => !e.closest("[hidden]"))
        .map((e) => e.textContent);
    return this.read(reader, selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** Counts polls rather than seconds, so that a slow machine is given longer. */
  async until(holds) {
    for (let polls = 0; !(await holds()); polls++) {
      assert.ok(polls < MOST_POLLS, `It never came about that ${holds}`);
      await this.read(() => {});
    }
  }

  /** A point in an element, as fractions of its width and height. */
  pointIn(selector, across = 0.5, down = 0.5) {
    const reader = (selector, across, down) => {
      const found = document.querySelector(selector);
      found.scrollIntoView({ block: "nearest" });
      const box = found.getBoundingClientRect();
      return { x: box.x + across * box.width, y: box.y + down * box.height };
    };
    return this.read(reader, selector, across, down);
  }

  hover(point) {
    return this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });
  }

  async drag(from, to) {
    const held = { button: "left", clickCount: 1 };
    await this.hover(from);
    await this.send("Input.dispatchMouseEvent", { type: "mousePressed", ...from, ...held });
    await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...to, ...held, buttons: 1 });
    await this.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...to, ...held });
  }

  /** @param {string | {x: number, y: number}} target */
  async click(target) {
    const point = typeof target === "string" ? await this.pointIn(target) : target;
    await this.drag(point, point);
  }

  scroll(point, deltaY) {
    return this.send("Input.dispatchMouseEvent", { type: "mouseWheel", ...point, deltaX: 0, deltaY });
  }

  async press(key) {
    for (const type of ["rawKeyDown", "keyUp"]) {
      await this.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode: KEY_CODES[key] });
    }
  }

  /** Replaces a field's text. */
  async type(selector, text) {
    await this.click(selector);
    await this.read(() => document.activeElement.select());
    await this.send("Input.insertText", { text });
  }

  /** Picks a list's next option. */
  async chooseNext(selector) {
    await this.read((selector) => document.querySelector(selector).focus(), selector);
    await this.press("ArrowDown");
  }

  /** Picks a list's option by its value. */
  choose(selector, value) {
    const chooser = (selector, value) =>
      Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("change"));
    return this.read(chooser, selector, value);
  }

  value(selector) {
    return this.read((selector) => document.querySelector(selector).value, selector);
  }

  async screenshot(path) {
    const [width, height, whole] = await this.read(() => [
      innerWidth,
      innerHeight,
      document.documentElement.scrollHeight,
    ]);
    await this.resize(width, whole);
    writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
    await this.resize(width, height);
  }

  /** Chromium quits when its pipe closes. */
  async close() {
    this.process.stdio[3].end();
    await this.exited;
  }
}
