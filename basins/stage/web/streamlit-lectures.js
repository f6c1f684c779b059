// The lectures page: choose a shipped lecture or a file, then give it or take it away as slides.
import { row, workButton } from "./dialogs/dialog.js";
import { element } from "./dom.js";
import { Lecture } from "./lecture.js";
import { LiveSource } from "./live-source.js";
import { Look } from "./look.js";
import { PageLink } from "./page-link.js";
import { ask, save } from "./services.js";
import { packed, shelf } from "./shelf.js";

const OWN = "upload";

export async function mount(parent, { shipped, palette, classroom }, report) {
  const page = new PageLink(report, (query) => follow(query).catch((error) => complain(error.message)));
  await shelf.load();
  let running;
  const list = element("div");
  const problem = element("p", { class: "problem", role: "alert" });
  const complain = (sentence) => (problem.textContent = sentence);
  const chooser = element("input", { type: "file", "aria-label": "Open a lecture file", onchange: () => openFile() });
  const root = element(
    "div",
    { class: "stage lectures" },
    list,
    row(element("strong", {}, "Open a lecture file"), chooser),
    problem,
  );
  parent.append(root);
  root.ontransitionend = () => Look.of(root, palette).publish(root);
  root.ontransitionend();

  function request(name) {
    if (name !== OWN) return { lecture: name };
    if (shelf.get("lecture")) return { content: shelf.get("lecture").content };
    throw new Error("This link is to a lecture file that its author opened. Choose your copy of it above.");
  }

  function stop() {
    running?.dispose();
    running = null;
    root.inert = false;
  }

  async function give(name, place = "") {
    const { stops, lessons } = await (await ask("lecture", request(name))).json();
    if (!root.isConnected) return;
    stop();
    const open = (index) => ({
      stop: stops[index],
      lesson: lessons[stops[index].lesson],
      source: new LiveSource(stops[index].lesson),
    });
    running = new Lecture(parent, stops.length, open, { classroom });
    running.onrest = (where, rest) => {
      sessionStorage.setItem(`basins lecture ${name}`, where);
      page.write(`lecture=${name}&${where}`, rest);
    };
    running.onleave = () => {
      stop();
      page.write("", null);
      showList();
    };
    root.inert = true;
    await running.resume(place);
  }

  async function follow(query) {
    const name = new URLSearchParams(query).get("lecture");
    if (name) await give(name, query);
    else stop();
  }

  async function openFile() {
    const [chosen] = chooser.files;
    try {
      const file = await packed("lecture", new File([chosen.slice(0, 2e6)], chosen.name));
      await ask("lecture", file); // only a sound file replaces the one before
      await shelf.put(file);
      complain("");
      await give(OWN);
    } catch (error) {
      complain(`${chosen.name}: ${error.message}`);
    }
    chooser.value = "";
  }

  function showList() {
    const own = shelf.get("lecture");
    const entry = ([name, title]) => {
      const place = sessionStorage.getItem(`basins lecture ${name}`);
      const slides = async () => {
        const files = ["data", "picture"].map(shelf.get).filter(Boolean);
        save(`${name}.html`, await (await ask("lecture-slides", { ...request(name), files })).blob());
      };
      const resume = `Resume at stop ${new URLSearchParams(place).get("stop")}`;
      return element(
        "section",
        { "data-lecture": name },
        element("h2", {}, title),
        row(
          workButton("Start", () => give(name), complain, { class: "primary" }),
          place ? workButton(resume, () => give(name, place), complain) : null,
          workButton("Save as one offline page", slides, complain, { title: "This can take a minute or two" }),
        ),
      );
    };
    list.replaceChildren(...Object.entries({ ...shipped, ...(own && { [OWN]: own.name }) }).map(entry));
  }

  showList();
  page.follow();
  return () => {
    page.dispose();
    stop();
  };
}
