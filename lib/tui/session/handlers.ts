import type { Payloads, SessionEvent } from '../../protocol/events.ts';

/** What one part of the interface does with each kind of event that concerns it. */
export type Handlers<Target> = {
  [Kind in keyof Payloads]?: (target: Target, payload: Payloads[Kind], event: SessionEvent) => void;
};

export function dispatch<Target>(handlers: Handlers<Target>, target: Target, event: SessionEvent): void {
  handlers[event.kind]?.(target, event.payload as never, event);
}
