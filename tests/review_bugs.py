"""Edits to PostgreSQL 18's two files, each with a check that must find it, and as what."""

HELD = "(pg_atomic_read_u32(&lock->state) & LW_VAL_EXCLUSIVE)"


def after(anchor, old, new):
    """Replaces the first `old` that follows the anchor."""

    def replacement(text):
        start = text.index(anchor)
        span = text[start : text.index(old, start) + len(old)]
        return span, span.removesuffix(old) + new

    return replacement


def within(function, old, new):
    return after(f"\n{function}(", old, new)


def builtin_swap(function, model):
    swap = "__atomic_compare_exchange_n(&lock->state.value, &old_state, desired_state, false, "
    return [
        within(function, "pg_atomic_compare_exchange_u32(&lock->state,", "SWAP("),
        ("#define LW_VAL_SHARED", f"#define SWAP(...) {swap}{model}, 0)\n#define LW_VAL_SHARED"),
    ]


def without_spinlock(function):
    return [
        within(function, f"SpinLock{call}(&segP->msgnumLock);", "")
        for call in ("Acquire", "Release")
    ]


# By the commit that fixed each.
HISTORY = {
    "37de8de9e33": (
        [within("LWLockWakeup", "pg_write_barrier();", "")],
        "postgres/genmc-rc11-queues-again",
        "NoDataRace",
    ),
    "82d4b262d96": (
        [
            within(
                "LWLockWakeup",
                "if (waiter->lwWaitMode != LW",
                "wokeup_somebody = true;\nif (waiter->lwWaitMode != LW",
            )
        ],
        "postgres/stepper-x-wx-x-p3",
        "NoLostWakeup",
    ),
    "e0d97d77bf0": (
        [
            within(
                "LWLockWaitForVar",
                "pg_atomic_fetch_or_u32(&lock->state, LW_FLAG_RELEASE_OK);",
                "",
            )
        ],
        "postgres/stepper-clear-var-after-wakeup-p3",
        "NoMissedUpdate",
    ),
    "7039760114d": (
        [
            within("LWLockWaitForVar", "LW_FLAG_RELEASE_OK);", "LW_FLAG_RELEASE_OK); /*2*/"),
            after("/*2*/", "mustwait = ", f"mustwait = {HELD} || "),
        ],
        "postgres/stepper-update-var",
        "NoMissedUpdate",
    ),
    "5882ca66868": (
        builtin_swap("LWLockAttemptLock", "__ATOMIC_RELEASE"),
        "postgres/genmc-rc11-x-x",
        "MutualExclusion",
    ),
    "213c7df0337": (
        builtin_swap("LWLockWakeup", "__ATOMIC_ACQUIRE"),
        "postgres/genmc-rc11-x-x",
        "NoDataRace",
    ),
    "dab421d2f0c-writer": (
        without_spinlock("SIInsertDataEntries"),
        "postgres-sinval/genmc-rc11-send-receive",
        "NoDataRace",
    ),
    "dab421d2f0c-reader": (
        without_spinlock("SIGetDataEntries"),
        "postgres-sinval/genmc-rc11-send-receive",
        "NoDataRace",
    ),
    "dc02a4814a9": (
        [
            within(
                "SIInsertDataEntries",
                "SICleanupQueue(true, nthistime);\n\t\t\telse",
                "SICleanupQueue(true, nthistime);",
            )
        ],
        "postgres-sinval/stepper-two-writers",
        "NoLostMessage",
    ),
}
# 81f77389532 changed this, and it did no harm.
HARMLESS = [after("new_release_ok)\n", "is_empty(&lock->waiters)", "is_empty(&wakeup)")]

