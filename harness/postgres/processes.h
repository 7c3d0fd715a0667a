/* What process.h promises, for the one file of glue that includes this. */

/* Under GenMC each backend has its own copy of the file, and the runner defines this to pick one.
 */
#ifndef AS_BACKEND
#define AS_BACKEND(me, name, ...) ((void)(me), name __VA_ARGS__)
#endif

static PGPROC procs[BACKENDS];
static PROC_HDR proc_header = {.allProcs = procs, .allProcCount = BACKENDS};

PROC_HDR *ProcGlobal = &proc_header;
bool IsUnderPostmaster = true;
int MaxBackends = BACKENDS;

static struct {
    PGPROC *proc;
    int number, pid;
    uint32 holdoffs, critical_sections;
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

static void start_process(int b)
{
    INITIALIZE_PROC(&procs[b], b);
    processes[b].proc = &procs[b];
    processes[b].number = b;
    processes[b].pid = b + 1;
    processes[b].wait_event = &procs[b].wait_event_info;
}
