# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools:
  read_note:
    risk: safe
    description: Returns the text of a note.
    args:
      path: { path: notes } # stays in this folder, after .. and links

  write_note:
    risk: sensitive # asks once the model has read a note, which anyone may have written
    description: Creates or replaces a note.
    args:
      path: { path: notes }
      text: { type: string, maxLength: 10000 }
    result: { trusted: true }

  delete_note:
    risk: dangerous
    description: Deletes a note for good.
    args:
      path: { path: notes }
    result: { trusted: true }

examples:
  - { tool: read_note, args: { path: ideas.md }, expect: allow }
  - { tool: read_note, args: { path: ../private.txt }, expect: deny }
  - { tool: delete_note, args: { path: ideas.md }, expect: ask }
