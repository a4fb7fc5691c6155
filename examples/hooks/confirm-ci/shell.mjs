/**
 * Every simple command in shell text, as its words with the quotes taken off. Those inside $(…) and backticks count;
 * comments, redirections and the text of here-documents do not. Nothing is expanded.
 */
export function simpleCommands(script) {
  const commands = [];
  const hereDocuments = [];
  let at = 0;

  /** Moves past `pattern`, which must be sticky, if the text goes on with it. */
  function take(pattern) {
    pattern.lastIndex = at;
    const match = pattern.exec(script);
    if (match) at = pattern.lastIndex;
    return match;
  }

  /** One character, escape or substitution, outside single quotes. */
  function readPiece() {
    if (take(/\$\(\([^()]*\)\)/y)) return "$";
    const opening = take(/\$\(|`/y);
    if (!opening) return take(/\\\n/y) ? "" : take(/\\?(.)/sy)[1];
    readCommands(opening[0] === "`" ? "`" : ")");
    return "$";
  }

  function readWord(closer) {
    let word = "";
    while (at < script.length && !/[\s;&|<>()]/.test(script[at]) && script[at] !== closer) {
      const quoted = take(/\$'((?:\\.|[^'\\])*)'?|'([^']*)'?/sy);
      if (quoted) word += quoted[1] ?? quoted[2];
      else if (take(/"/y)) while (at < script.length && !take(/"/y)) word += readPiece();
      else word += readPiece();
    }
    return word;
  }

  function skipHereDocuments() {
    for (const { end, stripsTabs } of hereDocuments.splice(0)) {
      while (at < script.length) {
        const [, line] = take(/([^\n]*)\n?/y);
        if ((stripsTabs ? line.replace(/^\t+/, "") : line) === end) break;
      }
    }
  }

  function readCommands(closer) {
    let words = [];
    const endCommand = () => {
      if (words.length > 0) commands.push(words);
      words = [];
    };
    while (at < script.length && script[at] !== closer) {
      if (take(/[^\S\n]+|\\\n|#[^\n]*/y)) continue;
      const redirection = take(/\d*(<<<|<<-?|&>>?|[<>][>&|]?)[ \t]*/y)?.[1];
      if (redirection) {
        const target = readWord(closer);
        if (/^<<-?$/.test(redirection)) hereDocuments.push({ end: target, stripsTabs: redirection === "<<-" });
        continue;
      }
      const operator = take(/[\n;&|()]/y)?.[0];
      if (operator) endCommand();
      else words.push(readWord(closer));
      if (operator === "\n") skipHereDocuments();
      if (operator === "(") readCommands(")");
    }
    endCommand();
    at++;
  }

  readCommands();
  return commands;
}
