/* Ways of getting at shared memory, for test_accesses.py. */
#define TWO_SIDES
#include "case.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t value;
} word;

typedef struct {
    uint32_t low, high;
} pair;

typedef struct {
    uint64_t values[8];
} large;

typedef int wide __attribute__((vector_size(32)));

static struct {
    int n, other;
    volatile int shaky;
    word one;
    pair two, spare;
    large many, more;
    unsigned low_bits : 3, high_bits : 5;
    _Alignas(8) char text[8];
    double real;
    __int128 huge;
    wide lanes;
    int list[4];
    struct __attribute__((packed)) {
        char before;
        int astride;
    } packed;
    struct __attribute__((packed)) {
        unsigned bits : 24;
    } odd;
} data = {.text = "abc"}, *p = &data;

static _Atomic int flag;
static int kept[BACKENDS];

/* The engine's own, which no hook sees into. */
void set_word(void *word, size_t width, uint64_t value);
int *private_word(void);

static word make_word(void)
{
    return (word){1};
}

static large make_large(void)
{
    return (large){{1}};
}

static int take_word(word it)
{
    return it.value;
}

static int take_large(large it)
{
    return it.values[7];
}

static int take_any(int count, ...)
{
    return count;
}

static int compare(const void *one, const void *other)
{
    return one < other;
}

__attribute__((no_sanitize("thread"))) static int read_unwatched(void)
{
    return p->n;
}

static void debit(void)
{
    p->n -= 2; /* the write */
}

static int balance(void)
{
    return p->n; /* the read */
}

static void pay(void)
{
    debit();
}

static int audit(void)
{
    return balance();
}

/* Each has a race. */
static void seen(int me)
{
    char own[8] = "abd";
    pair copy = {0};

    CASE("minus-equals", p->n -= 2, kept[me] = p->n)
    CASE("increment", p->n++, p->n++)
    CASE("unused-read", p->n = 1, (void)(p->n + 1))
    CASE("struct-result", p->one = make_word(), kept[me] = p->one.value)
    CASE("large-struct-result", p->many = make_large(), kept[me] = p->many.values[7])
    CASE("struct-copy-to", p->two = p->spare, kept[me] = p->two.high)
    CASE("struct-copy-from", p->spare = p->two, p->two.high = 1)
    CASE("struct-copy-to-a-local", copy = p->two, p->two.low = 1)
    CASE("word-argument", take_word(p->one), p->one.value = 1)
    CASE("bit-fields", p->low_bits = 1, p->high_bits = 1)
    CASE("volatile", p->shaky = 1, kept[me] = p->shaky)
    CASE("double", p->real += 1, kept[me] = p->real)
    CASE("unaligned", p->packed.astride = 1, kept[me] = p->packed.astride)
    CASE("int128", p->huge = 1, kept[me] = p->huge)
    CASE("element", p->list[me + 1] = 1, kept[me] = p->list[me])
    CASE("one-byte-of-a-word", ((char *)&p->n)[3] = 1, kept[me] = p->n)
    CASE("against-an-atomic", p->n = 1, __atomic_load_n(&p->n, __ATOMIC_SEQ_CST))
    CASE("memcpy-to", memcpy(p->text, own, 8), kept[me] = p->text[7])
    CASE("memcpy-from", memcpy(own, p->text, 8), p->text[7] = 1)
    CASE("builtin-memcpy", __builtin_memcpy(own, p->text, 8), p->text[7] = 1)
    CASE("memmove", memmove(p->text, p->text + 1, 4), p->text[4] = 1)
    CASE("memset", memset(p->text, 0, 8), kept[me] = p->text[7])
    CASE("memcmp-left", memcmp(p->text, own, 8), p->text[7] = 1)
    CASE("memcmp-right", memcmp(own, p->text, 8), p->text[7] = 1)
    CASE("memchr", memchr(p->text, 'c', 8), p->text[2] = 1)
    CASE("strlen", strlen(p->text), p->text[3] = 0)
    CASE("strcmp-left", strcmp(p->text, own), p->text[2] = 'd')
    CASE("strcmp-right", strcmp(own, p->text), p->text[2] = 'd')
    CASE("strcpy", strcpy(p->text, own), kept[me] = p->text[3])
    CASE("in-functions", pay(), audit())
}

/* None has a race. */
static void apart(int me)
{
    char own[8] = "xyz";
    large copy = {{0}};

    CASE("two-fields", p->n++, p->other++)
    CASE("two-bytes", p->text[0] = 1, p->text[1] = 1)
    CASE("two-reads", take_word(p->one), take_word(p->one))
    CASE("memset-beside", memset(p->text, 0, 7), p->text[7] = 1)
    CASE("strlen-stops", strlen(p->text), p->text[4] = 1)
    CASE("strcmp-stops", strcmp(p->text, own), p->text[1] = 1)
    CASE("own-large-argument", take_large(copy), p->many.values[7] = 1)
    CASE("private", ++*private_word(), ++*private_word())
    CASE("compiler-barrier", __asm__ volatile("" :: : "memory"), p->n++)
    CASE("builtin-orders", (p->n = 1, flag = 1), kept[me] = flag ? p->n : 0)
}

/* The second backend does nothing, so only a refusal can keep these from passing. */
static void unseen(int me)
{
    char own[8];

    CASE("large-argument", take_large(p->many), )
    CASE("large-variadic-argument", take_any(1, p->many), )
    CASE("three-bytes", p->odd.bits = 1, )
    CASE("vector", p->lanes += 1, )
    CASE("qsort", qsort(p->list, 4, sizeof *p->list, compare), )
    CASE("snprintf-to", snprintf(p->text, 8, "%d", me), )
    CASE("snprintf-from", snprintf(own, 8, "%s", p->text), )
    CASE("assembly", __asm__ volatile("nop"), )
    CASE("assembly-operand", __asm__ volatile("" : "+m"(p->n)), )
    CASE("no-sanitize", read_unwatched(), )
    CASE("shared-behind-the-log", set_word(&p->n, sizeof p->n, 1), )
    CASE("private-behind-the-log", set_word(private_word(), sizeof(int), 1), )
}

void scenario_backend(int me)
{
    seen(me);
    apart(me);
    unseen(me);
}
