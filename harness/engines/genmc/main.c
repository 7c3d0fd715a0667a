/*
 * Runs a scenario under GenMC. This file comes last in the translation unit.
 *
 * A backend that has to wait parks: it notes the word it waits on, and exits. After the joins, if
 * such a word has changed, the backend would have gone on; the execution is dropped, as GenMC also
 * explores the one in which it looked later. If none has, they would wait for ever.
 */
#include "engine.h"

#include <genmc.h>

/*
 * How many rounds of spinning a backend does before it parks. A round that changes nothing adds no
 * behaviour, so none is enough for all but the code of the spin loop itself.
 */
#ifndef SPINS
#define SPINS 0
#endif

static _Thread_local int genmc_me;
static _Thread_local bool genmc_in_backend, genmc_slipped;
static _Thread_local int genmc_spins;

static const volatile void *parked_word[BACKENDS];
static unsigned parked_width[BACKENDS];
static uint64_t parked_value[BACKENDS];

int engine_me(void)
{
    return genmc_me;
}

void engine_act_as(int b)
{
    if (!genmc_in_backend)
        genmc_me = b;
}

/* GenMC itself reports a read of what was never written, and any access outside a piece. */
void *engine_allocate(size_t size, size_t alignment)
{
    /* Addresses are handed out in order. The gaps align the piece, and keep others away from it. */
    __VERIFIER_free(__VERIFIER_malloc_aligned(alignment, alignment));
    void *piece = __VERIFIER_malloc(size);
    __VERIFIER_free(__VERIFIER_malloc(4096));

    ORACLE(Unsupported, (uintptr_t)piece % alignment == 0, "shared memory cannot be aligned");
    return piece;
}

static void genmc_park(void)
{
    if (!genmc_in_backend)
        port_fail(HANG_VIOLATES, "a backend that runs alone has to wait");
    ORACLE(Unsupported, genmc_word, "a backend spins with no word to wait on");
    genmc_stop();
    parked_word[genmc_me] = genmc_word;
    parked_width[genmc_me] = genmc_width;
    /* A negative value would never equal its unsigned reread, and the hang would be dropped. */
    parked_value[genmc_me] = genmc_value;
    if (genmc_width < sizeof genmc_value)
        parked_value[genmc_me] &= (UINT64_C(1) << 8 * genmc_width) - 1;
    __VERIFIER_thread_exit(0);
}

static void genmc_spin(void)
{
    if (genmc_spins++ >= SPINS)
        genmc_park();
}

static __attribute__((unused)) bool genmc_swap_slips(void)
{
    return genmc_me % 2 && (genmc_slipped = !genmc_slipped);
}

#ifdef REDUCED
/* Whether b runs the same program as backend b - 1. */
bool scenario_same_as_last(int b);

static _Atomic uintptr_t first_swap[BACKENDS];
static _Thread_local bool genmc_has_swapped;

static void genmc_before_swap(const volatile void *word)
{
    int me = engine_me();

    if (genmc_has_swapped || !scenario_same_as_last(me))
        return;
    uintptr_t last = atomic_load_explicit(&first_swap[me - 1], memory_order_relaxed);
    __VERIFIER_assume(last != 0);
    GENMC_NEEDS(last == (uintptr_t)word, "like backends start on different words");
}

static void genmc_after_swap(const volatile void *word)
{
    int me = engine_me();

    if (!genmc_has_swapped && scenario_same_as_last(me + 1))
        atomic_store_explicit(&first_swap[me], (uintptr_t)word, memory_order_relaxed);
    genmc_has_swapped = true;
}
#endif

static uint64_t genmc_reread(const volatile void *word, unsigned width)
{
    switch (width) {
    case 1:
        return GENMC_LOAD((_Atomic uint8_t *)word);
    case 2:
        return GENMC_LOAD((_Atomic uint16_t *)word);
    case 4:
        return GENMC_LOAD((_Atomic uint32_t *)word);
    default:
        return GENMC_LOAD((_Atomic uint64_t *)word);
    }
}

void engine_exit(void)
{
    genmc_stop();
    __VERIFIER_thread_exit(0);
}

static void *genmc_backend(void *number)
{
    genmc_me = (int)(intptr_t)number;
    genmc_in_backend = true;
    scenario_backend(genmc_me);
    genmc_stop();
    return 0;
}

int main(void)
{
    __VERIFIER_thread_t threads[BACKENDS];
    bool stuck = false;

    scenario_setup();
    for (intptr_t b = 0; b < BACKENDS; b++)
        threads[b] = __VERIFIER_spawn(genmc_backend, (void *)b);
    for (int b = 0; b < BACKENDS; b++)
        __VERIFIER_join(threads[b]);

    for (int b = 0; b < BACKENDS; b++) {
        if (parked_word[b]) {
            __VERIFIER_assume(genmc_reread(parked_word[b], parked_width[b]) == parked_value[b]);
            stuck = true;
        }
    }
    genmc_me = 0;
    if (stuck)
        scenario_stuck();
    else
        scenario_finish();
    genmc_end();
    return 0;
}
