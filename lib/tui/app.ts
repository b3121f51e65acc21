import { describeFailure } from '../protocol/errors.ts';
import type { DialogFactory } from './dialogs/dialogs.ts';
import { Display } from './display.ts';
import { History } from './editor/history.ts';
import { keyboard } from './keys/keyboard.ts';
import { wantsFullscreen } from './layouts/choose.ts';
import type { TuiOptions } from './main.ts';
import { Conversation } from './session/conversation.ts';
import { DaemonLink } from './session/daemon-link.ts';
import { createState, type UiState } from './state.ts';
import { errorBlock, warningBlock } from './transcript/blocks.ts';

/** The parts of the interface, as keys and commands reach them. */
export class App {
  readonly options: TuiOptions;
  readonly state: UiState;
  readonly display: Display;
  readonly daemon: DaemonLink;
  readonly history: History;
  readonly conversation = new Conversation(this);
  /** Stops the running turn and leaves. */
  readonly quit: () => void;

  constructor(options: TuiOptions, quit: () => void) {
    this.options = options;
    this.quit = quit;
    this.state = createState(options.workdir);
    this.history = new History(options.home);
    this.daemon = new DaemonLink(options.home, {
      event: (event) => this.conversation.receive(event),
      notice: (message) => this.state.transcript.add(warningBlock(message)),
      lost: () => this.conversation.lost(),
    });
    this.display = new Display(this.state, wantsFullscreen(options), keyboard(this));
  }

  /** Lets `work` go on in the background; its failure becomes a line in the transcript. */
  attempt(work: Promise<unknown>): void {
    void work
      .catch((error) => this.state.transcript.add(errorBlock(describeFailure(error).message)))
      .then(() => this.display.changed());
  }

  /** Shows a dialog. With an `id` it is one that the user did not ask for, and waits for the keyboard. */
  ask<Answer>(factory: DialogFactory<Answer>, id?: string): Promise<Answer | undefined> {
    const { dialogs } = this.state;
    const answer = id ? dialogs.raise(id, factory) : dialogs.open(factory);
    this.display.changed();
    return answer;
  }

  /** Shows a picker. `act` starts with the key that picks, so nothing typed after that key overtakes it. */
  pick<Choice>(factory: DialogFactory<Choice>, act: (choice: Choice) => Promise<unknown>): void {
    void this.ask((done) =>
      factory((choice) => {
        done();
        if (choice) this.attempt(act(choice));
      }),
    );
  }
}
