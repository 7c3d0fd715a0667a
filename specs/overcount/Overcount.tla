------------------------------ MODULE Overcount ------------------------------
(***************************************************************************)
(* The patch in "Optimize shared LWLock acquisition for high-core-count    *)
(* systems" (Zhiguo Zhou, pgsql-hackers, May to July 2025).                *)
(*                                                                         *)
(* A reader that is willing to wait makes every attempt with one           *)
(* fetch-add.  If a writer holds the lock the increment stays behind, and  *)
(* the writer's release clears the count.  The patch gives the count one   *)
(* more bit, so its models set SharedMask to 2 * MaxBackends + 1.          *)
(***************************************************************************)
EXTENDS LWLockCoarse

WillingReader(l) ==
    l.pc = "LWLockAttemptLock" /\ l.mode = "shared" /\ l.call # "LWLockConditionalAcquire"

\* The answer goes by the word's old value.  A loser goes on as lost.
FetchAdd(b, l, lost) ==
    /\ word' = AddShared(word)
    /\ Become(b, IF word.exclusive THEN lost ELSE Granted(l))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

ReleasingWriter(l) == l.pc = "LWLockRelease" /\ l.holds = "exclusive"
ReleaseAndClear(b) == ReleaseTo(b, [word EXCEPT !.count = 0, !.exclusive = FALSE])

\* b's step with the patch, given its step without.
Patched(b, stock) ==
    LET l == local[b]
    IN  CASE WillingReader(l) -> FetchAdd(b, l, Refused(l))
          [] ReleasingWriter(l) -> ReleaseAndClear(b)
          [] OTHER -> stock

OvercountStep(b) == Patched(b, Step(b))
OvercountCoarseStep(b) == Patched(b, CoarseStep(b))
OvercountSpec == Init /\ [][NextWith(OvercountStep)]_vars
OvercountCoarseSpec == Init /\ [][NextWith(OvercountCoarseStep)]_vars

\* Whatever the count, adding or subtracting a reader does to it and to the exclusive bit what C's
\* arithmetic does to those bits of the word.  An overflow in the model rests on this.
CountCarries ==
    LET bits(w) == w.count + (IF w.exclusive THEN SharedMask + 1 ELSE 0)
        wrap == 2 * (SharedMask + 1)
    IN  \A w \in {[word EXCEPT !.count = n] : n \in 0..SharedMask} :
            /\ AddShared(w).count \in 0..SharedMask /\ bits(AddShared(w)) = (bits(w) + 1) % wrap
            /\ SubShared(w).count \in 0..SharedMask /\ (bits(SubShared(w)) + 1) % wrap = bits(w)

\* The bound on which the patch's argument rests.
CountWithinTwiceMaxBackends == word.count <= 2 * MaxBackends

\* The count never passes the number of backends.  The repairs keep to this.
CountWithinBackends == word.count <= Cardinality(Backends)

\* The most that n backends can add under one exclusive hold, with plain acquire and release.
\* One is the holder.  n - 2 were stopped between an earlier release and its wakeup pass.  The
\* last is a reader, stopped before its second attempt and already posted: it adds three times.
\* The k-th late pass then wakes k readers, its maker turns reader too, and each adds twice.
\* 3 + 4 + 6 + ... + 2(n - 1) is n(n - 1) + 1.
Peak == LET n == Cardinality(Backends) IN n * (n - 1) + 1

\* The count never passes n(n - 1) + 1.
CountAtMostPeak == word.count <= Peak

\* The count never reaches n(n - 1) + 1.  This is meant to fail.
CountBelowPeak == word.count < Peak
=============================================================================
