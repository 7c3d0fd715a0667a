/* What glue or a scenario may do to a process. processes.h has the code. */
#ifndef PROCESS_CONTROL_H
#define PROCESS_CONTROL_H

/* Under GenMC each backend has its own copy of the file, and the runner defines this to pick. */
#ifndef AS_BACKEND
#define AS_BACKEND(me, name, ...) ((void)(me), name __VA_ARGS__)
#endif

/*
 * The running backend's next error, if it is of this level or a lower one, is no crash. The backend
 * goes on in `recovery`, and ends when that returns: GenMC has no longjmp, so there is no way back.
 * A recovery may catch again. Level 0 stops catching. Not for scenario_setup or scenario_finish.
 */
void process_catch(int level, void (*recovery)(int me));

/* The next CHECK_FOR_INTERRUPTS of b that is not held off raises an ERROR. */
void process_cancel(int b);

/* The running process loses its PGPROC, as the postmaster and bootstrap have none, or regains it.
 */
void process_become_postmaster(void);
void process_become_backend(void);

#endif
