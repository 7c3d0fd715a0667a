------------------------------ MODULE MCSinval ------------------------------
EXTENDS SinvalReduced, SinvalReached

\* For SYMMETRY: backends that have the same roles are interchangeable.
Roles(b) == <<b \in Writers, b \in Readers, b \in Stuck, b \in Transient>>
Renamings == {p \in Permutations(Backends) : \A b \in Backends : Roles(p[b]) = Roles(b)}
=============================================================================
