// An action that has no form, and whose outcome stays beside its button.

import { useState } from "react";
import { Failure } from "../api/failure";

export function useAction<A extends unknown[], T>(action: (...parameters: A) => Promise<T>) {
  const [state, setState] = useState<{ pending?: boolean; result?: T; failure?: Failure }>({});
  function run(...parameters: A) {
    if (state.pending) return;
    setState({ pending: true });
    action(...parameters).then(
      (result) => setState({ result }),
      (error) => setState({ failure: Failure.from(error) }),
    );
  }
  return { ...state, run };
}
