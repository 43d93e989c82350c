// The smallest bot: it checks or calls, stands pat and declares high.

import { Bot, run } from "felt-arena";

class AlwaysCall extends Bot {
  act(turn) {
    return turn.checkOrCall();
  }
}

await run(new AlwaysCall());
