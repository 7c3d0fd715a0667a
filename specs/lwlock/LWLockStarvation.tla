-------------------------- MODULE LWLockStarvation --------------------------
(***************************************************************************)
(* Who can be kept out for ever.  Each backend keeps to one mode, and asks *)
(* for the lock as often or as seldom as it likes.  P ~> Q is "whenever P, *)
(* then sooner or later Q".                                                *)
(*                                                                         *)
(* The assumption is weak fairness: a backend that can take a step from    *)
(* some point on does take one, and so every holder releases.  Given a     *)
(* coarse step, that also says that a swap loop ends and that the          *)
(* wait-list lock is got.  So nobody starves here merely by losing a race  *)
(* again and again.                                                        *)
(***************************************************************************)
EXTENDS LWLockCoarse

CONSTANT Writers
ASSUME Writers \subseteq Backends /\ Calls = {"LWLockAcquire"}
Readers == Backends \ Writers

KeepsRole == \A b \in Backends : local'[b].mode # IF b \in Writers THEN "shared" ELSE "exclusive"

Asks(b) == local[b].call = "LWLockAcquire" /\ local[b].holds = "none"
Holds(b) == local[b].holds # "none"

\* Readers cannot keep the writers out: if a writer asks, then some writer gets in.
WriterNotStarved == (\E w \in Writers : Asks(w)) ~> (\E w \in Writers : Holds(w))

\* No writer asks for ever while another gets in again and again.
WriterNotOvertaken ==
    \A w \in Writers : []<>~Asks(w) \/ <>[](\A other \in Writers : ~Holds(other))

\* Every reader that asks gets in.
ReaderNotStarved == \A r \in Readers : Asks(r) ~> Holds(r)

\* No writer sleeps for ever.  It may still be woken only to find the lock taken.
SleepingWriterIsWoken == \A w \in Writers : []<>~Asleep(w)

\* From some point on a writer sleeps, and readers overlap.  A model adds this to its
\* specification so as to look among such behaviours alone.
ShutOut == <>[](word.count > 0 /\ \E w \in Writers : Asleep(w))
=============================================================================
