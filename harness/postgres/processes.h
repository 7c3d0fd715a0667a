/* What process.h promises, for the one file of glue that includes this. */
#include "process_control.h"

/* So many backends, the last ones, are auxiliary processes: their numbers reach MaxBackends. */
#ifndef AUXILIARIES
#define AUXILIARIES 0
#endif

static PGPROC procs[BACKENDS];
static PROC_HDR proc_header = {.allProcs = procs, .allProcCount = BACKENDS};

PROC_HDR *ProcGlobal = &proc_header;
int MaxBackends = BACKENDS - AUXILIARIES;

static struct {
    PGPROC *proc;
    int number, pid;
    bool under_postmaster;
    sig_atomic_t interrupt_pending;
    uint32 holdoffs, cancel_holdoffs, critical_sections;
    int catches; /* the highest level of error that goes to recovery */
    void (*recovery)(int me);
    __typeof__(my_wait_event_info) wait_event;
} processes[BACKENDS];

PGPROC **process_proc(void)
{
    return &processes[engine_me()].proc;
}

int *process_number(void)
{
    return &processes[engine_me()].number;
}

int *process_pid(void)
{
    return &processes[engine_me()].pid;
}

bool *process_under_postmaster(void)
{
    return &processes[engine_me()].under_postmaster;
}

volatile sig_atomic_t *process_interrupt_pending(void)
{
    return &processes[engine_me()].interrupt_pending;
}

volatile uint32 *process_cancel_holdoffs(void)
{
    return &processes[engine_me()].cancel_holdoffs;
}

volatile uint32 *process_holdoffs(void)
{
    return &processes[engine_me()].holdoffs;
}

volatile uint32 *process_critical_sections(void)
{
    return &processes[engine_me()].critical_sections;
}

__typeof__(my_wait_event_info) *process_wait_event(void)
{
    return &processes[engine_me()].wait_event;
}

static void attach_proc(int b)
{
    processes[b].proc = &procs[b];
#if PG_VERSION_NUM >= 170000
    processes[b].number = b;
#else
    processes[b].number = b < MaxBackends ? b + 1 : InvalidBackendId;
#endif
    processes[b].under_postmaster = true;
}

static void start_process(int b)
{
    INITIALIZE_PROC(&procs[b], b);
    attach_proc(b);
    processes[b].pid = b + 1;
    procs[b].pid = b + 1;
    processes[b].wait_event = &procs[b].wait_event_info;
}

void process_become_postmaster(void)
{
    MyProc = NULL;
    MyProcNumber = -1;
    IsUnderPostmaster = false;
}

void process_become_backend(void)
{
    attach_proc(engine_me());
}

void process_cancel(int b)
{
    processes[b].interrupt_pending = true;
}

void ProcessInterrupts(void)
{
    if (InterruptHoldoffCount > 0 || CritSectionCount > 0 || QueryCancelHoldoffCount > 0)
        return;
    InterruptPending = false;
    process_raise(ERROR);
    port_fail("NoCrash", "a cancel is taken where nothing can recover from it");
}

void process_catch(int level, void (*recovery)(int me))
{
    processes[engine_me()].catches = level;
    processes[engine_me()].recovery = recovery;
}

void process_raise(int level)
{
    int me = engine_me();

    if ((CritSectionCount > 0 ? PANIC : level) > processes[me].catches)
        return;
    engine_note("raises an error");
    processes[me].catches = 0;
    InterruptHoldoffCount = 0;
    QueryCancelHoldoffCount = 0;
    CritSectionCount = 0;
    processes[me].recovery(me);
    engine_exit();
}

/* As in PostgreSQL's own printf, a null string is no fault. */
static void read_string(const volatile char *text, size_t most)
{
    for (size_t i = 0; text && i < most && text[i]; i++) {
    }
}

int process_format(const char *format, const uintptr_t *arguments, ...)
{
    const uintptr_t *end = arguments + PROCESS_ARGUMENTS;
    bool in_conversion = false;
    size_t precision = SIZE_MAX;

    for (char c; (c = *format++) && arguments < end;) {
        if (c == '%') {
            in_conversion = !in_conversion;
            precision = SIZE_MAX;
        } else if (!in_conversion || c == 'l' || c == 'h' || c == 'z' || c == 'j') {
            continue;
        } else if (c == '.') {
            precision = 0;
        } else if (c == '*') {
            precision = precision == 0 ? *arguments : precision;
            arguments++;
        } else if (c >= '0' && c <= '9' && precision != SIZE_MAX) {
            precision = 10 * precision + (c - '0');
        } else if (c >= 'A') {
            if (c == 's')
                read_string((const char *)*arguments, precision);
            arguments += c != 'm';
            in_conversion = false;
        }
    }
    return 0;
}
