// The transparent page for OBS. Its token can watch the plan, and do nothing else.

import { byId, fill } from "../../review/page/components/dom.js";
import { ask, pause } from "./api.js";
import { drawPlan } from "./plan.js";
import { useLanguage } from "./words.js";

const POLL_MS = 100;

const query = new URLSearchParams(location.hash.slice(1));
useLanguage(query.get("language") ?? navigator.language);
for (let shown = ""; ; await pause(POLL_MS)) {
  // While the app is not running, a stream shows nothing, and no error.
  const plan = await ask("watch", {}, { token: query.get("token") ?? "" }).catch(() => null);
  if (shown !== JSON.stringify(plan)) fill(byId("page"), plan && drawPlan(plan));
  shown = JSON.stringify(plan);
}
