// Shows the page that the address names.

import { client } from "./api.js";
import { fill, html } from "./dom.js";
import { dataPage } from "./pages/data/page.js";
import { seriesPage } from "./pages/data/series.js";
import { definePage } from "./pages/define/page.js";
import { evidencePage } from "./pages/evidence/page.js";
import { modelPage } from "./pages/model/page.js";
import { overviewPage } from "./pages/overview.js";
import { readAddress } from "./shell/address.js";
import { reportOutage } from "./shell/outage.js";
import { offerThemes } from "./shell/theme.js";
import { empty, failure, loading } from "./widgets/states.js";
import { linkButton } from "./widgets/links.js";

const PAGES = new Map([
  ["", { section: "models", build: overviewPage }],
  ["model", { section: "models", build: modelPage }],
  ["define", { section: "models", build: definePage }],
  ["evidence", { section: "evidence", build: evidencePage }],
  ["data", { section: "data", build: dataPage }],
  ["series", { section: "data", build: seriesPage }],
]);
const notFound = (why) =>
  html("div.panel", empty("Not found", why, linkButton("", {}, "Go to the models")));
const NO_PAGE = { build: () => notFound("The dashboard has no such page.") };

const main = document.querySelector("main");
let visit = new AbortController();

async function showPage() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { page, query } = readAddress();
  const { section, build } = PAGES.get(page) ?? NO_PAGE;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.dataset.section === section ? "page" : null;
  }
  reportOutage(null);
  fill(main, loading());
  try {
    const content = await build(client(signal), query);
    if (!signal.aborted) fill(main, content);
  } catch (error) {
    if (!signal.aborted)
      fill(main, error.status === 404 ? notFound(error.message) : failure(error, showPage));
  }
  document.title = [main.querySelector("h1")?.textContent, "treecast"].filter(Boolean).join(" · ");
}

addEventListener("hashchange", () => {
  showPage();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
offerThemes(document.querySelector("#theme"));
showPage();
