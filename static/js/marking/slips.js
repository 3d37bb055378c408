// Telling a command from a slip of the hand, so that nothing is done to an essay that nobody has read.

const DOUBLE_CLICK_MS = 500;
const NEXT_LETTER_MS = 400;
const END_OF_WORDS_MS = 1000;

// The second half of a double click or a double Enter arrives when the next essay is already on screen.
export class Echo {
  #until = 0;

  expect() {
    this.#until = performance.now() + DOUBLE_CLICK_MS;
  }

  dismiss() {
    this.#until = 0;
  }

  get isLikely() {
    return performance.now() < this.#until;
  }
}

// A comment typed outside its box is full of A and H. A letter that marks an essay must therefore stand alone.
export class Letters {
  #lastAt = -Infinity;
  #areWords = false;
  #waiting = null;

  constructor({ marking, harmless, onWords }) {
    Object.assign(this, { marking, harmless, onWords });
  }

  type(letter) {
    const followsAnother = performance.now() - this.#lastAt < END_OF_WORDS_MS;
    this.#lastAt = performance.now();
    this.#areWords = followsAnother && (this.#areWords || Boolean(this.#waiting));
    this.cancel();
    if (letter in this.harmless && !this.#areWords) return this.harmless[letter]();
    if (letter in this.marking && !followsAnother) {
      this.#waiting = { command: this.marking[letter], timer: setTimeout(() => this.#run(), NEXT_LETTER_MS) };
    } else {
      this.#areWords = true;
      this.onWords();
    }
  }

  // A digit or Enter shows that the letter before it was no start of a word.
  end() {
    this.#lastAt = -Infinity;
    this.#run();
  }

  // Any other key. After a letter that was waiting, as in "a fair answer", what follows is words too.
  interrupt() {
    this.#areWords ||= Boolean(this.#waiting);
    this.cancel();
  }

  cancel() {
    clearTimeout(this.#waiting?.timer);
    this.#waiting = null;
  }

  #run() {
    const command = this.#waiting?.command;
    this.cancel();
    command?.();
  }
}
