// What counts as a letter.

/** For character classes. Latin Extended alternates its cases, so it stands in both. */
export const UP = 'A-ZÀ-ÖØ-ÞĀ-ɏΆ-ΫЀ-Я'
export const LOW = String.raw`a-zß-öø-ɏά-ώа-џḀ-ỿ\u0300-\u036f`
export const LETTER = UP + LOW
/** Scripts that join a word to the next, or to its particle: Thai, Japanese, Chinese and Korean. */
export const UNSPACED = String.raw`\u0e01-\u0e4e\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af`
/** Scripts with no capitals: Hebrew, Arabic, those of India, and the above. The scanner reads their letters as signs. */
export const CASELESS = String.raw`\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0971-\u0dff${UNSPACED}`
