// The whole page over a scripted shell, which can hold a result back for as long as a test needs.

import { act, cleanup, configure, fireEvent, render, screen, waitFor } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import { appCache, RECHECK_MS } from "../api/client";
import type { Event, Message, Progress } from "../api/generated";
import { App } from "./App";
import { enter, go, place } from "./place";
import { startSessions, switchWorkspace } from "./sessions";
// Compiled here, so that no test waits for it.
import "./afterFirstFrame";
import "./SessionView";

// A busy computer must not fail a test that only waits.
configure({ asyncUtilTimeout: 10_000 });

const plain = (text: string) => ({ key: "general.plain", parameters: { text } });

interface Call {
  operation: string;
  handle: string;
  request: object;
  progress: { send: (progress: Progress) => void };
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
}

const shell = vi.hoisted(() => ({
  /** What each operation gives. One that gives `undefined` stays running, in `held`. */
  replies: {} as Record<string, (handle: string, request: object) => unknown>,
  held: [] as Call[],
  /** The menus that were set last. */
  menus: "",
  emit: (() => {}) as (event: Event) => void,
}));

vi.mock("@tauri-apps/api/core", () => ({
  Channel: class {
    constructor(readonly send: unknown) {}
  },
  invoke: (command: string, call: Call & { events: { send: typeof shell.emit } }) =>
    new Promise((resolve, reject) => {
      if (command === "subscribe") return resolve((shell.emit = call.events.send));
      if (command === "sessions") return resolve(["a", "b"].map((id) => ({ workspace: id, handle: id })));
      if (command === "set_menu") shell.menus = JSON.stringify(call);
      if (command !== "call") return resolve("ticket");
      const reply = shell.replies[call.operation]?.(call.handle, call.request);
      if (reply === undefined) shell.held.push({ ...call, resolve, reject });
      else resolve(reply);
    }),
}));

const workspace = (id: string) => ({ id, name: `Client ${id}`, colour: "teal", shared: false, problem: null });
const message = (role: Message["role"], text: string, rest: Partial<Message> = {}) => ({
  id: role,
  role,
  text,
  created_at: "2025-03-04T09:30:00",
  standing: "current",
  grounding: null,
  ending: null,
  citations: [],
  markers: [],
  unverified: [],
  corrections: [],
  searched: [],
  reasoning: "",
  tools: [],
  alternatives: [],
  ...rest,
});
const conversation = (answering: boolean, ...answers: unknown[]) => ({
  id: "c",
  title: "Rent",
  answering,
  temporary: false,
  attachments: [],
  proposals: [],
  messages: [message("user", "What is the rent?"), ...answers],
});

async function held(operation: string) {
  return waitFor(() => {
    const call = shell.held.findLast((call) => call.operation === operation);
    if (!call) throw new Error(`${operation} was not called`);
    return call;
  });
}

async function type(question: string) {
  const composer = await screen.findByLabelText<HTMLTextAreaElement>("Your question");
  fireEvent.change(composer, { target: { value: question } });
  return composer;
}

async function askAndStream(text: string) {
  fireEvent.keyDown(await type("What is the rent?"), { key: "Enter" });
  const ask = await held("ask");
  await act(async () => ask.progress.send({ kind: "asked", conversation: "c" }));
  act(() => ask.progress.send({ kind: "answer", text, reasoning: "" }));
  await screen.findByText(text);
  return ask;
}

beforeEach(async () => {
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.stubGlobal(
    "ResizeObserver",
    class {
      observe() {}
      disconnect() {}
    },
  );
  Element.prototype.scrollTo = Element.prototype.scrollIntoView = () => {};
  appCache.clear();
  shell.held = [];
  let kept = { preferences: { theme: "light", lock_on_switch: false } };
  shell.replies = {
    get_preferences: () => kept.preferences,
    set_preferences: (_, request) => (kept = { ...kept, ...request }),
    list_workspaces: () => ["a", "b"].map(workspace),
    describe_session: (id) => ({ workspace: workspace(id), member: "m", name: "owner", is_admin: true }),
    describe_guest_mode: () => null,
    describe_model: () => ({ kind: "none", automatic: true }),
    list_conversations: () => [],
    understand_question: () => [],
    list_documents: () => [],
    list_folders: () => [],
    list_desk: () => [],
    list_imports: () => [],
    list_passes: () => [],
    describe_retention: () => ({ held_since: null, expiring: [] }),
    describe_backups: () => ({ failure: null }),
    describe_attention: () => ({ has_losses: false, doubts_date: false }),
    read_place: () => "",
    save_place: () => null,
    read_draft: () => "",
    save_draft: () => null,
    show_conversation: () => conversation(true),
  };
  await startSessions();
  enter("a");
  go("chat");
  render(<App />);
});

