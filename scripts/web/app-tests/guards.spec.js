import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, expectBoard, test } from "./fixtures.js";

/** A puzzle with no solution, whose search takes hours. */
const ENDLESS = { link: "https://ishikawapuyo.net/simu/pn.html?S0M_21g1u16121g1u161__w04" };

/** A request with exactly this path and these headers, which `fetch` would tidy. */
function raw(app, path, headers = {}, method = path.startsWith("/api/") ? "POST" : "GET") {
  return new Promise((resolve, reject) => {
    const sent = request({ host: "127.0.0.1", port: app.url.port, path, method, headers, agent: false }, resolve);
    sent.on("error", reject).end(method === "POST" ? "{}" : undefined);
  });
}

test("it listens on loopback alone", async ({ app }) => {
  const port = Number(app.url.port).toString(16).toUpperCase().padStart(4, "0");
  const sockets = ["tcp", "tcp6"]
    .map((kind) => `/proc/net/${kind}`)
    .filter(existsSync)
    .map((file) => readFileSync(file, "utf8"));
  const listening = sockets.join("").match(new RegExp(`\\w+(?=:${port} \\w+:0000 0A)`, "g"));
  expect(listening).toEqual(["0100007F"]);
});

test("each request needs the token, and the overlay's can only watch", async ({ app, page }) => {
  const source = ["mod.rs", "live.rs"].map((file) =>
    readFileSync(new URL(`../../../src/app/${file}`, import.meta.url), "utf8"),
  );
  const names = source.join("").match(/(?<=")[a-z-]+(?=" => \()/g);
  expect(names).toEqual(expect.arrayContaining(["start", "look", "watch", "load", "review-video"]));
  const { overlay } = await app.ask("about");
  const watch = new URLSearchParams(new URL(overlay).hash.slice(1)).get("token");
  for (const name of names) {
    expect((await raw(app, `/api/${name}`)).statusCode, name).toBe(401);
    expect((await app.post(name, {}, { token: app.token.slice(1) })).status, name).toBe(401);
    expect((await app.post(name, {}, { token: watch })).status, name).toBe(name === "watch" ? 200 : 401);
  }
  await page.goto(app.url.origin);
  await expect(page.getByRole("alert")).toContainText("not signed in");
  const old = app.token;
  await app.restart();
  expect((await app.post("about", {}, { token: old })).status).toBe(401);
  expect((await app.post("watch", {}, { token: watch })).status).toBe(200);
});

test("the browser is started with an address that works once, and no token stays in the address", async ({
  app,
  page,
}) => {
  writeFileSync(join(app.home, "xdg-open"), '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  chmodSync(join(app.home, "xdg-open"), 0o755);
  app.env.PATH = app.home;
  await app.restart([]);
  const opened = () =>
    existsSync(join(app.home, "opened")) ? readFileSync(join(app.home, "opened"), "utf8").trim() : "";
  await expect.poll(opened).toContain("launch=");
  expect(opened()).not.toContain(app.token);
  await page.goto(opened());
  await expectBoard(page, "......");
  expect(page.url()).not.toMatch(/launch|token/);
  expect((await app.post("launch", {}, { token: new URL(opened()).searchParams.get("launch") })).status).toBe(401);
});

test("another host or origin is refused, even with the token", async ({ app }) => {
  const Authorization = `Bearer ${app.token}`;
  const { port, origin } = app.url;
  for (const [headers, status] of [
    [{ Origin: origin }, 200],
    [{ Host: `localhost:${port}` }, 200],
    [{ Host: `rebound.example:${port}` }, 403],
    [{ Host: `127.0.0.1.example:${port}` }, 403],
    [{ Host: "127.0.0.1:1" }, 403],
    [{ Origin: "http://127.0.0.1:1" }, 403],
    [{ Origin: "https://other.example" }, 403],
    [{ Origin: "null" }, 403],
  ]) {
    for (const path of ["/", "/api/about"]) {
      const response = await raw(app, path, { Authorization, ...headers });
      expect(response.statusCode, JSON.stringify(headers)).toBe(status);
      expect(response.headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    }
  }
});

test("no file outside its own data is served or opened", async ({ app }) => {
  writeFileSync(join(app.home, "board.txt"), "RGBY..");
  writeFileSync(join(app.home, "form.toml"), 'version = 1\nrows = ["AA...."]');
  for (const path of [
    "/app/web/../mod.rs",
    "/app/web/..%2fmod.rs",
    "/app/web//etc/passwd",
    "/app/web/..",
    "/Cargo.toml",
  ]) {
    expect((await raw(app, path)).statusCode, path).toBe(404);
  }
  for (const [name, body] of [
    ["open", "board.txt"],
    ["pad-open", "board.txt"],
    ["load", { key: "overlay" }],
    ["save", { key: "../board", value: 1 }],
    ["review-session", "../../../board.txt"],
    ["train", { seed: 1, moves: [], form: "form.toml" }],
    ["look", { window: "any", profile: "form.toml" }],
    ["pad-solve", { board: "RBGLD/RBGLD/RBGLD/HHHRB", preset: "form.toml", changes: {} }],
  ]) {
    const response = await app.post(name, body);
    expect(response.status, name).toBe(400);
    expect(await response.text()).not.toContain("RGBY..");
  }
});

test("an upload past the limit is refused before it is sent", async ({ app }) => {
  for (const [name, bytes] of [
    ["open-picture", 33 << 20],
    ["review-game", 257 << 20],
    ["review-video", 5e9],
    ["save", 17 << 20],
  ]) {
    const response = await raw(app, `/api/${name}`, { Authorization: `Bearer ${app.token}`, "Content-Length": bytes });
    expect(response.statusCode, name).toBe(413);
  }
});

test("searches are capped, and each stops when its page has gone", async ({ app, page, visit }) => {
  const searches = async () => (await app.ask("about")).searches;
  await visit(`puzzles?${new URLSearchParams(ENDLESS)}`);
  await page.getByRole("button", { name: "Answer" }).click();
  await expect.poll(searches).toBe(1);
  const others = new AbortController();
  const held = await Promise.all([1, 2, 3].map(() => app.post("solve", ENDLESS, others)));
  expect(held.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect((await app.post("solve", ENDLESS)).status).toBe(429);
  others.abort();
  await expect.poll(searches).toBe(1);
  await page.close();
  await expect.poll(searches).toBe(0);
});
