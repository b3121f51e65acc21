import type { SessionEvent } from '../protocol/events.ts';
import { agentLineHandlers } from './agents/agent-lines.ts';
import { type AgentsState, agentHandlers, initialAgents } from './agents/agents-state.ts';
import type { Chip } from './attachments/chips.ts';
import { Dialogs } from './dialogs/dialogs.ts';
import { Completion } from './editor/completion.ts';
import { Draft } from './editor/draft.ts';
import { dispatch } from './session/handlers.ts';
import { initialSession, type SessionState, sessionHandlers } from './session/session-state.ts';
import { transcriptHandlers } from './transcript/events.ts';
import { Transcript } from './transcript/transcript.ts';
import { initialVoice, type VoiceState } from './voice/voice-state.ts';

/** Everything that views read. It does no input or output of its own. */
export interface UiState {
  readonly session: SessionState;
  readonly transcript: Transcript;
  readonly draft: Draft;
  readonly completion: Completion;
  readonly dialogs: Dialogs;
  readonly voice: VoiceState;
  agents: AgentsState;
  /** Replaced, not changed, because views compare it by identity. */
  chips: Chip[];
  /** The cursor has left the input for the row below it. */
  summaryFocused: boolean;
}

export function createState(workdir: string): UiState {
  const draft = new Draft();
  return {
    session: initialSession(workdir),
    transcript: new Transcript(),
    draft,
    completion: new Completion(draft),
    dialogs: new Dialogs(draft),
    voice: initialVoice(),
    agents: initialAgents(),
    chips: [],
    summaryFocused: false,
  };
}

export function applyEvent(state: UiState, event: SessionEvent): void {
  dispatch(transcriptHandlers, state, event);
  dispatch(sessionHandlers, state.session, event);
  dispatch(agentHandlers, state.agents, event);
  dispatch(agentLineHandlers, state, event);
}
