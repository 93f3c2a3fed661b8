"""The built site's Python, driven without its page, so that many links take no reloading."""

START = """async () => {
  const script = document.querySelector("script[type=module]").src;
  const { unpack } = await import(new URL("../model/scene.js", script));
  const worker = new Worker(new URL("worker.js", script), { type: "module" });
  window.ask = (messages) => new Promise((done) => {
    const found = {};
    worker.onmessage = ({ data }) => {
      if (data === "fault" || data === "failed") return done(data);
      const answer = typeof data === "string" ? { role: data } : unpack(data);
      found[answer.role ?? "scene"] = answer;
      if (answer.role !== "done") return;
      const { runs, verdict, finding, hint, table } = found.scene;
      const ends = runs.map((run) => [run.steps, run.epochs, run.stop, run.curve.errors.at(-1)]);
      done([ends, verdict ?? finding ?? hint ?? null, table ?? null]);
    };
    URL.revokeObjectURL(window.token ?? "");
    window.token = URL.createObjectURL(new Blob(["1"]));
    worker.postMessage({ messages: JSON.stringify(messages), token: window.token });
  });
}"""


def outcome(scene):
    """What the script above makes of a scene."""
    ends = [[r["steps"], r["epochs"], r["stop"], r["curve"]["errors"][-1]] for r in scene["runs"]]
    return [ends, scene.get("verdict", scene.get("finding", scene.get("hint"))), scene.get("table")]


class Worker:
    def __init__(self, page):
        self.page = page
        page.evaluate(START)

    def ask(self, *messages):
        sent = [{"do": action, "args": args} for action, *args in messages]
        return self.page.evaluate("messages => ask(messages)", sent)

    def outcome(self, link, page="playground"):
        return self.ask(("enter", page, ""), ("restore", link))
