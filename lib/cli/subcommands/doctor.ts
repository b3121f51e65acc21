import type { Subcommand } from '../subcommand.ts';

export const doctor: Subcommand = {
  name: 'doctor',
  summary: 'report what is configured, what is missing and how to fix it',
  options: { '--check': 'also send the model one short request' },
  run: async (invocation) => (await import('../setup/doctor.ts')).runDoctor(invocation),
};
