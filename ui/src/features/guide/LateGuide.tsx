// Offers the guide over any screen, locked or not, and loads it when it is first opened.

import { lazyModule } from "../../kit/lazy";
import { useShortcut } from "../../kit/shortcuts";
import { useStore } from "../../kit/store";
import { guideStore, openGuide } from "./opening";

const useGuide = lazyModule(() => import("./Guide"));

export function LateGuide() {
  const { open, page } = useStore(guideStore);
  useShortcut("guide", () => openGuide());
  return open && <Opened page={page} />;
}

function Opened({ page }: { page: string }) {
  const module = useGuide();
  return module && <module.Guide page={page} />;
}
