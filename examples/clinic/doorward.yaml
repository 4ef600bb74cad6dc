# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools:
  find_doctor:
    risk: safe
    args:
      specialty: { in: specialties }
    result: { trusted: true }
  book:
    risk: sensitive
    args:
      patient: { owner: true } # nobody books for someone else
      doctor: { in: available }
    result: { trusted: true }
