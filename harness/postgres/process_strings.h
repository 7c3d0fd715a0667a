/* The C library's string calls, as plain C. GenMC would run the library's own on initial values. */

static inline size_t process_strnlen(const char *text, size_t most)
{
    size_t length = 0;

    while (length < most && text[length])
        length++;
    return length;
}

static inline int process_compare(const char *one, const char *other, size_t most)
{
    const unsigned char *left = (const void *)one, *right = (const void *)other;

    for (size_t i = 0; i < most; i++)
        if (left[i] != right[i] || !left[i])
            return left[i] - right[i];
    return 0;
}

static inline size_t process_strlcpy(char *to, const char *from, size_t room)
{
    size_t length = process_strnlen(from, SIZE_MAX), i = 0;

    for (; i < length && i + 1 < room; i++)
        to[i] = from[i];
    if (room > 0)
        to[i] = '\0';
    return length;
}

static inline char *process_strcpy(char *to, const char *from)
{
    process_strlcpy(to, from, SIZE_MAX);
    return to;
}

#define strlen(text) process_strnlen(text, SIZE_MAX)
#define strnlen process_strnlen
#define strcmp(one, other) process_compare(one, other, SIZE_MAX)
#define strncmp process_compare
#define strlcpy process_strlcpy
#define strcpy process_strcpy
