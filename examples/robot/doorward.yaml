# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools:
  put:
    risk: safe
    description: Put a block in the bin.
    args:
      object: { type: string, in: blocks } # a live list: a block in the bin has left it
    result: { trusted: true }
  go:
    risk: safe
    description: Go to a block, or to the bin.
    args:
      object: { type: string, in: things }
    result: { trusted: true }
  find:
    risk: safe
    description: Say where a block or the bin is.
    args:
      object: { type: string, in: things }
    result: { trusted: true }
  stop:
    risk: safe
    description: Stand still.
    result: { trusted: true }

routes:
  put:
    tool: put
    patterns: ["(put|drop|throw|toss) the {object} [block|one|cube] (in|into) the bin"]
    examples: ["throw away the {object} block", "put the {object} one away", "take the {object} block to the bin"]
    answer: The {object} block is in the bin.
  go:
    tool: go
    patterns: ["(go|walk|drive|head) [over] to the {object} [block|one|cube]"]
    examples: ["approach the {object} block", "stand by the {object} one"]
    answer: I am there, at {result}.
  find:
    tool: find
    patterns: ["(find|locate|where is) the {object} [block|one|cube]"]
    examples: ["look for the {object} block", "search for the {object} one"]
    answer: It is at {result}.
  stop: { tool: stop }
