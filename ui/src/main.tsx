// The page's entry point.

import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/controls.css";
import "./kit/surfaces.css";

// This must stay first.
import { firstAnswers, sessionsKnown } from "./app/firstAnswers";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { reportUse } from "./app/activity";
import { App } from "./app/App";
import { visitStore } from "./features/guest/visit";
import { resumeDownload } from "./features/models/download";
import { Localised } from "./locales/Localised";

// The web view's own menu offers Back and Reload, so it opens only where there is text to copy or paste.
document.addEventListener("contextmenu", (event) => {
  const editable = event.target instanceof Element && event.target.matches("input, textarea");
  if (!editable && getSelection()?.isCollapsed) event.preventDefault();
});

// A dialog moves the focus by script, for which WebKit shows no ring if the pointer opened that dialog.
const noteTabbing = (is: boolean) => document.documentElement.toggleAttribute("data-tabbing", is);
document.addEventListener("keydown", ({ key }) => key === "Tab" && noteTabbing(true), true);
document.addEventListener("pointerdown", () => noteTabbing(false), true);

/** How long the first frame waits for the shell's answers. Drawn without them, it has to be drawn again. */
const FIRST_FRAME_MS = 250;

async function start(root: HTMLElement) {
  await Promise.race([firstAnswers, new Promise((resolve) => setTimeout(resolve, FIRST_FRAME_MS))]);

  // React's own handlers print errors, whose messages may quote a user's text.
  const quiet = () => {};
  const options = import.meta.env.DEV ? {} : { onCaughtError: quiet, onUncaughtError: quiet };
  createRoot(root, options).render(
    <StrictMode>
      <Localised>
        <App />
      </Localised>
    </StrictMode>,
  );
  reportUse();
  await sessionsKnown;
  if (!visitStore.get()) await resumeDownload();
}

const root = document.getElementById("root");
if (root) void start(root);
