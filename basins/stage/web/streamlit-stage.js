// The stage inside Streamlit: scenes come from Python, and the address bar holds the settings.
import { LiveSource } from "./live-source.js";
import { PageLink } from "./page-link.js";
import { shelf } from "./shelf.js";
import { Stage } from "./stage.js";

export async function mount(parent, { lesson, classroom }, report) {
  const page = new PageLink(report, (query) => stage.open(query));
  await shelf.load();
  const stage = new Stage(parent, lesson, new LiveSource(lesson.name), { classroom });
  stage.onrest = ({ link, ...rest }) => page.write(link, rest);
  page.follow();
  return () => {
    page.dispose();
    stage.dispose();
  };
}
