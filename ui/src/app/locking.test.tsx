// When a remembered workspace opens by itself, when it waits, and what the page tells core of use.

import { act, configure, fireEvent, render, screen, waitFor } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import { appCache } from "../api/client";
import type { Remembered } from "../api/generated";
import { reportUse } from "./activity";
import "./afterFirstFrame";
import { App } from "./App";
import { enter } from "./place";
import { lockAll, sessionStore, switchWorkspace } from "./sessions";

configure({ asyncUtilTimeout: 10_000 });

const core = vi.hoisted(() => ({ calls: [] as string[], remembered: "yes" as Remembered, keychainWorks: true }));

vi.mock("@tauri-apps/api/core", () => ({
  Channel: function () {},
  async invoke(command: string, { operation }: { operation: string }) {
    if (command === "sessions") return [];
    core.calls.push(operation);
    const { remembered } = core;
    if (operation === "get_preferences") return { theme: "light" };
    if (operation === "list_workspaces") return ["a", "b"].map((id) => ({ id, name: id, colour: "teal", remembered }));
    if (operation === "lock_all") return void (core.remembered = "paused");
    if (operation !== "unlock_remembered") return new Promise(() => {});
    return core.keychainWorks
      ? "handle"
      : Promise.reject({ code: "wrong_passphrase", key: "keychain.needs_passphrase", parameters: {} });
  },
}));

const count = (operation: string) => core.calls.filter((call) => call === operation).length;
const opened = (workspace: string) =>
  waitFor(() => expect(sessionStore.get()).toMatchObject({ open: [{ workspace, handle: "handle" }] }));

beforeEach(async () => {
  vi.stubGlobal("matchMedia", () => new EventTarget());
  Object.assign(core, { calls: [], remembered: "yes", keychainWorks: true });
  appCache.clear();
  sessionStore.set({ phase: "ready", open: [] });
  enter("a");
  render(<App />);
  await screen.findByText("Open workspace");
});

test("at the start, a remembered workspace waits for a click", async () => {
  expect(count("unlock_remembered")).toBe(0);
  fireEvent.click(screen.getByText("Open workspace"));
  await opened("a");
});

test("a switch opens a remembered workspace, but the lock that follows does not", async () => {
  act(() => switchWorkspace("a", "b"));
  await opened("b");
  act(() => switchWorkspace("a", "b"));
  act(() => sessionStore.set({ phase: "ready", open: [] }));
  await screen.findByText("Open workspace");
  expect(count("unlock_remembered")).toBe(1);
});

test("a keychain that fails falls back to the passphrase", async () => {
  core.keychainWorks = false;
  act(() => switchWorkspace("a", "b"));
  await screen.findByText(/keychain could not open it/);
  expect(document.activeElement).toBe(screen.getByLabelText("Passphrase"));
});

test("Lock all asks for the passphrase again, even when nothing was open", async () => {
  await act(lockAll);
  await screen.findByText(/it needs your passphrase once/);
  act(() => switchWorkspace("a", "b"));
  await screen.findByLabelText("Passphrase");
  expect(count("unlock_remembered")).toBe(0);
});

test("use is reported at most every ten seconds, and a pointer at rest is not use", () => {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  const point = (screenX: number) => window.dispatchEvent(new MouseEvent("pointermove", { screenX }));
  reportUse();
  point(1);
  fireEvent.keyDown(document.body);
  expect(count("note_activity")).toBe(1);
  clock.mockReturnValue(10_000);
  point(1);
  expect(count("note_activity")).toBe(1);
  fireEvent.wheel(document.body);
  expect(count("note_activity")).toBe(2);
  clock.mockRestore();
});
