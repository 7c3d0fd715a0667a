------------------------------- MODULE RWLock -------------------------------
(***************************************************************************)
(* What a caller may rely on from a reader-writer lock: who holds it, in   *)
(* which mode, and when a request may be turned down.  There is no lock    *)
(* word, queue or semaphore here.  An implementation refines this module   *)
(* if each of its steps is one of these, or changes neither variable.      *)
(*                                                                         *)
(* For C readers: /\ is &&, \/ is ||, ~ is !, # is !=, \A is "for all",    *)
(* \E is "for some", x' is x after the step, and [f EXCEPT ![i] = v] is a  *)
(* copy of the array f with f[i] = v.                                      *)
(***************************************************************************)
CONSTANT Backends

Modes == {"shared", "exclusive"}
AcquireCalls == {"LWLockAcquire", "LWLockConditionalAcquire", "LWLockAcquireOrWait"}
NoRequest == [call |-> "none", mode |-> "none"]

VARIABLES
    holds,    \* holds[b]: the mode in which b holds the lock, or "none"
    request   \* request[b]: the call that b has made and not yet had an answer to
vars == <<holds, request>>

TypeOK ==
    /\ holds \in [Backends -> Modes \cup {"none"}]
    /\ request \in [Backends -> [call : AcquireCalls, mode : Modes] \cup {NoRequest}]

Init ==
    /\ holds = [b \in Backends |-> "none"]
    /\ request = [b \in Backends |-> NoRequest]

Conflicts(mode) ==
    \E other \in Backends :
        holds[other] = "exclusive" \/ (holds[other] = "shared" /\ mode = "exclusive")

Ask(b) ==
    /\ holds[b] = "none" /\ request[b] = NoRequest
    /\ \E call \in AcquireCalls, mode \in Modes :
           request' = [request EXCEPT ![b] = [call |-> call, mode |-> mode]]
    /\ UNCHANGED holds

\* The successful atomic operation.  The call may return much later.
Grant(b) ==
    /\ request[b] # NoRequest /\ ~Conflicts(request[b].mode)
    /\ holds' = [holds EXCEPT ![b] = request[b].mode]
    /\ request' = [request EXCEPT ![b] = NoRequest]

\* LWLockAcquire is never turned down.  LWLockAcquireOrWait may be at any time.
Refuse(b) ==
    /\ \/ request[b].call = "LWLockAcquireOrWait"
       \/ request[b].call = "LWLockConditionalAcquire" /\ Conflicts(request[b].mode)
    /\ request' = [request EXCEPT ![b] = NoRequest]
    /\ UNCHANGED holds

Release(b) ==
    /\ holds[b] # "none"
    /\ holds' = [holds EXCEPT ![b] = "none"]
    /\ UNCHANGED request

Next == \E b \in Backends : Ask(b) \/ Grant(b) \/ Refuse(b) \/ Release(b)
Spec == Init /\ [][Next]_vars

MutualExclusion ==
    \A a, b \in Backends : (a # b /\ holds[a] = "exclusive") => holds[b] = "none"
=============================================================================
