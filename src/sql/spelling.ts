// The parser is PostgreSQL's, and the database may be MySQL or SQLite. If they disagreed on where a string or a comment
// ends, one would run what the other takes for text. So a query may hold only what all three split in the same way.

/** Each alternative reads its text once, so the time is linear. */
const TOKEN = new RegExp(
  [
    /[ \t\r\n]+/,
    // MySQL wants a space after the dashes, and only PostgreSQL ends the comment at a lone carriage return.
    /--(?:[ \t][^\r\n]*)?(?=\r?\n|$)/,
    // Only PostgreSQL nests these. MySQL runs what is in /*! */, and takes hints from /*+ */.
    /\/\*(?![!+]|[Mm]!)(?:(?!\/\*|\*\/)[\s\S])*\*\//,
    // A backslash escapes a quote in MySQL, and not in the others. A doubled quote reads as two strings in a row.
    /'[^']*(?<!\\)'|"[^"]*(?<!\\)"/,
    // In SQLite, a parameter's name goes on through a cast and its brackets.
    /\$\d+(?![\w$(]|(?:::\w*)+\()/,
    /[\p{L}\p{N}_]+(?![\p{L}\p{N}_$])/u,
    // In MySQL and SQLite, @ or : before a name makes a variable.
    /::|@@(?= )|[@:](?![\p{L}_@$'".:]|\d+[\p{L}_(])/u,
    /-(?!-)|\/(?![*/])|[(),.;[\]+*<>=~!%^&|?]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
)

/** The parser's time grows with the square of such a run. */
const MOST_SIGNS_IN_A_ROW = 16
const SIGN = /^[-+*/<>=~!@%^&|?]$/
const QUOTED_OR_COMMENT = /^(?:['"]|--|\/\*)/

/** Whether PostgreSQL, MySQL and SQLite all find the same strings, names and comments in this text. */
export function readsAlike(query: string): boolean {
  if (query.includes('\0') || /\p{Surrogate}/u.test(query)) return false
  let [signs, brackets] = [0, 0]
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < query.length; ) {
    const token = TOKEN.exec(query)?.[0]
    if (token === undefined) return false
    signs = SIGN.test(token) ? signs + 1 : 0
    if (token === '[' || token === ']') brackets += token === '[' ? 1 : -1
    // SQLite takes [ for a quote, which the first ] closes.
    const closesBracket = brackets > 0 && QUOTED_OR_COMMENT.test(token) && token.includes(']')
    // What is a join in MySQL is an alias with a list of columns in PostgreSQL.
    if (closesBracket || signs > MOST_SIGNS_IN_A_ROW || token.toLowerCase() === 'straight_join') return false
  }
  return true
}

/** The words that begin a statement in SQL Server, which needs no semicolon before one. PostgreSQL can take them for an alias. */
const STATEMENT =
  /^(?:alter|backup|begin|break|checkpoint|close|commit|continue|dbcc|deallocate|declare|delete|deny|drop|exec|execute|goto|if|insert|kill|merge|open|print|raiserror|readtext|reconfigure|restore|return|revert|revoke|rollback|save|set|setuser|shutdown|truncate|update|updatetext|use|waitfor|while|writetext)$/
/** No statement can end in one of these. */
const UNFINISHED =
  /^(?:as|select|distinct|all|from|join|on|where|having|by|and|or|not|between|like|case|when|then|else|with|::|[-+/<>=%|,.(])$/

/** Whether SQL Server would find a second statement in a query that passed `readsAlike`, as it does in `SELECT 1 shutdown`. */
export function hidesStatement(query: string): boolean {
  let [last, couldEnd] = ['', false]
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < query.length; ) {
    const token = TOKEN.exec(query)?.[0].toLowerCase()
    if (token === undefined || (couldEnd && STATEMENT.test(token))) return true
    if (/^(?:\s|--|\/\*)/.test(token)) continue
    // After a value, a star multiplies it. After a digit, a dot is part of the number.
    couldEnd = token === '*' ? !couldEnd : !UNFINISHED.test(token) || (token === '.' && /^\d/.test(last))
    last = token
  }
  return false
}
