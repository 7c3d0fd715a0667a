------------------------ MODULE MCOvercountSubtract -------------------------
EXTENDS OvercountSubtract, MCLWLock

\* This lock loses wakeups, and TLC stops at the first state where all sleep.  To let it
\* search on for a failure of exclusion, such a state gets a step that does nothing.
Rest == (\A b \in Backends : Asleep(b)) /\ UNCHANGED vars
RestingSpec == Init /\ [][NextWith(SubtractStep) \/ Rest]_vars
=============================================================================
