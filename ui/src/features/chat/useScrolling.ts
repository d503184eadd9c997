// Keeps a transcript at its end while the member reads along, and otherwise keeps what they read where it is.

import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from "react";

/** How near the end counts as reading along, and how near the top asks for earlier messages, in pixels. */
const NEAR_END = 48;
const NEAR_TOP = 800;

/** A message, and how far down the transcript it last was. WebKit has no scroll anchoring of its own. */
interface Anchor {
  element: HTMLElement;
  offset: number;
}

const anchorAt = (element: HTMLElement): Anchor => ({ element, offset: element.offsetTop });
const isAtEnd = (box: HTMLElement) => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;

function anchorInSight(box: HTMLElement): Anchor | undefined {
  const messages = [...box.querySelectorAll<HTMLElement>(".message")];
  const first = messages.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > box.scrollTop);
  return first && anchorAt(first);
}

/** `leftAtRef` carries the position over the moments in which the transcript is off the screen to be checked again. */
export function useScrolling(onNearTop: () => void, leftAtRef?: RefObject<number | null>) {
  const scroller = useRef<HTMLDivElement>(null);
  /** `null` while the end is followed. */
  const anchor = useRef<Anchor | null>(null);
  const top = useRef(0);
  const [atEnd, setAtEnd] = useState(true);

  function restore() {
    const box = scroller.current;
    if (!box) return;
    const held = anchor.current;
    if (!held) box.scrollTop = box.scrollHeight;
    else if (held.element.isConnected && held.element.offsetTop !== held.offset) {
      box.scrollTop = top.current + held.element.offsetTop - held.offset;
      anchor.current = anchorAt(held.element);
    } else return;
    top.current = box.scrollTop;
  }

  function look(box: HTMLElement) {
    setAtEnd(!anchor.current || isAtEnd(box));
    if (box.scrollTop < NEAR_TOP) onNearTop();
  }

  function onScroll() {
    const box = scroller.current;
    if (!box) return;
    // Text that has grown since the last frame also leaves the end, so only a move upwards lets go of it.
    const moved = box.scrollTop - top.current;
    top.current = box.scrollTop;
    if (moved !== 0 && isAtEnd(box)) anchor.current = null;
    else if (moved < 0 || (moved > 0 && anchor.current)) anchor.current = anchorInSight(box) ?? anchor.current;
    look(box);
  }

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !leftAtRef) return;
    if (leftAtRef.current !== null) {
      box.scrollTop = top.current = leftAtRef.current;
      anchor.current = anchorInSight(box) ?? null;
    }
    return () => void (leftAtRef.current = anchor.current && top.current);
  }, [leftAtRef]);
  useLayoutEffect(restore);
  const onResize = useEffectEvent((box: HTMLElement) => {
    restore();
    look(box);
  });
  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const observer = new ResizeObserver(() => onResize(box));
    for (const element of [box, ...box.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const [moves] = useState(() => ({
    toEnd() {
      anchor.current = null;
      scroller.current?.scrollTo(0, scroller.current.scrollHeight);
    },
    /** Keeps this message where it is, whatever comes or goes around it. */
    hold(element: HTMLElement) {
      anchor.current = anchorAt(element);
      top.current = scroller.current?.scrollTop ?? 0;
    },
  }));
  return { scroller, onScroll, atEnd, moves };
}
