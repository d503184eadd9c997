import { act, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";
import { ToastArea, useToasts } from "./Toasts";

function Saver() {
  const toasts = useToasts();
  return <button aria-label="Save" onClick={() => toasts.say("Saved")} />;
}

afterEach(() => void vi.useRealTimers());

test("a toast stays under the pointer or the keyboard, and goes once they have left", () => {
  vi.useFakeTimers();
  render(
    <ToastArea>
      <Saver />
    </ToastArea>,
  );
  const aMinutePasses = () => act(() => void vi.advanceTimersByTime(60_000));
  for (const [come, leave] of [
    [fireEvent.pointerMove, fireEvent.pointerLeave],
    [fireEvent.focus, fireEvent.blur],
  ]) {
    fireEvent.click(screen.getByLabelText("Save"));
    come(screen.getByLabelText("Dismiss"));
    aMinutePasses();
    expect(screen.queryByText("Saved")).not.toBeNull();
    leave(screen.getByLabelText("Dismiss"));
    aMinutePasses();
    expect(screen.queryByText("Saved")).toBeNull();
  }
});

test("a toast that comes just as the one before it runs out is shown", () => {
  vi.useFakeTimers();
  render(
    <ToastArea>
      <Saver />
    </ToastArea>,
  );
  fireEvent.click(screen.getByLabelText("Save"));
  act(() => {
    screen.getByLabelText("Save").click();
    vi.advanceTimersByTime(5000);
  });
  expect(screen.queryByText("Saved")).not.toBeNull();
});
