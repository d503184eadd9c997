// The guide in the whole page, over a shell in which nothing is unlocked.

import { act, configure, fireEvent, render, screen, waitFor, within } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import { App } from "../../app/App";
import { startSessions } from "../../app/sessions";
import { commands, runCommand } from "../../kit/shortcuts";
import { visitStore } from "../guest/visit";
// Compiled here, so that no test waits for it.
import "../../app/afterFirstFrame";
import "./Guide";
import { FRONT_PAGE, guideStore } from "./opening";

configure({ asyncUtilTimeout: 10_000 });

const WORKSPACE = { id: "a", name: "Client", colour: "teal", shared: false, problem: null, remembered: "no" };
const REPLIES: Record<string, unknown> = { get_preferences: { theme: "light" }, list_workspaces: [WORKSPACE] };

vi.mock("@tauri-apps/api/core", () => ({
  Channel: vi.fn(),
  invoke: async (command: string, call?: { operation: string }) =>
    command === "sessions" ? [] : (REPLIES[call?.operation ?? ""] ?? null),
}));
vi.mock("../../app/SessionView", () => ({}));

const click = async (role: string, name: string) => fireEvent.click(await screen.findByRole(role, { name }));
const page = (name: string) => screen.findByRole("article", { name });

beforeEach(async () => {
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.stubGlobal("CSS", { escape: String });
  Element.prototype.scrollIntoView = () => {};
  guideStore.set({ open: false, page: FRONT_PAGE });
  await startSessions();
  render(<App />);
  await screen.findByText("This workspace is locked.");
});

test("a forgotten passphrase leads to its page, whose links and pictures stay inside the window", async () => {
  await click("button", "Forgot passphrase");
  await click("button", "What if I have no recovery key?");
  const picture = within(await page("A forgotten passphrase")).getByRole("img");
  expect(picture.getAttribute("src")).toMatch(/^\/.*recover\.png$/);
  await click("link", "Restore it");
  expect(await page("Backing up")).toBe(document.activeElement);
  expect(document.querySelector("[href]")).toBeNull();
});

test("the palette opens it, and its command again at the page that was read last", async () => {
  act(() => runCommand("palette"));
  await click("option", "Guide");
  await page("Guide to Carrel");
  await click("button", "Closing a matter");
  await click("button", "Close");
  expect(screen.queryByRole("article")).toBeNull();
  act(() => runCommand("guide"));
  await page("Closing a matter");
});

test("a guest is not offered it", async () => {
  expect(commands.get().guide).toBeDefined();
  act(() => visitStore.set({ workspace: WORKSPACE, ended: true } as never));
  await waitFor(() => expect(commands.get().guide).toBeUndefined());
});