OTHERS = {
    "interrupts-stay-off": (
        [within("LWLockConditionalAcquire", "RESUME_INTERRUPTS();", "")],
        "postgres/stepper-every-call-p3",
        "HeldLocksAreTracked",
    ),
    "absorbed-post-is-kept": (
        [("while (extraWaits-- > 0)", "while (extraWaits-- > 1)")],
        "postgres/stepper-stray-second-lock",
        "PostsBalance",
    ),
    "loops": (
        [("if (check_waiters)", "while (*(volatile bool *) &check_waiters) {} if (0)")],
        "postgres/stepper-x-s",
        "NoCrash",
    ),
    "crashes": (
        [("LWLockWakeup(lock);", "LWLockWakeup(NULL);")],
        "postgres/stepper-x-s",
        "NoCrash",
    ),
    "eats-memory": (
        [("LWLockWakeup(lock);", "for (;;) *(volatile char *) malloc(1 << 24) = 1;")],
        "postgres/stepper-x-s",
        "NoCrash",
    ),
    "narrow-count": (
        [
            ("(MAX_BACKENDS + 1)\n", "(1 << 17)\n"),
            ("(MAX_BACKENDS | LW_VAL_EXCLUSIVE)", "(0x1ffff | LW_VAL_EXCLUSIVE)"),
        ],
        "postgres/stepper-crowd",
        "ReadersShare",
    ),
    "writer-sees-part-of-count": (
        [within("LWLockAttemptLock", "& LW_LOCK_MASK", "& (LW_VAL_EXCLUSIVE | 0xffff)")],
        "postgres/stepper-crowd",
        "MutualExclusion",
    ),
    "mode-is-not-moved": (
        [
            (
                "held_lwlocks[i] = held_lwlocks[i + 1]",
                "held_lwlocks[i].lock = held_lwlocks[i + 1].lock",
            )
        ],
        "postgres/stepper-many-locks",
        "HeldLocksAreTracked",
    ),
    "mode-of-last-lock": (
        [("mode = held_lwlocks[i].mode", "mode = held_lwlocks[num_held_lwlocks - 1].mode")],
        "postgres/stepper-many-locks",
        "EndsFree",
    ),
    "releases-only-one": (
        [within("LWLockReleaseAll", "while (num", "if (num")],
        "postgres/stepper-many-locks",
        "HeldLocksAreTracked",
    ),
    "any-held-overshoots": (
        [("held_lock_addr < end", "held_lock_addr <= end")],
        "postgres/stepper-many-locks",
        "HeldLocksAreTracked",
    ),
    "half-a-variable": (
        [within("LWLockConflictsWithVar", "uint64\t\tvalue", "uint32 value")],
        "postgres/stepper-var-values",
        "NoMissedUpdate",
    ),
    "variable-only-rises": (
        [("if (value != oldval)", "if (value > oldval)")],
        "postgres/stepper-var-values",
        "NoMissedUpdate",
    ),
    "half-a-new-value": (
        [("*newval = value", "*newval = (uint32) value")],
        "postgres/stepper-var-values",
        "WaitForVarSeesHolder",
    ),
    "gives-up-at-once": (
        [within("LWLockAcquireOrWait", "if (mustwait)", "if (mustwait && mode == LW_SHARED)")],
        "postgres/stepper-long-hold",
        "WaitsAsDocumented",
    ),
    "denies-sleeping": (
        [within("LWLockAcquire", "result = false;", "")],
        "postgres/stepper-long-hold",
        "WaitsAsDocumented",
    ),
    "flags-by-place": (
        [within("SIInsertDataEntries", "segP->pgprocnos[i]", "i")],
        "postgres-sinval/stepper-comings-and-goings",
        "ReceiveCatchesUp",
    ),
    "cleans-up-by-place": (
        [within("SICleanupQueue", "segP->pgprocnos[i]", "i")],
        "postgres-sinval/stepper-comings-and-goings",
        "NoLostMessage",
    ),
    "rebases-by-place": (
        [("segP->pgprocnos[i]].nextMsgNum -=", "i].nextMsgNum -=")],
        "postgres-sinval/stepper-comings-and-goings",
        "ReceiveCatchesUp",
    ),
    "sender-is-not-told": (
        [
            within(
                "SIInsertDataEntries",
                "hasMessages = true",
                "hasMessages |= segP->pgprocnos[i] != MyProcNumber",
            )
        ],
        "postgres-sinval/stepper-comings-and-goings",
        "ReceiveCatchesUp",
    ),
    "send-only-outlives-its-backend": (
        [("stateP->sendOnly = sendOnly", "stateP->sendOnly |= sendOnly")],
        "postgres-sinval/stepper-comings-and-goings",
        "NoLostMessage",
    ),
    "copies-part-of-a-message": (
        [("= *data++;", "= (SharedInvalidationMessage) {.cc = data++->cc};")],
        "postgres-sinval/stepper-send-receive",
        "NoLostMessage",
    ),
    "joins-under-a-shared-lock": (
        [within("SharedInvalBackendInit", "LW_EXCLUSIVE", "LW_SHARED")],
        "postgres-sinval/genmc-rc11-both-rejoin",
        "NoDataRace",
    ),
    "leaves-under-a-shared-lock": (
        [within("CleanupInvalidationState", "LW_EXCLUSIVE", "LW_SHARED")],
        "postgres-sinval/genmc-rc11-both-rejoin",
        "NoDataRace",
    ),
    "signals-nobody": (
        [("SendProcSignal(his_pid,", "SendProcSignal(his_pid + 9,")],
        "postgres-sinval/stepper-long-run",
        "LaggardsAreSignalled",
    ),
    "wraps-off-the-ring": (
        [("(MAXNUMMESSAGES * 262144)", "(MAXNUMMESSAGES * 16 + 1)")],
        "postgres-sinval/stepper-real-size",
        "NoLostMessage",
    ),
}