test("a slow answer puts no word in another workspace, and is picked up on return", async () => {
  const ask = await askAndStream("MARKER one");
  act(() => switchWorkspace("a", "b"));
  await screen.findByText("Ask in Client b");
  await act(async () => ask.progress.send({ kind: "answer", text: "MARKER two", reasoning: "" }));
  expect(document.body.innerHTML).not.toMatch(/MARKER|Rent|the rent/);

  act(() => switchWorkspace("b", "a"));
  const follow = await held("follow_answer");
  expect(follow.handle).toBe("a");
  act(() => follow.progress.send({ kind: "answer", text: "MARKER three", reasoning: "" }));
  await screen.findByText("MARKER three");
});

test("a result that comes after a switch is dropped, and neither shows nor navigates", async () => {
  fireEvent.keyDown(await type("MARKER question"), { key: "Enter" });
  const ask = await held("ask");
  act(() => switchWorkspace("a", "b"));
  await screen.findByText("Ask in Client b");
  await act(async () => {
    ask.progress.send({ kind: "asked", conversation: "c" });
    ask.reject({ code: "model_failed", ...plain("MARKER failure") });
  });
  expect(location.hash).toBe("#workspace=b&view=chat");
  expect(document.body.innerHTML).not.toContain("MARKER");
  expect(screen.getByLabelText<HTMLTextAreaElement>("Your question").value).toBe("");
});

test("a change of rights takes streamed text down, but not a change in another workspace", async () => {
  await askAndStream("MARKER");
  const change = async (workspace: string) => {
    shell.emit({ kind: "changed", workspace });
    await new Promise((resolve) => setTimeout(resolve, RECHECK_MS));
  };
  await act(() => change("b"));
  expect(document.body.textContent).toContain("MARKER");
  await act(() => change("a"));
  expect(document.body.textContent).not.toContain("MARKER");
});

test("a change of rights takes an answer and its open source down, even if the new check hangs", async () => {
  const citations = [
    { number: 1, document_id: "d", name: "lease.pdf", page: 1, quote: "MARKER", standing: "current" as const },
  ];
  const span = { start: 0, end: 11 };
  shell.replies.show_conversation = () => conversation(false, message("assistant", "MARKER answer", { citations }));
  shell.replies.open_citation = () => ({ name: "lease.pdf", page: 1, text: "MARKER page", passage: span, quote: span });
  act(() => go("chat", "c"));
  fireEvent.click(await screen.findByText("lease.pdf, page 1"));
  await screen.findByText("MARKER page");

  shell.replies.show_conversation = shell.replies.open_citation = () => undefined;
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await waitFor(() => expect(document.body.innerHTML).not.toMatch(/MARKER|lease/));
});

test("a drawn page is not drawn again on a change, and is taken down unless its citation is confirmed", async () => {
  const citations = [
    { number: 1, document_id: "d", name: "lease.pdf", page: 1, quote: "Rent", standing: "current" as const },
  ];
  const span = { start: 0, end: 4 };
  const areas = [{ x: 0, y: 0, width: 1, height: 0.1 }];
  const draw = vi.fn(() => ({ png: "", width: 200, height: 300, passage: areas, quote: areas }));
  vi.stubGlobal("createImageBitmap", () => new Promise(() => {}));
  vi.stubGlobal("CSS", { escape: (text: string) => text });
  shell.replies.show_conversation = () => conversation(false, message("assistant", "An answer", { citations }));
  shell.replies.open_citation = () => ({
    name: "lease.pdf",
    page: 1,
    format: "pdf",
    text: "Rent",
    passage: span,
    quote: span,
  });
  shell.replies.draw_citation = draw;
  act(() => go("chat", "c"));
  fireEvent.click(await screen.findByText("lease.pdf, page 1"));
  fireEvent.click(await screen.findByLabelText("Enlarge the page"));

  await act(async () => shell.emit({ kind: "changed", workspace: "a" }));
  expect(document.querySelectorAll("canvas")).toHaveLength(2);
  expect(draw).toHaveBeenCalledOnce();

  shell.replies.open_citation = () => undefined;
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await waitFor(() => expect(document.querySelectorAll("canvas")).toHaveLength(0));
});

