// Runs a view again when the workspace changes, and knows how far behind the page is.

const [SHORTEST_REST_MS, LONGEST_REST_MS] = [150, 1500];
const RETRY_MS = 2000;

export class Follower {
  /** Since when a change has been waiting to be drawn, or null. */
  behindSince = null;
  #latest = null; // The run that may still paint.
  #nextChange = null; // When the first change came that this run may have missed.
  #rest = null;
  #waiting = [];

  /** `draw(isLatest)` reads and paints a view. It returns false if it must be tried again. */
  constructor(draw, onProgress) {
    this.draw = draw;
    this.onProgress = onProgress;
  }

  changed = () => {
    this.missed();
    if (!(this.#latest || this.#rest || document.hidden)) this.run();
  };

  /** Something may have changed, and nothing is to be read yet. */
  missed() {
    this.#nextChange ??= Date.now();
    this.behindSince ??= this.#nextChange;
  }

  catchUp = () => this.#nextChange && this.changed();

  /** Begins at once, and gives up any run under way. */
  run = async (onDone) => {
    const own = { began: Date.now() };
    clearTimeout(this.#rest);
    [this.#latest, this.#rest, this.#nextChange] = [own, null, null];
    if (onDone) this.#waiting.push(onDone);
    const isDrawn = await this.draw(() => this.#latest === own);
    if (this.#latest !== own) return;
    this.#latest = null;
    if (isDrawn) this.behindSince = this.#nextChange;
    else this.missed();
    for (const done of this.#waiting.splice(0)) done();
    this.onProgress();
    // Rest for twice the run's time, within bounds, so that changes can't keep the page busy.
    const rest = Math.min(
      LONGEST_REST_MS,
      Math.max(SHORTEST_REST_MS, 2 * (Date.now() - own.began)),
    );
    this.#rest = setTimeout(this.#rested, isDrawn ? rest : RETRY_MS);
  };

  #rested = () => {
    this.#rest = null;
    this.catchUp();
  };
}
