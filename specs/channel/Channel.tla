------------------------------- MODULE Channel -------------------------------
(***************************************************************************)
(* What a backend may rely on from cache invalidation.  Each listener has  *)
(* an inbox.  A send adds to every inbox at once, so all see one order.    *)
(* Nothing leaves an inbox unread, unless a reset takes its place.  There  *)
(* is no ring, cursor, lock or signal here.                                *)
(*                                                                         *)
(* rwlock/RWLock.tla has a key to the notation.  Also, <<x, y>> is a list, *)
(* counted from 1, and \o joins two lists.                                 *)
(***************************************************************************)
EXTENDS Integers, Sequences

CONSTANTS
    Backends,
    Messages,     \* natural numbers
    Capacity,     \* the most that an inbox holds
    LongestBatch  \* the most that one step sends

\* An inbox that says only "discard all you have cached".  That covers later sends too.
Reset == <<-1>>

VARIABLES
    listeners,
    inbox     \* inbox[b]: what b has yet to get, oldest first
vars == <<listeners, inbox>>

Init == listeners \subseteq Backends /\ inbox = [b \in Backends |-> <<>>]

Join(b) == b \notin listeners /\ listeners' = listeners \cup {b} /\ UNCHANGED inbox

Leave(b) == listeners' = listeners \ {b} /\ inbox' = [inbox EXCEPT ![b] = <<>>]

Send(batch) ==
    /\ inbox' = [b \in Backends |->
                    IF b \in listeners /\ inbox[b] # Reset THEN inbox[b] \o batch ELSE inbox[b]]
    /\ \A b \in Backends : Len(inbox'[b]) <= Capacity
    /\ UNCHANGED listeners

\* A sender never waits for a listener.  It resets exactly those that have no room for n more.
MakeRoom(n) ==
    /\ inbox' = [b \in Backends |-> IF Len(inbox[b]) + n > Capacity THEN Reset ELSE inbox[b]]
    /\ UNCHANGED listeners

\* b gets its n oldest messages, or its reset.
Receive(b, n) ==
    /\ inbox' = [inbox EXCEPT ![b] = SubSeq(@, n + 1, Len(@))]
    /\ UNCHANGED listeners

Next ==
    \/ \E b \in Backends : Join(b) \/ Leave(b) \/ \E n \in 1..Len(inbox[b]) : Receive(b, n)
    \/ \E n \in 1..LongestBatch : MakeRoom(n) \/ \E batch \in [1..n -> Messages] : Send(batch)
Spec == Init /\ [][Next]_vars
=============================================================================
