// The stage inside Streamlit: scenes come from Python, and the address bar holds the settings.
import { LiveSource } from "./live-source.js";
import { Stage } from "./stage.js";

export function mount(parent, { lesson }, report) {
  const page = location.pathname;
  const source = new LiveSource(new URL(`scenes/${lesson.name}`, import.meta.url));
  const stage = new Stage(parent, lesson, source);
  let reported;
  stage.onrest = ({ link, query, readouts }) => {
    if (location.pathname !== page) return;
    // Replacing keeps Back for leaving the lesson; Streamlit's own query_params would push.
    history.replaceState(history.state, "", link ? `${page}?${link}` : page);
    const rest = JSON.stringify({ query, readouts });
    if (rest !== reported) report("rest", JSON.parse((reported = rest)));
  };
  const follow = () => location.pathname === page && stage.open(location.search.slice(1));
  addEventListener("popstate", follow);
  follow();
  return () => {
    removeEventListener("popstate", follow);
    stage.dispose();
  };
}
