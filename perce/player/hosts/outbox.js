// Messages to Python. Streamlit keeps only the latest state, so each stays here until answered,
// even across a change of page. perce/hosts/streamlit/inbox.py is the other end.

export class Outbox {
  /** Sent or waiting, oldest first. @type {Message[]} */
  pending = [];
  /** The host's controls that were used since the last message. @type {Set<string>} */
  used = new Set();
  #session = "";
  #next = 1;
  /** The last message that is on its way. */
  #sent = 0;
  /** @type {(state: {session: string, messages: Message[]}) => void} */
  deliver = () => {};

  /** @param {Message} message */
  send(message) {
    const last = this.pending.at(-1);
    // Of a drag, only the latest position is worth training on.
    const replaces =
      message.gesture && last?.gesture === message.gesture && (last.seq ?? 0) > this.#sent;
    const earlier = (replaces && this.pending.pop()?.after) || [];
    this.pending.push({ ...message, seq: this.#next++, after: [...earlier, ...this.used] });
    this.used.clear();
    // Anything else goes at once, so that no later change can overtake it.
    if (!message.gesture || this.pending.length === 1) this.flush();
  }

  /** Take out the messages that this answers. @param {{session?: string, ack?: number}} scene */
  settle({ session = "", ack = 0 }) {
    const idle = session !== this.#session || ack >= this.#sent;
    this.#session = session;
    this.#next = Math.max(this.#next, ack + 1);
    const answered = this.pending.filter(({ seq = 0 }) => seq <= ack);
    this.pending = this.pending.slice(answered.length);
    // Streamlit would send a large message again with every later request, unless it is replaced.
    if (idle) this.flush(answered.some((message) => message.do === "bring"));
    return answered;
  }

  /** Put messages ahead of all that wait, for a new server. @param {Message[]} messages @param {Scene} scene */
  startOver(messages, scene) {
    this.#next = Math.max(this.#next, (scene.ack ?? 0) + 1);
    this.pending = [...messages, ...this.pending].map((waiting) => ({
      after: [],
      ...waiting,
      seq: this.#next++,
    }));
    this.#sent = 0;
    this.settle(scene);
  }

  /** Python failed, and will answer none of those on their way. */
  giveUp() {
    this.settle({ session: this.#session, ack: this.#sent });
  }

  get bringing() {
    return this.pending.some((message) => message.do === "bring");
  }

  /** @param {Scene} scene */
  isFromNewServer({ session }) {
    return session !== this.#session;
  }

  flush(evenIfEmpty = false) {
    if (!this.pending.length && !evenIfEmpty) return;
    this.#sent = this.#next - 1;
    this.deliver({ session: this.#session, messages: [...this.pending] });
  }
}
