// The shell of the page's tests is a mock, which reads requests as they are.

import { vi } from "vitest";

vi.mock("./sealed", () => ({
  exchange: (_key: unknown, request: unknown, send: (request: unknown) => Promise<unknown>) => send(request),
}));
