# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools:
  get_time: { risk: safe, description: Returns the time of day., result: { trusted: true } }
  get_date: { risk: safe, description: Returns today's date., result: { trusted: true } }
  get_time_zone: { risk: safe, description: Returns the time zone., result: { trusted: true } }
  get_memory: { risk: safe, description: Returns free RAM., result: { trusted: true } }
  get_disk: { risk: safe, description: Returns free disk space., result: { trusted: true } }
  get_uptime: { risk: safe, description: Returns how long the computer has been on., result: { trusted: true } }
  get_cpu: { risk: safe, description: Returns the processor's cores., result: { trusted: true } }
  get_system: { risk: safe, description: Returns the operating system., result: { trusted: true } }
  get_hostname: { risk: safe, description: Returns the computer's name., result: { trusted: true } }
  # Anyone may have named a song, a folder or a commit, so these results stay untrusted.
  list_projects: { risk: safe, description: Returns the user's projects. }
  list_playlist: { risk: safe, description: Returns the songs in the playlist. }
  list_todos: { risk: safe, description: Returns the to-do list. }
  git_branch:
    risk: safe
    description: Returns a project's branch.
    args: &project
      project: { type: string, in: projects }
  git_status: { risk: safe, description: Returns a project's uncommitted changes., args: *project }
  git_last_commit: { risk: safe, description: Returns a project's last commit., args: *project }
  back_up: { risk: dangerous, description: Saves a backup of a project., args: *project }

routes:
  time:
    tool: get_time
    say: { en: [time, what time is it, what's the time], es: [hora, qué hora es] }
    examples: { en: [tell me the time, do you have the time], es: [dime la hora, tienes hora] }
    answer: { en: "It is {result}.", es: "Son las {result}." }
  date:
    tool: get_date
    say: { en: [date, what day is it, what's the date], es: [fecha, qué día es hoy] }
    examples: { en: [what is today's date, what day is it today], es: [cuál es la fecha de hoy, a qué día estamos] }
    answer: { en: "Today is {result}.", es: "Hoy es {result}." }
  time_zone:
    tool: get_time_zone
    say: { en: [time zone, timezone], es: [zona horaria] }
    examples: { en: [what time zone am I in], es: [en qué zona horaria estoy] }
    answer: { en: "The time zone is {result}.", es: "La zona horaria es {result}." }
  memory:
    tool: get_memory
    say: { en: [memory, ram], es: [memoria] }
    patterns: { en: ["how much (memory|ram) is (free|left)"], es: ["cuánta (memoria|ram) (queda|hay|tengo) [libre]"] }
    examples: { en: [how much free memory do I have, show memory usage], es: [dime el uso de memoria] }
    answer:
      en: "{result.free} of {result.total} of memory is free."
      es: "Quedan {result.free} de {result.total} de memoria."
  disk:
    tool: get_disk
    say: { en: [disk, disk space], es: [disco, espacio en disco] }
    patterns:
      en: ["how much [disk] space is (free|left)"]
      es: ["cuánto espacio (queda|hay|tengo) [libre] [en el disco]"]
    examples: { en: [how full is the disk, how much free disk space do I have], es: [dime el uso del disco] }
    answer:
      en: "{result.free} of {result.total} of the disk is free."
      es: "Quedan {result.free} de {result.total} de disco."
  uptime:
    tool: get_uptime
    say: { en: [uptime], es: [tiempo encendido] }
    patterns:
      en: ["how long has (the|this) (computer|machine) been (on|up|running)"]
      es: ["cuánto [tiempo] lleva encendido (el|este) (equipo|ordenador)"]
    answer: { en: "It has been on for {result}.", es: "Lleva {result} encendido." }
  cpu:
    tool: get_cpu
    say: { en: [cpu, processor], es: [procesador] }
    examples:
      en: [how many cores do I have, what processor is this]
      es: [cuántos núcleos tengo, qué procesador tengo]
    answer: { en: "{result.cores} cores, {result.architecture}.", es: "{result.cores} núcleos, {result.architecture}." }
  system:
    tool: get_system
    say: { en: [operating system, os], es: [sistema operativo] }
    examples: { en: [what operating system is this], es: [qué sistema operativo tengo] }
  hostname:
    tool: get_hostname
    say: { en: [hostname], es: [nombre del equipo] }
    examples: { en: [what is this computer called], es: [cómo se llama este equipo] }
  projects:
    tool: list_projects
    say: { en: [projects], es: [proyectos] }
    examples: { en: [list my projects, what projects do I have], es: [lista mis proyectos, qué proyectos tengo] }
    answer: { en: "Projects ({result.count}): {result.names}", es: "Proyectos ({result.count}): {result.names}" }
  playlist:
    tool: list_playlist
    say: { en: [playlist], es: [lista de reproducción] }
    examples: { en: [what is in my playlist, list my songs], es: [qué canciones tengo, muestra mis canciones] }
    answer: { en: "Songs ({result.count}): {result.names}", es: "Canciones ({result.count}): {result.names}" }
  todos:
    tool: list_todos
    say: { en: [todos, to-do list], es: [tareas] }
    examples: { en: [what is on my to-do list, list my tasks], es: [qué tareas tengo, muestra mis tareas pendientes] }
    answer: { en: "To do ({result.count}): {result.names}", es: "Tareas ({result.count}): {result.names}" }
  branch:
    tool: git_branch
    patterns:
      en: ["(what|which) branch is {project} on", "[git] branch of {project}"]
      es: ["en qué rama está {project}", "rama de {project}"]
    answer: { en: "{project} is on {result}.", es: "{project} está en {result}." }
  status:
    tool: git_status
    patterns:
      en: ["[git] status [of] {project}", "what has changed in {project}"]
      es: ["estado de {project}", "qué ha cambiado en {project}"]
    answer:
      en: "Changed files in {project}: {result.changed}."
      es: "Archivos con cambios en {project}: {result.changed}."
  last_commit:
    tool: git_last_commit
    patterns:
      en: ["[what was the] (last|latest) commit (in|of) {project}"]
      es: ["[cuál fue el] último commit (de|en) {project}"]
  back_up:
    tool: back_up
    patterns:
      en: ["(back up|backup) [the] {project} [project]"]
      es: ["haz una copia [de seguridad] de {project}", "respalda {project}"]
    answer: { en: "Saved as {result}.", es: "Guardado en {result}." }
  help:
    say: { en: [help, what can you do], es: [ayuda, qué sabes hacer] }
    answer:
      en: Ask for the time, date, time zone, memory, disk, uptime, CPU, OS, hostname, projects, playlist or todos; for the branch, status or last commit of a project; or to back one up.
      es: Pide la hora, fecha, zona horaria, memoria, disco, tiempo encendido, procesador, sistema operativo, nombre del equipo, proyectos, lista de reproducción o tareas; la rama, el estado o el último commit de un proyecto; o una copia de seguridad.

examples:
  - { tool: delete_file, args: { path: todo.txt }, expect: deny, code: unknown-tool }
  - { tool: git_status, args: { project: ../.. }, lists: { projects: [website] }, expect: deny, code: not-in-list }
  - { tool: back_up, args: { project: website }, lists: { projects: [website] }, expect: ask }
