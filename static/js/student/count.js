// As `formats.cleaning.clean_essay` and `exams.essays.essay_length` have it. A test holds them to each other.

const LINE_BREAKS = /[\n\v\f\x1c-\x1e\x85\u2028\u2029]/;
const ONLY_SPACE = /^[\p{White_Space}\x1c-\x1f]*$/u;
const graphemes = Intl.Segmenter ? new Intl.Segmenter() : { segment: (line) => line };

export const cleaned = (text) =>
  text.replaceAll("\0", "").replace(/\r\n?/g, "\n").replace(/^[ \t\n\v\f]+|[ \t\n\v\f]+$/g, "");

export function countCharacters(text) {
  if (ONLY_SPACE.test(cleaned(text))) return 0;
  return cleaned(text).split(LINE_BREAKS).reduce((sum, line) => sum + [...graphemes.segment(line)].length, 0);
}
