// The pages and pictures of `docs/guide`, by the paths with which the pages refer to them.

import { FRONT_PAGE } from "./opening";

const byPath = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([path, content]) => [path.replace(/^.*\/docs\/guide\//, ""), content]));

export const PAGES = byPath(
  import.meta.glob<string>("../../../../docs/guide/*.md", { eager: true, import: "default", query: "?raw" }),
);

/** Each has its address among the page's own files. */
export const PICTURES = byPath(
  import.meta.glob<string>("../../../../docs/guide/pictures/*.png", { eager: true, import: "default" }),
);

/** The front page, and then those that it links to. */
export const CONTENTS = [FRONT_PAGE, ...(PAGES.get(FRONT_PAGE)?.match(/[\w-]+\.md(?=\))/g) ?? [])];

export const titleOf = (page: string) => PAGES.get(page)?.match(/^# (.*)/)?.[1];