test("a running import can be paused, and is followed to its report without any event", async () => {
  const reading = {
    id: "i",
    state: "reading",
    name: "Cases",
    files: 3,
    waiting: 2,
    failed: 0,
    cancelled: 0,
    incomplete: 0,
    left_out: 0,
    fraction: 0.3,
    seconds_left: 130,
  };
  const torn = {
    number: 2,
    path: "Cases/torn.pdf",
    status: "failed",
    code: "unreadable",
    message_words: plain("It is cut off."),
  };
  await screen.findByText("Ask in Client a");
  shell.replies.list_imports = () => [reading];
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await screen.findByText(/About 2 minutes left/);
  fireEvent.click(screen.getByLabelText("Pause import"));
  expect(await held("control_import")).toMatchObject({ request: { import: "i", command: "pause" } });

  shell.replies.list_imports = () => [{ ...reading, state: "done", waiting: 0, failed: 1 }];
  shell.replies.list_import_files = () => [torn];
  await screen.findByText("It is cut off.");
});

test("a list of documents that is slower than an import's changes still arrives, and is then read again", async () => {
  const documents = (count: number) => Array.from({ length: count }, () => ({ state: "active", right: "read" }));
  await screen.findByText(/^No documents( yet)?$/);
  shell.replies.list_documents = () => undefined;
  for (let change = 0; change < 3; change++) await act(async () => shell.emit({ kind: "changed", workspace: "a" }));
  expect(shell.held.map((call) => call.operation)).toEqual(["list_documents"]);

  shell.held.pop()?.resolve(documents(2));
  await screen.findByText("2 documents");
  (await held("list_documents")).resolve(documents(3));
  await screen.findByText("3 documents");
});

test("a failed answer's text is void, and the question can be tried again", async () => {
  const ask = await askAndStream("MARKER");
  shell.replies.show_conversation = () => conversation(false);
  await act(async () => ask.reject({ code: "model_failed", ...plain("The model stopped.") }));
  expect(screen.getByRole("alert").textContent).toContain("The model stopped.");
  expect(document.body.textContent).not.toContain("MARKER");
  fireEvent.click(screen.getByText("Try again"));
  expect((await held("retry_answer")).handle).toBe("a");
});

test("Enter that ends an input method's composition does not send", async () => {
  const composer = await type("家賃");
  fireEvent.keyDown(composer, { key: "Enter", isComposing: true });
  fireEvent.keyDown(composer, { key: "Enter", keyCode: 229 });
  expect(shell.held).toEqual([]);
  fireEvent.keyDown(composer, { key: "Enter", keyCode: 13 });
  expect(shell.held.map((call) => call.operation)).toEqual(["ask"]);
});

test("a question that is refused stays in the composer", async () => {
  const composer = await type("A long question");
  fireEvent.keyDown(composer, { key: "Enter" });
  const ask = await held("ask");
  await act(async () => ask.reject({ code: "invalid_input", ...plain("The question is too long.") }));
  expect(screen.getByRole("alert").textContent).toBe("The question is too long.");
  expect(composer.value).toBe("A long question");
});

test("a server on another computer is named, and gets no question before the member agrees", async () => {
  const server = { kind: "server", url: "https://models.example/v1", model: "large", local: false };
  const composer = await type("What is the rent?");
  shell.replies.describe_model = () => ({ ...server, consented: false });
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await screen.findByText("large on the server models.example");
  fireEvent.keyDown(composer, { key: "Enter" });
  expect(shell.held).toEqual([]);

  fireEvent.click(screen.getByText("I agree"));
  shell.replies.describe_model = () => ({ ...server, consented: true });
  (await held("consent_to_server")).resolve(null);
  await waitFor(() => expect(screen.queryByText("I agree")).toBeNull());
  fireEvent.keyDown(composer, { key: "Enter" });
  expect((await held("ask")).handle).toBe("a");
});

