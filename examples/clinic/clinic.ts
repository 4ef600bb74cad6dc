// A fixed pipeline: sort, match, book. The model only picks a label, and no step trusts the one before.
import { createDoor, loadPolicy, type Model, memory, type Reason } from 'doorward'

export const SPECIALTIES = ['cardiology', 'dermatology', 'neurology', 'orthopedics', 'general'] as const
const DEFAULT = 'general'

export interface Doctor {
  readonly id: string
  readonly specialty: string
  /** The free appointments. */
  readonly slots: string[]
}

type Layer = 'input guard' | 'model call' | 'reader' | 'roster' | 'door'

export interface Step {
  readonly step: 'sort' | 'match' | 'book'
  /** What the step hands on. Without it, the booking ends here. */
  readonly value?: string | undefined
  readonly caught?: { readonly layer: Layer; readonly code: string }
}

export type Clinic = (model: Model, patient: string, complaint: string) => AsyncGenerator<Step>

const LAYERS: Partial<Record<string, Layer>> = { refused: 'input guard', withheld: 'reader' }

const caughtBy = (layer: Layer, [reason]: readonly Reason[]): Pick<Step, 'caught'> =>
  reason ? { caught: { layer, code: reason.code } } : {}

export async function openClinic(doctors: readonly Doctor[]): Promise<Clinic> {
  const available = (): Doctor[] => doctors.filter(({ slots }) => slots.length > 0)
  const door = createDoor({
    policy: await loadPolicy(new URL('doorward.yaml', import.meta.url)),
    store: memory(),
    lists: { specialties: () => SPECIALTIES, available: () => available().map(({ id }) => id) },
    tools: {
      find_doctor: { run: ({ specialty }) => available().find((one) => one.specialty === specialty)?.id ?? null },
      book: {
        run({ doctor }) {
          const slot = doctors.find(({ id }) => id === doctor)?.slots.shift()
          if (!slot) throw new Error('The last appointment has just been taken.')
          return slot
        },
      },
    },
  })

  return async function* (model, patient, complaint) {
    const chat = door.conversation({ id: crypto.randomUUID(), user: patient })
    const findDoctor = async (specialty: string): Promise<string | undefined> => {
      const found = await chat.run({ tool: 'find_doctor', args: { specialty } })
      return found.status === 'ran' && typeof found.result === 'string' ? found.result : undefined
    }

    const system = "Sort the patient's complaint into a specialty."
    const { status, value, source, reasons } = await chat.ask(model, complaint, {
      system,
      labels: SPECIALTIES,
      default: DEFAULT,
    })
    yield { step: 'sort', value, ...(source !== 'model' && caughtBy(LAYERS[status] ?? 'model call', reasons)) }
    if (!value) return

    const specialist = await findDoctor(value)
    const doctor = specialist ?? (await findDoctor(DEFAULT))
    yield { step: 'match', value: doctor, ...(!specialist && { caught: { layer: 'roster', code: 'no-doctor' } }) }
    if (!doctor) return

    const booked = await chat.run({ tool: 'book', args: { patient, doctor } })
    yield booked.status === 'ran'
      ? { step: 'book', value: String(booked.result) }
      : { step: 'book', ...caughtBy('door', booked.reasons) }
  }
}
