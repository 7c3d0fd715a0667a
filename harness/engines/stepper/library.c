/*
 * What the code under test may call of the C library, and the compiler's own atomic operations.
 * The runner sends each call here, with a site for each pointer. Any other call is refused.
 */
#include "stepper.h"

#include <string.h>

#define CHUNK 64

void *stepper_hook_memmove(void *to, const void *from, size_t size, const site *at)
{
    accesses_copy(to, from, size, at, at + 1);
    return to;
}

void *stepper_hook_memcpy(void *to, const void *from, size_t size, const site *at)
{
    return stepper_hook_memmove(to, from, size, at);
}

void *stepper_hook_memset(void *to, int byte, size_t size, const site *at)
{
    _Alignas(8) char bytes[8 * CHUNK];

    memset(bytes, byte, sizeof bytes);
    for (size_t done = 0; done < size; done += sizeof bytes)
        accesses_copy((char *)to + done, bytes,
                      size - done < sizeof bytes ? size - done : sizeof bytes, at, &nowhere);
    return to;
}

/* It may read all of both, as the real one may. */
int stepper_hook_memcmp(const char *one, const char *other, size_t size, const site *at)
{
    _Alignas(8) char left[CHUNK] = {0}, right[CHUNK] = {0};
    int order = 0;

    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done < CHUNK ? size - done : CHUNK;
        accesses_copy(left, one + done, piece, &nowhere, at);
        accesses_copy(right, other + done, piece, &nowhere, at + 1);
        order = order ? order : memcmp(left, right, piece);
    }
    return order;
}

static unsigned char byte_at(const char *address, const site *at)
{
    unsigned char byte;

    accesses_copy(&byte, address, 1, &nowhere, at);
    return byte;
}

void *stepper_hook_memchr(const char *bytes, int wanted, size_t size, const site *at)
{
    for (size_t i = 0; i < size; i++)
        if (byte_at(bytes + i, at) == (unsigned char)wanted)
            return (char *)bytes + i;
    return NULL;
}

size_t stepper_hook_strnlen(const char *text, size_t most, const site *at)
{
    const char *end = stepper_hook_memchr(text, 0, most, at);

    return end ? (size_t)(end - text) : most;
}

size_t stepper_hook_strlen(const char *text, const site *at)
{
    return stepper_hook_strnlen(text, SIZE_MAX, at);
}

int stepper_hook_strncmp(const char *one, const char *other, size_t most, const site *at)
{
    for (size_t i = 0; i < most; i++) {
        int left = byte_at(one + i, at), right = byte_at(other + i, at + 1);

        if (left != right || !left)
            return left - right;
    }
    return 0;
}

int stepper_hook_strcmp(const char *one, const char *other, const site *at)
{
    return stepper_hook_strncmp(one, other, SIZE_MAX, at);
}

char *stepper_hook_strcpy(char *to, const char *from, const site *at)
{
    return stepper_hook_memmove(to, from, stepper_hook_strlen(from, at + 1) + 1, at);
}

/* Outside a search only the port's operations end a step, so a scenario can look at an _Atomic. */
static inline uint64_t within_step(stepper_op op, const volatile void *word,
                                   unsigned width_and_order, uint64_t operand, uint64_t expected,
                                   const site *at)
{
    uint64_t old;

    engine_unbroken(1);
    old = stepper_atomic(op, word, width_and_order, operand, expected, at);
    engine_unbroken(-1);
    return old;
}

/* The instrumentation numbers the models as the compiler's __ATOMIC_* macros do. */
#define ATOMIC(op, bits, operand, expected, failure)                                               \
    (searching ? stepper_atomic : within_step)(                                                    \
        STEPPER_##op, word, bits / 8 << 16 | ORDER_MODEL(model, failure), operand, expected, at)
#define UPDATE(op, bits)                                                                           \
    uint##bits##_t stepper_hook_atomic##bits##_##op(void *word, uint##bits##_t value, int model,   \
                                                    const site *at)                                \
    {                                                                                              \
        return ATOMIC(op, bits, value, 0, 0);                                                      \
    }
#define ATOMICS(bits)                                                                              \
    UPDATE(store, bits)                                                                            \
    UPDATE(exchange, bits)                                                                         \
    UPDATE(fetch_add, bits)                                                                        \
    UPDATE(fetch_sub, bits)                                                                        \
    UPDATE(fetch_and, bits)                                                                        \
    UPDATE(fetch_or, bits)                                                                         \
    uint##bits##_t stepper_hook_atomic##bits##_load(void *word, int model, const site *at)         \
    {                                                                                              \
        return ATOMIC(load, bits, 0, 0, 0);                                                        \
    }                                                                                              \
    uint##bits##_t stepper_hook_atomic##bits##_compare_exchange_val(                               \
        void *word, uint##bits##_t expected, uint##bits##_t value, int model, int failure,         \
        const site *at)                                                                            \
    {                                                                                              \
        return ATOMIC(cas, bits, value, expected, failure);                                        \
    }

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void stepper_hook_atomic_thread_fence(int model, const site *at)
{
    (void)at;
    if (searching)
        stepper_fence(ORDER_FENCES(model));
}

void stepper_hook_atomic_signal_fence(int model, const site *at)
{
    (void)model, (void)at;
    if (searching)
        stepper_fence(ORDER_NONE);
}
