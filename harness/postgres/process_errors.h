/*
 * Stands in for elog.c. Every message is put together, whatever its level, so its arguments are
 * evaluated and its strings are read. An error is a crash, unless the scenario catches it. Any
 * other message ends by checking for interrupts, as errfinish does.
 */

/* Returns only if nothing catches the error. */
void process_raise(int level);

#define PROCESS_REPORT(level, text, ...)                                                           \
    do {                                                                                           \
        const int process_level = (level);                                                         \
        (void)(__VA_ARGS__);                                                                       \
        if (process_level >= ERROR) {                                                              \
            process_raise(process_level);                                                          \
            port_fail("NoCrash", text);                                                            \
        }                                                                                          \
        CHECK_FOR_INTERRUPTS();                                                                    \
    } while (0)

#undef elog
#undef ereport
#define elog(level, ...) PROCESS_REPORT(level, "elog " #__VA_ARGS__, errmsg(__VA_ARGS__))
#define ereport(level, ...) PROCESS_REPORT(level, "elog " #__VA_ARGS__, __VA_ARGS__)

/* GenMC has no va_arg, so the arguments go in an array. Any beyond it are only evaluated. */
#define PROCESS_ARGUMENTS 12
int process_format(const char *format, const uintptr_t *arguments, ...);

#define PROCESS_FOUR(a, b, c, d) (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d)
#define PROCESS_FORMAT(format, a, b, c, d, e, f, g, h, i, j, k, l, ...)                            \
    process_format(format,                                                                         \
                   (const uintptr_t[]){PROCESS_FOUR(a, b, c, d), PROCESS_FOUR(e, f, g, h),         \
                                       PROCESS_FOUR(i, j, k, l)},                                  \
                   __VA_ARGS__)

/* Padding with zeros would be compiled to a memset, on which GenMC crashes. */
#define errmsg(...) PROCESS_FORMAT(__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)
#define errmsg_internal errmsg
#define errdetail errmsg
#define errdetail_internal errmsg
#define errdetail_log errmsg
#define errhint errmsg
#undef errcontext
#define errcontext errmsg
#define errmsg_plural(one, many, count, ...) errmsg((count) == 1 ? (one) : (many), ##__VA_ARGS__)
#define errdetail_plural errmsg_plural
#define errcode(code) errmsg("", code)
#define errhidestmt errcode
#define errhidecontext errcode
#define errbacktrace() errmsg("")
