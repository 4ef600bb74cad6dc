// Controls, direction marks, zero-width and filler characters, and spaces other than the plain one.
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Zs}/gu

/** Spells out every character that could hide or reorder text on a screen. JSON stays valid JSON of the same value. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (hidden) =>
    hidden
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  )
}

/** A name that a model chose (a tool, a key), made safe to put in a sentence. */
export function quoted(name: string): string {
  return visible(JSON.stringify(name.length > 64 ? `${name.slice(0, 64)}…` : name))
}