test("a draft is saved once the typing pauses, but never in a temporary chat", async () => {
  shell.replies.save_draft = () => undefined;
  shell.replies.show_conversation = () => ({ ...conversation(false), temporary: true });
  shell.replies.delete_conversation = () => null;
  act(() => go("chat", "c"));
  await screen.findByText(/This chat is not saved/);
  fireEvent.blur(await type("MARKER"));

  act(() => go("chat"));
  for (const text of ["R", "Re", "Rent"]) await type(text);
  await held("save_draft");
  expect(shell.held).toMatchObject([{ operation: "save_draft", request: { conversation: null, text: "Rent" } }]);
});

test("a change of rights takes down what the model saw, even if the new check hangs", async () => {
  vi.stubGlobal("CSS", { escape: (text: string) => text });
  const item = { kind: "passage", tokens: 9, omitted: null, standing: "current", text: "MARKER", name: null };
  shell.replies.show_conversation = () => conversation(false, message("assistant", "An answer"));
  shell.replies.explain_answer = () => ({ model: "m", context_tokens: 99, prompt_tokens: 9, items: [item] });
  act(() => go("chat", "c"));
  fireEvent.click(await screen.findByLabelText("What the model saw"));
  await screen.findAllByText("MARKER");

  shell.replies.explain_answer = () => undefined;
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await waitFor(() => expect(document.body.innerHTML).not.toContain("MARKER"));
});

test("files in doubt are added only once the member says so", async () => {
  vi.stubGlobal("CSS", { escape: (text: string) => text });
  shell.replies.list_folders = () => [{ id: "f", path: "", right: "manage" }];
  shell.replies.check_files = () => ({ names: ["offer.pdf"], count: 1 });
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  fireEvent.click(await screen.findByText("Add documents"));
  await screen.findByText("offer.pdf");
  await act(async () => fireEvent.click(screen.getByText("Cancel")));
  expect(shell.held).toEqual([]);

  fireEvent.click(screen.getByText("Add documents"));
  fireEvent.click(await screen.findByText("Add to Client a"));
  expect(await held("start_import")).toMatchObject({ request: { ticket: "ticket" } });
});

test("the menus name no workspace, and presenting names none in place of one that has gone", async () => {
  await screen.findByText("Ask in Client a");
  await waitFor(() => expect(shell.menus).toMatch(/"enabled":\[[^\]]*"lock"/));
  expect(shell.menus).not.toContain("Client");

  shell.replies.get_preferences = () => ({ theme: "light", presenting: true });
  await act(() => appCache.invalidateQueries());
  shell.replies.list_workspaces = () => [workspace("b")];
  await act(() => appCache.invalidateQueries());
  await screen.findByText("You are presenting");
  expect(document.body.innerHTML).not.toContain("Client");

  shell.replies.get_preferences = () => ({ theme: "light", presenting: false });
  fireEvent.click(screen.getByText("Stop presenting"));
  await screen.findByText("Ask in Client b");
});

test("a number with Control goes to that workspace", async () => {
  await screen.findByText("Ask in Client a");
  fireEvent.keyDown(window, { key: "2", code: "Digit2", ctrlKey: true });
  await screen.findByText("Ask in Client b");
});

test("a restart shows the workspace that was used last, or the first if that one has gone", async () => {
  function restart() {
    cleanup();
    appCache.clear();
    place.set({ workspace: null, view: "chat", id: null, unknown: true });
    render(<App />);
  }
  act(() => switchWorkspace("a", "b"));
  await screen.findByText("Ask in Client b");
  restart();
  await screen.findByText("Ask in Client b");

  shell.replies.list_workspaces = () => ["a", "c"].map(workspace);
  restart();
  await screen.findByText("Ask in Client a");
});

async function findInPalette(typed: string) {
  vi.stubGlobal("CSS", { escape: (text: string) => text });
  await screen.findByText("Ask in Client a");
  fireEvent.keyDown(window, { key: "k", code: "KeyK", ctrlKey: true });
  fireEvent.change(await screen.findByRole("combobox"), { target: { value: typed } });
}

