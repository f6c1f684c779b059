// The address bar and the notes of the Streamlit page that a stage stands on.
export class PageLink {
  #path = location.pathname;
  #reported;

  constructor(report, open) {
    this.report = report;
    this.follow = () => location.pathname === this.#path && open(location.search.slice(1));
    addEventListener("popstate", this.follow);
  }

  write(query, rest) {
    if (location.pathname !== this.#path) return;
    // Replacing keeps Back for leaving the lesson; Streamlit's own query_params would push.
    history.replaceState(history.state, "", query ? `${this.#path}?${query}` : this.#path);
    if (rest === undefined || JSON.stringify(rest) === this.#reported) return;
    this.#reported = JSON.stringify(rest);
    this.report("rest", rest);
  }

  dispose() {
    removeEventListener("popstate", this.follow);
  }
}
