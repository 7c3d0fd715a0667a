/* Runs the program in the variable CASE. litmus.py has the language, and encodes it. */
#include "case.h"

#define MOST_READS 8

enum { GUARD, KIND, PLACE, VALUE, EXPECTED, FENCES, MODEL, FAILURE, INSTRUCTION_BYTES };
enum { PLAIN = 9 }; /* as a model */

static const char *threads[BACKENDS];
static char seen[BACKENDS][MOST_READS];
static lp_semaphore semaphore;

/* Volatile, as all reads of one share a site here, which would look like a loop that waits. */
static volatile uint32_t x, y, z, a, b, d;

static volatile uint32_t *word_at(char place)
{
    volatile uint32_t *const words[] = {&x, &y, &z, &a, &b, &d};

    return words[place - '0'];
}

/* A race is known by its variable's name, so each is spelled out. */
#define PLAINLY(action)                                                                            \
    (it[PLACE] == '0'   ? (x action)                                                               \
     : it[PLACE] == '1' ? (y action)                                                               \
     : it[PLACE] == '2' ? (z action)                                                               \
     : it[PLACE] == '3' ? (a action)                                                               \
     : it[PLACE] == '4' ? (b action)                                                               \
                        : (d action))

static uint32_t perform(const char *it)
{
    volatile uint32_t *word = word_at(it[PLACE]);
    uint32_t value = it[VALUE] - '0', expected = it[EXPECTED] - '0';
    int model = it[MODEL] - '0', fences = it[FENCES] - '0';
    int order = fences | ORDER_MODEL(model, it[FAILURE] - '0');

    switch (it[KIND]) {
    case 'R':
        return model == PLAIN ? PLAINLY() : port_load_as(word, model);
    case 'W':
        if (model == PLAIN)
            PLAINLY(= value);
        else
            port_store_as(word, value, model);
        return 0;
    case 'A':
        return port_fetch_add(word, value, order);
    case 'X':
        return port_exchange(word, value, order);
    case 'C':
        port_cas(word, &expected, value, order);
        return expected;
    case 'U':
        while (!port_load_as(word, model))
            port_spin();
        return 0;
    case 'P':
        port_sem_post(&semaphore);
        return 0;
    case 'T':
        port_sem_wait(&semaphore);
        return 0;
    case 'r':
        port_read_barrier();
        return 0;
    case 'w':
        port_write_barrier();
        return 0;
    default:
        port_fence(fences);
        return 0;
    }
}

void scenario_setup(void)
{
    const char *at = chosen_case();

    for (int me = 0; me < BACKENDS; me++)
        for (threads[me] = at; *at++ != '|';)
            ;
}

void scenario_backend(int me)
{
    char last = '0', *next = seen[me];

    for (const char *it = threads[me]; *it != '|'; it += INSTRUCTION_BYTES) {
        bool runs = it[GUARD] == '*' || it[GUARD] == last;
        char value = runs ? '0' + perform(it) : '-';

        if (memchr("RAXC", it[KIND], 4)) {
            *next++ = value;
            last = runs ? value : last;
        }
    }
}

static void give_outcome(bool is_stuck)
{
    char outcome[BACKENDS * MOST_READS + 9] = "!", *next = outcome + is_stuck;

    for (int me = 0; me < BACKENDS; me++)
        next += strlen(strcpy(next, seen[me]));
    *next++ = '/';
    for (char place = '0'; place <= '5'; place++)
        *next++ = '0' + *word_at(place);
    note_outcome(outcome);
}

void scenario_finish(void)
{
    give_outcome(false);
}

void scenario_stuck(void)
{
    give_outcome(true);
}