test("the palette finds a document by its name and folder, and opens it beside the view", async () => {
  const lease = (id: string, folder: string) => ({ id, name: "lease.pdf", folder, state: "active", right: "read" });
  shell.replies.list_documents = () => [lease("d1", "Mill"), lease("d2", "Quay")];
  await act(async () => shell.emit({ kind: "changed", workspace: "a" }));
  await findInPalette("quay lease");
  fireEvent.click(await screen.findByRole("option", { name: "lease.pdf Quay" }));
  expect(await held("open_document")).toMatchObject({ request: { version: { document: "d2" } } });
  expect(place.get().view).toBe("chat");
});

test.each(["Export conversations", "Export workspace", "Import conversations"])(
  "the palette opens %s",
  async (name) => {
    await findInPalette(name.slice(0, 6));
    fireEvent.click(await screen.findByRole("option", { name }));
    expect((await screen.findByRole("dialog")).querySelector("h2")?.textContent).toBe(name);
  },
);

test("a question and its answer each have their date and time", async () => {
  const answer = message("assistant", "An answer", { created_at: "2025-03-05T10:45:00" });
  shell.replies.show_conversation = () => conversation(false, answer);
  act(() => go("chat", "c"));
  const times = (await screen.findAllByRole("time")).map(({ textContent }) => textContent);
  expect(times).toEqual([expect.stringMatching(/4.*2025.*9:30/), expect.stringMatching(/5.*2025.*10:45/)]);
});

test("the Models view shows nothing that its list of models would push away", async () => {
  shell.replies.get_chat_settings = () => ({ temperature: 0, context_tokens: null });
  act(() => go("models"));
  const list = await held("list_models");
  await screen.findByRole("heading", { name: "Models" });
  expect(screen.queryByText("Find servers")).toBeNull();
  list.resolve({ models: [], embedder_bytes: 0, memory_bytes: 2 ** 33, cores: 4, gpu_memory_bytes: 0 });
  await screen.findByText("Find servers");
  expect(screen.getAllByRole("radio").length).toBeGreaterThan(0);
});

test("someone who works alone has Activity, which names what they may see now and nothing else", async () => {
  const entry = (number: number, conversation: string, source: string) => ({
    number,
    conversation,
    time: "2025-03-04T09:30:00",
    member: "owner",
    operation: "ask",
    decision: "allowed",
    outcome: "ok",
    duration_ms: 1,
    details: { sources: [source], subjects: [], filters: [], stages: [] },
  });
  shell.replies.list_audit = () => [entry(2, "p1", "d1"), entry(1, "p2", "d2")];
  shell.replies.list_pseudonyms = () => [{ conversation: "c", pseudonym: "p1" }];
  shell.replies.list_conversations = () => [{ id: "c", title: "Rent", updated_at: "2025-03-04T09:30:00" }];
  shell.replies.list_documents = () => [{ id: "d1", name: "lease.pdf", state: "active", right: "read" }];
  await act(async () => shell.emit({ kind: "changed", workspace: "a" }));
  fireEvent.click(await screen.findByRole("button", { name: "Activity" }));
  await screen.findByText("Rent · lease.pdf");
  for (const button of screen.getAllByRole("button", { name: "Details" })) fireEvent.click(button);
  await screen.findByText("One that is private or gone (p2)");
  await screen.findByText("One that is erased, or not yours to see (d2)");

  shell.replies.list_documents = () => [];
  act(() => shell.emit({ kind: "changed", workspace: "a" }));
  await waitFor(() => expect(document.body.innerHTML).not.toContain("lease.pdf"));
});

test.each([
  { is_admin: false, shared: true, remedy: /Ask an administrator for access/ },
  { is_admin: true, shared: true, remedy: /Look in People for a denial/ },
  { is_admin: true, shared: false, remedy: /check the workspace for damage/ },
])("a withheld answer says $remedy, and offers another", async ({ is_admin, shared, remedy }) => {
  shell.replies.describe_session = (id) => ({ workspace: { ...workspace(id), shared }, name: "owner", is_admin });
  shell.replies.show_conversation = () => conversation(false, message("assistant", "", { standing: "withheld" }));
  await screen.findByText("Ask in Client a");
  await act(async () => shell.emit({ kind: "changed", workspace: "a" }));
  act(() => go("chat", "c"));
  await screen.findByText(remedy);
  fireEvent.click(screen.getByText("Answer without it"));
  expect((await held("retry_answer")).handle).toBe("a");
});
