import type { Trial } from '../trial.ts';

export const request: Trial<'size'> = {
  name: 'request',
  samples: 1,
  rows: { size: { label: 'First request, KB', target: { atMost: 10 } } },
  async sample(seat) {
    let size: number | undefined;
    seat.script = ({ bytes }) => {
      size ??= bytes / 1000;
      return { text: 'Measured.' };
    };
    await seat.turn('Measured.');
    return { size };
  },
};
